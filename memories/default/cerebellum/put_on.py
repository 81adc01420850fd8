import math

from skill2real_ros.skill import Detection, Vec3

from .pick import pick
from .put_down import Descent, Turn, put_down
from .span import NOWHERE, UP, wrapped

ANY_TURN = [0.0, 0.8, -0.8, 1.57, -1.57, 2.36, -2.36, 3.14]


def put_on(thing: Detection, spot: Vec3, attempt: int = 0, yaw: float | None = None) -> None:
    """With a `yaw`, its length lies that way if it can."""
    load = pick(thing, spot, attempt)
    angles = ANY_TURN if yaw is None else both_ways(yaw - thing.box.yaw)
    put_down(load, spot, [[Turn(UP, angle)] for angle in angles], Descent(0.0, 0.045, NOWHERE))


def both_ways(angle: float) -> list[float]:
    least = wrapped(angle, math.pi)
    return [least, wrapped(least + math.pi, 2 * math.pi)]
