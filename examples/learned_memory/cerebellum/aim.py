import math

from skill2real_ros.skill import Motion, NoPath, Pose, Quaternion, Unreachable, Vec3, robot



def aim(point: Vec3, approach: Vec3, closing: Vec3) -> Pose:
    z = unit(approach)
    y = unit(closing - z * closing.dot(z))
    x = y.cross(z)
    rows = [
        [1 + x.x - y.y - z.z, y.x + x.y, z.x + x.z, y.z - z.y],
        [y.x + x.y, 1 - x.x + y.y - z.z, z.y + y.z, z.x - x.z],
        [z.x + x.z, z.y + y.z, 1 - x.x - y.y + z.z, x.y - y.x],
        [y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z],
    ]
    best = 0
    for i in range(4):
        if rows[i][i] > rows[best][best]:
            best = i
    q = rows[best]
    n = math.sqrt(sum([c * c for c in q]))
    return Pose(point, Quaternion(q[0] / n, q[1] / n, q[2] / n, q[3] / n))


def unit(v: Vec3) -> Vec3:
    return v * (1.0 / max(v.norm(), 1e-9))


def up(height: float) -> Vec3:
    return Vec3(0.0, 0.0, height)


def spun(v: Vec3, angle: float) -> Vec3:
    c = math.cos(angle)
    s = math.sin(angle)
    return Vec3(c * v.x - s * v.y, s * v.x + c * v.y, v.z)


def closing_of(pose: Pose) -> Vec3:
    return pose.orientation.rotate(Vec3(0.0, 1.0, 0.0))


def line(pose: Pose, force: float = 25.0) -> Motion:
    """A straight line: quick if it is seen to be free, and otherwise guarded."""
    try:
        return robot.move_to(pose, straight=True, speed=0.4)
    except NoPath:
        return robot.move_to(pose, straight=True, speed=0.4, max_force=force)


def withdraw(shift: Vec3) -> None:
    """Back off by as much of a shift as can be reached."""
    tool = robot.state().tool
    for share in [1.0, 0.6, 0.3]:
        try:
            line(tool.at(tool.position + shift * share))
            return
        except (NoPath, Unreachable):
            continue
