from skill2real_ros.skill import Finding, Goal, Part, Thing

from ..cerebellum.pick import middle_of
from ..cerebellum.span import height_of, span
from .choose_spot import USUAL_PARTS, area_of
from .is_seated import is_on_a_cell, is_seated
from .lies_within import lies_within
from .part_of import longest, rests_on, thing_in, way_in
from .posing import is_posed
from .seats_of import seats_of
from .thread import is_ring_and_post, is_threaded


def is_placed(goal: Goal) -> Finding:
    thing = thing_in(goal)
    if thing.held:
        return Finding(False, "it is still in the hand")
    if is_ring_and_post(goal):
        return is_threaded(goal)
    seats = seats_of(goal)
    is_snug = bool(seats) and seats[0].kind in ("pocket", "peg")
    grid = area_of(goal, thing).box if seats and seats[0].kind == "cell" else None
    if grid and lies_within(thing.expected, grid, 0.0) and not goal.rows:
        found = is_on_a_cell(thing, grid, seats)
    else:
        found = is_seated(goal, seats) if is_snug else is_there(goal, thing)
    word = goal.pose or (seats[0].pose if seats else "")
    rests = is_posed(Goal("posed", thing, pose=word)) if word and found.holds else found
    return found if rests.holds else rests


def is_there(goal: Goal, thing: Thing) -> Finding:
    area = area_of(goal, thing)
    if thing.in_view:
        is_in = is_seen_in(goal, thing, area)
        return Finding(is_in, "it is seen there" if is_in else "it is seen elsewhere")
    height = max(area.box.top, area.box.bottom + height_of(thing.size))
    return Finding(None, "it is out of sight", thing.expected.with_z(height))


def is_seen_in(goal: Goal, thing: Thing, area: Part) -> bool:
    box = thing.seen.box
    middle = middle_of(thing.seen)
    if area.facing.z < 0.5:
        return is_under_roof(thing, area, way_in(goal.place, goal.part) != "")
    if area.name == "top" and area.facing.z > 0.95 and (not goal.part or area.box.length < 0.1):
        is_low = box.top < area.box.top + longest(thing.size) + 0.015
        is_stacked = goal.relation in USUAL_PARTS
        reach = 0.027 if is_stacked else max(0.008, goal.amount / 5) if goal.amount else 0.045
        is_up = not (is_stacked and goal.place and rests_on(goal.place, thing))
        if is_stacked and goal.place and not goal.part:
            is_dish = height_of(goal.place.size) < 0.7 * goal.place.size.width
            is_up = is_up and (is_dish or box.top > goal.place.seen.box.top - 0.015)
            reach = min(reach, 0.5 * max(goal.place.size.width, thing.size.width))
        return is_low and is_up and (middle - area.box.center).with_z(0).norm() < reach
    if area.name == "top":
        return lies_within(middle, area.box, -0.005) and box.top > area.box.bottom
    room = height_of(thing.size) if area.joint == "slide" else longest(thing.size) + 0.02
    is_down = box.top < max(area.box.top, area.box.bottom + room) + 0.012
    return lies_within(middle, area.box, 0.0) and is_down and box.top > area.box.bottom


def is_under_roof(thing: Thing, area: Part, has_door: bool) -> bool:
    """Only what sticks out may be seen. A handle may stick out, and nothing may before a door."""
    box, size = thing.seen.box, thing.size
    middle = middle_of(thing.seen)
    if middle == box.center:
        handle = size.length - size.width if thing.parts else 0.0
        middle = middle - area.facing * ((max(0.0, longest(size) - longest(box)) + handle) / 2)
    tail = box.center + area.facing * (span(box, area.facing) / 2)
    is_below = area.box.bottom < box.top < area.box.top + 0.015
    is_deep = not has_door or lies_within(tail, area.box, 0.0)
    return is_below and is_deep and lies_within(middle, area.box, -0.004)
