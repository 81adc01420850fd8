"""Simulators that stay alive between a server's calls."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from skill2real_ros.config.randomization import load_randomization
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.evaluation.runners.local import PoolBench
from skill2real_ros.learning.agents.workbench import Workshop

_TURN_DEADLINE = 60.0  # wall seconds; a cancelled call first finishes its episode


class WarmWorkers:
    """Even one is a process of its own: a GL context belongs to one thread, and calls do not."""

    def __init__(self, rig: Rig) -> None:
        self._cells = cache(rig.cell)
        self._count = rig.workers
        self._randomization = load_randomization(rig.settings.randomize)
        self._turn = threading.Lock()
        self._pool = PoolBench(self._cells, self._count)  # no process starts before an episode

    @contextmanager
    def workshop(self, on_episode: Callable[[], None]) -> Iterator[Workshop]:
        """For one call at a time."""
        if not self._turn.acquire(timeout=_TURN_DEADLINE):
            raise Skill2RealError(ErrorCode.BUSY, "another call is running episodes; wait for it")
        try:
            yield Workshop(self._pool, self._cells, on_episode, self._randomization)
        except Skill2RealError as error:
            if error.code != ErrorCode.UNAVAILABLE:
                raise
            self.close()  # one dead worker breaks the whole pool
            self._pool = PoolBench(self._cells, self._count)
            raise Skill2RealError(
                ErrorCode.UNAVAILABLE, f"{error.message}; the next call starts new workers"
            ) from error
        finally:
            self._turn.release()

    def close(self) -> None:
        self._pool.__exit__(InterruptedError)  # does not wait for episodes in progress
