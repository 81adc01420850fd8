"""The goal of a kit: so many of each kind in a place, whichever parts those are."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import Field

from skill2real_ros.config.job import Count
from skill2real_ros.suites.jobs.goals.goal import JobGoal, JobState, Judgement

_SURPLUS = "The place holds something that was not asked for, or more of a kind than was."


class Counts(JobGoal):
    """For a place, how many of each kind must end in it: exactly these, and nothing else."""

    key = "counts"
    schema = dict[str, Annotated[dict[str, Count], Field(min_length=1)]]

    def parts(self) -> list[str]:
        return [kind for kit in self.value.values() for kind in Counter(kit).elements()]

    def places(self) -> list[str]:
        return list(self.value)

    def cleared(self) -> list[str]:
        return self.places()

    def judge(self, state: JobState) -> Iterator[Judgement]:
        lies = {p: next((n for n in self.value if state.lies_in(p, n)), "") for p in state.kinds}
        spare = sorted(state.kinds, key=state.stays)  # one that was dropped on the way comes first
        slots = [(place, k) for place, kit in self.value.items() for k in Counter(kit).elements()]
        filled: dict[int, str] = {}
        for must_be_there in (True, False):
            for index, (place, kind) in enumerate(slots):
                own = [p for p in spare if state.kinds[p] == kind]
                own = [p for p in own if lies[p] == place or not must_be_there]
                if own and index not in filled:
                    filled[index] = own[0]
                    spare.remove(own[0])
        for place in self.value:
            chosen = [filled[index] for index, slot in enumerate(slots) if slot[0] == place]
            there = [part for part in lies if lies[part] == place]
            yield from exactly(chosen, there, place, "wrong_count", _SURPLUS)


def exactly(
    chosen: Sequence[str], there: Sequence[str], place: str, cause: str, hint: str
) -> Iterator[Judgement]:
    """That each chosen part is in a place, and then that no other is."""
    for part in chosen:
        yield Judgement("in", part, part in there, place, in_sequence=True)
    yield Judgement("only", chosen[0], set(there) <= set(chosen), place, cause, hint, True)
