"""The goal of a task in which the robot is to leave things be."""

from collections.abc import Iterator

from skill2real_ros.suites.jobs.goals.goal import JobGoal, JobState, Judgement


class Unmoved(JobGoal):
    """Kinds of part that must stay where they are, for a task that has no other goal."""

    key = "unmoved"
    schema = list[str]

    def parts(self) -> list[str]:
        return list(self.value)

    def judge(self, state: JobState) -> Iterator[Judgement]:
        for part, kind in state.kinds.items():
            if kind in self.value:
                yield Judgement("stays", part, state.stays(part))
