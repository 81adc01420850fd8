import math
from dataclasses import dataclass

from skill2real_ros.skill import Detection, Grasp, Pose, Quaternion, Vec3, parameter, robot

from .span import UP, heading, height_of, wrapped

GRASP_DEPTH: float = parameter("GRASP_DEPTH")
RIM_DEPTH: float = parameter("RIM_DEPTH")
CROWDING_COST: float = parameter("CROWDING_COST")
APPROACH_HEIGHT: float = parameter("APPROACH_HEIGHT")
SKEW_COST: float = parameter("SKEW_COST")

DOWN = Quaternion(1, 0, 0, 0)  # the hand points down, and its jaws close along y


@dataclass
class Hold:
    pose: Pose
    opening: float
    standoff: float  # how far back the straight approach starts
    is_rim: bool = False  # which is approached from above, however the hand leans


def choose_grasps(thing: Detection, leans: list[float], edges: bool = False) -> list[Hold]:
    """From above, best first. Each lean swings the hand about the line between its jaws."""
    grasps = robot.grasps(thing.region, edges=edges)
    has_corners = robot.appearance(thing.region).roundness < 0.85
    widths: dict[int, list[float]] = {}  # by the jaws' heading; they differ where it tapers
    for grasp in grasps:
        if grasp.kind == "body":
            widths.setdefault(degrees_of(grasp), []).append(grasp.width)

    def cost(grasp: Grasp) -> float:
        crowding = CROWDING_COST * max(0.0, 0.008 - grasp.clearance)
        if grasp.kind != "body":
            depth = min(RIM_DEPTH, 0.4 * height_of(thing.box))
            return 10 * abs(grasp.depth - depth) + 3 * grasp.width + crowding
        skew = abs(wrapped(heading(jaw_line(grasp.pose)) - thing.box.yaw, math.pi / 2))
        widest, narrowest = max(widths[degrees_of(grasp)]), min(widths[degrees_of(grasp)])
        shape = grasp.width + 10 * (widest - grasp.width)
        shape += SKEW_COST * skew + 3 * (widest - narrowest) if has_corners else 0.0
        return 10 * abs(grasp.depth - GRASP_DEPTH) + shape + crowding

    distinct: list[Grasp] = []
    for grasp in sorted(grasps, key=cost):
        if len(distinct) < 8 and not any(alike(grasp.pose, other.pose) for other in distinct):
            distinct.append(grasp)
    return [
        Hold(
            leaned(grasp.pose, lean),
            grasp.opening,
            grasp.depth + APPROACH_HEIGHT,
            grasp.kind == "rim",
        )
        for lean in leans
        for grasp in distinct
        if grasp.kind != "rim" or abs(lean) < 1
    ]


def degrees_of(grasp: Grasp) -> int:
    return round(math.degrees(heading(jaw_line(grasp.pose))))


def alike(a: Pose, b: Pose) -> bool:
    near = (a.position - b.position).with_z(0).norm() < 0.02
    return near and abs(jaw_line(a).dot(jaw_line(b))) > 0.9


def jaw_line(pose: Pose) -> Vec3:
    return pose.orientation.rotate(Vec3(0, 1, 0))


def leaned(pose: Pose, angle: float) -> Pose:
    return Pose(pose.position, pose.orientation.turned(jaw_line(pose), angle))


def backed(pose: Pose, distance: float) -> Pose:
    return pose.at(pose.position + pose.orientation.rotate(Vec3(0, 0, -distance)))


def pointing(position: Vec3, toward: Vec3, lean: float) -> Pose:
    """The hand leans from straight down to point along `toward`, with its jaws level."""
    upright = Pose(position, DOWN).turned(wrapped(heading(toward), math.pi))
    return Pose(position, upright.orientation.turned(toward.cross(UP), lean))
