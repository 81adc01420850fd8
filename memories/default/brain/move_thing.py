from skill2real_ros.skill import Box, Detection, Part, SkillError, fail, parameter, robot

from ..cerebellum.lay_down import lay_down
from ..cerebellum.pick import middle_of
from ..cerebellum.put_in import put_in
from ..cerebellum.put_on import put_on
from ..cerebellum.slide_in import slide_in
from ..cerebellum.span import NOWHERE, UP, height_of, span
from .choose_spot import area_of, choose_spot
from .ground import USUAL_PARTS, Goal
from .in_order import way_in
from .lies_within import lies_within
from .look_again import Known, longest, look_again, look_closer, step_back
from .make_way import doorstep_of, make_room, make_way
from .set_aside import set_aside

ATTEMPTS: int = parameter("ATTEMPTS")


def move_thing(goal: Goal, thing: Known, world: list[Known], later: list[Goal]) -> None:
    trouble = ""
    for attempt in range(ATTEMPTS):
        for point in (thing.expected + UP * height_of(thing.size), None):
            if not thing.in_view:
                look_closer(point, -1 if thing.expected.y > 0 else 1)
                look_again(world)
        if not thing.in_view:
            fail(f"lost sight of the {thing.seen.name}")
        if is_placed(goal, thing):
            return
        spot = choose_spot(goal, thing, world, later)
        if attempt == 1 and spot.facing.z < 0.5:
            make_way(doorstep_of(spot), [thing, goal.place], world, later)
        if attempt in (1, 2) and trouble.startswith("found no"):
            make_room(thing, attempt, world, [goal, *later])
        try:
            deliver(thing, spot, goal.place.seen, attempt)
            thing.expected, trouble = spot.box.center, ""
        except SkillError as error:
            trouble = error.message
            set_aside(thing.seen)
        step_back(world, trouble != "")
        if is_placed(goal, thing):
            return
    fail(trouble or f"the {thing.seen.name} is not where it should be")


def is_placed(goal: Goal, thing: Known) -> bool:
    area, box = area_of(goal, thing), thing.seen.box
    if not thing.in_view:
        return lies_within(thing.expected, area.box, 0.01) and may_be_hidden(goal, thing, area)
    middle = middle_of(thing.seen)
    if area.facing.z < 0.5:
        return is_under_roof(thing, area, way_in(goal) != "")
    if area.name == "top" and area.facing.z > 0.95 and area.box.length < 0.1:
        is_low = box.top < area.box.top + longest(thing.size) + 0.015
        reach = 0.045 if goal.action not in ("on", "top") else 0.027
        return is_low and (middle - area.box.center).with_z(0).norm() < reach
    if area.name == "top":
        return lies_within(middle, area.box, -0.005) and box.top > area.box.bottom
    room = height_of(thing.size) if area.joint == "slide" else longest(thing.size) + 0.02
    is_down = box.top < max(area.box.top, area.box.bottom + room) + 0.012
    return lies_within(middle, area.box, 0.0) and is_down and box.top > area.box.bottom


def is_under_roof(thing: Known, area: Part, has_door: bool) -> bool:
    """Only what sticks out may be seen. A handle may stick out, and nothing may before a door."""
    box, size, middle = thing.seen.box, thing.size, middle_of(thing.seen)
    if middle == box.center:
        handle = size.length - size.width if thing.parts else 0.0
        middle = middle - area.facing * ((max(0.0, longest(size) - longest(box)) + handle) / 2)
    tail = box.center + area.facing * (span(box, area.facing) / 2)
    is_below = area.box.bottom < box.top < area.box.top + 0.015
    is_deep = not has_door or lies_within(tail, area.box, 0.0)
    return is_below and is_deep and lies_within(middle, area.box, -0.004)


def may_be_hidden(goal: Goal, thing: Known, area: Part) -> bool:
    """By walls, or by being seen as one with what it touches."""
    if area.name != "top" or (goal.action in USUAL_PARTS and not goal.part):
        return True
    top = area.box.bottom + 0.8 * height_of(thing.size)
    boxes = [seen.box for seen in robot.objects() if not robot.parts(seen.region)]
    return thing.seen.name == goal.place.seen.name or any(
        lies_within(thing.expected, box, 0.0) and box.top > top for box in boxes
    )


def deliver(known: Known, spot: Part, place: Detection, attempt: int) -> None:
    thing, box = known.seen, spot.box
    is_small = height_of(thing.box) < 0.05 and thing.box.width < 0.07
    is_bowl = lies_within(box.center, place.box, 0.0) and not robot.parts(place.region)
    is_shared = box.length == known.size.length
    if spot.facing.z < 0.5:
        slide_in(thing, spot, attempt)
    elif spot.facing.z < 0.95:  # a slope
        across = spot.facing.cross(UP)
        uphill = across.cross(spot.facing) * (1 / across.norm())
        middle = box.center + spot.facing * (thing.box.width / 2 + 0.012) + uphill * 0.02
        lay_down(thing, middle, [uphill], attempt)
    elif spot.name == "top" and is_small and is_bowl:  # jaws that open deep in it would lift it
        bowl = Box(box.center, box.length, box.width, 0.0, place.box.bottom + 0.01, box.top)
        put_in(thing, bowl, box.top + 0.02, NOWHERE, attempt)
    elif spot.name == "top":
        is_long = thing.box.length > 1.3 * thing.box.width
        put_on(thing, box.center, attempt, box.yaw if is_shared and is_long else None)
    elif spot.joint == "slide" and height_of(thing.box) > height_of(box) + 0.02:
        along = spot.axis.cross(UP)
        middle = box.center.with_z(box.top) + spot.axis * 0.025
        lay_down(thing, middle, [along, along * -1], attempt)
    else:
        put_in(thing, box, place.box.top if spot.joint == "none" else box.top, spot.axis, attempt)
