"""The built-in Verifiers."""

from skill2real_ros.evaluation.causes import diagnose
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.learning.roles import Context, Diagnosis
from skill2real_ros.sim.evidence import Evidence


class RuleVerifier:
    """Its hints are fixed sentences, so nothing hidden can get through."""

    def __init__(self, context: Context) -> None:
        self._max_force = context.max_force

    def diagnose(self, outcome: Outcome, evidence: Evidence) -> Diagnosis | None:
        return diagnose(outcome, evidence, self._max_force)


class NoVerifier:
    """The ablation: a Proposer learns that an episode failed, and not why."""

    def __init__(self, context: Context) -> None:
        pass

    def diagnose(self, outcome: Outcome, evidence: Evidence) -> Diagnosis | None:
        return None
