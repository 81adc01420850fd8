"""Sets that lie in a heap, where things lose their identity from one look to the next.

Such a set has no goal for each thing. It has one goal, `emptied`, for the space that it lies in:
the `place`, or else `amount` metres around a `spot`. If all of it goes to one place, that is the
goal's `other`. If not, the things are laid on the table one by one, and join their sets there.
"""

from collections.abc import Iterator, Sequence

from skill2real_ros.brain.grounding.acts import Acts
from skill2real_ros.brain.grounding.describing import WITHIN
from skill2real_ros.brain.grounding.discourse import NAMED, REST, Entry, Rule
from skill2real_ros.brain.grounding.doubts import TABLE, Ref
from skill2real_ros.brain.grounding.piles import bins, lying_in, piles, space_of
from skill2real_ros.brain.terms import Goal, Thing
from skill2real_ros.core.geometry import lies_within
from skill2real_ros.core.types import Box

_AROUND = 0.04  # metres of table around a heap, into which it may slump
_MOST_AGAIN = 8  # spaces for what was spilt, or was laid out and not recognised
_PLAIN_TO_SEE = 0.008  # the height of a thing that the first look would not have missed
_ON_THE_WAY = 0.18  # metres aside, to which half the length of the longer bin is added
_WIDE, _DEEP = 0.15, 0.05  # of a bin


class Heaps:
    def __init__(self) -> None:
        self._sources: dict[Ref, list[Rule]] = {}  # that have been taken over
        self._first: dict[Ref, Goal] = {}
        self._tidy: list[Entry] = []  # for bins that need only be looked into at the end
        self._seen_at_first = 0  # things
        self._dealt_with: set[Thing] = set()
        self._again = 0

    def take_over(self, acts: Acts) -> list[Entry]:
        """In place of the entries for the things of each heap, which it takes out of `said`."""
        said, scene, entries = acts.said, acts.scene, []
        if not said.rules or not scene.repertoire.can_check("emptied"):
            return []
        for source, rules in _by_source(acts).items():
            if source in self._sources:
                continue
            self._sources[source] = rules
            self._seen_at_first = self._seen_at_first or len(scene.world.things)
            things, place = lying_in(scene, source), _single_place(acts, rules)
            has_rest = any(rule.breadth == REST for rule in rules)
            heaps = piles(scene, source, has_rest)
            if place and (source.thing or not _is_of_taught_things(acts, rules[0])):
                heaps += [[t] for t in things if not t.seen.name and not _among(t, heaps)]
            if source.thing:
                goal = Goal("emptied", None, source.thing, source.part, place)
                if heaps or (place and things and _is_deep(space_of(goal))):
                    entries.append(self._begin(acts, source, goal, things))
                elif place or (has_rest and not _leaves_some(acts, rules)):
                    self._tidy.append(Entry(goal, rules[0].step, REST))
                    self._first[source] = goal
                    spilt = [r for r in rules if r.sources and not place]
                    said.rules += [_on_the_table(r, self._seen_at_first) for r in spilt]
            else:
                entries += [self._begin(acts, source, _around(h, place), h) for h in heaps]
        return entries

    def follow_up(self, acts: Acts) -> Iterator[tuple[Entry, Goal | None]]:
        """For what has turned up on the table since, each with any goal that it must follow."""
        scene, said = acts.scene, acts.said
        while self._tidy:  # they are added only now, so that a plan lists the things alone
            entry = self._tidy.pop()
            yield entry, None
        for source, first in self._first.items():
            busy = self._dealt_with | {goal.thing for goal in said.goals}
            fresh = [t for t in lying_in(scene, TABLE) if t.id >= self._seen_at_first]
            step = self._sources[source][0].step
            for thing in fresh:
                if thing in busy or not thing.in_view:
                    continue
                if thing.seen.name and not first.other:
                    if source.thing:  # it was not asked for, so it goes back
                        self._dealt_with.add(thing)
                        goal = acts.aimed(Goal("in", thing, source.thing, source.part))
                        yield Entry(goal, step, REST), first
                elif self._again < _MOST_AGAIN and _may_be_from(thing, first):
                    self._again += 1
                    goal = _around([thing], first.other)
                    scene.world.overlook(space_of(goal), [thing])
                    yield Entry(goal, step, REST), None

    def _begin(self, acts: Acts, source: Ref, goal: Goal, things: Sequence[Thing]) -> Entry:
        said, world, rules = acts.said, acts.scene.world, self._sources[source]
        named = {entry.goal.thing for entry in said.entries if entry.breadth == NAMED}
        things = [*things, *(t for t in lying_in(acts.scene, source) if _is_in(t, space_of(goal)))]
        lost = [thing for thing in things if thing not in named]
        said.entries = [entry for entry in said.entries if entry.goal.thing not in lost]
        world.overlook(space_of(goal), lost)
        for place in {rule.pattern.place for rule in rules if rule.pattern}:
            if place and [part.name for part in place.parts] == ["inside"]:
                world.overlook(place.parts[0].box, [])  # where they will make a heap again
        if source.thing and not goal.other:
            since = len(world.things)
            said.rules = [_on_the_table(r, since) if r in rules else r for r in said.rules]
        self._first.setdefault(source, goal)
        return Entry(goal, min(rule.step for rule in rules), REST)


