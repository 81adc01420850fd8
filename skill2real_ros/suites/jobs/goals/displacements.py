"""The goals of shifting, turning and raising a part, measured from how it lay at first."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, Field

from skill2real_ros.config.job import Job
from skill2real_ros.config.units import between
from skill2real_ros.core.files import Schema
from skill2real_ros.suites.jobs.goals.goal import JobGoal, JobState, Judgement

_LEVEL = 0.1  # radians by which it may end tilted
_UP = np.array([0.0, 0.0, 1.0])
_HINTS = {
    "not_far_enough": "The thing was shifted, turned or raised by less than was asked.",
    "wrong_way": "The thing was shifted or turned the opposite way.",
    "overshot": "The thing was shifted, turned or raised past where it was to end.",
    "veered": "The thing strayed from its line while it was pushed, or from its spot while turned.",
    "tipped": "The thing does not rest on the side on which it lay.",
}


def _rising(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] >= ends[1]:
        raise ValueError("a range must go from low to high")
    return ends


_Distance = Annotated[float, between(0.002, 1.5, "m")]
_Angle = Annotated[float, between(0.02, 6.2, "rad")]
Distances = Annotated[tuple[_Distance, _Distance], AfterValidator(_rising)]


class Shift(Schema):
    toward: str
    """`left`, `right`, `front` or `back`, as the first camera sees it."""
    by: Distances
    """The range of the distance."""
    stray: _Distance = 0.03
    """The most by which it may end to either side of its line."""


class Turn(Schema):
    toward: str
    """`left` (anticlockwise from above) or `right`."""
    by: Annotated[tuple[_Angle, _Angle], AfterValidator(_rising)]
    """The range of the angle."""
    stray: _Distance = 0.03
    """The most by which its middle may move."""


class _Displaced(JobGoal):
    """Of each kind, the part that has got furthest is judged."""

    sides: tuple[str, ...] = ()

    def parts(self) -> list[str]:
        return list(self.value)

    def flaw(self, job: Job, kinds: list[str]) -> str:
        odd = [own.toward for own in self.value.values() if own.toward not in self.sides]
        return f"`toward` is one of {', '.join(self.sides)}, and not {odd[0]!r}" if odd else ""

    def judge(self, state: JobState) -> Iterator[Judgement]:
        for kind, own in self.value.items():
            faults = {
                part: self._fault(state, part, own)
                for part in state.kinds
                if state.kinds[part] == kind
            }
            part = min(faults, key=lambda part: (faults[part] != "", state.stays(part)))
            fault = faults[part]
            cause = "" if fault == "handling" else fault  # the Verifier follows how it was carried
            yield Judgement(self.key, part, not fault, "", cause, _HINTS.get(cause, ""), True)

    @abstractmethod
    def _fault(self, state: JobState, part: str, own: Any) -> str: ...


def _change(state: JobState, part: str) -> tuple[Any, Any]:
    """Of its middle, and of its orientation."""
    (first, turned), now = state.start(part), state.rotation(part)
    middle = state.solid(part).mesh.bounds.mean(axis=0)
    return state.position(part) + now @ middle - first - turned @ middle, now @ turned.T


def _range_fault(amount: float, ends: tuple[float, float]) -> str:
    if amount < ends[0]:
        return "wrong_way" if amount < -ends[0] / 2 else "not_far_enough"
    return "overshot" * bool(amount > ends[1])


def _rest_fault(state: JobState, part: str, turn: Any, is_astray: bool) -> str:
    if state.is_in_hand(part):
        return "handling"
    has_rolled = state.solid(part).is_round and abs(_change(state, part)[0][2]) < 0.002
    return "tipped" if turn[2, 2] < np.cos(_LEVEL) and not has_rolled else "veered" * is_astray


class Shifted(_Displaced):
    """For a kind of part, which way and how far one must be moved. It is let go as it lay."""

    key, schema, sides = "shifted", dict[str, Shift], ("left", "right", "front", "back")

    def _fault(self, state: JobState, part: str, own: Shift) -> str:
        way = state.right if own.toward in ("left", "right") else np.cross(_UP, state.right)
        way = way * (1 if own.toward in ("right", "back") else -1)
        shift, turn = _change(state, part)
        is_astray = bool(abs(shift @ np.cross(_UP, way)) > own.stray)
        return _range_fault(shift @ way, own.by) or _rest_fault(state, part, turn, is_astray)


class Turned(_Displaced):
    """For a kind of part, which way and how far one must be turned about the vertical."""

    key, schema, sides = "turned", dict[str, Turn], ("left", "right")

    def _fault(self, state: JobState, part: str, own: Turn) -> str:
        shift, turn = _change(state, part)
        angle = np.arctan2(turn[1, 0], turn[0, 0]) * (1 if own.toward == "left" else -1)
        angle += 2 * np.pi * (own.by[0] <= angle + 2 * np.pi <= own.by[1])
        is_astray = bool(np.linalg.norm(shift[:2]) > own.stray)
        return _range_fault(angle, own.by) or _rest_fault(state, part, turn, is_astray)


class Raised(_Displaced):
    """For a kind of part, the range of the height by which the hand must hold one up."""

    key = "raised"
    schema = Annotated[dict[str, Distances], Field(max_length=1)]

    def flaw(self, job: Job, kinds: list[str]) -> str:
        return ""

    def _fault(self, state: JobState, part: str, own: tuple[float, float]) -> str:
        if not state.is_in_hand(part):
            return "handling"
        return _range_fault(_change(state, part)[0][2], own)
