"""From programs that work in one placement to one that works in all of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from cmaes import CMA
from scipy.spatial.transform import Rotation

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import to_array, to_vec3
from skill2real_ros.learning.invention.exploring import explore
from skill2real_ros.learning.invention.program import Program, rounded
from skill2real_ros.learning.invention.rehearsal import FAILED, Link, Rehearsal

_FINALISTS = 5  # programs that may fail elsewhere, before the best is tuned
_HOPEFUL = 0.5  # progress from which tuning may make up the rest
_AMPLE = 0.7  # and below which a success may be at the goal's very edge
_PATIENCE = 80  # trials in which to better a program that succeeds only so, or in all but one
_LONG_PATIENCE = 400  # and one that works in most placements
_EXPLORING = 0.9  # of the budget
_GENERATIONS, _POPULATION = 5, 7
_FIRST_GENERATIONS = 2  # of a seed, before anything is explored
_SHIFT, _TILT, _STRETCH = 0.005, 0.1, 0.08  # of a first step: metres, radians and a share


def find_program(
    rehearsals: Sequence[Rehearsal],
    links: list[Link],
    seeds: Sequence[Program],
    most: int,
    is_late: Callable[[], bool] = lambda: False,
) -> Program | None:
    """The first that succeeds in every placement or else the best, within about `most` trials.

    Each seed is played whole, and the best is tuned. Only then are their touches explored, first
    of all. Once it `is_late`, any program that works in most placements will do.
    """
    first, contest = rehearsals[0], _Contest(rehearsals)
    tally, finalists, last = first.tally, 0, _EXPLORING * most

    def is_over() -> bool:
        return tally.trials > most or (contest.is_usable and is_late())

    for seed in seeds:
        score = first.ending(seed).score
        if not contest.is_won and (score == FAILED or score.success or score.progress > _HOPEFUL):
            contest.enter(seed)
    if contest.is_usable:
        _tune(contest, _FIRST_GENERATIONS, is_over)
    nearest: tuple[float, Program] = (_HOPEFUL, [])
    found = explore(rehearsals, links, [touch for seed in seeds for touch in seed])
    for program, score in chain([([], FAILED)], found):  # a seed may leave nothing to explore
        if score.success:
            contest.enter(program)
            finalists += 1
        nearest = max(nearest, (score.progress, program), key=lambda pair: pair[0])
        if contest.is_won and not contest.is_narrow:
            break
        if contest.is_usable:
            last = min(last, tally.trials + (_PATIENCE if contest.is_good else _LONG_PATIENCE))
        if finalists == _FINALISTS or tally.trials > last or is_over():
            break
    if nearest[1] and not contest.successes:
        contest.enter(nearest[1])
    if contest.is_hopeful:
        _tune(contest, 1 if contest.is_good else _GENERATIONS, is_over)
    return contest.best if contest.is_usable else None


class _Contest:
    """Keeps the program that does best, with a fault as two failures.

    The placement that was last failed in is tried first.
    """

    def __init__(self, rehearsals: Sequence[Rehearsal]) -> None:
        self.best: Program = []
        self.successes, self._faults, self._worth = 0, 0, -1.0
        self._rehearsals = list(rehearsals)

    @property
    def is_won(self) -> bool:
        return self.successes == len(self._rehearsals)

    @property
    def is_good(self) -> bool:
        """The placements are the extremes of the scatter, so few are like the one that fails."""
        return self.is_usable and self._standing >= len(self._rehearsals) - 1

    @property
    def _standing(self) -> int:
        return self.successes - self._faults

    @property
    def is_usable(self) -> bool:
        return 2 * self.successes > len(self._rehearsals)

    @property
    def is_hopeful(self) -> bool:
        return self._worth > 0

    @property
    def is_narrow(self) -> bool:
        return any(own.ending(self.best).score.progress < _AMPLE for own in self._rehearsals)

    def enter(self, program: Program) -> float:
        """Its worth, as far as it is played: until it cannot beat the best, or has failed most."""
        count = len(self._rehearsals)
        allowed = max(1, min(count - self._standing, (count + 1) // 2))
        successes, failures, faults, worth = 0, 0, 0, 0.0
        for rehearsal in list(self._rehearsals):
            score, _, is_fault = rehearsal.ending(program)
            faults += is_fault
            worth += score.success + max(0.0, score.progress) / 2
            successes, failures = successes + score.success, failures + (not score.success)
            if not score.success:
                self._rehearsals.sort(key=lambda own: own is not rehearsal)
            if failures == allowed:
                break
        rank = 2 * successes > count, successes - faults, worth
        if not self.best or rank > (self.is_usable, self._standing, self._worth):
            self.best, self.successes, self._faults, self._worth = program, successes, faults, worth
        return worth


def _tune(contest: _Contest, generations: int, is_over: Callable[[], bool]) -> None:
    """CMA-ES over all the numbers of the best program."""
    program = contest.best
    size = sum(6 + 4 * len(touch.moves) for touch in program)
    optimiser = CMA(np.zeros(size), 1.0, population_size=_POPULATION, seed=0)
    for _ in range(generations):
        tried = []
        for numbers in (optimiser.ask() for _ in range(_POPULATION)):
            if contest.is_won or is_over():
                return
            tried.append((numbers, -contest.enter(_varied(program, numbers))))
        optimiser.tell(tried)


def _varied(program: Program, numbers: Array) -> Program:
    left, varied = iter(numbers), []

    def vector(scale: float) -> Array:
        return scale * np.array([next(left), next(left), next(left)])

    for touch in program:
        at, tilt = touch.at + to_vec3(vector(_SHIFT)), Rotation.from_rotvec(vector(_TILT))
        approach, closing = (
            to_vec3(tilt.apply(to_array(v))) for v in (touch.approach, touch.closing)
        )
        moves = []
        for move in touch.moves:
            share = 1 + _STRETCH * float(next(left))
            travel = Rotation.from_rotvec(vector(_TILT)).apply(to_array(move.travel))
            moves.append(replace(move, travel=to_vec3(travel * share), turn=move.turn * share))
        varied.append(
            rounded(replace(touch, at=at, approach=approach, closing=closing, moves=moves))
        )
    return varied
