"""From all that was said to goals that agree with each other, in the order that was asked for."""

from collections.abc import Sequence
from itertools import combinations, product

from skill2real_ros.brain.grounding.discourse import KIND, NAMED, REST, Discourse, Entry
from skill2real_ros.brain.grounding.doubts import Ref, refusal
from skill2real_ros.brain.grounding.scene import Scene, is_ajar
from skill2real_ros.brain.language.meaning import Step
from skill2real_ros.brain.terms import Goal

Pairs = set[tuple[int, int]]  # of steps, the earlier first


def precedence(steps: Sequence[Step]) -> Pairs:
    pairs: Pairs = set()
    acting = [n for n, step in enumerate(steps) if step.readings[0][1].act != "remark"]
    start = 0  # of the steps that follow the latest "then"
    for at, number in enumerate(acting):
        earlier, later = acting[:at], acting[at + 1 :]
        remarks = steps[earlier[-1] + 1 : number] if earlier else []  # "then" may come before one
        timing = steps[number].timing or "then" * any(own.timing == "then" for own in remarks)
        if timing == "sooner" and earlier:
            # "Pick it up and put it there" is one errand.
            is_errand = at > 1 and steps[earlier[-2]].readings[0][1].act in (
                "take",
                "get",
                "remove",
            )
            pairs |= {(number, other) for other in earlier[-1 - is_errand :]}
        elif timing == "first":
            pairs |= {(number, other) for other in earlier + later}
        elif timing == "last":
            is_final = all(not steps[n].timing for n in later) and bool(earlier)
            pairs |= {(other, number) for other in earlier + ([] if is_final else later)}
            start = at if is_final else start
        elif timing == "then":
            start = at
        pairs |= {
            (other, number)
            for other in acting[:start]
            if steps[other].timing != "last"
            or (timing != "first" and not any(pair == (number, other) for pair in pairs))
        }
        if steps[number].readings[0][1].orders_the_steps:
            pairs |= set(combinations([*earlier, number], 2))
    return {
        (a, b)
        for a, b in pairs
        if (b, a) not in pairs or (steps[a].timing in ("first", "sooner") and a > b)
    }


def reconciled(said: Discourse, pairs: Pairs, scene: Scene) -> list[Entry]:
    """Refuses what contradicts itself."""
    entries = [entry for entry in said.entries if _stands(entry, said, pairs)]
    for entry in entries:
        goal = entry.goal
        if any(_is_like(goal, other) for other in said.barred) or goal.thing in said.spared:
            raise _contradiction(scene, goal, "and also not to do so")
        if not goal.thing and goal.place in said.spared:
            raise _contradiction(scene, goal, "and also to leave it alone")
        for other in said.barred:
            is_door = (
                other.relation == "open" and other.place is goal.place and goal.relation == "in"
            )
            if (
                is_door
                and other.part.startswith(goal.part.replace("inside", ""))
                and (not is_ajar(Ref(goal.place, goal.part)) or _is_shut_first(entry, entries))
            ):
                raise _contradiction(scene, goal, "but not to open it")
    rank = {
        entry.step: sum(later == entry.step for _, later in _closed(pairs, entries))
        for entry in entries
    }
    entries.sort(key=lambda entry: (rank[entry.step], entry.step))
    closed = _closed(pairs, entries)
    asked = {(a.goal, b.goal) for a, b in product(entries, entries) if (a.step, b.step) in closed}
    for first, later in asked:
        if (
            first.thing
            and later.thing
            and first.thing is not later.thing
            and (later, first) in asked
        ):
            raise _contradiction(scene, first, "both before and after another step")
    for step in {entry.step for entry in said.entries if entry.breadth == KIND}:
        members = [entry for entry in said.entries if entry.step == step]
        rivals = [
            e
            for e in entries
            if e.breadth == KIND
            and e.step < step
            and e.goal.thing in {o.goal.thing for o in members}
        ]
        if len(rivals) == len(members) and not any(
            e.step == step or e.goal == members[0].goal for e in entries
        ):
            raise _contradiction(scene, members[0].goal, "and also to put it somewhere else")
    kept: list[Entry] = []
    for entry in entries:
        goal = entry.goal
        same = [own for own in kept if _subject(own.goal) == _subject(goal)]
        if same and same[-1].goal == goal:
            if entry.step > same[-1].step:  # as in "put A and B there, A last"
                kept = [*(own for own in kept if own is not same[-1]), entry]
            continue
        if any(own.goal == goal for own in same):
            raise _contradiction(scene, goal, "twice, which takes two instructions")
        if (
            same
            and goal.thing
            and same[-1].goal.relation != "held"
            and not entry.is_sequel
            and (same[-1].step, entry.step) not in pairs
        ):
            raise _contradiction(scene, goal, "and also to put it somewhere else")
        is_undoing = same and not goal.thing and same[-1] is kept[-1] and not entry.is_sequel
        if is_undoing and (same[-1].step, entry.step) not in pairs:
            raise _contradiction(scene, goal, "and also the opposite")
        kept.append(entry)
    for a, b in combinations([entry.goal for entry in kept], 2):
        is_mutual = a.thing and a.thing is b.place and a.place is b.thing
        if is_mutual and (
            a.relation == b.relation != "beside" or {a.relation, b.relation} <= {"on", "top", "in"}
        ):
            raise _contradiction(scene, a, "and also the other way round")
    return kept


