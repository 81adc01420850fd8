"""What a memory knows of words. This file also runs inside the sandbox."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from skill2real_ros.brain.terms import Thing


@dataclass(frozen=True)
class Word:
    kind: str
    meaning: str
    forms: str  # with commas between them


@dataclass(frozen=True)
class Selector:
    meanings: list[str]
    choose: Callable[[str, list[Thing], list[Thing]], list[Thing]]
