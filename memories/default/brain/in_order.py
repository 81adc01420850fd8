from ..cerebellum.span import height_of
from .choose_spot import gap_between
from .ground import Goal, part_of
from .look_again import Known, longest
from .make_way import sweep_of


def in_order(goals: list[Goal]) -> list[Goal]:
    """As they were said, except that each waits for those that must come first."""
    ordered: list[Goal] = []
    waiting = list(goals)
    while waiting:
        ready = [i for i, goal in enumerate(waiting) if not any(precedes(o, goal) for o in waiting)]
        ordered.append(waiting.pop(ready[0] if ready else 0))
    return ordered


def precedes(first: Goal, second: Goal) -> bool:
    if first.thing and second.thing:
        is_base = first.thing is second.place  # a stack is built where it belongs
        is_lower = height_of(first.thing.size) < height_of(second.thing.size) - 0.03
        if is_base or first.place is not second.place:
            return is_base
        if first.part == second.part != "":
            return longest(first.thing.size) > longest(second.thing.size) + 0.03
        return is_lower and not way_in(first) and not way_in(second)  # the hand is wide
    if first.thing and second.action == "open":
        return not is_door_of(second, first) and is_in_the_way(first.thing, second)
    if first.thing:
        return is_door_of(second, first)
    return first.action == "open" and second.thing is not None and is_door_of(first, second)


def is_in_the_way(thing: Known, opening: Goal) -> bool:
    handle = part_of(opening.place, opening.part)
    if handle.name == "knob":
        return False
    return gap_between(thing.size, sweep_of(handle, opening.place)) < 0.03


def is_door_of(work: Goal, put: Goal) -> bool:
    return work.place is put.place and work.part == way_in(put)


def way_in(put: Goal) -> str:
    """The handle that opens the place, if it has one."""
    names = [part.name for part in put.place.parts]
    handle = "door handle" if put.part == "inside" else f"{put.part} handle"
    return handle if handle in names else ""
