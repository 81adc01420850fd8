import math

from skill2real_ros.skill import Detection, Vec3, parameter, robot

from .choose_grasps import Hold, pointing
from .pick_dish import CARE
from .put_down import Descent, Turn, put_down
from .span import NOWHERE, UP, direction, heading
from .take import take

SIDE_LEAN: float = parameter("SIDE_LEAN")


def lay_down(thing: Detection, middle: Vec3, axes: list[Vec3], attempt: int = 0) -> None:
    """Leaves the thing with its middle at `middle`, and its top toward one of `axes`."""
    load = take(thing, side_holds(thing)[attempt:], thing.box.center)
    load.speed = CARE
    ahead = load.grasp.orientation.rotate(Vec3(0, 0, 1)).with_z(0)
    ways = []
    for roll in (0.0, 0.8, -0.8):
        for axis in axes:
            tip = Turn(UP.cross(ahead), math.acos(axis.z))
            ways.append([tip, Turn(UP, heading(axis) - heading(ahead)), Turn(axis, roll)])
    put_down(load, middle, ways, Descent(0.015, 0.02, NOWHERE))


def side_holds(thing: Detection) -> list[Hold]:
    """Across the body, below half its height; first those that point away from the arm."""
    box = thing.box
    is_round = box.length < 1.2 * box.width
    first = heading(box.center) if is_round else box.yaw
    waist = box.center.with_z(box.bottom + 0.42 * (box.top - box.bottom))
    holds = []
    for step in (0, 1, -1, 2, -2, 3, -3, 4) if is_round else (0, 2, -2, 4):
        toward = direction(first + step * math.pi / 4)
        pose = pointing(waist, toward, SIDE_LEAN)
        holds.append(Hold(pose, robot.state().max_jaw_width, box.length / 2 + 0.03))
    return holds
