"""The robot API: everything that a skill can see, feel and do."""

from skill2real_ros.api.protocol import Robot
from skill2real_ros.api.types import (
    Appearance,
    ArmInfo,
    Box,
    Detection,
    Grasp,
    Motion,
    Observation,
    Part,
    Pose,
    Purchase,
    Quaternion,
    RobotState,
    Vec3,
)
from skill2real_ros.errors import ErrorCode, Skill2RealError

__all__ = [
    "Appearance",
    "ArmInfo",
    "Box",
    "Detection",
    "ErrorCode",
    "Grasp",
    "Motion",
    "Observation",
    "Part",
    "Pose",
    "Purchase",
    "Quaternion",
    "Robot",
    "RobotState",
    "Skill2RealError",
    "Vec3",
]
