"""The one exception that the project raises, and the codes that it shares with ROS results."""

from collections.abc import Iterable
from difflib import get_close_matches
from enum import IntEnum


class ErrorCode(IntEnum):
    """Mirrors msg/ErrorCode.msg, which explains each value."""

    NONE = 0
    INVALID_ARGUMENT = 101
    UNKNOWN_FRAME = 102
    UNKNOWN_ARM = 103
    UNKNOWN_CAMERA = 104
    UNKNOWN_REGION = 105
    BUSY = 106
    CANCELLED = 107
    STOPPED = 108
    PLAN_ONLY = 109
    NOT_CONFIRMED = 110
    NOT_FITTED = 111
    UNKNOWN_SIGNAL = 112
    UNKNOWN_OBJECT = 201
    NOT_FOUND = 202
    NO_DEPTH = 203
    MISCALIBRATED = 204
    UNREACHABLE = 301
    NO_PATH = 302
    DRIVER_FAULT = 401
    TIME_LIMIT = 402
    UNAVAILABLE = 403
    SIGNAL_TIMEOUT = 404
    STALE_SENSOR = 411
    GOAL_REJECTED = 412
    MOTION_TIMEOUT = 413
    PROTECTIVE_STOP = 414
    LIMIT_EXCEEDED = 415
    OWNER_LOST = 416
    ZONE_CLOSED = 417
    NOT_UNDERSTOOD = 501
    SKILL_FAILED = 502
    SKILL_CRASHED = 503
    UNKNOWN_SKILL = 504
    INVALID_MEMORY = 505
    MEMORY_TAMPERED = 506
    MEMORY_FROZEN = 507
    INVALID_FILE = 601
    MODEL_FAILED = 701
    BUDGET_SPENT = 702
    INTERNAL = 901

    @property
    def label(self) -> str:
        return self.name.lower()


# After these the robot cannot be trusted to move until someone has looked at it.
FAULTS = (
    ErrorCode.DRIVER_FAULT,
    ErrorCode.STALE_SENSOR,
    ErrorCode.GOAL_REJECTED,
    ErrorCode.MOTION_TIMEOUT,
    ErrorCode.PROTECTIVE_STOP,
    ErrorCode.LIMIT_EXCEEDED,
    ErrorCode.OWNER_LOST,
    ErrorCode.ZONE_CLOSED,
)


class Skill2RealError(Exception):
    """A failure with a code for programs and a message that names the cause for people."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code.label}: {self.message}"


def unknown_name(code: ErrorCode, kind: str, name: str, valid: Iterable[str]) -> Skill2RealError:
    """An error for a bad name, which gives the nearest valid one and lists the rest."""
    choices = sorted(valid)
    nearest = get_close_matches(name[:200], choices, n=1) or get_close_matches(
        name[:200].lower(), choices, n=1
    )
    guess = f" Did you mean {nearest[0]!r}?" if nearest else ""
    shown = name if len(name) <= 200 else f"{name[:100]}...{name[-100:]}"  # a path ends in its name
    return Skill2RealError(code, f"no {kind} {shown!r}.{guess} Known: {', '.join(choices)}")
