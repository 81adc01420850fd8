import math

from skill2real_ros.skill import (
    Box,
    Goal,
    Part,
    SkillError,
    Thing,
    Vec3,
    goals_left,
    known_things,
    parameter,
    robot,
)

from ..cerebellum.choose_grasps import pointing
from ..cerebellum.span import NOWHERE, UP, direction, heading, height_of, span
from .lies_within import apart, lies_within
from .part_of import longest, part_of, place_in
from .toward import toward

BESIDE_GAP: float = parameter("BESIDE_GAP")
ELBOW_ROOM: float = parameter("ELBOW_ROOM")
USUAL_PARTS = {"in": "inside", "under": "underneath", "top": "top", "on": "top"}


def choose_spot(goal: Goal, thing: Thing) -> Part:
    """Where a thing goes: all of its place if it has that to itself, or else a share of it."""
    area, world = area_of(goal, thing), known_things()
    later = [other for other in goals_left() if other.thing is not thing]
    if goal.amount or goal.spot:
        return area
    if goal.relation not in USUAL_PARTS:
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
    if size.length > 1.3 * size.width and area.name != "top":  # it lies across, so has no corner
        sides = NOWHERE
    shares = (0.0, 0.4, -0.4, 0.7, -0.7, 1.0, -1.0)
    spots = [box.center + ends * a + sides * b for a in shares for b in (0.0, 1.0, -1.0)]
    if area.name == "top" and box.width < 0.2:  # too narrow for two rows
        spots = spots[::3]

    def room(spot: Vec3) -> float:
        own = at_spot(size, spot, box.yaw + math.pi / 2)
        others = present + [at_spot(size, box.center * 2 - spot, own.yaw)] * min(1, len(coming))
        if len(coming) + len(present) > 1 and coming:  # fill it from one end
            others = [*present, at_spot(size, box.center, own.yaw)]
        gap = min(gap_between(own, other) for other in others)
        return min(gap, ELBOW_ROOM) - 0.05 * (spot - box.center).norm() + 0.001 * spot.x

    is_across = size.length < box.width - 0.01 or area.name == "top"
    yaw = box.yaw + (math.pi / 2 if is_across else 0.0)
    spots.sort(key=lambda spot: -room(spot))
    over = max(box.top, box.bottom + height_of(size)) + 0.02
    for spot in spots if is_level else []:
        if robot.reachable(pointing(spot.with_z(over), direction(heading(spot)), 0.3)):
            spots = [spot]
            break
    share = Box(spots[0], size.length, size.width, yaw, box.bottom, box.top)
    return Part(area.name, share, area.facing, area.joint, area.axis, area.pivot, 0.0, 0.0)


def room_at(spot: Vec3, size: Box, others: list[Box], enough: float) -> float:
    return min([enough] + [gap_between(at_spot(size, spot), other) for other in others])


def area_of(goal: Goal, thing: Thing) -> Part:
    if goal.spot:
        return plain_area("top", Box(goal.spot, 0.07, 0.07, 0.0, goal.spot.z, goal.spot.z))
    whole = place_in(goal)
    place = whole.seen
    if goal.part:
        return part_of(whole, goal.part)
    if goal.relation == "in":
        try:
            return plain_area("inside", robot.opening(place.region))
        except SkillError:  # it is full, or was last seen long ago
            side, low = 0.8 * whole.size.width, place.box.bottom
            box = Box(place.box.center, side, side, 0.0, low + 0.008, low + height_of(whole.size))
            return plain_area("inside", box)
    if goal.relation in ("on", "top"):
        floors = [p.box for p in whole.parts if p.name == "inside"]
        top = floors[0].bottom if floors else place.box.bottom + height_of(whole.size)
        if [part.name for part in whole.parts] == ["face"]:  # in a stack, its bottom is misjudged
            top = max(top, place.box.top)
        middle = [*floors, place.box][0].center
        return plain_area("top", Box(middle.with_z(top), 0.05, 0.05, 0.0, top, top))
    floor = place.box.bottom
    # With something on it or against it, a thing is measured less well than it was at first.
    neighbour = whole.size if apart(place, whole.size.center) < 0.04 else place.box
    if goal.other:
        spots = [(neighbour.center + goal.other.seen.box.center) * 0.5]
    else:
        sides = ["left", "right", "front", "back"] if goal.relation == "beside" else [goal.relation]
        gap = goal.amount or BESIDE_GAP
        spots = [
            neighbour.center + axis * ((span(neighbour, axis) + span(thing.size, axis)) / 2 + gap)
            for axis in [toward(side) for side in sides]
        ]
    others = [t.seen.box for t in known_things() if t is not thing and t is not whole and t.in_view]
    spot = max(
        spots,
        key=lambda spot: (
            room_at(spot, thing.size, others, 0.005)
            - 0.02 * apart(thing.seen, spot)
            - (0 if 0.3 < spot.with_z(0).norm() < 0.8 else 1)
        ),
    )
    return plain_area("top", Box(spot.with_z(floor), 0.07, 0.07, 0.0, floor, floor))


def plain_area(name: str, box: Box) -> Part:
    return Part(name, box, UP, "none", NOWHERE, box.center, 0.0, 0.0)


def rests_in(thing: Thing, area: Part) -> bool:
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
