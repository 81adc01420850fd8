"""py_trees leaves for a running stack. They need the `trees` extra."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from skill2real_ros.client import Client, Skill2RealError, Task
from skill2real_ros.ros.commander.client import Order
from skill2real_ros.ros.interfaces.skills import TASK_DEADLINE

__all__ = ["RunSkill", "RunTask"]


class _Leaf(Behaviour):
    """A tick never waits. After the end, `result` or `error` says how it went."""

    def __init__(self, name: str, client: Client, timeout: float) -> None:
        super().__init__(name)
        self.result: Any = None
        self.error: Skill2RealError | None = None
        self._client, self._timeout = client, timeout
        self._task: Task[Any] | None = None

    @abstractmethod
    def _start(self) -> Task[Any]: ...

    def initialise(self) -> None:
        self.result = self.error = self._task = None

    def update(self) -> Status:
        try:
            # A tree ticks the leaf that takes over before it stops the one that was running.
            if not self._task and self._client.is_busy():
                self.feedback_message = "waiting for the robot"
                return Status.RUNNING
            self._task = self._task or self._start()
            if not self._task.done():
                self.feedback_message = str(self._task.progress or "")
                return Status.RUNNING
            self.result, self.feedback_message = self._task.result(), "done"
        except Skill2RealError as error:
            self.error, self.feedback_message = error, str(error)
            return Status.FAILURE
        return Status.SUCCESS

    def terminate(self, new_status: Status) -> None:
        if self._task:
            self._task.cancel()


class RunTask(_Leaf):
    """Succeeds only if the verdict is `done`."""

    def __init__(
        self,
        client: Client,
        instruction: Order,
        answers: Sequence[str] = (),
        timeout: float = TASK_DEADLINE,
    ) -> None:
        super().__init__(instruction if isinstance(instruction, str) else "goals", client, timeout)
        self.instruction, self.answers = instruction, answers

    def _start(self) -> Task[Any]:
        return self._client.start(self.instruction, self.answers, self._timeout)


class RunSkill(_Leaf):
    """Succeeds if the skill returns."""

    def __init__(
        self,
        client: Client,
        skill: str,
        arguments: Mapping[str, Any] | None = None,
        timeout: float = TASK_DEADLINE,
    ) -> None:
        super().__init__(skill, client, timeout)
        self.skill, self.arguments = skill, arguments

    def _start(self) -> Task[Any]:
        return self._client.start_skill(self.skill, self.arguments, self._timeout)
