import math

from skill2real_ros.skill import Part, Pose, Quaternion, Vec3, parameter, robot

HAND_TILT: float = parameter("HAND_TILT")
HANDLE_STANDOFF: float = parameter("HANDLE_STANDOFF")
PULL_SPEED: float = parameter("PULL_SPEED")
PULL_FORCE: float = parameter("PULL_FORCE")


def pull(handle: Part, goal: float) -> None:
    grasp = Pose(handle.box.center, facing_hand(handle))
    back = grasp.orientation.rotate(Vec3(0, 0, -HANDLE_STANDOFF))
    robot.grip(handle.box.width + 0.03)
    robot.move_to(grasp.at(grasp.position + back))
    robot.move_to(grasp, straight=True, speed=0.3)
    robot.grip(0.0)
    steps = 1 if handle.joint == "slide" else 8
    change = (goal - handle.position) / steps
    path = [carried(grasp, handle, change * (step + 1)) for step in range(steps)]
    tool = robot.move_along(path, speed=PULL_SPEED, max_force=PULL_FORCE).state.tool
    robot.grip(handle.box.width + 0.03)
    away = tool.orientation.rotate(Vec3(0, 0, -HANDLE_STANDOFF))
    robot.move_to(tool.at(tool.position + away), straight=True)


def facing_hand(handle: Part) -> Quaternion:
    """Of the two ways to close across the bar, the one that the arm can reach."""
    heading = math.atan2(handle.facing.x, -handle.facing.y)
    down = Quaternion(1, 0, 0, 0).turned(Vec3(0, 0, 1), heading)
    upright = handle.box.top - handle.box.bottom > handle.box.length
    hands = []
    for turn in (0.0, math.pi):
        spun = down.turned(Vec3(0, 0, 1), turn + (math.pi / 2 if upright else 0))
        hands.append(spun.turned(Vec3(0, 0, 1).cross(handle.facing), HAND_TILT))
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
