"""The host's side of one sandboxed run: the only way from a skill to the robot."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from functools import partial
from typing import Any, NoReturn, cast

from skill2real_ros.brain.world import World
from skill2real_ros.core.cancellation import interruption, raise_if_cancelled, shielded
from skill2real_ros.core.checks import sendable
from skill2real_ros.core.errors import FAULTS, ErrorCode, Skill2RealError
from skill2real_ros.core.protocol import CALLS, MOTIONS, SURE_ENOUGH, Robot, doubtful
from skill2real_ros.core.types import Detection
from skill2real_ros.executor.allowance import MAX_ROBOT_CALLS, Allowance
from skill2real_ros.executor.bridge import Intake, to_sandbox
from skill2real_ros.executor.signatures import check_call, is_finite, paced
from skill2real_ros.executor.trace import PRINT, Fate, Step, clipped, summarize

MAX_FATES = 1000
MAX_PRINTED = 500  # lines in a run, or in a planned step
_MESSAGE, _REASON = 2000, 200  # characters
_KEPT_ERRORS = 100  # from earlier steps
_WATCH = 0.1  # wall seconds that a skill may compute without a look for interruptions
_LOOKS = ("observe", "objects", "locate", "marks")
# A skill may catch any other error and try something else.
FATAL = (
    *FAULTS,
    ErrorCode.PLAN_ONLY,
    ErrorCode.NOT_CONFIRMED,
    ErrorCode.MISCALIBRATED,
    ErrorCode.BUSY,
    ErrorCode.CANCELLED,
    ErrorCode.STOPPED,
    ErrorCode.TIME_LIMIT,
    ErrorCode.UNAVAILABLE,
    ErrorCode.SKILL_CRASHED,
    ErrorCode.INTERNAL,
)


class _Looking:
    def __init__(self, call: Callable[..., Any]) -> None:
        self._call = call

    def __getattr__(self, name: str) -> Any:
        return partial(self._call, name)


class Host:
    def __init__(
        self, robot: Robot, worker: int, on_step: Callable[[Step], None], may_move: bool = True
    ) -> None:
        self._robot = robot
        self._may_move = may_move
        self._worker = worker
        self._on_step = on_step
        self._time = 0.0
        self._computing_since: float | None = time.monotonic()  # None during a robot call
        self.new_world()
        self.has_gripped = False  # something, in the latest planned step
        self.surveys = False
        self.allowance = Allowance()
        self.motions = 0
        self._printed, self._line = 0, ""
        self.steps: list[Step] = []
        self.fates: list[Fate] = []
        self.errors: list[Skill2RealError] = []  # every one that the skill was shown
        self.fatal: BaseException | None = None

    def names(self, **more: Callable[..., Any]) -> dict[str, Any]:
        """Bound only after the definitions have loaded, so that loading cannot move anything."""
        functions: dict[str, Callable[..., Any]] = {
            "_call": self._call,
            "fail": partial(self.refuse, ErrorCode.SKILL_FAILED),
            "not_understood": partial(self.refuse, ErrorCode.NOT_UNDERSTOOD),
            "report_fate": self._report_fate,
            **more,
        }
        return {name: partial(self._serve, function) for name, function in functions.items()}

    def new_world(self) -> World:
        self.world = World(cast(Robot, _Looking(self._look)))
        self.take = Intake(self.world.things)
        return self.world

    def hands_full(self) -> int:
        """How many hold something. It also asks after a stop or a cancel."""
        with shielded():
            arms = [arm for arm in self._robot.arms() if arm.has_jaws or arm.has_suction]
            return sum(self._robot.slip(arm.name).status in ("firm", "slipped") for arm in arms)

    def renew(self) -> None:
        """Before each planned step. Of a long task's trace, only the latest calls are kept."""
        self.allowance.renew()
        self.take.renew()
        self.has_gripped, self._printed = False, 0
        del self.steps[:-MAX_ROBOT_CALLS], self.errors[:-_KEPT_ERRORS]

    @contextmanager
    def watching(self) -> Iterator[None]:
        """A cancel or a stop also ends a skill that computes, and calls nothing."""
        done = threading.Event()

        def watch() -> None:
            while not done.wait(_WATCH / 2):
                since = self._computing_since
                if since and time.monotonic() > since + _WATCH and (cause := interruption()):
                    self._kill(cause)

        watcher = threading.Thread(target=copy_context().run, args=(watch,), daemon=True)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join(5)  # before the worker goes back to its pool

    def note_output(self, _stream: str, text: str) -> None:
        """What a skill prints goes into its trace: standard output may be someone's JSON."""
        *lines, rest = (self._line + text).split("\n", MAX_PRINTED + 1)
        self._line = rest[: _MESSAGE + 1].partition("\n")[0]
        for line in lines[: MAX_PRINTED + 1 - self._printed]:
            self._printed += 1
            shown = line if self._printed <= MAX_PRINTED else "(further lines are left out)"
            self._record("", PRINT, [clipped(shown, _MESSAGE)], "")

    def _serve(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        try:
            taken, named = self.take([args, kwargs])
        except Skill2RealError as error:
            self._end(error)
        try:
            with self.allowance.served():
                return function(*taken, **named)
        except (KeyboardInterrupt, SystemExit) as interrupt:  # which the skill must not be handed
            self._end(interrupt)

    def _report_fate(self, thing: Any, place: Any, why: Any = "") -> None:
        if not (isinstance(thing, Detection) and is_finite(thing)) or len(self.fates) >= MAX_FATES:
            why = f"report_fate takes a Detection, up to {MAX_FATES} times"
            self.refuse(ErrorCode.SKILL_CRASHED, why)
        name, place, why = (sendable(str(text)[:500]) for text in (thing.name, place, why))
        self.fates.append(Fate(name, thing.box.center, place[:200], why))

    def _call(self, *call: Any) -> Any:
        self._computing_since = None
        try:
            return self._call_robot(*call)
        finally:
            self._computing_since = time.monotonic()

    def _call_robot(self, caller: str, name: str, args: list[Any], kwargs: dict[str, Any]) -> Any:
        if self.fatal:
            self._end(self.fatal)
        if name not in CALLS:
            self.refuse(ErrorCode.SKILL_CRASHED, f"the robot has no call {name!r}")
        self.allowance.robot_calls += 1
        if self.allowance.robot_calls > MAX_ROBOT_CALLS:
            self.refuse(ErrorCode.SKILL_CRASHED, f"made over {MAX_ROBOT_CALLS} calls to the robot")
        try:
            shown = [*map(summarize, args), *(f"{k}={summarize(v)}" for k, v in kwargs.items())]
            raise_if_cancelled()
            check_call(name, args, kwargs)
            if name in MOTIONS and not self._may_move:
                raise Skill2RealError(ErrorCode.PLAN_ONLY, "it was only asked for a plan")
            self._survey_before(name)
            if name in MOTIONS and self.world.pace != 1:
                args, kwargs = [], paced(name, args, kwargs, self.world.pace)
            result = getattr(self._robot, name)(*args, **kwargs)
            if name == "objects" and any([*args, *kwargs.values()]):
                result = self._without_doubtful(result)
        except Skill2RealError as error:
            self._record(caller, name, shown, error.code.label, clipped(error.message, _REASON))
            self.refuse(error.code, error.message)
        except Exception as error:  # such as an argument of a type that the checker could not see
            self.refuse(ErrorCode.SKILL_CRASHED, f"robot.{name} raised {error!r}")
        except BaseException as interrupt:
            self._end(interrupt)
        self.has_gripped |= name == "grip" and getattr(result, "outcome", "") == "contact"
        timed = result[0] if name == "move_both" else result
        self._time = getattr(getattr(timed, "state", timed), "time", self._time)
        self._record(caller, name, shown, summarize(result))
        return to_sandbox(result)

    def _without_doubtful(self, found: list[Detection]) -> list[Detection]:
        """A skill acts on what it is given. Only the Brain's machinery can ask which was meant."""
        sure = [thing for thing in found if thing.score >= SURE_ENOUGH]
        if len(sure) == len(found) or found[0].name in self._robot.names():
            return found
        if not sure:
            raise doubtful(found[0])
        return sure

    def _look(self, name: str, *args: Any, **kwargs: Any) -> Any:
        """A call of the Brain's machinery, which is not on the skill's allowance."""
        if self.fatal:
            raise self.fatal
        try:
            raise_if_cancelled()
            self._survey_before(name)
            return getattr(self._robot, name)(*args, **kwargs)
        except Skill2RealError as error:
            if error.code in FATAL:
                self._kill(error)
            raise

    def _survey_before(self, call: str) -> None:
        """Before a task's first look, an arm that carries all cameras shows them the workspace."""
        if self.surveys and call in _LOOKS:
            self.surveys = False
            if self._robot.arms()[0].carries_all_cameras:
                self._record("", "home", ["survey=True"], summarize(self._robot.home(survey=True)))

    def _record(self, caller: str, call: str, arguments: list[str], *ending: str) -> None:
        texts = map(sendable, (str(caller), call, ", ".join(arguments), *ending))
        self.steps.append(Step(self._time, *texts))
        self.motions += call in MOTIONS
        self._on_step(self.steps[-1])

    def refuse(self, code: ErrorCode, message: object) -> NoReturn:
        """Raises an error in the skill, or ends the run if it is one that no skill may catch."""
        if code in FATAL:
            self._end(Skill2RealError(code, sendable(clipped(str(message), _MESSAGE))))
        raise self.shown(code, message)

    def shown(self, code: ErrorCode, message: object) -> RuntimeError:
        self.errors.append(Skill2RealError(code, sendable(clipped(str(message), _MESSAGE))))
        return RuntimeError(str(self.errors[-1]))  # the sandbox has no exception subclasses

    def end_run(self, why: str) -> NoReturn:
        """As a crash of the skill, from outside the sandbox."""
        error = Skill2RealError(ErrorCode.SKILL_CRASHED, clipped(why, _MESSAGE))
        self._kill(error)
        raise error

    def _end(self, cause: BaseException) -> NoReturn:
        self._kill(cause)
        raise RuntimeError("the run has ended")

    def _kill(self, cause: BaseException) -> None:
        """A skill can swallow an exception, but not the death of its process."""
        if self.fatal is None:
            self.fatal = cause
            with suppress(ProcessLookupError):  # Ctrl-C may have reached it first
                os.kill(self._worker, signal.SIGKILL)
