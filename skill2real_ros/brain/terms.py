"""The terms in which a memory tells the Brain's machinery what it knows.

This file also runs inside the sandbox, so it keeps to plain Python.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from skill2real_ros.core.types import Box, Detection, Part, Vec3


@dataclass(eq=False)
class Thing:
    """One thing, followed from look to look. Only the world changes it."""

    id: int
    seen: Detection  # as it was last seen
    size: Box  # as it first stood
    expected: Vec3  # where it should be now
    parts: list[Part]  # as they were last made out
    in_view: bool = True
    held: bool = False
    spared: bool = False  # it was said to leave it alone


@dataclass(frozen=True)
class Goal:
    """A relation that is to hold, such as `in` of a thing and a place, or `open` of a place."""

    relation: str
    thing: Thing | None = None  # that moves
    place: Thing | None = None  # that it goes to, or that is worked
    part: str = ""  # of the place; empty for the whole
    other: Thing | None = None  # the second landmark of `between`
    amount: float = 0.0  # a distance or an angle that was given
    spot: Vec3 | None = None  # where the middle of the thing's base is to be
    arm: str = ""  # that was named, or "both"
    pose: str = ""  # in which the thing is to rest, as a `pose` word means it
    heading: float = 0.0  # of its length, once it has been turned
    rows: int = 0  # of a pattern that was given, as in "three by four, in two layers"
    columns: int = 0
    layers: int = 0


@dataclass(frozen=True)
class Finding:
    holds: bool | None  # None if it cannot tell
    why: str = ""
    look_at: Vec3 | None = None  # where a nearer look may settle it
    # At the end, neither this nor a touch nor an earlier look will do in place of that look.
    provisional: bool = False


@dataclass(frozen=True)
class Check:
    """Whether goals of some relations hold, going by the latest look. It moves nothing."""

    relations: list[str]
    test: Callable[[Goal], Finding]
    says: Callable[[Goal], str]  # the goal in words, with {thing}, {place}, {part} and {other}
    # Fills in what the words left open, and calls `not_understood` if the goal makes no sense.
    aim: Callable[[Goal], Goal] | None = None


@dataclass(frozen=True)
class Operator:
    """A skill, with what it brings about and what must be so first. Several may serve one goal."""

    name: str
    effects: list[str]  # relations
    # Also takes the number of its attempts at the goal so far. It may return what it felt.
    run: Callable[[Goal, int], Finding | None]
    applies: Callable[[Goal], bool] | None = None
    needs: Callable[[Goal, int], list[Goal]] | None = None
    prefers: Callable[[Goal, int], list[Goal]] | None = None  # it goes ahead if these fail
    # Of some other goals, those that it would undo or bar, and those that would undo it.
    waits_for: Callable[[Goal, list[Goal]], list[Goal]] | None = None
    # Of the cell: "jaws", "suction", "gripper" for either, "pad", "two arms", or empty.
    requires: str = "jaws"
    attempts: int = 3
    cost: float = 1.0  # the cheapest is tried first, and each attempt adds as much again


@dataclass(frozen=True)
class Request:
    """What the words of a method's verb referred to."""

    things: list[Thing]  # in the order in which they were named
    place: Thing | None = None
    part: str = ""
    number: int | None = None  # as in "make 7"
    count: int = 0  # how many of `things` to use, where the choice is the method's


@dataclass(frozen=True)
class Method:
    """The goals for which a verb stands, where they depend on the scene."""

    meaning: str
    goals: Callable[[Request], list[Goal]]
