"""What a Proposer hands to the Governor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from skill2real_ros.memory.entry import Layer
from skill2real_ros.memory.memory import Memory
from skill2real_ros.pvg.trials import Trial


@dataclass(frozen=True)
class Proposal:
    author: str
    summary: str
    diagnosis: str
    files: Mapping[str, str | None]  # new texts by path; None deletes
    scenes: Sequence[str]  # the tasks that it should help


class Proposer(Protocol):
    def propose(self, memory: Memory, layer: Layer, failures: Sequence[Trial]) -> Proposal | None:
        """A change to one layer that may mend some of the failures, or None if out of ideas."""
