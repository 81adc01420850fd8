"""The goals of stacking parts, and of taking a stack apart."""

from collections.abc import Iterator
from itertools import permutations
from typing import Annotated

import numpy as np
from pydantic import Field

from skill2real_ros.config.job import Job
from skill2real_ros.core.files import Schema
from skill2real_ros.suites.jobs.goals.goal import JobGoal, JobState, Judgement

_GAP = 0.002  # metres between faces that touch
_MOST = 6
_UNSTACKED = "The things do not stand one on another, in the order that was asked for."
_STACKED = "A thing still rests on another, or is in the hand."


class Tower(Schema):
    parts: Annotated[list[str], Field(min_length=2, max_length=_MOST)]
    """Its kinds, from the bottom up."""
    any_of: Annotated[int, Field(ge=2, le=_MOST)] | None = None
    """If given, this many of them will do, in any order."""


def _heights(state: JobState, part: str) -> tuple[float, float]:
    corners = state.solid(part).mesh.convex_hull.vertices
    heights = corners @ state.rotation(part)[2] + state.position(part)[2]
    return heights.min(), heights.max()


def _is_on(state: JobState, upper: str, lower: str) -> bool:
    apart = np.linalg.norm((state.position(upper) - state.position(lower))[:2])
    is_level = abs(_heights(state, upper)[0] - _heights(state, lower)[1]) < _GAP
    return bool(apart < state.solid(lower).radius and is_level and not state.is_touched(upper))


class Towers(JobGoal):
    """Stacks that must stand, with the hand clear of them."""

    key = "towers"
    schema = list[Tower]

    def parts(self) -> list[str]:
        return [kind for own in self.value for kind in own.parts]

    def flaw(self, job: Job, kinds: list[str]) -> str:
        is_short = any((own.any_of or 0) > len(own.parts) for own in self.value)
        return "`any_of` is more than a tower has `parts`" * is_short

    def judge(self, state: JobState) -> Iterator[Judgement]:
        free = list(state.kinds)
        for own in self.value:
            pool = [part for part in free if state.kinds[part] in own.parts]
            on = {pair for pair in permutations(pool, 2) if _is_on(state, *pair)}
            chains = [[part] for part in pool]
            for _ in range((own.any_of or len(own.parts)) - 1):
                chains = [[*c, p] for c in chains for p in pool if (p, c[-1]) in on]
            chains = [c for c in chains if own.any_of or [state.kinds[p] for p in c] == own.parts]
            pool.sort(key=lambda part: (not chains or part not in chains[0], state.stays(part)))
            for kind in own.parts:
                free.remove(part := next(p for p in pool if p in free and state.kinds[p] == kind))
                yield Judgement("stacked", part, bool(chains), "", "not_stacked", _UNSTACKED)


class OnTable(JobGoal):
    """Kinds of part that must all end on the table itself, anywhere."""

    key = "on_table"
    schema = list[str]

    def parts(self) -> list[str]:
        return list(self.value)

    def judge(self, state: JobState) -> Iterator[Judgement]:
        for part, kind in state.kinds.items():
            if kind in self.value:
                is_down = abs(_heights(state, part)[0] - state.table) < _GAP
                holds = is_down and not state.is_touched(part)
                yield Judgement("on_table", part, holds, "", "still_stacked", _STACKED)
