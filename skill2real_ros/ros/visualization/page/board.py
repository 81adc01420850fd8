"""What the page says of the robot and of its latest task, whoever gave that."""

import os
import secrets
import threading
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.node import Node
from rclpy.qos import QoSProfile
from std_msgs.msg import String

from skill2real_ros.action import RunTask
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.core.verdicts import GoalReport, Progress
from skill2real_ros.ros.clients import Service
from skill2real_ros.ros.conversions import read
from skill2real_ros.ros.drivers.sensors import LATCHED
from skill2real_ros.ros.interfaces.operator import AWAITS, DIAGNOSTICS, QUESTION, STOPPED
from skill2real_ros.ros.visualization.display import STATUS
from skill2real_ros.srv import ListSkills

_ACTION = "skills/run_task/_action"
_SILENCE = 3.0  # wall seconds; robot_api reports four times in each
_STRAGGLING = 0.5  # for which feedback may follow its task's result
_LONGEST_TASK = 7 * 86400.0
_STEPS = 200  # the latest, of a task that may go on for hours


@dataclass
class Entry:
    """One task or plan. Each field is replaced whole, so any thread may read it."""

    instruction: str
    state: str  # "planning" or "running", and then a plan's status or a task's verdict
    answers: Sequence[str] = ()
    is_own: bool = True
    is_plan: bool = False
    goals: Sequence[GoalReport] = ()
    goal: int = -1  # the one that is being worked on
    steps: Sequence[tuple[int, str]] = ()  # each with the index of its goal, or -1
    message: str = ""
    candidates: Sequence[str] = ()
    in_hand: Sequence[str] = ()
    given: Sequence[GoalReport] = ()  # in place of the instruction
    remaining: Sequence[GoalReport] = ()
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    ended: float = 0.0

    @property
    def is_open(self) -> bool:
        return not self.ended

    def advance(self, progress: Progress) -> None:
        step = (progress.goal, progress.step)
        if self.is_open and progress.step and step not in self.steps[-1:]:
            self.goals = [GoalReport(text, "") for text in progress.goals]
            self.goal, self.steps = progress.goal, [*self.steps, step][-_STEPS:]

    def end(
        self,
        state: str,
        message: str,
        goals: Sequence[GoalReport] = (),
        candidates: Sequence[str] = (),
    ) -> None:
        self.ended = time.monotonic()
        self.goals, self.goal = goals or self.goals, -1
        self.message, self.candidates, self.state = message, candidates, state


class Board:
    def __init__(self, node: Node) -> None:
        self.entry: Entry | None = None
        self.awaited = ""  # tells the motion that awaits confirmation from like ones
        self._report, self._is_unfit, self._heard = "", False, -_SILENCE
        self._status = self._title = ""
        self._known = deque[bytes](maxlen=20)  # the ids of goals
        self._followed: tuple[bytes, Entry] | None = None
        self._results = Service(node, RunTask.Impl.GetResultService, f"{_ACTION}/get_result")
        self._list = Service(node, ListSkills, "skills/list")  # only to greet for that
        node.create_subscription(DiagnosticArray, DIAGNOSTICS, self._on_report, 10)
        every = QoSProfile(depth=10, durability=LATCHED.durability)
        node.create_subscription(String, STATUS, self._on_status, every)
        feedback = RunTask.Impl.FeedbackMessage
        node.create_subscription(feedback, f"{_ACTION}/feedback", self._on_feedback, 100)

    def forget_goals(self) -> None:
        """After a task was turned away: the feedback that came meanwhile was another's."""
        self._known.clear()

    def state(self) -> dict[str, Any]:
        task = self.entry and dict(vars(self.entry))
        if task:
            task["given"], task["remaining"] = len(task["given"]), len(task["remaining"])
            task["goals"] = [
                {"text": goal.text, "verdict": goal.verdict, "reason": goal.reason}
                for goal in task["goals"]
            ]
        return {"robot": self._robot(), "task": task}

    def _robot(self) -> dict[str, str]:
        if time.monotonic() > self._heard + _SILENCE:
            return {"state": "silent", "text": ""}
        for prefix, state in ((STOPPED, "stopped"), (AWAITS, "waiting")):
            if self._report.startswith(prefix):
                text = self._report.removeprefix(prefix).removeprefix("stopped: ")
                return {"state": state, "text": text, "awaited": self.awaited}
        if self._is_unfit:
            return {"state": "unfit", "text": self._report}
        warning = "" if self._report == "ready" else self._report
        return {"state": "busy" if self._status else "ready", "text": self._status or warning}

    def _on_report(self, report: Any) -> None:
        for status in report.status:
            if status.name == "robot_api":
                self._report, self._heard = status.message, time.monotonic()
                self._is_unfit = status.level == status.ERROR
                self.awaited = {pair.key: pair.value for pair in status.values}.get(QUESTION, "")

    def _on_status(self, message: Any) -> None:
        """All those of one task begin with its instruction."""
        if text := message.data:
            self._title = os.path.commonprefix([self._title, text]) if self._status else text  # noqa: RUF071
        self._status = text

    def _on_feedback(self, message: Any) -> None:
        goal, entry = bytes(message.goal_id.uuid), self.entry
        if entry and entry.is_own and not entry.is_plan and goal not in self._known:
            if entry.is_open:
                self._known.append(goal)
            elif time.monotonic() < entry.ended + _STRAGGLING:
                return
        if goal not in self._known:
            self._known.append(goal)
            self.entry = entry = Entry("", "running", is_own=False)
            self._followed = goal, entry
            threading.Thread(target=self._await, args=(message.goal_id, entry), daemon=True).start()
        if self._followed and self._followed[0] == goal and (entry := self._followed[1]).is_open:
            entry.instruction = self._title.rstrip(": ")
            entry.advance(read(message.feedback.progress, Progress))

    def _await(self, goal_id: Any, entry: Entry) -> None:
        try:
            self._list.greet()
            result = self._results.ask(self._results.request(goal_id=goal_id), _LONGEST_TASK).result
        except Skill2RealError as error:
            entry.end("unsure", error.message)
        else:
            entry.in_hand = list(result.in_hand)
            goals = read(result.goals, list[GoalReport])
            entry.end(result.verdict, result.error_msg, goals, list(result.candidates))
