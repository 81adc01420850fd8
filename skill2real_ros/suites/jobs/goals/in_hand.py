"""The goal of picking a part up."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from skill2real_ros.suites.jobs.goals.goal import JobGoal, JobState, Judgement


class InHand(JobGoal):
    """A kind of part, one of which must end in the hand and touch nothing else."""

    key = "lifted"
    schema = Annotated[list[str], Field(max_length=1)]

    def parts(self) -> list[str]:
        return list(self.value)

    def judge(self, state: JobState) -> Iterator[Judgement]:
        own = [part for part, kind in state.kinds.items() if kind in self.value]
        part = max(own, key=lambda part: (state.is_in_hand(part), not state.stays(part)))
        yield Judgement("lifted", part, state.is_in_hand(part), in_sequence=True)
