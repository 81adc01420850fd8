from skill2real_ros.skill import Detection, Vec3, fail, parameter, robot

from .choose_grasp import choose_grasp

APPROACH_HEIGHT: float = parameter("APPROACH_HEIGHT")
DESCENT_SPEED: float = parameter("DESCENT_SPEED")
LIFT_HEIGHT: float = parameter("LIFT_HEIGHT")


def pick(thing: Detection) -> Vec3:
    """Returns the offset from the tool to the middle of the held thing's base."""
    grasp = choose_grasp(thing)
    robot.grip(grasp.opening)
    if robot.move_to(grasp.pose.raised(grasp.depth + APPROACH_HEIGHT)).outcome != "arrived":
        fail(f"met something on the way to the {thing.name}")
    robot.move_to(grasp.pose, straight=True, speed=DESCENT_SPEED)
    hold = robot.grip(0.0)
    robot.move_to(hold.state.tool.raised(LIFT_HEIGHT), straight=True)
    if robot.grip(0.0).outcome != "contact":
        fail(f"the jaws did not keep hold of the {thing.name}")
    return thing.box.center.with_z(thing.box.bottom) - hold.state.tool.position
