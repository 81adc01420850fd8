"""The goal of working a machine through its signals."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from skill2real_ros.core.files import Schema
from skill2real_ros.suites.jobs.goals.goal import JobGoal, JobState, Judgement


class Switching(Schema):
    rises: Annotated[int, Field(ge=0, le=10_000)] | None = None
    """Exactly how often it must come on."""
    ends: bool | None = None
    """Its value at the moment when the task ends."""

    def fault(self, rises: int, value: bool) -> str:
        if self.rises is not None and rises != self.rises:
            return "not_signalled" if rises < self.rises else "signalled_too_often"
        if self.ends in (None, value):
            return ""
        return "signal_left" if value or rises else "not_signalled"


class Signals(JobGoal):
    """For an input or an output of the cell, how often it must come on and how it must end."""

    key = "signals"
    schema = dict[str, Switching]

    def parts(self) -> list[str]:
        return []

    def is_empty(self) -> bool:
        """Doing nothing leaves a signal off."""
        return not any(own.rises or own.ends for own in self.value.values())

    def judge(self, state: JobState) -> Iterator[Judgement]:
        for name, own in self.value.items():
            cause = own.fault(state.machine.rises[name], state.machine.value(name))
            yield Judgement("signalled", f"@{name}", not cause, cause=cause, in_sequence=True)
