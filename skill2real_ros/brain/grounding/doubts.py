"""What words refer to, and the doubts that an answer may settle."""

from collections.abc import Sequence
from typing import NamedTuple

from skill2real_ros.brain.agenda import Question
from skill2real_ros.brain.language.meaning import Clause
from skill2real_ros.brain.terms import Thing
from skill2real_ros.core.errors import ErrorCode, Skill2RealError

MOST_CANDIDATES = 8


class Ref(NamedTuple):
    thing: Thing | None  # None for the work surface
    part: str = ""


TABLE = Ref(None)


class Doubt(Question):
    """About a noun phrase ("which" of some, or "what" at all), or a clause ("where", "verb")."""

    def __init__(
        self,
        kind: str,
        words: str,
        message: str,
        options: Sequence[tuple[str, Ref | Clause]] = (),
        code: ErrorCode = ErrorCode.NOT_UNDERSTOOD,
    ) -> None:
        super().__init__(message, [label for label, _ in options[:MOST_CANDIDATES]], code)
        self.kind, self.words, self.options = kind, words, [value for _, value in options]
        self.clause = ""  # the text of the one in which it arose


def refusal(why: str) -> Skill2RealError:
    return Skill2RealError(ErrorCode.NOT_UNDERSTOOD, why)


def either(labels: Sequence[str]) -> str:
    *first, last = labels[:MOST_CANDIDATES]
    if len(labels) > MOST_CANDIDATES:
        first, last = [*first, last], f"one of {len(labels) - MOST_CANDIDATES} more"
    return f"{', '.join(first)} or {last}" if first else last
