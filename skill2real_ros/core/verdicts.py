"""What the robot says of a task: what it would do, how far it has got, and how it ended."""

from dataclasses import dataclass, field
from typing import Literal

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.types import Vec3

Verdict = Literal["done", "failed", "unsure", "question", "refused"]
ALL = -1  # as a count: for as long as there are any


@dataclass(frozen=True)
class GoalReport:
    """A goal as data. A plan and a result give these, and a task takes them."""

    text: str = ""  # such as "the milk in the basket"; by itself, an instruction to be read
    relation: str = ""
    thing: str = ""  # names, which are empty where the goal has no such role
    place: str = ""
    part: str = ""
    verdict: Literal["", "done", "failed", "unsure"] = ""  # empty in a plan
    reason: str = ""
    count: int = 1  # how many things, or times
    source: str = ""  # where the things are taken from: a place, "table" or "hand"
    other: str = ""  # a second landmark, or a machine
    amount: float = 0.0  # a distance, an angle or a time
    arm: str = ""
    pose: str = ""  # in which the thing is to rest
    heading: float = 0.0  # of its length, once it has been turned
    at: Vec3 | None = None  # which thing: the one that lies here
    spot: Vec3 | None = None  # where the middle of its base is to be
    details: str = ""  # that the robot noted for itself


@dataclass(frozen=True)
class Plan:
    status: Literal["ready", "question", "refused"]
    goals: list[GoalReport] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    message: str = ""  # the question, or why it is refused
    candidates: list[str] = field(default_factory=list)  # answers that the question offers
    error: ErrorCode = ErrorCode.NONE
    is_unread: bool = False  # the question is about the sentence, which a model might restate


@dataclass(frozen=True)
class Progress:
    """A step is about to begin."""

    goals: list[str]  # all that are known so far
    goal: int  # the index of the one that it serves, or -1 for none
    step: str

    def __str__(self) -> str:
        return f"goal {self.goal + 1} of {len(self.goals)}, " * (self.goal >= 0) + self.step
