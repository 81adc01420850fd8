"""The goal of putting parts in a place."""

from collections.abc import Iterator

from skill2real_ros.suites.jobs.goals.goal import JobGoal, JobState, Judgement


class InPlace(JobGoal):
    """For a kind of part, the place where all of that kind must end."""

    key = "goals"
    schema = dict[str, str]

    def parts(self) -> list[str]:
        return list(self.value)

    def places(self) -> list[str]:
        return list(self.value.values())

    def judge(self, state: JobState) -> Iterator[Judgement]:
        for part, kind in state.kinds.items():
            if place := self.value.get(kind):
                yield Judgement("in", part, state.lies_in(part, place), place)
