import math

from skill2real_ros.skill import Detection, Vec3, robot

from .put_down import Descent, Turn, put_down
from .snug_holds import snug_holds
from .span import NOWHERE, UP, direction, heading, wrapped
from .take import take


def set_upright(thing: Detection, spot: Vec3, up: float, attempt: int) -> None:
    """By its top and bottom edges if it can, which keeps the fingers clear of a row."""
    faces = [part.axis for part in robot.parts(thing.region) if part.name == "face"]
    top = faces[0] if faces else direction(up)
    holds = snug_holds(thing, top)
    turn = attempt % max(1, len(holds))
    load = take(thing, holds[turn:] + holds[:turn], thing.box.center.with_z(thing.box.bottom))
    angle = wrapped(up - heading(top), 2 * math.pi)
    put_down(load, spot, [[Turn(UP, angle)]], Descent(0.0, 0.02, NOWHERE))