def ordered(entries: Sequence[Entry], pairs: Pairs) -> set[tuple[Goal, Goal]]:
    closed = _closed(pairs, entries)
    order = {(a.goal, b.goal) for a, b in product(entries, entries) if (a.step, b.step) in closed}
    order |= {
        (a.goal, b.goal)
        for a, b in combinations(entries, 2)
        if a.step == b.step and a.turn < b.turn
    }
    return order | {
        (a.goal, b.goal)
        for a, b in combinations(entries, 2)
        if _subject(a.goal) == _subject(b.goal)
    }


def _closed(pairs: Pairs, entries: Sequence[Entry]) -> Pairs:
    """Also through steps that have no goal of their own."""
    closed = set(pairs)
    for middle in {step for pair in pairs for step in pair}:
        closed |= set(
            product([a for a, b in closed if b == middle], [b for a, b in closed if a == middle])
        )
    return {(a, b) for a, b in closed if a != b}


def _stands(entry: Entry, said: Discourse, pairs: Pairs) -> bool:
    """A member of a set gives way to an exception, and to a narrower clause."""
    goal = entry.goal
    if entry.breadth == NAMED:
        return True
    if goal.thing in said.spared or any(_is_like(goal, other) for other in said.barred):
        return False
    for other in said.entries:
        if other.step == entry.step:
            continue
        if entry.breadth == REST and other.goal.place is goal.thing:
            return False
        is_rival = other.goal.thing is goal.thing and (other.breadth, other.step) < (
            entry.breadth,
            entry.step,
        )
        first, later = sorted((entry, other), key=lambda own: own.step)
        if is_rival and not (
            later.is_sequel and (later.breadth == NAMED or (first.step, later.step) in pairs)
        ):
            return False
    return True


def _is_shut_first(entry: Entry, entries: Sequence[Entry]) -> bool:
    return any(
        own.goal.relation == "shut" and own.goal.place is entry.goal.place and own.step < entry.step
        for own in entries
    )


def _subject(goal: Goal) -> object:
    return goal.thing or (goal.place, goal.part)


def _is_like(goal: Goal, other: Goal) -> bool:
    is_same = (goal.thing, goal.place, goal.part) == (other.thing, other.place, other.part)
    return is_same and (
        goal.relation == other.relation or {goal.relation, other.relation} <= {"in", "on", "top"}
    )


def _contradiction(scene: Scene, goal: Goal, but: str) -> Exception:
    roles = {role: scene.label(Ref(getattr(goal, role))) for role in ("thing", "place", "other")}
    text = scene.repertoire.says(goal).replace("{part}", goal.part)
    for role, label in roles.items():
        text = text.replace(f"{{{role}}}", label)
    return refusal(f"it was told to get {text}, {but}")
