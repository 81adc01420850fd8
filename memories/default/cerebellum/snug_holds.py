from skill2real_ros.skill import Box, Detection, Pose, Vec3, parameter, robot

from .choose_grasps import Hold, choose_grasps, jaw_line, leaned
from .span import UP, direction

SNUG_PLAY: float = parameter("SNUG_PLAY")
SNUG_LEAN: float = parameter("SNUG_LEAN")


def snug_holds(thing: Detection, along: Vec3 | None = None) -> list[Hold]:
    """Best first, with the jaws `along` a line if given. If none is clear, the nearest to it."""
    holds = choose_grasps(thing, [0.0]) or choose_grasps(thing, [0.0], edges=True)
    if along:
        holds.sort(key=lambda hold: abs(jaw_line(hold.pose).dot(along)) < 0.9)
    rated: list[tuple[float, Hold]] = []
    for lean, tilt in (
        (0.0, 0.0),
        (0.0, SNUG_LEAN),
        (0.0, -SNUG_LEAN),
        (SNUG_LEAN, 0.0),
        (-SNUG_LEAN, 0.0),
    ):
        for hold in holds[:3] if lean or tilt else holds:
            pose = leaned(hold.pose.raised(0.003 if lean or tilt else 0.0), lean)
            pose = Pose(pose.position, pose.orientation.turned(jaw_line(pose).cross(UP), tilt))
            width = min(hold.opening - SNUG_PLAY, breadth(thing.box, jaw_line(hold.pose)))
            for opening in (hold.opening, width + SNUG_PLAY):
                widths = (opening, (opening + width) / 2, width)
                room = min([robot.clearance(pose, each, thing.region) for each in widths])
                rated.append((min(room, 0.004), Hold(pose, opening, hold.standoff)))
                if room >= 0.004:
                    break
            if len([room for room, _ in rated if room >= 0.004]) >= 2:
                return [hold for room, hold in rated if room >= 0.004]
    return [hold for room, hold in sorted(rated, key=lambda pair: -pair[0]) if room > -0.002][:4]


def breadth(box: Box, axis: Vec3) -> float:
    along = abs(axis.dot(direction(box.yaw)))
    return box.length * along + box.width * abs(axis.dot(UP.cross(direction(box.yaw))))


def has_face(thing: Detection) -> bool:
    return any(part.name == "face" for part in robot.parts(thing.region))
