import math

from skill2real_ros.skill import Box, Part, Vec3, parameter, robot

from ..cerebellum.pick import middle_of
from ..cerebellum.span import NOWHERE, UP, direction, heading, height_of, span
from .ground import USUAL_PARTS, Goal, part_of
from .lies_within import apart, lies_within
from .look_again import Known, longest
from .toward import toward

BESIDE_GAP: float = parameter("BESIDE_GAP")
ELBOW_ROOM: float = parameter("ELBOW_ROOM")


def choose_spot(goal: Goal, thing: Known, world: list[Known], later: list[Goal]) -> Part:
    """Where a thing goes: all of its place if it has that to itself, or else a share of it."""
    area = area_of(goal, thing)
    if goal.action not in USUAL_PARTS:
        others = [o.seen.box for o in world if o is not thing and o is not goal.place and o.in_view]
        spots = [area.box.center + direction(n * math.pi / 4) * 0.025 for n in range(8)]
        best = max(
            [area.box.center, *spots], key=lambda spot: room_at(spot, thing.size, others, 0.012)
        )
        return plain_area("top", at_spot(area.box, best))
    present = [
        other.seen.box if other.in_view else at_spot(other.size, other.expected)
        for other in world
        if other is not thing and other is not goal.place and rests_in(other, area)
    ]
    coming = [g for g in later if g.thing and g.place is goal.place and g.part == goal.part]
    if not goal.part or not (present or coming) or 0.5 < area.facing.z < 0.95:
        return area
    box, size = area.box, thing.size
    # A thing may overhang a surface, but not a wall.
    inset = min(0.025, size.width / 2) if area.name == "top" else size.width / 2 + 0.005
    is_level, along = area.facing.z > 0.5, direction(box.yaw)
    ends = along * max(0.0, box.length / 2 - inset)
    sides = UP.cross(along) * (max(0.0, box.width / 2 - inset) if is_level else 0.0)
    if size.length > 1.3 * size.width or area.name == "top":  # it lies across, so has no corner
        sides = NOWHERE
    shares = (0.0, 0.4, -0.4, 0.7, -0.7, 1.0, -1.0)
    spots = [box.center + ends * a + sides * b for a in shares for b in (0.0, 1.0, -1.0)]

    def room(spot: Vec3) -> float:
        own = at_spot(size, spot, box.yaw + math.pi / 2)
        others = present + [at_spot(size, box.center * 2 - spot, own.yaw)] * min(1, len(coming))
        if len(coming) + len(present) > 1 and coming:  # fill it from one end
            others = [*present, at_spot(size, box.center, own.yaw)]
        gap = min(gap_between(own, other) for other in others)
        return min(gap, ELBOW_ROOM) - 0.05 * (spot - box.center).norm() + 0.001 * spot.x

    is_across = size.length < box.width - 0.01 or area.name == "top"
    yaw = box.yaw + (math.pi / 2 if is_across else 0.0)
    share = Box(max(spots, key=room), size.length, size.width, yaw, box.bottom, box.top)
    return Part(area.name, share, area.facing, area.joint, area.axis, area.pivot, 0.0, 0.0)


def room_at(spot: Vec3, size: Box, others: list[Box], enough: float) -> float:
    return min([enough] + [gap_between(at_spot(size, spot), other) for other in others])


def area_of(goal: Goal, thing: Known) -> Part:
    place = goal.place.seen
    if goal.part:
        return part_of(goal.place, goal.part)
    if goal.action == "in":
        return plain_area("inside", robot.opening(place.region))
    if goal.action in ("on", "top"):
        floors = [p.box.bottom for p in goal.place.parts if p.name == "inside"]
        top = floors[0] if floors else place.box.bottom + height_of(goal.place.size)
        return plain_area("top", Box(middle_of(place).with_z(top), 0.05, 0.05, 0.0, top, top))
    side = goal.action
    if side == "beside":
        is_left = (thing.size.center - place.box.center).dot(toward("left")) > 0
        side = "left" if is_left else "right"
    axis, floor = toward(side), place.box.bottom
    # With something on it or against it, a thing is measured less well than it was at first.
    neighbour = goal.place.size if apart(place, goal.place.size.center) < 0.04 else place.box
    distance = (span(neighbour, axis) + span(thing.size, axis)) / 2 + BESIDE_GAP
    spot = (neighbour.center + axis * distance).with_z(floor)
    return plain_area("top", Box(spot, 0.07, 0.07, 0.0, floor, floor))


def plain_area(name: str, box: Box) -> Part:
    return Part(name, box, UP, "none", NOWHERE, box.center, 0.0, 0.0)


def rests_in(thing: Known, area: Part) -> bool:
    box, top = area.box, thing.seen.box.top
    is_at_height = box.bottom < top < max(box.top, box.bottom + longest(thing.size)) + 0.03
    return lies_within(thing.expected, box, 0.0) and (is_at_height or not thing.in_view)


def at_spot(box: Box, spot: Vec3, yaw: float | None = None) -> Box:
    return Box(spot, box.length, box.width, box.yaw if yaw is None else yaw, box.bottom, box.top)


def gap_between(a: Box, b: Box) -> float:
    """Seen from above, along the side of either that parts them most. Negative if they overlap."""
    line = (a.center - b.center).with_z(0)
    axes = [direction(yaw + turn) for yaw in (a.yaw, b.yaw) for turn in (0.0, math.pi / 2)]
    if max(a.length, b.length) < 0.15:
        axes.append(direction(heading(line)))
    return max(abs(line.dot(axis)) - (span(a, axis) + span(b, axis)) / 2 for axis in axes)
