import math

from skill2real_ros.skill import Pose, Quaternion, Vec3, parameter, robot

from .span import UP

STANDOFF: float = parameter("STANDOFF")
FEEL_FROM: float = parameter("FEEL_FROM")


def pinch(pose: Pose, opening: float, arm: str = "") -> bool:
    """Whether the jaws have hold of something, and have raised it."""
    robot.grip(min(opening, robot.state(arm).max_jaw_width), arm)
    robot.move_to(pose.raised(STANDOFF), arm=arm)
    if feels(arm):
        robot.move_to(pose.raised(FEEL_FROM), straight=True, speed=0.6, arm=arm)
        felt = robot.move_until(UP * -1, FEEL_FROM, speed=0.05, arm=arm)
        if felt.outcome == "contact":
            robot.move_to(felt.state.tool.raised(0.002), straight=True, arm=arm)
    else:
        robot.move_to(pose, straight=True, speed=0.3, arm=arm)
    robot.grip(0.0, arm)
    robot.move_to(pose.raised(STANDOFF), straight=True, speed=0.6, arm=arm)
    return has_hold(arm)


def has_hold(arm: str) -> bool:
    return robot.slip(arm).status in ("firm", "slipped")


def back_off(arm: str) -> None:
    """Open, and back away along the hand's own axis."""
    state = robot.state(arm)
    robot.grip(min(state.jaw_width + 0.03, state.max_jaw_width), arm)
    back = state.tool.orientation.rotate(UP) * -STANDOFF
    robot.move_to(state.tool.at(state.tool.position + back), straight=True, arm=arm)


def facing(position: Vec3, closing: Vec3) -> Pose:
    """Pointing down, with the jaws along a level direction."""
    down = Quaternion(0.0, 1.0, 0.0, 0.0).turned(UP, math.atan2(-closing.x, closing.y))
    return Pose(position, down)


def nearer_way(closing: Vec3, arm: str) -> Vec3:
    """Of two opposite closing directions, the one that needs less turning."""
    now = robot.state(arm).tool.orientation.rotate(Vec3(0.0, 1.0, 0.0))
    return closing if closing.dot(now) >= 0 else closing * -1.0


def feels(arm: str) -> bool:
    return any(own.has_wrench for own in robot.arms() if arm in ("", own.name))
