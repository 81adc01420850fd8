import math
from dataclasses import dataclass

from skill2real_ros.skill import Box, Finding, Goal, Seat, Stance, Thing, Vec3, known_things, robot

from ..cerebellum.span import UP, direction, height_of
from .is_placed import is_placed
from .lies_within import lies_within
from .part_of import is_loose, thing_in

NEAR = 0.4  # metres from a camera, within which its depth is good to a millimetre or two
TILE = 0.007


@dataclass
class Setting:
    thing: Thing
    place: Thing | None
    seat: Seat
    stance: Stance
    base: Vec3  # where the middle of its base is, if it is home


SETTINGS: list[Setting] = []  # of each part that has been let go in a seat, the latest last


def is_still_placed(goal: Goal) -> Finding:
    """A part may slip in the jaws, which fools the touch, or be knocked later."""
    found, thing = is_placed(goal), thing_in(goal)
    own = [s for s in SETTINGS if s.thing is thing and s.place is goal.place]
    if not own or found.holds is False or is_out_of_sight(own[-1]):
        return found
    setting = own[-1]
    top = setting.base + UP * setting.stance.height
    if depth := sounded(setting):
        return found if depth.holds and goal.pose and found.holds else depth
    around = Box(top, 0.2, 0.2, 0.0, setting.base.z - 0.03, top.z + 0.05)
    is_over = (robot.state().tool.position - top).norm() < 0.6 * NEAR
    if is_over and robot.heights([around], NEAR)[0] == around.top:  # the hand has no camera
        return found
    return Finding(found.holds, "it has not been seen from near", top, True)


def is_out_of_sight(setting: Setting) -> bool:
    """In a machine, under a later layer or a lid, close about a peg, or with the hand full."""
    at, things = setting.base, known_things()
    later = [s.base for s in SETTINGS if s.seat.kind == "cell" and s.base.z > at.z + 0.003]
    lids = [t.seen.box for t in things if t.in_view and t.seen.name and is_loose(t)]
    return (
        any(thing.held for thing in things)
        or (setting.seat.kind == "peg" and setting.stance.width < setting.seat.box.width + 2 * TILE)
        or any(lies_within(at, machine.box, 0.0) for machine in robot.machines())
        or any((base - at).with_z(0).norm() < 0.3 * setting.stance.width for base in later)
        or any(lies_within(at, lid, 0.0) and lid.width > 2 * setting.stance.length for lid in lids)
    )


def sounded(setting: Setting) -> Finding | None:
    """By how high its seat is filled, which needs no recognition. None unless a camera is near."""
    seat, height, floor = setting.seat, setting.stance.height, setting.base.z
    tiles = tiles_of(setting)
    levels = [z - floor for z in robot.heights(tiles, NEAR) if z < tiles[0].top]
    if len(levels) < max(1, 0.7 * len(tiles)):
        return None
    depth = 0.01 if seat.kind == "cell" else height_of(seat.box)
    proud = max(levels) - max(height, depth * (seat.kind == "pocket"))
    if proud > min(0.004, max(0.0025, 0.6 * depth)):
        return Finding(False, f"it is seen to stand {1000 * proud:.0f} mm too high")
    if max(levels) < 0.5 * height - 0.001:
        return Finding(False, f"its {seat.kind} is seen to be empty")
    return Finding(True, "it is seen from near to be down")


def tiles_of(setting: Setting) -> list[Box]:
    """Over its outline, but for any peg."""
    seat, stance, at = setting.seat, setting.stance, setting.base
    along, top = direction(seat.box.yaw), at.z + max(stance.height, stance.length) + 0.04
    counts = [max(1, round(side / TILE)) for side in (stance.length, stance.width)]
    offsets = [
        along * (0.9 * stance.length * ((i + 0.5) / counts[0] - 0.5))
        + UP.cross(along) * (0.9 * stance.width * ((j + 0.5) / counts[1] - 0.5))
        for i in range(counts[0])
        for j in range(counts[1])
    ]
    if seat.is_round or stance.order == 0:
        offsets = [own for own in offsets if own.norm() < stance.diameter / 2 - 0.3 * TILE]
    side = TILE
    if seat.kind == "peg" and height_of(seat.box) > stance.height:  # a ring around it
        wall = (stance.width - seat.box.width) / 2
        side, top = min(TILE, wall / 2), max(top, seat.box.top + 0.04)
        offsets = [direction(n * math.pi / 4) * ((seat.box.width + wall) / 2) for n in range(8)]
    return [Box(at + own, side, side, seat.box.yaw, at.z, top) for own in offsets]
