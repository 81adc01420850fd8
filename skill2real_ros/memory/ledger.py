"""The ledger: one JSON line for each thing that happened to a memory. Lines are only ever added."""

from typing import Literal

from pydantic import Field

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
    kind: Literal["improve", "refactor"] = "improve"
    diagnosis: str = ""
    reason: str = ""
    review: str = ""  # a model's comment on the decision
    validation: list[Pair] = Field(default_factory=list)
    regression: list[Pair] = Field(default_factory=list)
    changes: dict[str, Change] = Field(default_factory=dict)
