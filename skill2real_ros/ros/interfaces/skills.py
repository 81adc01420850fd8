"""A client of the skill executor."""

import json
import threading
from collections.abc import Sequence
from typing import Any

from rclpy.node import Node

from skill2real_ros.action import RunSkill, RunTask
from skill2real_ros.core.cancellation import cancel_requested
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.phases import Phase
from skill2real_ros.core.verdicts import GoalReport, Plan, Progress
from skill2real_ros.executor.executor import OnStep
from skill2real_ros.executor.trace import Fate, Outcome, Step
from skill2real_ros.executor.user import OnProgress
from skill2real_ros.ros.clients import Action, Service, checked, discover
from skill2real_ros.ros.conversions import read
from skill2real_ros.srv import ListSkills, PlanTask

TASK_DEADLINE = 1800.0  # wall seconds
LONGEST_TASK = 30 * 86_400.0  # for a production
PLAN_DEADLINE = 180.0  # which allows for a model that restates the instruction
_PATIENCE = 4.0


class SkillsClient:
    def __init__(self, node: Node) -> None:
        self._run_task = Action(node, RunTask, "skills/run_task")
        self._run_skill = Action(node, RunSkill, "skills/run_skill")
        self._plan = Service(node, PlanTask, "skills/plan")
        self._list = Service(node, ListSkills, "skills/list")  # last, so that it greets for all

    def wait(self, seconds: float) -> None:
        discover(self._list, seconds)

    def ready(self) -> bool:
        return self._run_task.ready() and self._list.ready()

    def memory_sha256(self) -> str:
        return checked(self._list.insist(ListSkills.Request())).memory_sha256

    def plan(
        self, instruction: str, answers: Sequence[str] = (), seconds: float = PLAN_DEADLINE
    ) -> Plan:
        self._list.greet()
        request = PlanTask.Request(instruction=instruction, answers=list(answers))
        reply = self._plan.ask(request, seconds, [self._list.pulse("skill_executor", _PATIENCE)])
        goals, error = read(reply.goals, list[GoalReport]), ErrorCode(reply.error_code)
        message = reply.message or reply.error_msg
        return Plan(reply.status, goals, list(reply.steps), message, list(reply.candidates), error)

    def run_task(
        self,
        instruction: str,
        on_step: OnStep = lambda _: None,
        answers: Sequence[str] = (),
        on_progress: OnProgress = lambda _: None,
    ) -> Outcome:
        goal = RunTask.Goal(instruction=instruction, answers=list(answers))
        result, steps = self._run(self._run_task, goal, on_step, on_progress)
        return Outcome(
            ErrorCode(result.error_code),
            result.error_msg,
            steps,
            fates=read(result.fates, list[Fate]),
            goals=read(result.goals, list[GoalReport]),
            doubt=result.verdict if result.verdict in ("unsure", "question", "refused") else "",
            candidates=list(result.candidates),
            remaining=read(result.remaining, list[GoalReport]),
            in_hand=list(result.in_hand),
            phases=read(result.phases, list[Phase]),
        )

    def run_skill(self, name: str, arguments: str, on_step: OnStep = lambda _: None) -> Outcome:
        goal = RunSkill.Goal(name=name, arguments=arguments)
        result, steps = self._run(self._run_skill, goal, on_step, None)
        value = json.loads(result.value or "null")
        return Outcome(ErrorCode(result.error_code), result.error_msg, steps, value)

    def _run(
        self, action: Action, goal: Any, on_step: OnStep, on_progress: OnProgress | None
    ) -> tuple[Any, list[Step]]:
        shown, latest, lock = 0, Progress([], -1, ""), threading.Lock()
        last: Step | None = None

        def on_feedback(feedback: Any) -> None:
            nonlocal shown, latest, last
            with lock:
                if shown >= 0:
                    if on_progress and (now := read(feedback.progress, Progress)) != latest:
                        on_progress(latest := now)
                    shown += 1
                    on_step(last := read(feedback.step, Step))

        self._list.greet()
        if cancel_requested():  # before anything could move
            return action.result(
                error_code=ErrorCode.CANCELLED, error_msg="cancelled on request"
            ), []
        pulse = self._list.pulse("skill_executor", _PATIENCE)
        result = action.run(
            goal, LONGEST_TASK if on_progress else TASK_DEADLINE, on_feedback, [pulse]
        )
        steps = read(result.steps, list[Step])
        with lock:  # the result can overtake the last feedback
            for step in unshown(steps, shown, last):
                on_step(step)
            shown = -1
        return result, steps


def unshown(steps: Sequence[Step], shown: int, last: Step | None) -> Sequence[Step]:
    """Those after the last one. Feedback can be lost, and a long trace keeps only its end."""
    ends = [number for number, step in enumerate(steps, 1) if step == last]
    return steps[next((end for end in ends if end >= shown), max(ends, default=shown)) :]
