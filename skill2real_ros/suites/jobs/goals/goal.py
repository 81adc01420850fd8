"""What a kind of goal offers, and what it may know of the scene."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, NamedTuple, Protocol

from skill2real_ros.config import Place
from skill2real_ros.config.job import Job
from skill2real_ros.core.driver import Array
from skill2real_ros.sim.machine import Machine
from skill2real_ros.suites.jobs.solids import Solid


class JobState(Protocol):
    """The truth of one moment, in the robot's base frame."""

    job: Job
    machine: Machine
    kinds: Mapping[str, str]  # of each part in the scene, by its own name
    right: Array  # as the first camera sees it
    table: float  # its z

    def position(self, part: str) -> Array: ...

    def rotation(self, part: str) -> Array: ...

    def solid(self, part: str) -> Solid: ...

    def place(self, name: str) -> Place:
        """As it really stands."""

    def lies_in(self, part: str, place: str) -> bool: ...

    def stays(self, part: str) -> bool:
        """Whether it is still where it started."""

    def is_in_hand(self, part: str) -> bool: ...

    def is_touched(self, part: str) -> bool:
        """By the robot."""

    def start(self, part: str) -> tuple[Array, Array]:
        """Its position and rotation at first."""

    @property
    def presses(self) -> Mapping[str, int]:
        """How often each place that has such a goal has been pressed."""

    def travel(self, joint: str) -> tuple[float, float]:
        """Where FIXTURE/JOINT started, and where it is."""


class Judgement(NamedTuple):
    """Of one part. If it fails, the Verifier follows how the part was carried toward `place`."""

    predicate: str
    part: str
    holds: bool
    place: str = ""
    cause: str = ""  # in lower case, if the kind itself can tell why it fails
    hint: str = ""  # for the Proposer: what the robot could have seen, with no number or name
    in_sequence: bool = False  # it is listed in the order given, ahead of the other parts' goals
    sense: int = 0  # if `part` is a joint, the sign of the travel that meets the goal


class JobGoal(ABC):
    """One key of a job's task. A subclass's docstring describes the key in the manual."""

    key: ClassVar[str]
    schema: ClassVar[Any]  # the type of its value: a dict or a list

    def __init__(self, value: Any) -> None:
        self.value = value

    @abstractmethod
    def parts(self) -> list[str]:
        """A kind for each part that must be there, and fit the jaws."""

    def places(self) -> list[str]:
        """Those that the cell must have."""
        return []

    def is_empty(self) -> bool:
        """Whether it asks for nothing."""
        return not self.value

    def cleared(self) -> list[str]:
        """Places from which the parts that have no goal may be taken anywhere."""
        return []

    def flaw(self, job: Job, kinds: list[str]) -> str:
        """Why it cannot be met with the parts of one episode, if so."""
        return ""

    @abstractmethod
    def judge(self, state: JobState) -> Iterator[Judgement]:
        """As many in each call. A part that no goal judges must stay where it is."""
