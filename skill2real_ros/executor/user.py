"""Whoever gave an instruction: what they hear of the task, and how they answer its questions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from skill2real_ros.core.verdicts import Plan, Progress
from skill2real_ros.executor.executor import MAX_ANSWERS, OnStep
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.robot.sights import OnSight

OnProgress = Callable[[Progress], None]
Ask = Callable[[str, Sequence[str]], str]  # a question and its candidates; empty for no answer


@dataclass(frozen=True)
class User:
    """A question ends a run before anything is touched, so an answer starts it afresh."""

    on_step: OnStep = lambda _: None
    on_progress: OnProgress = lambda _: None
    answers: Sequence[str] = ()  # given in advance
    ask: Ask = lambda _question, _candidates: ""
    on_sight: OnSight | None = None  # where a bench can tell what the robot saw
    on_end: Callable[[], None] = lambda: None  # of a run, before a bench judges it

    def run(self, attempt: Callable[[OnStep, Sequence[str], OnProgress], Outcome]) -> Outcome:
        answers = list(self.answers)
        while True:
            outcome = attempt(self.on_step, tuple(answers), self.on_progress)
            if outcome.verdict != "question" or not self._adds_answer(outcome, answers):
                self.on_end()
                return replace(outcome, answers=answers)

    def plan(self, attempt: Callable[[Sequence[str]], Plan]) -> Plan:
        answers = list(self.answers)
        while True:
            plan = attempt(tuple(answers))
            if plan.status != "question" or not self._adds_answer(plan, answers):
                return plan

    def _adds_answer(self, asked: Outcome | Plan, answers: list[str]) -> bool:
        if len(answers) < MAX_ANSWERS and (answer := self.ask(asked.message, asked.candidates)):
            answers.append(answer)
            return True
        return False


NOBODY = User()
