"""Whether the arm may move. Skills have no call that reaches this."""

import threading
import time
from dataclasses import dataclass
from typing import Literal

from skill2real_ros.cancellation import raise_if_cancelled
from skill2real_ros.errors import ErrorCode, Skill2RealError

Mode = Literal["run", "confirm", "plan"]
CONFIRM_SECONDS = 120.0


@dataclass(frozen=True)
class Caution:
    live: bool = False  # time runs by itself, measured limits are enforced, and faults latch
    speed: float = 1.0  # the most that a motion may ask for
    mode: Mode = "run"


class Interlock:
    def __init__(self, caution: Caution) -> None:
        self.caution = caution
        self.cause: Skill2RealError | None = None  # of the latched stop
        self.waiting = ""  # the motion that awaits `confirm`
        self._confirmed = threading.Event()

    def stop(self, cause: Skill2RealError | None = None) -> None:
        """Latch. The first cause is kept."""
        self.cause = self.cause or cause or Skill2RealError(ErrorCode.STOPPED, "stopped on request")

    def resume(self) -> None:
        self.cause = None

    def confirm(self) -> str:
        """Let the waiting motion go, and name it. A confirmation is never kept for a later one."""
        if waiting := self.waiting:
            self._confirmed.set()
        return waiting

    def require_released(self) -> None:
        """Before a motion."""
        if cause := self.cause:
            why = "" if cause.code == ErrorCode.STOPPED else f" after {cause}"
            raise Skill2RealError(
                ErrorCode.STOPPED, f"the robot is stopped{why}; resume it to move"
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
        self._confirmed.clear()
        self.waiting, deadline = motion, time.monotonic() + CONFIRM_SECONDS
        try:
            while not self._confirmed.wait(0.02):
                self.raise_if_interrupted()
                if time.monotonic() > deadline:
                    raise Skill2RealError(
                        ErrorCode.NOT_CONFIRMED, f"not confirmed in {CONFIRM_SECONDS:g} s: {motion}"
                    )
        finally:
            self.waiting = ""
