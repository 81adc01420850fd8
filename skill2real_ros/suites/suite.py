"""What every suite offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.sim.scene import Task


class Suite(ABC):
    """Its tasks are called SUITE:NUMBER and, if they have names, SUITE:NAME."""

    names: ClassVar[Sequence[str]]  # that it answers to, in lower case

    def __init__(self, name: str) -> None:
        self.name = name  # as it was asked for

    @classmethod
    def answers_to(cls, name: str) -> bool:
        return name.lower() in cls.names

    @abstractmethod
    def load(self, task: str) -> Task:
        """By number or name. A broken task is refused here, before any episode runs."""

    def task_names(self) -> list[str]:
        """In order, if its tasks have names as well as numbers."""
        return []

    def size(self) -> int:
        """How many tasks are taken if none is named."""
        return len(self.task_names())

    def for_training(self) -> "Suite":
        """The suite whose tasks may be run to find what a memory can already do."""
        return self

    def scenes(self) -> list[str]:
        return [f"{self.name}:{task}" for task in self.task_names() or range(self.size())]

    def task_name(self, task: str) -> str:
        own = self.task_names()
        names = {str(n): name for n, name in enumerate(own)} | {name.lower(): name for name in own}
        if task.lower() not in names:
            raise unknown_name(ErrorCode.INVALID_ARGUMENT, f"task of {self.name} called", task, own)
        return names[task.lower()]

    def task_number(self, task: str, size: int) -> int:
        if not task.isdecimal() or int(task) >= size:
            raise invalid(f"{self.name} has tasks 0-{size - 1}, not {task!r}")
        return int(task)
