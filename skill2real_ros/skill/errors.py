"""The errors that a skill may catch. Any other, such as a stop or a fault, ends its process."""

# ruff: noqa: N818  # they read as `except NoPath`

from typing import NoReturn


class SkillError(RuntimeError):
    """A refused call, which has moved nothing, or a skill's own failure."""

    code: str = ""  # an ErrorCode's label

    def __init__(self, message: str, code: str = "") -> None:
        self.message = message
        self.code = code or self.code
        super().__init__(f"{self.code}: {message}")


class InvalidArgument(SkillError):
    code = "invalid_argument"


class UnknownName(SkillError):
    """Of a frame, an arm, a camera, a region, an object or a signal. The code says which."""


class UnknownObject(UnknownName):
    """Nothing was taught by that name."""

    code = "unknown_object"


class NotFitted(SkillError):
    """The arm lacks the gripper or the sensor, or the cell has no signals."""

    code = "not_fitted"


class NotFound(SkillError):
    """The cameras do not see it."""

    code = "not_found"


class NoDepth(SkillError):
    code = "no_depth"


class Unreachable(SkillError):
    """The arm cannot take the pose, obstacles aside."""

    code = "unreachable"


class NoPath(SkillError):
    """Something is in the way."""

    code = "no_path"


class SignalTimeout(SkillError):
    """A signal did not take the awaited value in time."""

    code = "signal_timeout"


class NotUnderstood(SkillError):
    """From `not_understood`."""

    code = "not_understood"


class SkillFailed(SkillError):
    """From `fail`."""

    code = "skill_failed"


def fail(message: str) -> NoReturn:
    raise SkillFailed(message)


def not_understood(message: str) -> NoReturn:
    raise NotUnderstood(message)


_NAMED = ("frame", "arm", "camera", "region", "object", "skill", "signal")
_TYPES: list[type[SkillError]] = [*SkillError.__subclasses__(), UnknownObject]
# The codes that each subclass catches, for the sandbox, which has no exception subclasses.
CODES: dict[str, tuple[str, ...]] = {kind.__name__: (kind.code,) for kind in _TYPES}
CODES["UnknownName"] = tuple(f"unknown_{what}" for what in _NAMED)


def error_of(code: str, message: str) -> SkillError:
    kinds = [kind for kind in reversed(_TYPES) if code in CODES[kind.__name__]]
    return (kinds[0] if kinds else SkillError)(message, code)
