"""The robot API: everything that a skill can see, feel and do."""

from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.protocol import Robot
from skill2real_ros.core.types import (
    Appearance,
    ArmInfo,
    Box,
    Detection,
    Grasp,
    Motion,
    ObjectPose,
    Observation,
    Part,
    Pose,
    Purchase,
    Quaternion,
    RobotState,
    SignalState,
    Symmetry,
    Vec3,
)

__all__ = [
    "Appearance",
    "ArmInfo",
    "Box",
    "Detection",
    "ErrorCode",
    "Grasp",
    "Motion",
    "ObjectPose",
    "Observation",
    "Part",
    "Pose",
    "Purchase",
    "Quaternion",
    "Robot",
    "RobotState",
    "SignalState",
    "Skill2RealError",
    "Symmetry",
    "Vec3",
]
