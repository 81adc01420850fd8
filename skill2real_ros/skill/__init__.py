"""What a skill imports, and `FakeRobot` for its tests.

In a run, the loader links these names to the sandbox's own. This Python serves editors and tests.
"""

from skill2real_ros.core.protocol import Robot
from skill2real_ros.core.types import (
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
from skill2real_ros.skill.card import parameter
from skill2real_ros.skill.errors import (
    InvalidArgument,
    NoDepth,
    NoPath,
    NotFitted,
    NotFound,
    NotUnderstood,
    SkillError,
    SkillFailed,
    UnknownName,
    UnknownObject,
    Unreachable,
    fail,
    not_understood,
)
from skill2real_ros.skill.fake import FakeRobot, report_fate, robot

__all__ = [
    "Appearance",
    "ArmInfo",
    "Box",
    "Detection",
    "FakeRobot",
    "Grasp",
    "InvalidArgument",
    "Motion",
    "NoDepth",
    "NoPath",
    "NotFitted",
    "NotFound",
    "NotUnderstood",
    "Observation",
    "Part",
    "Pose",
    "Purchase",
    "Quaternion",
    "Robot",
    "RobotState",
    "SkillError",
    "SkillFailed",
    "UnknownName",
    "UnknownObject",
    "Unreachable",
    "Vec3",
    "fail",
    "not_understood",
    "parameter",
    "report_fate",
    "robot",
]
