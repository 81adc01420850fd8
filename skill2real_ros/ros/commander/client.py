"""A running stack as a Python object. `skill2real_ros.client` has the public names."""

import json
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from typing import Any, Self

from skill2real_ros.brain.forms import Given, as_instruction, is_data
from skill2real_ros.core.checks import check_text, invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.types import Detection
from skill2real_ros.core.verdicts import Plan
from skill2real_ros.executor.executor import check_instruction
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.executor.user import OnProgress
from skill2real_ros.ros.bringup.stack import absolute_namespace
from skill2real_ros.ros.clients import Service
from skill2real_ros.ros.commander.tasks import (
    BRAKING,
    QuestionError,
    T,
    Task,
    checked_timeout,
    require_done,
)
from skill2real_ros.ros.conversions import read
from skill2real_ros.ros.interfaces.operator import Operator
from skill2real_ros.ros.interfaces.skills import (
    LONGEST_TASK,
    PLAN_DEADLINE,
    TASK_DEADLINE,
    SkillsClient,
)
from skill2real_ros.ros.session import open_node
from skill2real_ros.srv import Objects

Order = str | Given | Sequence[Given]
_REFUSALS = (
    ErrorCode.NOT_UNDERSTOOD,
    ErrorCode.UNKNOWN_OBJECT,
    ErrorCode.NOT_FOUND,
    ErrorCode.SKILL_FAILED,
)
_LONGEST_START = 3600.0  # wall seconds


class Client:
    """It has a node and a thread of its own, so it may be called from any of your callbacks."""

    def __init__(self, namespace: str = "/", timeout: float = 30.0) -> None:
        """Raises UNAVAILABLE if no stack answers in that namespace within `timeout` seconds."""
        self._tasks: list[Task[Any]] = []
        with ExitStack() as resources:
            name = f"skill2real_client_{secrets.token_hex(4)}"
            node = resources.enter_context(open_node(name, absolute_namespace(namespace)))
            self._objects = Service(node, Objects, "robot/objects")
            self._operator, self._skills = Operator(node), SkillsClient(node)
            self._skills.wait(checked_timeout(timeout, _LONGEST_START))
            self._resources = resources.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Cancels what it has started, and waits for that to end."""
        for task in self._tasks:
            task.cancel()
        for task in self._tasks:
            task.wait(BRAKING)
        self._resources.close()

    def plan(
        self, instruction: Order, answers: Sequence[str] = (), timeout: float = PLAN_DEADLINE
    ) -> Plan:
        """What it would do. A question or a refusal is a `status`, and any other error raises."""
        text = as_instruction(instruction)
        plan = self._skills.plan(
            text, _texts(text, answers), checked_timeout(timeout, TASK_DEADLINE)
        )
        if plan.status == "refused" and plan.error not in _REFUSALS:
            raise Skill2RealError(plan.error, plan.message)
        return plan

    def run(
        self,
        instruction: Order,
        answers: Sequence[str] = (),
        on_progress: OnProgress = lambda _: None,
        timeout: float | None = None,
        repeat: int = 1,
    ) -> Outcome:
        """Returns only if the verdict is `done`, and otherwise raises a `TaskError`.

        It takes words or goals, such as an outcome's `remaining`. Words that are done once have
        half an hour unless `timeout` says, and anything else has 30 days.
        """
        return self.start(instruction, answers, timeout, repeat).result(on_progress)

    def start(
        self,
        instruction: Order,
        answers: Sequence[str] = (),
        timeout: float | None = None,
        repeat: int = 1,
    ) -> Task[Outcome]:
        """`run`, without waiting."""
        text = as_instruction(instruction, repeat)
        given = _texts(text, answers)
        if timeout is None:
            timeout = LONGEST_TASK if is_data(text) else TASK_DEADLINE

        def work(on_progress: OnProgress) -> Outcome:
            outcome = self._skills.run_task(text, answers=given, on_progress=on_progress)
            if outcome.verdict == "question":
                raise QuestionError(outcome, text, given)
            return require_done(outcome)

        return self._begin(work, timeout)

    def is_busy(self) -> bool:
        """Whether a task or a skill that this client started has yet to end."""
        return not all(task.done() for task in self._tasks)

    def answer(
        self,
        question: QuestionError,
        answer: str,
        on_progress: OnProgress = lambda _: None,
        timeout: float | None = None,
    ) -> Outcome:
        """Go on with the task that asked."""
        return self.run(question.instruction, [*question.answers, answer], on_progress, timeout)

    def run_skill(
        self, name: str, arguments: Mapping[str, Any] | None = None, timeout: float = TASK_DEADLINE
    ) -> Any:
        """What the skill returns, as JSON's types. For a `Detection`, give one or a name."""
        return self.start_skill(name, arguments, timeout).result()

    def start_skill(
        self, name: str, arguments: Mapping[str, Any] | None = None, timeout: float = TASK_DEADLINE
    ) -> Task[Any]:
        """`run_skill`, without waiting."""
        check_text("a skill's name", name)
        try:
            text = json.dumps(dict(arguments or {}), allow_nan=False, default=asdict)
        except (TypeError, ValueError) as error:
            raise invalid(f"a skill's arguments must be JSON: {error}") from None
        return self._begin(
            lambda _: require_done(self._skills.run_skill(name, text)).value, timeout
        )

    def objects(self, name: str = "") -> list[Detection]:
        """What is in view, or only the things of one name."""
        check_text("a name", name)
        self._operator.greet()
        return read(self._objects.call(Objects.Request(name=name)).result, list[Detection])

    def stop(self) -> None:
        """Ends any motion and any task, whoever started it, until `resume`."""
        self._operator.stop()

    def resume(self) -> None:
        self._operator.resume()

    def confirm(self) -> str:
        """Lets the motion run that awaits confirmation, and returns its description."""
        return self._operator.confirm()

    def _begin(self, work: Callable[[OnProgress], T], seconds: float) -> Task[T]:
        task = Task(work, seconds)
        self._tasks = [*(other for other in self._tasks if not other.done()), task]
        return task


def _texts(instruction: str, answers: Sequence[str]) -> list[str]:
    """The answers. Text that ROS cannot carry is refused here, and one string is one answer."""
    given = [answers] if isinstance(answers, str) else list(answers)
    for text in (instruction, *given):
        check_instruction(text)
    return given
