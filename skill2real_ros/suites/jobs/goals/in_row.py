"""The goal of laying parts out in a row."""

from collections.abc import Iterator, Sequence

import numpy as np

from skill2real_ros.config.job import PartModel
from skill2real_ros.suites.jobs.goals.goal import JobGoal, JobState, Judgement

_IN_LINE = 0.015  # metres
_UPRIGHT = 0.35  # radians by which a print may be turned
_SAME_UPSIDE_DOWN = frozenset("08-=HINOSXZosxz")


class InRow(JobGoal):
    """For a place, the parts that must lie in it from left to right, with any print upright."""

    key = "rows"
    schema = dict[str, list[str]]

    def parts(self) -> list[str]:
        return [kind for row in self.value.values() for kind in row]

    def is_empty(self) -> bool:
        return not self.parts()

    def places(self) -> list[str]:
        return list(self.value)

    def judge(self, state: JobState) -> Iterator[Judgement]:
        rows = (_row(state, place, row) for place, row in self.value.items())
        yield from {judgement.part: judgement for row in rows for judgement in row}.values()


def _ways_up(model: PartModel) -> int:
    """In how many ways a print can lie and read the same."""
    if model.underlined:
        return 1
    return 4 if model.label == "+" else 2 if model.label in _SAME_UPSIDE_DOWN else 1


def _row(state: JobState, place: str, row: Sequence[str]) -> Iterator[Judgement]:
    right, ahead, before = state.right, np.cross([0, 0, 1], state.right), None
    spare = sorted(
        state.kinds, key=lambda part: (not state.lies_in(part, place), state.position(part) @ right)
    )
    for kind in row:
        spare.remove(part := next(part for part in spare if state.kinds[part] == kind))
        holds, here = state.lies_in(part, place), state.position(part)
        if holds and (model := state.job.parts[kind]).label:
            _, top, up = state.rotation(part).T
            turn, ways = np.arctan2(top @ right, top @ ahead), _ways_up(model)
            holds = up[2] > np.cos(_UPRIGHT) and np.cos(ways * turn) > np.cos(ways * _UPRIGHT)
        if holds and before is not None:
            holds = (here - before) @ right > 0 and abs((here - before) @ ahead) < _IN_LINE
        yield Judgement("in_row", part, bool(holds), place, in_sequence=True)
        before = here if holds else before
