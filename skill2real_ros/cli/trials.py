"""What the commands that run trials on a twin or a robot share."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from skill2real_ros.cli import prompts
from skill2real_ros.core.checks import invalid
from skill2real_ros.executor.trace import Outcome

if TYPE_CHECKING:
    from skill2real_ros.transfer.target import Target
    from skill2real_ros.transfer.trial_operator import TrialOperator


Instruction = Annotated[str, Argument(help="The task; with --scene, its own if left out")]
Scene = Annotated[str, Option(help="On the twin: lay out this scene and judge by it, unattended")]
Yes = Annotated[bool, Option("--yes", help="With --scene: ask nothing")]


class _Person:
    def __init__(self, target: "Target", instruction: str) -> None:
        self._target, self._instruction = target, instruction

    def confirm(self, text: str) -> None:
        prompts.confirm(text)

    def prepare(self, number: int, condition: str) -> str:
        from skill2real_ros.transfer.trial_operator import DISTURBANCES, RECOVERY

        extra = DISTURBANCES[condition][0] if condition in DISTURBANCES else "Change nothing else."
        self.confirm(f"Trial {number + 1}: lay the things out anew. {extra} Then stand clear.")
        self._target.operator.resume(RECOVERY)
        return self._instruction

    def judge(self, outcome: Outcome) -> tuple[bool, int]:
        said = f"{outcome.error.label}: {outcome.message}" if outcome.error else "done"
        success = prompts.agrees(f"The robot says {said}. Was the task really done?")
        return success, prompts.count("How many times did you step in?")


def trial_operator(target: "Target", instruction: str, scene: str, yes: bool) -> "TrialOperator":
    from skill2real_ros.transfer.trial_operator import SimulatedOperator

    if scene and target.operator.setting("target") == "twin":
        return SimulatedOperator(target, scene, instruction, partial(prompts.confirm, yes=yes))
    if scene or yes or not instruction.strip():
        raise invalid("give an instruction; only the twin, with --scene, runs without an operator")
    return _Person(target, instruction)
