import math


def pull(handle: Part, goal: float) -> None:
    grasp = Pose(handle.box.center, facing_hand(handle))
    robot.grip(handle.box.width + 0.03)
    if not try_move(backed(grasp, HANDLE_STANDOFF)):
        return drag(handle, goal)
    robot.move_to(grasp, straight=True, speed=0.3)
    robot.grip(0.0)
    end = carried(grasp, handle, goal - handle.position)
    tool = robot.move_to(end, True, PULL_SPEED, PULL_FORCE).state.tool
    robot.grip(handle.box.width + 0.03)
    try_line([backed(tool, HANDLE_STANDOFF), backed(tool, 0.02)], 0.6)


def facing_hand(handle: Part) -> Quaternion:
    """Of the two ways to close across the bar, the one that the arm can reach."""
    down = DOWN.turned(UP, heading(handle.facing) + math.pi / 2)
    hinge = UP.cross(handle.facing)
    hands = [down.turned(UP, spin).turned(hinge, HAND_TILT) for spin in (0.0, math.pi)]
    now = robot.state().tool.orientation.rotate(Vec3(1, 0, 0))
    for hand in sorted(hands, key=lambda hand: -hand.rotate(Vec3(1, 0, 0)).dot(now)):
        if robot.reachable(Pose(handle.box.center, hand)):
            return hand
    return hands[0]


def carried(pose: Pose, part: Part, change: float) -> Pose:
    """Where a pose goes when the part's joint moves."""
    if part.joint == "slide":
        return pose.at(pose.position + part.axis * change)
    turn = Quaternion(0, 0, 0, 1).turned(part.axis, change)
    position = part.pivot + turn.rotate(pose.position - part.pivot)
    return Pose(position, pose.orientation.turned(part.axis, change))
