"""A typed client of a running stack."""

from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.phases import Phase
from skill2real_ros.core.verdicts import ALL, GoalReport, Plan, Progress
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.ros.commander.client import Client
from skill2real_ros.ros.commander.tasks import (
    QuestionError,
    Task,
    TaskCancelledError,
    TaskError,
    TaskFailedError,
    TaskRefusedError,
    TaskUnsureError,
)

__all__ = [
    "ALL",
    "Client",
    "ErrorCode",
    "GoalReport",
    "Outcome",
    "Phase",
    "Plan",
    "Progress",
    "QuestionError",
    "Skill2RealError",
    "Task",
    "TaskCancelledError",
    "TaskError",
    "TaskFailedError",
    "TaskRefusedError",
    "TaskUnsureError",
]
