import math

from skill2real_ros.skill import Box, Part, Quaternion, SkillError, Vec3, parameter, robot

from ..cerebellum.put_on import put_on
from ..cerebellum.span import direction, heading, span
from .choose_spot import area_of, gap_between, room_at
from .ground import Goal, part_of
from .look_again import Known, step_back
from .set_aside import set_aside

WAY_MARGIN: float = parameter("WAY_MARGIN")


def make_way(zone: Box, spared: list[Known], world: list[Known], goals: list[Goal]) -> None:
    """Moves whatever loose thing stands in a zone to the nearest free spot on the table."""
    for thing in world:
        box = thing.seen.box
        is_wanted = any(thing is goal.thing for goal in goals)  # so it must not be covered either
        is_at_height = (is_wanted or box.top > zone.bottom) and box.bottom < zone.top
        is_spared = any(thing is other for other in spared) or not is_loose(thing)
        if thing.in_view and is_at_height and not is_spared and gap_between(box, zone) < 0:
            put_aside(thing, box.center, WAY_MARGIN, [zone], world, goals)


def make_room(thing: Known, attempt: int, world: list[Known], goals: list[Goal]) -> None:
    """For a thing that cannot be taken as it must be: first it moves, and then its neighbours."""
    box = thing.seen.box
    if attempt > 1:
        around = Box(box.center, box.length + 0.12, box.width + 0.12, box.yaw, box.bottom, box.top)
        return make_way(around, [thing, *[goal.place for goal in goals]], world, goals)
    middle = Vec3(0.5, 0, box.center.z)
    put_aside(thing, middle, 2 * WAY_MARGIN, [], world, goals)


def put_aside(
    thing: Known, near: Vec3, margin: float, zones: list[Box], world: list[Known], goals: list[Goal]
) -> None:
    taken = zones + [other.seen.box for other in world if other is not thing]
    taken += [area_of(goal, goal.thing).box for goal in goals if goal.thing]
    start = near.with_z(robot.observe().surface)
    spots = [
        start + direction(math.pi + step * math.pi / 6) * distance
        for distance in (0.04, 0.08, 0.12, 0.17, 0.23, 0.3, 0.38)
        for step in range(12)
    ]
    handy = [spot for spot in spots if 0.35 < spot.with_z(0).norm() < 0.72 and abs(spot.y) < 0.33]
    spot = max(handy, key=lambda spot: room_at(spot, thing.seen.box, taken, margin))
    if room_at(spot, thing.seen.box, taken, margin) < 0.005:
        return
    try:
        put_on(thing.seen, spot)
        thing.expected = spot
    except SkillError:
        set_aside(thing.seen)
    step_back(world)


def is_loose(thing: Known) -> bool:
    """Furniture and containers stay where they are."""
    has_handle = any(part.name == "handle" for part in thing.parts)
    return thing.size.length < 0.15 or has_handle


def doorstep_of(hollow: Part) -> Box:
    box = hollow.box
    middle = box.center + hollow.facing * (span(box, hollow.facing) / 2 + 0.13)
    return Box(middle, 0.26, 0.27, heading(hollow.facing), box.bottom - 0.03, box.top)


def sweep_of(handle: Part, fixture: Known) -> Box:
    """The room that a drawer or door and the hand need to open."""
    if handle.joint == "slide":
        depth, low = handle.travel - handle.position + 0.07, handle.box.center.z - 0.045
        middle = handle.box.center + handle.axis * (depth / 2)
        return Box(middle, depth, 0.24, heading(handle.axis), low, low + 0.08)
    door = part_of(fixture, "door")
    shut = Quaternion(0, 0, 0, 1).turned(door.axis, -door.position)
    along, out = shut.rotate((door.box.center - door.pivot).with_z(0)), shut.rotate(door.facing)
    side = door.box.length + 0.02
    middle = door.pivot + along * 0.85 + out * (side / 2)
    return Box(middle, side, side, heading(out), door.box.bottom, door.box.top)
