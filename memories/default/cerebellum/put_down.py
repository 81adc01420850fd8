from dataclasses import dataclass

from skill2real_ros.skill import (
    NoPath,
    NotFitted,
    Pose,
    Quaternion,
    Unreachable,
    Vec3,
    fail,
    parameter,
    robot,
)

from .choose_grasps import backed
from .span import UP
from .take import Load, require_hold
from .try_move import guard, lower_what_may_hang, retreat, try_move

HOVER: float = parameter("HOVER")
LOWERING_SPEED: float = parameter("LOWERING_SPEED")


@dataclass
class Turn:
    axis: Vec3
    angle: float


@dataclass
class Descent:
    rise: float  # above the spot, of whatever surrounds it
    sink: float  # how far past the spot to feel for a touch
    aside: Vec3  # from above the spot to where it starts


def put_down(load: Load, spot: Vec3, ways: list[list[Turn]], descent: Descent) -> None:
    """Brings the load over `spot`, turned in the first of the `ways` that fits, and lowers it."""
    droop = max(0.0, load.hang.with_z(0).norm() - 0.07)  # if it is held far from its middle
    state = robot.state()
    jaws = min(state.max_jaw_width, state.jaw_width + 0.02)
    ends = [posed(load, spot, turns) for turns in ways]
    rooms = [robot.clearance(end.raised(0.008), jaws) for end in ends]
    ends = [end for end, room in zip(ends, rooms, strict=True) if room > 0.002] + [
        end for end, room in zip(ends, rooms, strict=True) if -1 < room <= 0.002
    ]
    for hover in (HOVER, 2.5 * HOVER):
        for end in ends:
            start = end.at(end.position + descent.aside + UP * (descent.rise + hover + droop))
            is_roomy = hover > HOVER or robot.clearance(start, jaws) > 0.005
            if is_roomy and try_move(start, load.speed):
                require_hold()
                lower(end, descent, load.speed)
                return let_go(start)
    fail("found no way to bring the load to its place")


def lower(end: Pose, descent: Descent, speed: float) -> None:
    if descent.aside.norm() > 0:
        robot.move_to(end.raised(descent.rise), True, 0.15, max_force=guard(25.0))
    distance = robot.state().tool.position.z - end.position.z
    for sink in (descent.sink, 0.0):
        try:
            robot.move_until(UP * -1, max(0.0, distance + sink), 4.0, speed * LOWERING_SPEED)
            return
        except (NoPath, NotFitted, Unreachable):  # with no force sensor, it is let go from above
            continue


def posed(load: Load, point: Vec3, turns: list[Turn]) -> Pose:
    """The tool's pose that has the load at a point, after some turns."""
    hand, change = load.grasp.orientation, Quaternion(0, 0, 0, 1)
    for turn in turns:
        hand, change = hand.turned(turn.axis, turn.angle), change.turned(turn.axis, turn.angle)
    return Pose(point - change.rotate(load.hang), hand)


def let_go(way_out: Pose) -> None:
    lower_what_may_hang()
    state = robot.state()
    robot.grip(min(state.max_jaw_width, state.jaw_width + 0.02))
    retreat([backed(way_out, 0.03), way_out, backed(state.tool, 0.04)])
