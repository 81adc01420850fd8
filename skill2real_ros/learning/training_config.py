"""A training configuration. A run stores it as its plan."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError

from skill2real_ros.config.models import MAX_TOKENS, Execution, Models, Recall
from skill2real_ros.config.randomization import Randomization
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.files import Schema, explain, find, read_yaml
from skill2real_ros.memory.entry import Layer


class Budget(Schema):
    """Caps on a whole run, over all its resumptions. None means no cap."""

    episodes: PositiveInt | None = None
    """Training and validation episodes."""
    minutes: PositiveFloat | None = None
    """Wall time."""
    tokens: PositiveInt = MAX_TOKENS
    """Of all models together, the evaluator too."""


class Plan(Schema):
    format_version: Literal[1] = 1
    scenes: list[str] = Field(default_factory=list)
    """The tasks, each `SUITE:TASK` or a BDDL file."""
    keep: list[str] | None = None
    """Other tasks that must go on working. By default, the ledger's or else a survey's."""
    memory: str = "starter"
    """The memory to start from."""
    cerebellum_rounds: int = Field(default=3, ge=0, le=1000)
    """0 leaves that layer alone."""
    brain_rounds: int = Field(default=4, ge=0, le=1000)
    """0 leaves that layer alone."""
    rollouts: int = Field(default=5, ge=1, le=1000)
    """Episodes of each task in a round."""
    proposals: PositiveInt = 3
    """The most candidates judged in a round."""
    max_pairs: PositiveInt = 60
    """The most validation pairs for a candidate."""
    regression_pairs: NonNegativeInt = 400
    """The most fresh pairs for the other tasks that a candidate touches, unless one is losing."""
    rehearsals: PositiveInt = 1500
    """The most short trials in which search seeks a skill for one task."""
    demonstration: list[str] = Field(default_factory=list)
    """Touches from which that search starts, as `--demonstration` reads them from a bag."""
    seed: NonNegativeInt = 0
    """Of the placements."""
    randomization: Randomization | None = None
    """The content of a randomisation's file."""
    proposer: str = "search"
    """`search`, `model` or `MODULE:CLASS`."""
    verifier: str = "rules"
    """`rules`, `model`, `none` or `MODULE:CLASS`."""
    governor: str = "paired"
    """`paired`, `model`, `none` or `MODULE:CLASS`."""
    executor: Execution = "auto"
    """Whether a model carries out instructions."""
    recall: Recall = "all"
    """What of the memory that model may use."""
    models: Models = Models()
    """The language model of each role."""
    curve_states: list[NonNegativeInt] = Field(default_factory=lambda: [20, 21])
    """The states on which each checkpoint is measured."""
    videos: NonNegativeInt = 3
    """The most videos of the result's failures."""
    budget: Budget = Budget()
    """Caps on the whole run, over all its resumptions."""

    @property
    def schedule(self) -> list[Layer]:
        """The layer that each round trains."""
        first: list[Layer] = ["cerebellum"]
        second: list[Layer] = ["brain"]
        return first * self.cerebellum_rounds + second * self.brain_rounds


def load_plan(config: str = "", overrides: Mapping[str, Any] | None = None) -> Plan:
    """A shipped configuration, a file or the defaults, with `overrides` laid over it."""
    base = Plan()
    if config:
        path = find(config, "config", "config/training", ".yaml")
        base = _anchored(read_yaml(Plan, path), path.parent)
    try:
        return _anchored(Plan.model_validate(_merged(base.model_dump(), overrides or {})), Path())
    except ValidationError as error:
        raise invalid(explain(error)) from None


def _anchored(plan: Plan, folder: Path) -> Plan:
    return plan.model_copy(update={"models": plan.models.anchored(folder)})


def _merged(base: Any, overrides: Any) -> Any:
    if not isinstance(overrides, Mapping):
        return overrides
    base = base if isinstance(base, dict) else {}
    given = {key: value for key, value in overrides.items() if value is not None}
    return base | {key: _merged(base.get(key), value) for key, value in given.items()}
