from skill2real_ros.skill import Detection, fail, parameter, robot

from .pinch import STANDOFF, facing, has_hold, nearer_way
from .span import direction

BAR: float = parameter("BAR")


def lift_together(thing: Detection, height: float) -> None:
    """By a bar at each end of its length."""
    box, arms = thing.box, robot.arms()
    along = direction(box.yaw)
    holds = []
    for arm in arms:
        outward = along if along.dot(arm.base - box.center) > 0 else along * -1.0
        bar = (box.center + outward * (box.length / 2 - BAR)).with_z(box.top - BAR - 0.003)
        holds.append(facing(bar, nearer_way(outward, arm.name)))
        robot.grip(0.06, arm.name)
        robot.move_to(holds[-1].raised(STANDOFF), arm=arm.name)
    robot.move_both(holds[0], holds[1], speed=0.4)
    for arm in arms:
        robot.grip(0.0, arm.name)
    robot.move_both(holds[0].raised(height), holds[1].raised(height), speed=0.4)
    if any(not has_hold(arm.name) for arm in arms):
        robot.move_both(holds[0].raised(0.005), holds[1].raised(0.005), speed=0.3)
        fail("a hand lost its hold")
