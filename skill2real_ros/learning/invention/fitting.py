"""From programs that work in one placement to one that works in all of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from cmaes import CMA
from scipy.spatial.transform import Rotation

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import to_array, to_vec3
from skill2real_ros.learning.invention.exploring import explore
from skill2real_ros.learning.invention.program import Move, Program, rounded
from skill2real_ros.learning.invention.rehearsal import Link, Rehearsal, Score

_FINALISTS = 5  # programs that may fail elsewhere, before the best is tuned
_HOPEFUL = 0.5  # progress from which tuning may make up the rest
_EXPLORING = 0.9  # of the budget
_GENERATIONS, _POPULATION = 6, 7
_SHIFT, _TILT, _STRETCH = 0.005, 0.1, 0.08  # of a first step: metres, radians and a share


def find_program(
    rehearsals: Sequence[Rehearsal], links: list[Link], seeds: Sequence[Program], most: int
) -> Program | None:
    """The first that succeeds in every placement or else the best, within `most` trials.

    Each seed is played whole, and then its touches are the first that are explored.
    """
    first, tally = rehearsals[0], rehearsals[0].tally
    played = ((seed, first.play(seed)) for seed in seeds)
    found = chain(played, explore(first, links, [touch for seed in seeds for touch in seed]))
    best: tuple[float, Program] = (_HOPEFUL / len(rehearsals) / 2, [])
    finalists = 0
    for program, score in found:
        worth = _worth(score) / len(rehearsals)
        if score.success:
            worth = float(np.mean([_worth(score), *_elsewhere(program, rehearsals[1:])]))
            if worth > 1 - 1e-9:
                return program
            finalists += 1
        best = max(best, (worth, program), key=lambda pair: pair[0])
        if finalists == _FINALISTS or tally.trials > _EXPLORING * most:
            break
    return _tuned(best[1], rehearsals, most) if best[1] else None


def _worth(score: Score) -> float:
    return 1.0 if score.success else max(0.0, score.progress) / 2


def _elsewhere(program: Program, rehearsals: Sequence[Rehearsal]) -> Iterator[float]:
    """After two failures, the rest are taken to fail too."""
    failures = 0
    for rehearsal in rehearsals:
        worth = _worth(rehearsal.play(program)) if failures < 2 else 0.0
        failures += worth < 1
        yield worth


def _tuned(program: Program, rehearsals: Sequence[Rehearsal], most: int) -> Program | None:
    """CMA-ES over all its numbers. None unless it then succeeds in most placements."""
    size = sum(6 + 4 * len(touch.moves) for touch in program)
    optimiser = CMA(np.zeros(size), 1.0, population_size=_POPULATION, seed=0)
    worths = [_worth(own.play(program)) for own in rehearsals]
    hardest = [rehearsals[index] for index in np.argsort(worths)]
    best = (float(np.mean(worths)), worths.count(1.0), program)
    for _ in range(_GENERATIONS):
        if best[1] == len(rehearsals) or rehearsals[0].tally.trials > most:
            break
        tried = []
        for numbers in (optimiser.ask() for _ in range(_POPULATION)):
            worths = list(_elsewhere(varied := _varied(program, numbers), hardest))
            tried.append((numbers, -sum(worths)))
            best = max(
                best, (float(np.mean(worths)), worths.count(1.0), varied), key=lambda b: b[0]
            )
            if best[1] == len(rehearsals):
                return varied
        optimiser.tell(tried)
    return best[2] if 2 * best[1] > len(rehearsals) else None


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
            moves.append(Move(to_vec3(travel * share), move.turn * share))
        varied.append(
            rounded(replace(touch, at=at, approach=approach, closing=closing, moves=moves))
        )
    return varied
