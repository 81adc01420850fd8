"""Learning how success looks, so that the robot can check its own work."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.learning.invention.program import Program, with_last_scaled
from skill2real_ros.learning.invention.rehearsal import FAILED, Link, Rehearsal

_MOVED = 0.05  # share of a link's way, as are the next three
_SAME_START = 0.08
_NOISE = 0.015  # the least by which a look is taken to err
_OPEN_END = 0.06  # the margin on a side on which no failure was seen nearby
_TOWARD_FAILURE = 0.35  # and on any other, as a share of the gap
_EDGES = ((0.3, 4), (1.7, 3))  # a share of a move that should fail, and halvings toward it


@dataclass(frozen=True)
class Sight:
    """With no `ranges`, nothing that the robot sees tells success from failure."""

    ranges: dict[Link, tuple[float, float]] = field(default_factory=dict)
    is_relative: bool = False  # they are of how far each link has moved, and not of where it is
    spans: dict[Link, tuple[float, float]] = field(default_factory=dict)  # from start to end


class _Seen(NamedTuple):
    start: float
    end: float
    success: bool

    def value(self, is_relative: bool) -> float:
        return abs(self.end - self.start) if is_relative else self.end


def sight_of(program: Program, rehearsals: Sequence[Rehearsal]) -> Sight:
    """Ranges take in what was seen in successes, and stop short of any failure.

    Each touch must show: in a link that it moves or, for a latch, in one that it frees.
    """
    good = [own for own in rehearsals if own.ending(program).score.success]
    usual = _moved(program, good)
    first = max(good, key=lambda own: len(usual.keys() & own.ending(program).positions.keys()))
    end = first.ending(program).positions
    varied: dict[Link, list[_Seen]] = {}
    for index in reversed(range(len(program))):
        without = first.ending(program[:index] + program[index + 1 :])
        changes = {k: abs(end[k] - without.positions.get(k, end[k])) for k in usual if k in end}
        if without.score == FAILED or any(changes[link] > _MOVED for link in varied):
            continue  # it only makes way for a later touch
        if max(changes.values(), default=0.0) <= _MOVED:
            return Sight()
        main = max(changes, key=changes.__getitem__)
        varied[main] = list(_around(program, index, first, main))
    judged = {k: own for k, own in usual.items() if k in varied or len(own) == len(good)}
    is_shifty = any(np.ptp([seen.start for seen in usual[link]]) > _SAME_START for link in varied)
    for is_relative in (True,) if is_shifty else (False, True):
        found = {k: _range(own, varied.get(k, []), is_relative) for k, own in judged.items()}
        if varied and all(found[link] for link in varied):
            ranges = {link: own for link, own in found.items() if own}
            middles = {k: np.median(usual[k], axis=0).round(3).tolist() for k in ranges}
            spans = {link: (start, end) for link, (start, end, _) in middles.items()}
            return Sight(ranges, is_relative, {} if is_relative else spans)
    return Sight()


def _moved(program: Program, good: Sequence[Rehearsal]) -> dict[Link, list[_Seen]]:
    """The links that are seen to move when the program succeeds."""
    seen: dict[Link, list[_Seen]] = {}
    for rehearsal in good:
        for link, end in rehearsal.ending(program).positions.items():
            if link in rehearsal.at_first:
                seen.setdefault(link, []).append(_Seen(rehearsal.at_first[link], end, True))
    return {k: own for k, own in seen.items() if np.median([s.value(True) for s in own]) > _MOVED}


def _range(
    usual: list[_Seen], varied: list[_Seen], is_relative: bool
) -> tuple[float, float] | None:
    """None if a failure looks like the program's own successes."""
    seen = [*usual, *varied, *(_Seen(own.start, own.start, False) for own in usual)]
    values = np.array([own.value(is_relative) for own in seen])
    is_good = np.array([own.success for own in seen])
    own, good, bad = values[: len(usual)], values[is_good], values[~is_good]
    if ((bad >= own.min()) & (bad <= own.max())).any():
        return None
    noise = _NOISE if is_relative else max(_NOISE, float(np.ptp([s.start for s in usual])))
    low, high = (sign * _least(sign * own, sign * good, sign * bad, noise) for sign in (1, -1))
    return round(low, 3), round(high, 3)


def _least(own: Array, good: Array, bad: Array, noise: float) -> float:
    """Between the nearest failure below the program's `own` ends, and the successes above that."""
    failure = bad[bad < own.min()].max(initial=-1e9)
    success = good[good > failure].min()
    margin = min(_OPEN_END, _TOWARD_FAILURE * (success - failure))
    return float(max(success - margin, min(failure + 2 * noise, (failure + own.min()) / 2)))


def _around(program: Program, index: int, rehearsal: Rehearsal, main: Link) -> Iterator[_Seen]:
    """How a link looks after one touch's last move is made shorter and longer."""
    touch, later = program[index], program[index + 1 :]
    rehearsal.play(program[:index])
    link, before = rehearsal.links().get((touch.fixture, touch.link)), rehearsal.moment()

    def hold() -> None:
        rehearsal.skill.take_hold(link, touch)
        for move in touch.moves[:-1]:
            rehearsal.skill.guide(link, move)

    is_held = link and not later and rehearsal.attempt(before, hold) != FAILED
    held = rehearsal.moment()
    for bad, halvings in _EDGES:
        good = 1.0
        for _ in range(halvings):
            other = with_last_scaled(touch, share := (good + bad) / 2)
            if link and is_held:
                score = rehearsal.move(held, link, other.moves[-1])
            else:
                score = rehearsal.play([other, *later], before)
            good, bad = (share, bad) if score.success else (good, share)
            if score != FAILED and main in (now := rehearsal.positions()):
                yield _Seen(rehearsal.at_first[main], now[main], score.success)
            if score.success and share > 1 and is_held and not score.arrived:  # it has met a stop
                break
