"""Where a task's time goes."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from skill2real_ros.core.errors import Skill2RealError

ACTING = ("moving", "gripping", "waiting")  # these go by the robot's clock


@dataclass(frozen=True)
class Phase:
    """The time that one kind of work took."""

    name: str  # "moving", "gripping", "waiting", "looking", "planning" or "deciding"
    seconds: float  # for the first three, on the robot's clock, which may be a simulated one
    wall_seconds: float


class Stopwatch:
    """A robot's totals since it was made. A phase within another counts for the outer one."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._totals = {name: Phase(name, 0.0, 0.0) for name in (*ACTING, "looking")}
        self._thread = threading.local()
        self._lock = threading.Lock()

    def totals(self) -> list[Phase]:
        return list(self._totals.values())

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        if getattr(self._thread, "is_timed", False):
            yield
            return
        clock = self._clock if name in ACTING else time.monotonic
        start, wall = clock(), time.monotonic()
        self._thread.is_timed = True
        try:
            yield
        finally:
            self._thread.is_timed = False
            with suppress(Skill2RealError):  # a clock that is lost must not hide why
                seconds, wall = clock() - start, time.monotonic() - wall
                with self._lock:
                    old = self._totals[name]
                    self._totals[name] = Phase(name, old.seconds + seconds, old.wall_seconds + wall)
