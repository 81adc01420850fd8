"""A task's time by phase, from the robot's totals and from how long its calls took."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

from skill2real_ros.core.cancellation import shielded
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.phases import Phase
from skill2real_ros.core.protocol import CALLS, Robot
from skill2real_ros.executor.trace import Outcome


def timed(robot: Robot, run: Callable[[Robot], Outcome]) -> Outcome:
    """The outcome of `run`, with its phases unless the robot keeps no totals or is gone."""
    before, called, start = _totals(robot), _Called(robot), time.monotonic()
    outcome = run(cast(Robot, called))
    deciding = time.monotonic() - start - called.seconds
    if not before or outcome.error == ErrorCode.UNAVAILABLE or not (after := _totals(robot)):
        return outcome
    spent = [
        (new.name, new.seconds - old.seconds, new.wall_seconds - old.wall_seconds)
        for old, new in zip(before, after, strict=True)
    ]
    planning = called.seconds - sum(wall for *_, wall in spent)
    spent += [("planning", planning, planning), ("deciding", deciding, deciding)]
    phases = [Phase(name, *(round(max(0.0, s), 3) for s in own)) for name, *own in spent]
    return replace(outcome, phases=phases)


def _totals(robot: Robot) -> list[Phase]:
    with suppress(Skill2RealError), shielded():
        return getattr(robot, "phases", list)()
    return []


class _Called:
    """A robot that adds up how long its calls take."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self.seconds = 0.0

    def __getattr__(self, name: str) -> Any:
        method = getattr(self._robot, name)

        def call(*args: Any, **kwargs: Any) -> Any:
            start = time.monotonic()
            try:
                return method(*args, **kwargs)
            finally:
                self.seconds += time.monotonic() - start

        return call if name in (*CALLS, "views") else method
