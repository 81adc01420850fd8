"""The ledger: one JSON line for each thing that happened to a memory. Lines are only ever added."""

from pathlib import Path
from typing import Literal

from pydantic import Field, PositiveInt

from skill2real_ros import __version__
from skill2real_ros.config.randomization import Randomization
from skill2real_ros.core.files import Schema


class Change(Schema):
    """A file's text on either side of a proposal. None means that it does not exist."""

    before: str | None
    after: str | None


class Pair(Schema):
    """Whether the parent and the candidate succeeded on the same episode."""

    scene: str
    state: int
    placement: int
    fault: str = ""  # planted in the episode
    parent: bool
    candidate: bool


class Experiment(Schema):
    """Terms that `attempt`, `propose` and the MCP server keep to."""

    id: str = Field(pattern=r"^[0-9a-f]{32}$")
    episodes: PositiveInt | None = None  # of attempts and validation together
    tasks: list[str] = Field(default_factory=list)  # the only ones that may be run; empty for any
    verifier: bool = True
    governor: bool = True

    def __str__(self) -> str:
        terms = [
            f"{self.episodes} episodes" * bool(self.episodes),
            f"{len(self.tasks)} tasks" * bool(self.tasks),
            "no Verifier" * (not self.verifier),
            "no Governor" * (not self.governor),
        ]
        return f"an experiment with {', '.join(filter(None, terms))}"


class Record(Schema):
    format_version: Literal[1] = 1
    event: Literal["fork", "admit", "reject", "rollback", "freeze", "migrate"]
    author: str  # "search", a model's name, or "outside"
    summary: str
    parent_sha256: str
    result_sha256: str  # for "reject", the candidate's
    host_version: str = __version__
    catalogue_sha256: str = ""
    randomization: Randomization | None = None  # that the pairs ran under
    kind: Literal["improve", "refactor", "faster"] = "improve"
    diagnosis: str = ""
    reason: str = ""
    review: str = ""  # a model's comment on the decision
    validation: list[Pair] = Field(default_factory=list)
    regression: list[Pair] = Field(default_factory=list)
    changes: dict[str, Change] = Field(default_factory=dict)
    experiment: Experiment | None = None  # of a fork: the terms of that generation
    episodes_spent: int | None = None  # by its experiment, so far

    @property
    def new_entries(self) -> list[str]:
        paths = [path for path, change in self.changes.items() if change.before is None]
        return [Path(path).stem for path in paths if path.endswith(".py")]

    def line(self) -> str:
        unused = {key for key in ("experiment", "episodes_spent") if getattr(self, key) is None}
        return self.model_dump_json(exclude=unused)
