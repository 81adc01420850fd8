"""Whoever lays out each trial and says how it went: a person, or on the twin its simulator."""

from collections.abc import Callable
from typing import Protocol

from skill2real_ros.config.randomization import Conditions
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.evaluation.runners.over_ros import RemoteWorld
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.transfer.target import Target

# What a person is asked to do, and what stands in for it on the twin.
DISTURBANCES = {
    "dim light": ("Switch off about half of the lights.", {"light": 0.5}),
    "other surface": ("Cover the table with a patterned cloth.", {"texture": 0.7}),
    "heavier load": ("Make the thing about half as heavy again.", {"mass": 1.5}),
}
RECOVERY = 30.0  # seconds for the streams to come back
_TRAINING_STATES = 20


class TrialOperator(Protocol):
    def confirm(self, text: str) -> None:
        """Raises if the answer is no."""

    def prepare(self, number: int, condition: str) -> str:
        """Lay out a trial, and return its instruction."""

    def judge(self, outcome: Outcome) -> tuple[bool, int]:
        """Whether the task was done, and how many times someone stepped in."""


class SimulatedOperator:
    """It resets the twin to training states, and reads the benchmark's verdict."""

    def __init__(
        self, target: Target, scene: str, instruction: str, confirm: Callable[[str], None]
    ) -> None:
        self._target, self._scene, self._instruction = target, scene, instruction
        self._world, self._confirm = RemoteWorld(target.node), confirm

    def confirm(self, text: str) -> None:
        self._confirm(text)

    def prepare(self, number: int, condition: str) -> str:
        changes = DISTURBANCES[condition][1] if condition in DISTURBANCES else None
        conditions = Conditions.model_validate(changes) if changes else None
        own = self._world.reset(self._scene, number % _TRAINING_STATES, conditions=conditions)
        self._target.operator.resume(RECOVERY)
        return self._instruction or own

    def judge(self, outcome: Outcome) -> tuple[bool, int]:
        success = self._world.finish()[0].success
        return success and outcome.error in (ErrorCode.NONE, ErrorCode.SKILL_FAILED), 0
