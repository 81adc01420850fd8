"""A task as a caller holds it, and the ways in which it can end badly."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

from skill2real_ros.core.cancellation import interruptible
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.verdicts import Progress
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.executor.user import OnProgress
from skill2real_ros.ros.clients import checking, unavailable
from skill2real_ros.ros.interfaces.skills import LONGEST_TASK

T = TypeVar("T")
_POLL = 0.02  # wall seconds
_UNHEARD = 1000  # steps that are kept until `result` is called
BRAKING = 15.0  # for a cancelled task to bring the arm to rest


class TaskError(Skill2RealError):
    """A task or a skill did not end in `done`. `outcome` has what is done and what remains."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.error, outcome.message)
        self.outcome = outcome


class TaskFailedError(TaskError):
    """Something is not done, or the robot was busy, stopped or at fault: see `code`."""


class TaskUnsureError(TaskError):
    """It may be done, but the robot could not see that it is."""


class TaskRefusedError(TaskError):
    """It cannot be done with this memory in this cell. Nothing was touched."""


class TaskCancelledError(TaskError):
    """On request, or at its deadline."""


class QuestionError(TaskError):
    """Nothing was touched. `Client.answer` goes on."""

    def __init__(self, outcome: Outcome, instruction: str, answers: Sequence[str]) -> None:
        super().__init__(outcome)
        self.candidates = outcome.candidates
        self.instruction, self.answers = instruction, tuple(answers)


class Task(Generic[T]):
    """Work under way. It is cancelled at its deadline, whether or not anyone waits for it."""

    def __init__(self, work: Callable[[OnProgress], T], seconds: float) -> None:
        self.progress: Progress | None = None  # the latest
        self._news = deque[Progress](maxlen=_UNHEARD)
        self._future, self._cancelled = Future[T](), threading.Event()
        self._deadline = time.monotonic() + checked_timeout(seconds, LONGEST_TASK)
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def done(self) -> bool:
        """Whether it has ended, in any way."""
        return self._future.done()

    def cancel(self) -> None:
        """Returns at once. `result` waits for the arm to come to rest."""
        self._cancelled.set()

    def wait(self, timeout: float) -> bool:
        """Whether it has ended within that many seconds. It goes on if not."""
        return bool(wait([self._future], timeout).done)

    def result(self, on_progress: OnProgress = lambda _: None) -> T:
        """Waits for the end. `on_progress` runs on this thread, and an exception cancels."""
        try:
            while not self.done() or self._news:
                if not self._news:
                    self.wait(_POLL)
                else:
                    on_progress(self._news.popleft())
        except BaseException:
            self.cancel()
            self.wait(BRAKING)
            raise
        return self._future.result()

    def _run(self, work: Callable[[OnProgress], T]) -> None:
        try:
            with interruptible(self._interruption), checking(self._require_braking):
                self._future.set_result(work(self._note))
        except Exception as error:
            self._future.set_exception(error)

    def _note(self, progress: Progress) -> None:
        self.progress = progress
        self._news.append(progress)

    def _interruption(self) -> Skill2RealError | None:
        is_over = self._cancelled.is_set() or time.monotonic() > self._deadline
        return Skill2RealError(ErrorCode.CANCELLED, "cancelled") if is_over else None

    def _require_braking(self) -> None:
        if time.monotonic() > self._deadline + BRAKING:
            raise unavailable("skill_executor did not end the task after it was cancelled")


def require_done(outcome: Outcome) -> Outcome:
    if outcome.error == ErrorCode.CANCELLED:
        raise TaskCancelledError(outcome)
    if outcome.verdict != "done":
        kinds = {"unsure": TaskUnsureError, "refused": TaskRefusedError}
        raise kinds.get(outcome.verdict, TaskFailedError)(outcome)
    return outcome


def checked_timeout(timeout: float, most: float) -> float:
    if not 0 < timeout <= most:
        raise invalid(f"a timeout is above 0 and at most {most:g} s")
    return timeout
