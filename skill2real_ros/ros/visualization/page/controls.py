"""What the page's buttons do."""

import threading
from collections.abc import Callable, Mapping
from typing import Any

from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.executor.executor import check_instruction
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.ros.commander.client import Client
from skill2real_ros.ros.commander.tasks import Task, TaskError
from skill2real_ros.ros.visualization.page.board import Board, Entry
from skill2real_ros.ros.visualization.page.server import Command

Body = Mapping[str, Any]


class Controls:
    """A command names what its sender saw, so a stale page or a double click is refused."""

    def __init__(self, client: Client, board: Board) -> None:
        self._client, self._board = client, board
        self._lock = threading.Lock()  # which a stop never takes
        self._task: Task[Outcome] | None = None
        self._confirmed = ""
        self.commands: dict[str, Command] = {
            "stop": lambda _: client.stop(),
            "resume": lambda _: client.resume(),
            "confirm": self._confirm,
            "cancel": self._cancel,
            "look": self._look,
            "plan": lambda body: self._begin(Entry(_text(body), "planning", is_plan=True)),
            "run": lambda body: self._begin(Entry(_text(body), "running")),
            "answer": self._answer,
            "accept": self._accept,
            "finish": self._finish,
        }

    def _confirm(self, body: Body) -> None:
        with self._lock:
            awaited = self._board.awaited
            if body.get("awaited") != awaited or awaited in ("", self._confirmed):
                raise invalid("that motion is no longer waiting")
            self._confirmed = awaited
        try:
            self._client.confirm()
        except Skill2RealError:
            self._confirmed = ""
            raise

    def _cancel(self, _: Body) -> None:
        if self._task:
            self._task.cancel()

    def _look(self, _: Body) -> None:
        self._client.objects()

    def _answer(self, body: Body) -> None:
        asked = self._shown(body, "question")
        state, answers = "planning" if asked.is_plan else "running", [*asked.answers, _text(body)]
        self._begin(
            Entry(asked.instruction, state, answers, is_plan=asked.is_plan, given=asked.given)
        )

    def _accept(self, body: Body) -> None:
        plan = self._shown(body, "ready")
        self._begin(Entry(plan.instruction, "running", plan.answers))

    def _finish(self, body: Body) -> None:
        ended = self._shown(body, "failed", "unsure")
        if not ended.remaining:
            raise invalid("nothing of that task remains")
        self._begin(Entry(ended.instruction, "running", given=ended.remaining))

    def _shown(self, body: Body, *states: str) -> Entry:
        entry = self._board.entry
        if not (entry and entry.is_own and entry.id == body.get("task") and entry.state in states):
            raise invalid("another task has taken the place of that one")
        return entry

    def _begin(self, entry: Entry) -> None:
        with self._lock:
            if (last := self._board.entry) and last.is_own and last.is_open:
                raise Skill2RealError(ErrorCode.BUSY, "a task is running; wait, or cancel it")
            self._board.entry = entry
        work = self._plan if entry.is_plan else self._run
        threading.Thread(target=self._attempt, args=(work, entry), daemon=True).start()

    def _attempt(self, work: Callable[[Entry], None], entry: Entry) -> None:
        try:
            work(entry)
        except Skill2RealError as error:
            entry.end("failed", error.message)
        finally:
            if entry.is_open:
                entry.end("failed", "an internal error; see the terminal")

    def _plan(self, entry: Entry) -> None:
        plan = self._client.plan(entry.instruction, entry.answers)
        entry.steps = [(-1, step) for step in plan.steps]
        entry.end(plan.status, plan.message, plan.goals, plan.candidates)

    def _run(self, entry: Entry) -> None:
        try:
            self._task = self._client.start(entry.given or entry.instruction, entry.answers)
            outcome = self._task.result(entry.advance)
        except TaskError as error:
            outcome = error.outcome
        entry.in_hand, entry.remaining = outcome.in_hand, outcome.remaining
        entry.end(outcome.verdict, outcome.message, outcome.goals, outcome.candidates)
        if outcome.error == ErrorCode.BUSY:
            self._board.forget_goals()


def _text(body: Body) -> str:
    if not isinstance(text := body.get("text"), str) or not text.strip():
        raise invalid("type an instruction or an answer first")
    check_instruction(text)
    return text.strip()
