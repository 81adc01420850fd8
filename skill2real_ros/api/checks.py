"""Checks on the arguments of robot API calls."""

import math
from dataclasses import astuple

from skill2real_ros.api.types import Pose, Vec3
from skill2real_ros.errors import ErrorCode, Skill2RealError


def invalid(message: str) -> Skill2RealError:
    return Skill2RealError(ErrorCode.INVALID_ARGUMENT, message)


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


def check_direction(direction: Vec3) -> None:
    check_vector("the direction", direction)
    if direction.norm() < 1e-9:
        raise invalid("the direction must not be zero")
