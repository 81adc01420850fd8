"""Answers that cannot change during a task, kept so that each costs one round trip."""

from functools import lru_cache
from typing import Any, cast

from skill2real_ros.core.protocol import Robot

# A region stands as its look showed it, and the cell is read again only between tasks.
_LASTING = ("arms", "names", "machines", "parts", "seats", "appearance")


def remembering(robot: Robot) -> Robot:
    """For one task."""
    return cast(Robot, _Remembering(robot))


class _Remembering:
    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        for name in _LASTING:
            setattr(self, name, lru_cache(1024, typed=True)(getattr(robot, name)))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._robot, name)
