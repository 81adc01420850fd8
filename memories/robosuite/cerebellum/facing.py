import math

from skill2real_ros.skill import Pose, Quaternion, Vec3, robot

UP = Vec3(0.0, 0.0, 1.0)
DOWN = Vec3(0.0, 0.0, -1.0)


def facing(position: Vec3, closing: Vec3) -> Pose:
    """Pointing down, with the jaws along a level direction."""
    down = Quaternion(0.0, 1.0, 0.0, 0.0).turned(UP, math.atan2(-closing.x, closing.y))
    return Pose(position, down)


def heading(yaw: float) -> Vec3:
    return Vec3(math.cos(yaw), math.sin(yaw), 0.0)


def nearer_way(closing: Vec3, arm: str) -> Vec3:
    """Of two opposite closing directions, the one that needs less turning."""
    now = robot.state(arm).tool.orientation.rotate(Vec3(0.0, 1.0, 0.0))
    return closing if closing.dot(now) >= 0 else closing * -1.0


def feels(arm: str) -> bool:
    return any(own.has_wrench for own in robot.arms() if arm in ("", own.name))
