from skill2real_ros.skill import Box, Detection, Vec3

from ..cerebellum.span import UP, direction


def lies_within(point: Vec3, box: Box, slack: float) -> bool:
    offset, along = point - box.center, direction(box.yaw)
    is_along = abs(offset.dot(along)) < box.length / 2 + slack
    return is_along and abs(offset.dot(UP.cross(along))) < box.width / 2 + slack


def apart(thing: Detection, point: Vec3) -> float:
    return (thing.box.center - point).with_z(0).norm()
