"""Where a straight line meets the surface or a seen thing, and slowing down for that.

A stiff arm overshoots any guard by about 5 N for each mm/s at which it strikes a table.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.core.hull import Hull, clearance
from skill2real_ros.motion.space import Space

_TOUCHING = 0.002  # metres
_DEEPER = 0.001
_BRUSHING = 0.006  # by which a load may sit askew, and a seen edge fall short of the real one
_GRAZE = 0.004  # by which hulls and seen points may overlap where the things themselves do not
_DOUBT = 2  # waypoints before and after an expected contact at which it may really come
_SURFACE_ERROR = 0.008  # by which the surface may be higher than the cameras make it


class Contacts(NamedTuple):
    near: Array  # for each step from one waypoint to the next, whether a contact may come in it
    struck: str  # what the line runs into, having started clear of it; empty for nothing


def contacts(space: Space, things: Sequence[Array], legs: list[Array], grips: bool) -> Contacts:
    """What the hand `grips` and does not carry, such as a handle, is no contact."""
    hulls = [space.hulls(joints) for joints in _waypoints(legs)]
    near, struck = np.zeros(len(hulls) - 1, bool), ""
    if clashing := [placed for placed in hulls if clearance(placed, space.obstacles, 0.001) < 0]:
        for points in things:
            if min(clearance(placed, points, _TOUCHING) for placed in clashing) >= 0:
                continue
            rooms = np.array([clearance(placed, points, _TOUCHING) for placed in hulls])
            is_touched = rooms[0] < _TOUCHING
            if (first := _first_contact(rooms)) and not (grips and is_touched):
                near[max(0, first - _DOUBT) : first + _DOUBT] = True  # after that, it gives way
                if not is_touched and rooms.min() < -_GRAZE:
                    struck = "something that was seen"
    heights = np.array([space.height(placed) for placed in hulls])
    if first := _first_contact(heights - _SURFACE_ERROR):
        near[max(0, first - _DOUBT) :] = True
        if heights.min() < min(heights[0], 0) - _GRAZE:
            struck = "the work surface"
    return Contacts(near, struck)


def landing(space: Space, load: Hull, legs: list[Array]) -> Array:
    """For each step, whether a load that is lowered may have come down on something by then.

    Unlike what is pushed aside, that does not give way, so the doubt lasts to the end.
    """
    poses = [space.kinematics.pose(joints) for joints in _waypoints(legs)]
    near, way = np.zeros(len(poses) - 1, bool), poses[-1][:3, 3] - poses[0][:3, 3]
    if -way[2] > np.linalg.norm(way[:2]):
        rooms = np.array([clearance([(load, at)], space.obstacles, 2 * _BRUSHING) for at in poses])
        if first := _first_contact(rooms - _BRUSHING):
            near[max(0, first - _DOUBT) :] = True
    return near


def paced(legs: list[Array], near: Array, speed: float, slow: float) -> list[tuple[Array, float]]:
    """The legs with their speeds, cut where the arm is to slow down or may speed up."""
    speeds, pieces = iter(np.where(near, min(speed, slow), speed).tolist()), []
    for leg in legs:
        start = 0
        for own, steps in groupby([next(speeds) for _ in leg[1:]]):
            end = start + len(list(steps))
            pieces.append((leg[start : end + 1], own))
            start = end
    return pieces


def _waypoints(legs: list[Array]) -> Array:
    return np.vstack([legs[0][:1], *(leg[1:] for leg in legs)])


def _first_contact(rooms: Array) -> int:
    """0 for none."""
    return int((rooms < min(0, rooms[0] - _DEEPER)).argmax())
