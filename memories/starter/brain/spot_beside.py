import math

from skill2real_ros.skill import Detection, Vec3, parameter

from .toward import toward

BESIDE_GAP: float = parameter("BESIDE_GAP")


def spot_beside(thing: Detection, side: str, neighbour: Detection) -> Vec3:
    axis = toward(side)
    box = neighbour.box
    along = abs(axis.x * math.cos(box.yaw) + axis.y * math.sin(box.yaw))
    half = (along * box.length + math.sqrt(max(0.0, 1 - along**2)) * box.width) / 2
    distance = half + BESIDE_GAP + thing.box.length / 2
    return (box.center + axis * distance).with_z(box.bottom)
