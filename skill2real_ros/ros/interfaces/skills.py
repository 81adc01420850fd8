"""A client of the skill executor."""

import threading
from collections.abc import Callable
from typing import Any

from rclpy.node import Node

from skill2real_ros.action import RunTask
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.executor.trace import Fate, Outcome, Step
from skill2real_ros.ros.clients import Action, Service, checked
from skill2real_ros.ros.conversions import read
from skill2real_ros.srv import ListSkills

_TASK_DEADLINE = 1800.0  # wall seconds
_PATIENCE = 4.0


class SkillsClient:
    def __init__(self, node: Node) -> None:
        self._run_task = Action(node, RunTask, "skills/run_task")
        self._list = Service(node, ListSkills, "skills/list")

    def ready(self) -> bool:
        return self._run_task.ready() and self._list.ready()

    def memory_sha256(self) -> str:
        return checked(self._list.insist(ListSkills.Request())).memory_sha256

    def run_task(
        self, instruction: str, on_step: Callable[[Step], None] = lambda _: None
    ) -> Outcome:
        shown, lock = 0, threading.Lock()

        def on_feedback(feedback: Any) -> None:
            nonlocal shown
            with lock:
                if shown >= 0:
                    shown += 1
                    on_step(read(feedback.step, Step))

        self._list.greet()
        goal = RunTask.Goal(instruction=instruction)
        pulse = self._list.pulse("skill_executor", _PATIENCE)
        result = self._run_task.run(goal, _TASK_DEADLINE, on_feedback, [pulse])
        steps = read(result.steps, list[Step])
        with lock:  # the result can overtake the last feedback
            for step in steps[shown:]:
                on_step(step)
            shown = -1
        fates = read(result.fates, list[Fate])
        return Outcome(ErrorCode(result.error_code), result.error_msg, steps, fates=fates)
