import math

from skill2real_ros.skill import Box, Detection, Vec3

from .set_down import lower


def place_in(thing: Detection, hollow: Box, hang: Vec3) -> None:
    box = thing.box
    quarter = math.pi / 2
    aligned = (hollow.yaw - box.yaw + quarter) % math.pi - quarter
    oblong = box.length > 1.35 * box.width
    if oblong and box.length > hollow.width - 0.03:
        turns = [aligned, aligned - math.pi if aligned > 0 else aligned + math.pi]
    else:
        turns = [0.0, quarter / 2, -quarter / 2, quarter, -quarter, 1.5 * quarter, -1.5 * quarter]
    lower(hollow.center.with_z(hollow.bottom), hang, hollow.top, turns)
