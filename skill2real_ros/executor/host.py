"""The host's side of one sandboxed run: the only way from a skill to the robot."""

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from skill2real_ros.api.protocol import CALLS, Robot
from skill2real_ros.api.types import Detection
from skill2real_ros.cancellation import raise_if_cancelled
from skill2real_ros.errors import FAULTS, ErrorCode, Skill2RealError
from skill2real_ros.executor.bridge import from_sandbox, to_sandbox
from skill2real_ros.executor.trace import Fate, Step, summarize

MAX_ROBOT_CALLS = 3000
MAX_FATES = 1000
# A skill may catch any other error and try something else.
FATAL = (
    *FAULTS,
    ErrorCode.PLAN_ONLY,
    ErrorCode.NOT_CONFIRMED,
    ErrorCode.BUSY,
    ErrorCode.CANCELLED,
    ErrorCode.STOPPED,
    ErrorCode.TIME_LIMIT,
    ErrorCode.UNAVAILABLE,
    ErrorCode.SKILL_CRASHED,
    ErrorCode.INTERNAL,
)


class Host:
    def __init__(self, robot: Robot, worker: int, on_step: Callable[[Step], None]) -> None:
        self._robot = robot
        self._worker = worker
        self._on_step = on_step
        self._time = 0.0
        self.steps: list[Step] = []
        self.fates: list[Fate] = []
        self.errors: list[Skill2RealError] = []  # every one that the skill was shown
        self.fatal: BaseException | None = None

    def names(self) -> dict[str, Any]:
        """Bound only after the definitions have loaded, so that loading cannot move anything."""
        return {
            "_call": self._call,
            "fail": lambda message: self._raise(ErrorCode.SKILL_FAILED, message),
            "not_understood": lambda message: self._raise(ErrorCode.NOT_UNDERSTOOD, message),
            "report_fate": self._report_fate,
        }

    def _report_fate(self, thing: Any, place: str, why: str = "") -> None:
        thing = from_sandbox(thing)
        if not isinstance(thing, Detection) or len(self.fates) >= MAX_FATES:
            why = f"report_fate takes a Detection, up to {MAX_FATES} times"
            self._raise(ErrorCode.SKILL_CRASHED, why)
        self.fates.append(Fate(thing.name, thing.box.center, str(place)[:200], str(why)[:500]))

    def _call(self, caller: str, name: str, args: list[Any], kwargs: dict[str, Any]) -> Any:
        if self.fatal:
            self._end(self.fatal)
        if name not in CALLS:
            self._raise(ErrorCode.SKILL_CRASHED, f"the robot has no call {name!r}")
        if len(self.steps) >= MAX_ROBOT_CALLS:
            self._raise(ErrorCode.SKILL_CRASHED, f"made over {MAX_ROBOT_CALLS} calls to the robot")
        try:
            args, kwargs = from_sandbox(args), from_sandbox(kwargs)
            shown = [*map(summarize, args), *(f"{k}={summarize(v)}" for k, v in kwargs.items())]
            raise_if_cancelled()
            result = getattr(self._robot, name)(*args, **kwargs)
        except Skill2RealError as error:
            self._record(caller, name, shown, error.code.label)
            self._raise(error.code, error.message)
        except Exception as error:  # such as an argument of a type that the checker could not see
            self._raise(ErrorCode.SKILL_CRASHED, f"robot.{name} raised {error!r}")
        except BaseException as interrupt:
            self._end(interrupt)
        timed = result[0] if name == "move_both" else result
        self._time = getattr(getattr(timed, "state", timed), "time", self._time)
        self._record(caller, name, shown, summarize(result))
        return to_sandbox(result)

    def _record(self, caller: str, call: str, arguments: list[str], result: str) -> None:
        self.steps.append(Step(self._time, caller, call, ", ".join(arguments), result))
        self._on_step(self.steps[-1])

    def _raise(self, code: ErrorCode, message: str) -> NoReturn:
        error = Skill2RealError(code, str(message)[:2000])
        if code in FATAL:
            self._end(error)
        self.errors.append(error)
        raise RuntimeError(str(error))  # the sandbox has no exception subclasses

    def _end(self, cause: BaseException) -> NoReturn:
        """A skill can swallow an exception, but not the death of its process."""
        if self.fatal is None:
            self.fatal = cause
            with suppress(ProcessLookupError):  # Ctrl-C may have reached it first
                os.kill(self._worker, signal.SIGKILL)
        raise RuntimeError("the run has ended")
