from skill2real_ros.skill import Goal

from ..cerebellum.span import height_of
from .choose_spot import gap_between, rests_in
from .making_way import sweep_of
from .part_of import longest, part_of, rests_on, way_in


def comes_first(goal: Goal, others: list[Goal]) -> list[Goal]:
    return [other for other in others if precedes(other, goal)]


def precedes(first: Goal, second: Goal) -> bool:
    if first.thing and second.thing:
        if first.thing is second.place or first.thing is second.other:  # what is built on
            return True
        if rests_on(first.thing, second.thing):
            return first.place is not second.thing
        if first.place is not second.place and second.place and second.part:  # it makes room
            return rests_in(first.thing, part_of(second.place, second.part))
        if first.place is not second.place or not first.place:
            return False
        if first.part == second.part != "":
            return longest(first.thing.size) > longest(second.thing.size) + 0.03
        if way_in(first.place, first.part) and way_in(second.place, second.part):
            return is_lower(first, second)
        is_shorter = height_of(first.thing.size) < height_of(second.thing.size) - 0.03
        has_door = way_in(first.place, first.part) or way_in(second.place, second.part)
        return is_shorter and not has_door  # the hand is wide
    if not second.place or second.thing:
        is_door = first.place is second.place and first.part == way_in(second.place, second.part)
        return first.relation == "open" and is_door
    handle = part_of(second.place, second.part)
    if not first.thing:  # an open drawer is in the way of those below it
        is_sibling = first.place is second.place and second.relation == "open"
        return is_sibling and (first.relation == "shut" or is_lower(first, second))
    is_door = first.place is second.place and second.part == way_in(first.place, first.part)
    is_within = gap_between(first.thing.seen.box, second.place.seen.box) < 0
    if second.relation != "open":
        return is_door or (is_within and second.relation == "shut")
    is_swept = gap_between(first.thing.size, sweep_of(handle, second.place)) < 0.03
    is_below = first.place is second.place and first.part != "" and is_lower(first, second)
    return not is_door and (is_below or (is_swept and not is_within))


def is_lower(a: Goal, b: Goal) -> bool:
    """Of two parts of one place."""
    heights = [
        part.box.center.z
        for g in (a, b)
        for part in (g.place.parts if g.place else [])
        if part.name == g.part
    ]
    return len(heights) == 2 and heights[0] < heights[1] - 0.03
