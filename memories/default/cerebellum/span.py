import math

from skill2real_ros.skill import Box, Vec3

UP = Vec3(0, 0, 1)
NOWHERE = Vec3(0, 0, 0)


def span(box: Box, axis: Vec3) -> float:
    """Along a level axis, of the ellipse that fits the box."""
    angle = heading(axis) - box.yaw
    return math.sqrt((box.length * math.cos(angle)) ** 2 + (box.width * math.sin(angle)) ** 2)


def height_of(box: Box) -> float:
    return box.top - box.bottom


def heading(vector: Vec3) -> float:
    return math.atan2(vector.y, vector.x)


def direction(angle: float) -> Vec3:
    return Vec3(math.cos(angle), math.sin(angle), 0)


def wrapped(angle: float, period: float) -> float:
    return (angle + period / 2) % period - period / 2
