"""One ability of a memory. This file also runs inside the sandbox."""

from __future__ import annotations

from dataclasses import dataclass

from skill2real_ros.brain.terms import Check, Method, Operator
from skill2real_ros.brain.words import Selector, Word


@dataclass(frozen=True)
class Knowledge:
    """The Brain uses every entry whose function takes nothing and returns one of these."""

    words: list[Word] | None = None
    selectors: list[Selector] | None = None
    methods: list[Method] | None = None
    checks: list[Check] | None = None
    operators: list[Operator] | None = None
