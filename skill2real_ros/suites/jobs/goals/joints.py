"""The goal of working a door, a lid, a drawer or a knob."""

from collections.abc import Iterator, Mapping
from typing import Annotated

from pydantic import Field

from skill2real_ros.core.files import Schema
from skill2real_ros.suites.jobs.goals.goal import JobGoal, JobState, Judgement

_Position = Annotated[float, Field(ge=-100, le=100)]
_OVERSHOT = "The door, lid, drawer or knob was moved past where it was to end."


class Travel(Schema):
    start: _Position | None = None
    """In metres or radians. By default it starts as its model has it."""
    goal: tuple[_Position, _Position] | None = None
    """The range to end in."""


class Joints(JobGoal):
    """For `FIXTURE/JOINT`, or a drawer's `PLACE/slide`, where it starts and where it must end."""

    key = "joints"
    schema = dict[str, Travel]

    def parts(self) -> list[str]:
        return []

    def is_empty(self) -> bool:
        return not any(own.goal for own in self.value.values())

    def starts(self) -> dict[str, float]:
        return {name: own.start for name, own in self.value.items() if own.start is not None}

    def misfit(self, ranges: Mapping[str, tuple[float, float]]) -> str:
        """Why it does not suit joints that have these ranges, if so."""
        for name, own in self.value.items():
            low, high = ranges[name]
            moves = f"{name} moves from {low:g} to {high:g}"
            if own.start is not None and not low <= own.start <= high:
                return f"{moves}, so it cannot start at {own.start:g}"
            if own.goal and not max(low, own.goal[0]) < min(high, own.goal[1]):
                return f"{moves}, so it cannot end between {own.goal[0]:g} and {own.goal[1]:g}"
        return ""

    def judge(self, state: JobState) -> Iterator[Judgement]:
        for name, own in self.value.items():
            if own.goal:
                (low, high), (start, now) = own.goal, state.travel(name)
                sense = 1 if start < (low + high) / 2 else -1
                is_past = now > high if sense > 0 else now < low
                cause = ("overshot", _OVERSHOT) if is_past else ("", "")
                yield Judgement("moved", name, low <= now <= high, "", *cause, True, sense)
