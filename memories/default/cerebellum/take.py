from dataclasses import dataclass


@dataclass
class Load:
    grasp: Pose  # of the tool when the jaws closed
    hang: Vec3  # from there to the point of the load that is steered


def take(thing: Detection, holds: list[Hold], steered: Vec3) -> Load:
    """Uses the first of the holds that the arm can get to."""
    for hold in holds:
        start = backed(hold.pose, hold.standoff)
        if not robot.reachable(hold.pose) or not robot.reachable(start):
            continue
        robot.grip(hold.opening)
        if not try_move(start):
            continue
        tool = robot.move_to(hold.pose, True, DESCENT_SPEED, max_force=25.0).state.tool
        if (tool.position - hold.pose.position).norm() > 0.012:  # something is in the way
            try_line([start], 0.6)
            continue
        grasp = robot.grip(0.0).state.tool
        try_line([grasp.raised(LIFT_HEIGHT), grasp.raised(LIFT_HEIGHT / 3)], 0.8)
        if robot.grip(0.0).outcome != "contact":
            fail(f"the jaws did not keep hold of the {thing.name}")
        return Load(grasp, steered - grasp.position)
    fail(f"found no way to grasp the {thing.name}")
