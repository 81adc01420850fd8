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
    minutes: PositiveFloat | None = None
    tokens: PositiveInt = MAX_TOKENS  # of all models together, the evaluator too


class Plan(Schema):
    format_version: Literal[1] = 1
    scenes: list[str] = Field(default_factory=list)  # each SUITE:TASK or a BDDL file
    # Other tasks that must go on working. None: the rest of the suite, if the ledger has none.
    keep: list[str] | None = None
    memory: str = "starter"
    cerebellum_rounds: int = Field(default=3, ge=0, le=1000)
    brain_rounds: int = Field(default=4, ge=0, le=1000)
    rollouts: int = Field(default=5, ge=1, le=1000)  # episodes a task a round
    proposals: PositiveInt = 3  # most candidates judged in a round
    max_pairs: PositiveInt = 60  # most validation pairs for a candidate
    seed: NonNegativeInt = 0
    randomization: Randomization | None = None
    # A built-in role, or MODULE:CLASS.
    proposer: str = "search"
    verifier: str = "rules"
    governor: str = "paired"
    executor: Execution = "auto"
    recall: Recall = "all"
    models: Models = Models()
    curve_states: list[NonNegativeInt] = Field(default_factory=lambda: [20, 21])
    videos: NonNegativeInt = 3  # of the result's failures
    budget: Budget = Budget()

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
