"""The three roles of the loop, and what passes between them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol

from skill2real_ros.config import Cell
from skill2real_ros.evaluation.diagnosis import Diagnosis, Verifier
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.evaluation.faults import Fault
from skill2real_ros.learning.training_config import Plan
from skill2real_ros.learning.trials import Trial, Trials
from skill2real_ros.memory.entry import Layer
from skill2real_ros.memory.memory import Memory

__all__ = [
    "Case",
    "Context",
    "Diagnosis",
    "Governor",
    "Proposal",
    "Proposer",
    "Trial",
    "Trials",
    "Verdict",
    "Verifier",
]

Pairs = list[tuple[Trial, Trial]]  # the parent's and the candidate's, of the same episode


@dataclass(frozen=True)
class Context:
    """What every role is made from: `Role(context)`."""

    plan: Plan
    folder: Path  # of the run
    max_force: float  # the cell's limit, in newtons
    cells: Callable[[str], Cell] | None = None  # each task's own, for a role that simulates it
    tell: Callable[[str], None] = field(default=lambda _: None)  # a line, or "" as a sign of life


@dataclass(frozen=True)
class Proposal:
    author: str
    summary: str
    diagnosis: str
    files: Mapping[str, str | None]  # new texts by path; None deletes
    scenes: Sequence[str]  # the tasks that it affects
    # A refactoring, merge, retirement or migration need only show that it does no harm.
    # A change that is called faster must show that too, and that it saves time.
    kind: Literal["improve", "refactor", "faster"] = "improve"
    fault: Fault = ""  # planted in every second validation episode, to exercise recovery code
    # A new skill is of no use without its words and its operator, so it may add to both layers.
    is_ability: bool = False


@dataclass(frozen=True)
class Case:
    """A candidate that loads and keeps to its layer, and the means to try it."""

    parent: Memory
    candidate: Memory
    proposal: Proposal
    regression_set: Sequence[Episode]  # episodes that the memory is known to have mastered
    fresh: Callable[[str, int], Episode]  # a scene's n-th validation episode, new to all
    # The same for every candidate, so that the parent need run it only once.
    standard: Callable[[str, int], Episode] | None = None


@dataclass(frozen=True)
class Verdict:
    admit: bool
    reason: str
    validation: Pairs = field(default_factory=list)
    regression: Pairs = field(default_factory=list)
    review: str = ""  # a model's comment, which decides nothing


class Proposer(Protocol):
    def propose(
        self, memory: Memory, layer: Layer, results: Sequence[Trial], trials: Trials
    ) -> Proposal | None:
        """A change to one layer, or None if out of ideas.

        `results` are of `memory`: the round's failures, and a success of each task that has one.
        `trials` can rerun their episodes with a draft.
        """


class Governor(Protocol):
    def judge(self, case: Case, trials: Trials) -> Verdict:
        """Whether the candidate replaces its parent."""
