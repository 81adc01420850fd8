import math
from dataclasses import dataclass

UP = Vec3(0, 0, 1)
DOWN = Quaternion(1, 0, 0, 0)  # the hand points down, and its jaws close along y


@dataclass
class Hold:
    pose: Pose
    opening: float
    standoff: float  # how far back the straight approach starts


def choose_grasps(thing: Detection, leans: list[float]) -> list[Hold]:
    """From above, best first. Each lean swings the hand about the line between its jaws."""

    def cost(grasp: Grasp) -> float:
        crowding = max(0.0, 0.015 - grasp.clearance)
        depth = RIM_DEPTH if grasp.kind == "rim" else GRASP_DEPTH
        return 10 * abs(grasp.depth - depth) + grasp.width + CROWDING_COST * crowding

    distinct: list[Grasp] = []
    for grasp in sorted(robot.grasps(thing.region), key=cost):
        if len(distinct) < 6 and not any(alike(grasp.pose, other.pose) for other in distinct):
            distinct.append(grasp)
    return [
        Hold(leaned(grasp.pose, lean), grasp.opening, grasp.depth + APPROACH_HEIGHT)
        for lean in leans
        for grasp in distinct
    ]


def alike(a: Pose, b: Pose) -> bool:
    near = (a.position - b.position).with_z(0).norm() < 0.02
    return near and abs(jaw_line(a).dot(jaw_line(b))) > 0.9


def jaw_line(pose: Pose) -> Vec3:
    return pose.orientation.rotate(Vec3(0, 1, 0))


def leaned(pose: Pose, angle: float) -> Pose:
    return Pose(pose.position, pose.orientation.turned(jaw_line(pose), angle))


def backed(pose: Pose, distance: float) -> Pose:
    return pose.at(pose.position + pose.orientation.rotate(Vec3(0, 0, -distance)))


def heading(vector: Vec3) -> float:
    return math.atan2(vector.y, vector.x)


def wrapped(angle: float, period: float) -> float:
    return (angle + period / 2) % period - period / 2


def pointing(position: Vec3, toward: Vec3, lean: float) -> Pose:
    """The hand leans from straight down to point along `toward`, with its jaws level."""
    upright = Pose(position, DOWN).turned(wrapped(heading(toward), math.pi))
    return Pose(position, upright.orientation.turned(toward.cross(UP), lean))
