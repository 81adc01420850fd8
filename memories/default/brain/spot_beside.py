import math


def spot_beside(thing: Detection, side: str, neighbour: Detection) -> Vec3:
    axis = toward(side)
    distance = (extent(neighbour.box, axis) + extent(thing.box, axis)) / 2 + BESIDE_GAP
    return (neighbour.box.center + axis * distance).with_z(neighbour.box.bottom)


def extent(box: Box, axis: Vec3) -> float:
    """Along a level axis, of the ellipse that fits the box."""
    angle = heading(axis) - box.yaw
    return math.sqrt((box.length * math.cos(angle)) ** 2 + (box.width * math.sin(angle)) ** 2)
