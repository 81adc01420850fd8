import math

from skill2real_ros.skill import Detection, Vec3, robot

from .pick_part import pick_part
from .put_down import Descent, Turn, put_down
from .span import NOWHERE, UP, heading, wrapped


def set_upright(thing: Detection, spot: Vec3, up: float, attempt: int) -> None:
    faces = [part.axis for part in robot.parts(thing.region) if part.name == "face"]
    angle = wrapped(up - heading(faces[0]), 2 * math.pi) if faces else 0.0
    load = pick_part(thing, attempt)
    put_down(load, spot, [[Turn(UP, angle)]], Descent(0.0, 0.02, NOWHERE))
