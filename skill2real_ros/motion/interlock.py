"""Whether the arm may move. Skills have no call that reaches this."""

import math
import secrets
import threading
import time
from contextlib import AbstractContextManager
from dataclasses import astuple, dataclass, field
from typing import Literal

from skill2real_ros.core.cancellation import interruptible, raise_if_cancelled
from skill2real_ros.core.errors import ErrorCode, Skill2RealError

Mode = Literal["run", "confirm", "plan"]
CONFIRM_SECONDS = 120.0
_DOUBT = 5.0  # seconds that a request may have been under way


@dataclass(frozen=True)
class Caution:
    live: bool = False  # time runs by itself, and faults latch
    speed: float = 1.0  # the most that a motion may ask for
    mode: Mode = "run"


@dataclass(frozen=True)
class Moment:
    """Of a request, or of something that happens here and now."""

    sent: int = field(default_factory=time.time_ns)  # by the sender's clock
    received: int = field(default_factory=time.time_ns)
    arrived: float = field(default_factory=time.monotonic)  # the same, on a clock that nobody sets

    def follows(self, other: "Moment") -> bool:
        """Beyond doubt. A sender whose clock is behind has to wait, but not for ever."""
        in_order = self.sent > other.sent and self.received > other.received
        return in_order or self.arrived > other.arrived + _DOUBT


@dataclass
class Epoch:
    """From a resume to the next stop. Whatever began in it ends with it, for good."""

    name: str = field(default_factory=lambda: secrets.token_hex(4))
    ended_by: Skill2RealError | None = None


@dataclass(frozen=True)
class Question:
    """A motion that awaits `confirm`."""

    motion: str
    asked: Moment = field(default_factory=Moment)
    confirmed: threading.Event = field(default_factory=threading.Event)


class Interlock:
    def __init__(self, caution: Caution) -> None:
        self.caution = caution
        self.epoch = Epoch()
        self.last_stop = Moment(0, 0, -math.inf)
        self.question: Question | None = None
        self._last_cause: Skill2RealError | None = None
        self._lock = threading.Lock()

    @property
    def cause(self) -> Skill2RealError | None:
        """Of the latched stop."""
        return self.epoch.ended_by

    def stop(self, cause: Skill2RealError | None = None, moment: Moment | None = None) -> None:
        """Latch. The first cause is kept."""
        cause = cause or Skill2RealError(ErrorCode.STOPPED, "stopped on request")
        with self._lock:
            self.epoch.ended_by = self._last_cause = self.cause or cause
            self.last_stop = Moment(*map(max, astuple(self.last_stop), astuple(moment or Moment())))

    def resume(self) -> None:
        with self._lock:
            if self.cause:
                self.epoch = Epoch()

    def confirm(self, moment: Moment | None = None) -> str:
        """Let the waiting motion go, and name it. It must have been waiting at that moment."""
        question = self.question
        if not question or question.confirmed.is_set() or self.cause:
            return ""
        if not (moment or Moment()).follows(question.asked):
            return ""
        question.confirmed.set()
        return question.motion

    def until_stopped(self) -> AbstractContextManager[None]:
        """A block that ends at the first stop after this call, even if a resume follows."""
        epoch = self.epoch
        self.require_released(epoch.name)
        return interruptible(lambda: epoch.ended_by)

    def require_released(self, epoch: str = "") -> None:
        """Before a motion. With the name of an epoch, no stop may have come since it began."""
        cause = self._last_cause
        why = f" after {cause}" if cause and cause.code != ErrorCode.STOPPED else ""
        if self.cause:
            raise Skill2RealError(
                ErrorCode.STOPPED, f"the robot is stopped{why}; resume it to move"
            )
        if epoch and epoch != self.epoch.name:
            raise Skill2RealError(
                ErrorCode.STOPPED, f"the robot was stopped{why}, which ended the task"
            )
        raise_if_cancelled()

    def raise_if_interrupted(self) -> None:
        """During a motion, which ends with the cause of the stop."""
        if cause := self.cause:
            raise Skill2RealError(cause.code, cause.message)
        raise_if_cancelled()

    def approve(self, motion: str) -> None:
        """Returns once the mode lets this motion run."""
        if self.caution.mode == "plan":
            raise Skill2RealError(ErrorCode.PLAN_ONLY, f"planned, and not run: {motion}")
        if self.caution.mode == "confirm":
            self._await_confirmation(motion)
        self.raise_if_interrupted()

    def _await_confirmation(self, motion: str) -> None:
        self.question = question = Question(motion)
        deadline = time.monotonic() + CONFIRM_SECONDS
        try:
            while not question.confirmed.wait(0.02):
                self.raise_if_interrupted()
                if time.monotonic() > deadline:
                    raise Skill2RealError(
                        ErrorCode.NOT_CONFIRMED, f"not confirmed in {CONFIRM_SECONDS:g} s: {motion}"
                    )
        finally:
            self.question = None
