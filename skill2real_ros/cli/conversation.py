"""The terminal's side of a task: what it shows, and how it asks."""

import os
import select
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress

from skill2real_ros.cli.output import Output
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.phases import ACTING, Phase
from skill2real_ros.core.protocol import MOTIONS
from skill2real_ros.core.verdicts import GoalReport, Progress
from skill2real_ros.executor.staged import DECISION
from skill2real_ros.executor.trace import Fate, Step
from skill2real_ros.executor.user import User

_PATIENCE = 60.0  # wall seconds to wait for an answer
_LONGEST_LINE = 4096  # bytes that a terminal delivers


class Conversation:
    def __init__(
        self, output: Output, answers: Sequence[str] = (), verbose: bool = False, asks: bool = False
    ) -> None:
        self._output, self._verbose, self._asks = output, verbose, asks
        self._answers = list(answers)
        self._goals: list[str] = []
        self.told: list[Progress] = []
        self._skill = ""
        self.user = User(self._on_step, self._on_progress, tuple(answers), self._ask)

    def tell_result(
        self,
        verdict: str,
        error: ErrorCode,
        message: str,
        goals: Sequence[GoalReport],
        fates: Sequence[Fate],
    ) -> None:
        for goal in goals:
            self._output.say(f"{goal.verdict:>7}  {goal.text}{goal.reason and ': '}{goal.reason}")
        for fate in () if goals else fates:
            self._output.say(fate)
        is_repeated = any(goal.verdict != "done" and goal.reason in message for goal in goals)
        words = f": {message}" if message and not is_repeated else ""
        if verdict in ("failed", "refused"):
            self._output.say(f"Robot: {error.label}{words}\nVerdict: {verdict}")
        else:
            self._output.say(f"Robot: {verdict}{words}")

    def tell_what_is_held(self, names: Sequence[str]) -> None:
        if names:
            self._output.say(f"In the hand: {', '.join(name or 'something' for name in names)}")

    def tell_time(self, phases: Sequence[Phase]) -> None:
        """Of a task in which the robot did something."""
        if any(phase.seconds for phase in phases if phase.name in ACTING):
            each = ", ".join(f"{p.name} {p.seconds:.1f}" for p in phases if p.seconds >= 0.05)
            self._output.say(f"Time: {sum(phase.seconds for phase in phases):.1f} s ({each})")

    def tell_how_to_answer(self, candidates: Sequence[str]) -> None:
        earlier = "".join(f"--answer {shlex.quote(answer)} " for answer in self._answers)
        self._output.say("To go on, repeat the command with" + " one of" * bool(candidates[1:]))
        for answer in candidates or ["YOUR ANSWER"]:
            self._output.say(f"  {earlier}--answer {shlex.quote(answer)}")

    def _on_progress(self, progress: Progress) -> None:
        self.told.append(progress)
        if new := [
            (n, goal) for n, goal in enumerate(progress.goals, 1) if goal not in self._goals
        ]:
            self._output.say("Also:" if self._goals else "Understood:")
            self._output.say("\n".join(f"  {number}. {goal}" for number, goal in new))
            self._goals = progress.goals
        self._output.say(f"  {progress}")

    def _on_step(self, step: Step) -> None:
        """Of a memory that states no goals, the skills that move are all there is to tell."""
        if self._verbose or step.call == DECISION:
            self._output.say(f"    {step}")
        elif not self.told and step.call in MOTIONS and step.skill != self._skill:
            self._skill = step.skill
            self._output.say(f"  {step.skill}")

    def _ask(self, question: str, candidates: Sequence[str]) -> str:
        if not self._asks or not _has_keyboard():
            return ""
        prompt = Output(as_json=True)  # standard error, since standard output may be a file
        prompt.say(f"Robot: {question}")
        for number, candidate in enumerate(candidates, 1):
            prompt.say(f"  {number}. {candidate}")
        prompt.say(f"Answer within {_PATIENCE:g} s, or press Enter to give up:")
        if not select.select([sys.stdin], [], [], _PATIENCE)[0]:
            return ""
        typed = os.read(sys.stdin.fileno(), _LONGEST_LINE).decode(errors="replace")
        if answer := meant(typed, candidates):
            self._answers.append(answer)
        return answer


def meant(typed: str, candidates: Sequence[str]) -> str:
    """A number stands for a candidate, and "yes" for the only one. "No" to that gives up."""
    shorthand = {str(number): candidate for number, candidate in enumerate(candidates, 1)}
    if len(candidates) == 1:
        shorthand |= {"y": candidates[0], "yes": candidates[0], "n": "", "no": ""}
    if any(candidate.isdigit() for candidate in candidates):
        shorthand = {}
    return shorthand.get(typed.strip().strip(".!)").casefold(), typed.strip())


def _has_keyboard() -> bool:
    """A job in the background would be stopped for reading its terminal."""
    if not sys.stdin or not sys.stdin.isatty():
        return False
    with suppress(OSError):  # it is not the controlling terminal
        return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    return True