def _by_source(acts: Acts) -> dict[Ref, list[Rule]]:
    """A set of no stated source may be in a bin, if some of it is or if the table is bare."""
    said, scene = acts.said, acts.scene
    found: dict[Ref, list[Rule]] = {}
    goals = [*said.goals, *(rule.pattern for rule in said.rules if rule.pattern)]
    sources = [ref for ref in bins(scene) if all(goal.place is not ref.thing for goal in goals)]
    members = {entry.goal.thing for entry in said.entries if entry.breadth != NAMED}
    rest = {entry.goal.thing for entry in said.entries if entry.breadth == REST}
    stated = {source.thing for rule in said.rules for source in rule.sources}
    meant = [
        ref
        for ref in sources
        if ref.thing in stated
        or (rest & set(lying_in(scene, ref)))
        or (
            piles(scene, ref, True)
            and (members & set(lying_in(scene, ref)) or not lying_in(scene, TABLE))
        )
    ]
    for rule in said.rules:
        wholes = {source.thing for source in rule.sources}
        own = [ref for ref in meant if ref.thing in wholes or (not wholes and len(meant) == 1)]
        if rule.pattern and not rule.since:
            for source in own + [TABLE] * (not wholes or None in wholes):
                found.setdefault(source, []).append(rule)
    return found


def _leaves_some(acts: Acts, rules: Sequence[Rule]) -> bool:
    said, phrases = acts.said, [rule.phrase for rule in rules if rule.breadth == REST]
    kept = [*said.spared, *said.excepted, *said.barred, *said.left_out]
    links = [link for phrase in phrases for link in phrase.links]
    is_plain = all(link.relation in WITHIN and not link.negated for link in links)
    is_narrowed = any(phrase.but or len(phrase.words) > 1 for phrase in phrases)
    return bool(kept) or is_narrowed or not is_plain


def _is_of_taught_things(acts: Acts, rule: Rule) -> bool:
    """As "the parts" is, and "everything" is not. A stranger on the table may be somebody's key."""
    noun = acts.scene.lexicon.noun(rule.phrase.words[-1])
    return bool(noun and acts.scene.lexicon.said["any"].get(noun[0]) == "taught")


def _single_place(acts: Acts, rules: Sequence[Rule]) -> Thing | None:
    """The open bin or the large surface that everything goes to, however it comes to lie."""
    said, rule, goal = acts.said, rules[0], rules[0].pattern
    if len(rules) > 1 or rule.breadth != REST or _leaves_some(acts, rules):
        return None
    if not goal or not goal.place:
        return None
    if rule.phrase.is_other and len(said.rules) > 1:
        return None
    parts = goal.place.parts
    is_roomy = len(parts) == 1 and parts[0].facing.z > 0.95 and parts[0].box.length > 0.1
    is_bare = goal == Goal(goal.relation, None, goal.place, goal.part)
    seats = acts.scene.world.robot.seats(goal.place.seen.region) if goal.place.in_view else []
    if any(seat.pose or seat.kind not in ("bin", "surface") for seat in seats):
        return None
    return goal.place if is_roomy and is_bare and goal.relation in ("in", "on", "top") else None


def _around(things: Sequence[Thing], place: Thing | None) -> Goal:
    boxes = [thing.seen.box for thing in things]
    middle = sum((box.center for box in boxes[1:]), boxes[0].center) * (1 / len(boxes))
    reach = max((box.center - middle).with_z(0).norm() + box.length / 2 for box in boxes)
    spot = middle.with_z(min(box.bottom for box in boxes))
    margin = _AROUND if len(boxes) > 1 else _AROUND / 4
    return Goal("emptied", other=place, amount=min(0.5, reach + margin), spot=spot)


def _on_the_table(rule: Rule, since: int) -> Rule:
    """What comes out of the heap is no longer in its source."""
    if not rule.sources:
        return rule
    links = tuple(link for link in rule.phrase.links if link.relation not in WITHIN)
    return rule._replace(phrase=rule.phrase._replace(links=links), sources=(), since=since)


def _may_be_from(thing: Thing, goal: Goal) -> bool:
    """A thin thing may have lain there unseen, unless it is on the way to the place."""
    box = thing.seen.box
    if not goal.other or box.top - box.bottom > _PLAIN_TO_SEE:
        return True
    start, end = space_of(goal).center.with_z(0), goal.other.seen.box.center.with_z(0)
    way, offset = end - start, box.center.with_z(0) - start
    share = min(1.0, max(0.0, offset.dot(way) / (way.dot(way) + 1e-9)))
    longest = max(space_of(goal).length, goal.other.seen.box.length)
    return (offset - way * share).norm() < _ON_THE_WAY + longest / 2


def _is_deep(space: Box) -> bool:
    """So that a far camera misses or misnames what lies in it."""
    return space.length > _WIDE and space.top - space.bottom > _DEEP


def _among(thing: Thing, heaps: Sequence[Sequence[Thing]]) -> bool:
    return any(thing in heap for heap in heaps)


def _is_in(thing: Thing, space: Box) -> bool:
    return lies_within(thing.seen.box.center, space)
