from skill2real_ros.skill import Box, Detection, Vec3, parameter

from .choose_grasps import jaw_line
from .pick import pick
from .put_down import Descent, Turn, put_down
from .put_on import ANY_TURN, both_ways
from .span import NOWHERE, UP, heading, height_of

OVERHANG: float = parameter("OVERHANG")
RIM_REACH: float = parameter("RIM_REACH")


def put_in(thing: Detection, hollow: Box, rim: float, way_out: Vec3, attempt: int = 0) -> None:
    """`rim` is the height of the tallest wall near the hand.

    `way_out` points away from whatever overhangs the hollow, and is zero if nothing does.
    """
    spare = max(0.0, (hollow.width - thing.box.width) / 2 - 0.004)
    mouth = hollow.center.with_z(hollow.top) + way_out * min(OVERHANG / 2, spare)
    load = pick(thing, mouth, attempt)
    angles = ANY_TURN
    if thing.box.length > max(hollow.width - 0.03, 1.2 * thing.box.width):
        angles = both_ways(hollow.yaw - thing.box.yaw)
    elif way_out.norm() > 0:  # the hand is narrow only across its jaws
        angles = both_ways(heading(way_out.cross(UP)) - heading(jaw_line(load.grasp))) + angles
    # The hand is wider than many openings, so the tool stops at the rim.
    depth = min(height_of(hollow), hollow.top - load.hang.z - rim + RIM_REACH)
    ways = [[Turn(UP, angle)] for angle in angles]
    if way_out.norm() > 0:
        put_down(load, mouth, ways, Descent(0.0, depth, way_out * OVERHANG))
    else:
        put_down(load, mouth - UP * depth, ways, Descent(depth, 0.0, NOWHERE))
