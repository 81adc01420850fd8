from skill2real_ros.skill import Pose, parameter, robot

from .facing import DOWN, feels

HOVER: float = parameter("HOVER")
FEEL_FROM: float = parameter("FEEL_FROM")


def take(pose: Pose, opening: float, arm: str = "") -> bool:
    """Whether the jaws have hold of something, and have raised it."""
    robot.grip(min(opening, robot.state(arm).max_jaw_width), arm)
    robot.move_to(pose.raised(HOVER), arm=arm)
    if feels(arm):
        robot.move_to(pose.raised(FEEL_FROM), straight=True, speed=0.6, arm=arm)
        felt = robot.move_until(DOWN, FEEL_FROM, speed=0.05, arm=arm)
        if felt.outcome == "contact":
            robot.move_to(felt.state.tool.raised(0.002), straight=True, arm=arm)
    else:
        robot.move_to(pose, straight=True, speed=0.3, arm=arm)
    robot.grip(0.0, arm)
    robot.move_to(pose.raised(HOVER), straight=True, speed=0.6, arm=arm)
    return robot.slip(arm).status in ("firm", "slipped")
