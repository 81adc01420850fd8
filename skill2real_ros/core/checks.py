"""Checks on the arguments of robot API calls."""

import math
import re
from dataclasses import astuple

from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.types import Pose, Vec3

_UNSENDABLE = re.compile("[\0\ud800-\udfff]")  # ROS ends a string at a NUL, and sends UTF-8


def invalid(message: str) -> Skill2RealError:
    return Skill2RealError(ErrorCode.INVALID_ARGUMENT, message)


def sendable(text: str) -> str:
    """With an escape for each character that no ROS string can hold."""
    return _UNSENDABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def check_text(name: str, text: str) -> None:
    if found := _UNSENDABLE.search(text):
        raise invalid(f"{name} may not contain {found[0]!a}, which is not text in UTF-8")


def check_range(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:  # also true of a NaN
        raise invalid(f"{name} must be between {low:g} and {high:g}, not {value}")


def check_vector(name: str, vector: Vec3) -> None:
    if not all(map(math.isfinite, astuple(vector))):
        raise invalid(f"{name} must be finite, not {astuple(vector)}")


def check_pose(pose: Pose) -> None:
    check_vector("the position", pose.position)
    quaternion = astuple(pose.orientation)
    if not abs(math.hypot(*quaternion) - 1) < 0.02:
        raise invalid(f"the orientation must be a unit quaternion (x, y, z, w), not {quaternion}")


def unit(direction: Vec3) -> Vec3:
    """Of any length but zero. It is scaled first, since its squares may overflow or vanish."""
    check_vector("the direction", direction)
    if not (longest := max(map(abs, astuple(direction)))):
        raise invalid("the direction must not be zero")
    if not 1e-100 < longest < 1e100:
        direction = Vec3(*(part / longest for part in astuple(direction)))
    return Vec3(*(part / direction.norm() for part in astuple(direction)))
