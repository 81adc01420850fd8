import math

from skill2real_ros.skill import Part, Pose, Quaternion, parameter, robot

from .pull import carried

KNOB_SPEED: float = parameter("KNOB_SPEED")


def turn_knob(knob: Part, goal: float) -> None:
    change = goal - knob.position
    # Of the two ways to close across it, the one that keeps the wrist nearer its middle.
    yaw = (knob.box.yaw + change / 2 + math.pi / 2) % math.pi - math.pi / 2 - change / 2
    grasp = Pose(knob.box.center, Quaternion(1, 0, 0, 0)).turned(yaw)
    robot.grip(knob.box.width + 0.03)
    robot.move_to(grasp.raised(0.06))
    robot.move_to(grasp, straight=True, speed=0.3)
    robot.grip(0.0)
    tool = robot.move_to(carried(grasp, knob, change), True, KNOB_SPEED).state.tool
    robot.grip(knob.box.width + 0.03)
    robot.move_to(tool.raised(0.06), straight=True)
