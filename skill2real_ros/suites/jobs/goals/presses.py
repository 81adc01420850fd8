"""The goal of pressing a button."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from skill2real_ros.suites.jobs.goals.goal import JobGoal, JobState, Judgement

_TOO_SELDOM = "not_pushed", "The button was missed, or was pressed too lightly or too seldom."
_TOO_OFTEN = "pushed_too_often", "The button was pressed more often than was asked for."


class Presses(JobGoal):
    """For a place that is a button, exactly how often the hand must bear down on it with 5 N."""

    key = "presses"
    schema = dict[str, Annotated[int, Field(ge=0, le=100)]]

    def parts(self) -> list[str]:
        return []

    def places(self) -> list[str]:
        return list(self.value)

    def is_empty(self) -> bool:
        return not any(self.value.values())

    def judge(self, state: JobState) -> Iterator[Judgement]:
        for name, wanted in self.value.items():
            cause = _TOO_SELDOM if state.presses[name] < wanted else _TOO_OFTEN
            yield Judgement("pressed", f"@{name}", state.presses[name] == wanted, "", *cause, True)
