"""Open sets, as in "all the nuts", which grow as a heap is taken apart."""

from collections.abc import Iterator

from skill2real_ros.brain.grounding.acts import Acts
from skill2real_ros.brain.grounding.discourse import Entry, Rule
from skill2real_ros.brain.grounding.doubts import TABLE, Doubt, Ref
from skill2real_ros.brain.grounding.scene import Scene
from skill2real_ros.brain.language.meaning import Phrase
from skill2real_ros.brain.terms import Thing
from skill2real_ros.core.geometry import lies_within

_TWO_LAYERS = 0.02  # metres, of the thinnest parts whose layers are counted


def newcomers(acts: Acts, judged: set[Thing]) -> Iterator[Entry]:
    """Goals for members that were not made out before. Each thing is judged once."""
    fresh = [t for t in acts.scene.world.in_view if t.seen.name and t not in judged and not t.held]
    judged.update(fresh)
    said = acts.said
    fresh = [thing for thing in fresh if acts.scene.is_loose(thing) and not _is_busy(acts, thing)]
    for phrase in said.left_out if fresh else []:
        for thing in [thing for thing in fresh if Ref(thing) in _members(acts, phrase)]:
            acts.scene.world.spare(thing)
            fresh.remove(thing)
    for rule in sorted(said.rules, key=lambda rule: rule.breadth):
        own = [thing for thing in fresh if _is_at_source(acts, rule, thing)]
        members = _members(acts, rule.phrase) if own else []
        excepted = [ref for phrase in rule.phrase.but if own for ref in _members(acts, phrase)]
        for thing in own:
            if (
                Ref(thing) in members
                and Ref(thing) not in excepted
                and (goal := rule.goal_for(thing))
            ):
                fresh.remove(thing)
                yield Entry(goal, rule.step, rule.breadth)


def strangers(acts: Acts) -> list[Thing]:
    """What is not surely recognised, and lies where the members of a set come from."""
    scene = acts.scene
    return [
        thing
        for thing in (scene.world.in_view if acts.said.rules else [])
        if (_may_be_a_stack(scene, thing) if thing.seen.name else not scene.is_piece(thing))
        and not _is_busy(acts, thing)
        and any(_is_at_source(acts, rule, thing) for rule in acts.said.rules)
    ]


def _may_be_a_stack(scene: Scene, thing: Thing) -> bool:
    """On a grid with layers, one part on another may look like a third."""
    box, world = thing.size, scene.world
    under = [t for t in world.in_view if t is not thing and lies_within(box.center, t.seen.box)]
    return box.top - box.bottom > _TWO_LAYERS and any(
        seat.layers > 1 and lies_within(box.center, seat.box)
        for place in under
        for seat in world.robot.seats(place.seen.region)
    )


def _is_busy(acts: Acts, thing: Thing) -> bool:
    return thing.spared or any(thing in (goal.thing, goal.place) for goal in acts.said.goals)


def _is_at_source(acts: Acts, rule: Rule, thing: Thing) -> bool:
    scene = acts.scene
    if thing.id < rule.since:
        return False
    if sources := [source for source in rule.sources if source != TABLE]:
        return any(scene.lies_in(thing, source) for source in sources)
    places = {Ref(goal.place, goal.part) for goal in acts.said.goals if goal.thing and goal.part}
    return not scene.is_stowed(thing) and not any(scene.lies_in(thing, ref) for ref in places)


def _members(acts: Acts, phrase: Phrase) -> list[Ref]:
    try:
        return acts.referents.candidates(phrase, True)
    except Doubt:
        return []
