"""The goal of making a number from printed parts, whichever those are."""

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations
from typing import Annotated

from pydantic import Field

from skill2real_ros.config.job import Job
from skill2real_ros.core.files import Schema
from skill2real_ros.suites.jobs.goals.counts import exactly
from skill2real_ros.suites.jobs.goals.goal import JobGoal, JobState, Judgement

_WRONG = "What lies on the place does not add up to the number, with as many parts as were asked."


class Sum(Schema):
    total: str = Field(pattern=r"^(\d{1,6}|\$\w+|\$\{\w+\})$")
    """What their labels add up to."""
    count: Annotated[int, Field(ge=1, le=3)] = 2
    """How many parts."""


class Sums(JobGoal):
    """For a place, a number that the labels of the parts that end in it must add up to."""

    key = "sums"
    schema = Annotated[dict[str, Sum], Field(max_length=1)]

    def parts(self) -> list[str]:
        return []

    def places(self) -> list[str]:
        return list(self.value)

    def cleared(self) -> list[str]:
        return self.places()

    def flaw(self, job: Job, kinds: list[str]) -> str:
        for own in self.value.values():
            if not _ways(own, job, {str(n): kind for n, kind in enumerate(kinds)}):
                return f"no {own.count} of its parts have labels that add up to {own.total}"
        return ""

    def judge(self, state: JobState) -> Iterator[Judgement]:
        for place, own in self.value.items():
            there = [part for part in state.kinds if state.lies_in(part, place)]
            chosen = max(_ways(own, state.job, state.kinds), key=_progress(state, there))
            chosen.sort(key=lambda part: part not in there)
            yield from exactly(chosen, there, place, "wrong_sum", _WRONG)


def _ways(own: Sum, job: Job, kinds: Mapping[str, str]) -> list[list[str]]:
    labels = {part: job.parts[kind].label for part, kind in kinds.items()}
    worth = {part: int(label) for part, label in labels.items() if label.isdecimal()}
    ways = map(list, combinations(worth, own.count))
    return [way for way in ways if sum(worth[part] for part in way) == int(own.total)]


def _progress(state: JobState, there: list[str]) -> Callable[[list[str]], tuple[int, int]]:
    return lambda way: (sum(p in there for p in way), sum(not state.stays(p) for p in way))
