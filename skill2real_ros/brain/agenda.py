"""What an instruction asks for, once its words have been tied to things."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from skill2real_ros.brain.terms import Goal, Thing
from skill2real_ros.core.errors import ErrorCode, Skill2RealError


@dataclass
class Agenda:
    goals: list[Goal] = field(default_factory=list)  # aimed, each once, in the order meant
    order: set[tuple[Goal, Goal]] = field(default_factory=set)  # first and later, if it was said
    strangers: list[Thing] = field(default_factory=list)  # not recognised, and perhaps asked for
    waiting: str = ""  # words that cannot be grounded until the goals so far are done
    is_open: bool = False  # "all" was asked for, so that more may come into view
    note: str = ""  # for the result, such as that a condition did not hold


class Grounding(Protocol):
    def start(self, may_look: bool = False) -> Agenda:
        """From the latest look. It raises a question, or any other error to refuse.

        With `may_look`, no answer is spent on what another look might find.
        """

    def extend(self, agenda: Agenda, is_idle: bool) -> None:
        """Adds what has come into view and, if no goal is left, what was waiting."""


class Question(Skill2RealError):  # noqa: N818
    """An answer may let the task go on. Any other error of grounding refuses it."""

    def __init__(
        self,
        message: str,
        candidates: Sequence[str] = (),
        code: ErrorCode = ErrorCode.NOT_UNDERSTOOD,
        is_unread: bool = False,  # the sentence itself, so that a model might restate it
    ) -> None:
        super().__init__(code, message)
        self.candidates = list(candidates)
        self.is_unread = is_unread
