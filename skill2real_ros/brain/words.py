"""What a memory knows of words. This file also runs inside the sandbox."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from skill2real_ros.brain.terms import Thing


@dataclass(frozen=True)
class Word:
    """Ways to say one meaning. docs/reference/instructions.md lists the kinds."""

    kind: str
    meaning: str
    forms: str  # with commas between them


@dataclass(frozen=True)
class Selector:
    """How well things fit some attributes, or some relations to landmarks."""

    meanings: list[str]
    rate: Callable[[str, list[Thing], list[Thing]], list[float]]  # meaning, things, landmarks
    least: float = -math.inf  # a thing that is rated lower does not fit
    margin: float = math.inf  # one thing is picked from the rest only if it leads by this
    divides: bool = False  # a plural means those above the widest gap, as "the large parts" does
