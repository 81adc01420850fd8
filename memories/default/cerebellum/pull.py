import math

from skill2real_ros.skill import NoPath, Part, Pose, Quaternion, Unreachable, Vec3, parameter, robot

from .choose_grasps import DOWN, backed
from .push import drag
from .put_down import let_go
from .span import UP, heading
from .try_move import guard, try_line, try_move

HAND_TILT: float = parameter("HAND_TILT")
HANDLE_STANDOFF: float = parameter("HANDLE_STANDOFF")
PULL_SPEED: float = parameter("PULL_SPEED")
PULL_FORCE: float = parameter("PULL_FORCE")


def pull(handle: Part, goal: float) -> None:
    for grasp in handle_grasps(handle):
        end, jaws = carried(grasp, handle, goal - handle.position), handle.box.width + 0.03
        halfway = carried(grasp, handle, (goal - handle.position) / 2)
        if min([robot.clearance(pose, jaws) for pose in (halfway, end, backed(end, 0.03))]) < 0.003:
            continue
        robot.grip(jaws)
        if not try_move(backed(grasp, HANDLE_STANDOFF)) or not try_line([grasp], 0.3):
            continue
        robot.grip(0.0)
        try:
            tool = robot.move_to(end, True, PULL_SPEED, guard(PULL_FORCE)).state.tool
        except (NoPath, Unreachable):
            let_go(backed(grasp, 0.03))
            continue
        robot.grip(jaws)
        try_line([backed(tool, 0.035), backed(tool, 0.02)], 0.6)
        return
    drag(handle, goal)


def handle_grasps(handle: Part) -> list[Pose]:
    """The two ways to close across the bar, first the one nearer to how the hand is turned."""
    down = DOWN.turned(UP, heading(handle.facing) + math.pi / 2)
    hinge, now = UP.cross(handle.facing), robot.state().tool.orientation.rotate(Vec3(1, 0, 0))
    hands = [down, down.turned(UP, math.pi)]
    hands.sort(key=lambda hand: -hand.rotate(Vec3(1, 0, 0)).dot(now))
    return [Pose(handle.box.center, hand.turned(hinge, HAND_TILT)) for hand in hands]


def carried(pose: Pose, part: Part, change: float) -> Pose:
    """Where a pose goes when the part's joint moves."""
    if part.joint == "slide":
        return pose.at(pose.position + part.axis * change)
    turn = Quaternion(0, 0, 0, 1).turned(part.axis, change)
    position = part.pivot + turn.rotate(pose.position - part.pivot)
    return Pose(position, pose.orientation.turned(part.axis, change))
