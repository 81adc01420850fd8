"""What a skill imports, and `FakeRobot` for its tests.

In a run, the loader links these names to the sandbox's own. This Python serves editors and tests.
"""

from skill2real_ros.brain.knowledge import Knowledge
from skill2real_ros.brain.terms import Check, Finding, Goal, Method, Operator, Request, Thing
from skill2real_ros.brain.words import Selector, Word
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
from skill2real_ros.skill.brain import carry_out, expect_at, goals_left, known_things, take_stock
from skill2real_ros.skill.card import parameter
from skill2real_ros.skill.errors import (
    InvalidArgument,
    NoDepth,
    NoPath,
    NotFitted,
    NotFound,
    NotUnderstood,
    SignalTimeout,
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
    "Check",
    "Detection",
    "FakeRobot",
    "Finding",
    "Goal",
    "Grasp",
    "InvalidArgument",
    "Knowledge",
    "Method",
    "Motion",
    "NoDepth",
    "NoPath",
    "NotFitted",
    "NotFound",
    "NotUnderstood",
    "ObjectPose",
    "Observation",
    "Operator",
    "Part",
    "Pose",
    "Purchase",
    "Quaternion",
    "Request",
    "Robot",
    "RobotState",
    "Selector",
    "SignalState",
    "SignalTimeout",
    "SkillError",
    "SkillFailed",
    "Symmetry",
    "Thing",
    "UnknownName",
    "UnknownObject",
    "Unreachable",
    "Vec3",
    "Word",
    "carry_out",
    "expect_at",
    "fail",
    "goals_left",
    "known_things",
    "not_understood",
    "parameter",
    "report_fate",
    "robot",
    "take_stock",
]
