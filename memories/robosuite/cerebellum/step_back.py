from skill2real_ros.skill import ArmInfo, parameter, robot

from .facing import UP

FOLDED_REACH: float = parameter("FOLDED_REACH")
FOLDED_HEIGHT: float = parameter("FOLDED_HEIGHT")


def step_back(arm: ArmInfo) -> None:
    tool = robot.state(arm.name).tool
    out = (tool.position - arm.base).with_z(0.0)
    folded = arm.base + out * (FOLDED_REACH / out.norm()) + UP * FOLDED_HEIGHT
    robot.move_to(tool.at(folded), straight=True, arm=arm.name)
