"""Learning how success looks, so that the robot can check its own work."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from skill2real_ros.learning.invention.program import Program, with_last_scaled
from skill2real_ros.learning.invention.rehearsal import FAILED, Link, Rehearsal

_MOVED = 0.08  # share of a link's way, as are the next three
_SAME_START = 0.08
_NEAR = 0.15
_OPEN_END = 0.06  # the margin on a side on which no failure was seen nearby
_TOWARD_FAILURE = 0.35  # and on any other, as a share of the gap
_EDGES = ((0.3, 4), (1.7, 3))  # a share of the last move that should fail, and halvings toward it
_EARLIER = (0.7, 0.85, 1.2)  # shares that are tried of an earlier touch's


@dataclass(frozen=True)
class Sight:
    """With no `ranges`, nothing that the robot sees tells success from failure."""

    ranges: dict[Link, tuple[float, float]] = field(default_factory=dict)
    is_relative: bool = False  # they are of how far each link has moved, and not of where it is
    spans: dict[Link, tuple[float, float]] = field(default_factory=dict)  # from start to end


class _Seen(NamedTuple):
    link: Link
    start: float
    end: float
    success: bool


def sight_of(program: Program, rehearsals: Sequence[Rehearsal]) -> Sight:
    """Ranges take in what was seen in successes, and stop short of any failure."""
    good = [own for own in rehearsals if repr(program) in own.ends]
    seen = [each for own in good for each in _seen(own, own.ends[repr(program)], True)]
    spans, is_shifty = {}, False
    for link in good[0].at_first:
        starts, ends = np.reshape([own[1:3] for own in seen if own.link == link], (-1, 2)).T
        if len(starts) and np.median(np.abs(ends - starts)) > _MOVED:
            spans[link] = round(float(np.median(starts)), 3), round(float(np.median(ends)), 3)
            is_shifty |= bool(np.ptp(starts) > _SAME_START)
    if not spans:
        return Sight()
    seen += [each for own in good for each in _seen(own, own.at_first, False)]
    seen += _around(program, good[0], list(spans))
    for is_relative in (True,) if is_shifty else (False, True):
        found = {k: _range([own for own in seen if own.link == k], is_relative) for k in spans}
        if all(found.values()):
            ranges = {link: own for link, own in found.items() if own}
            return Sight(ranges, is_relative, {} if is_relative else spans)
    return Sight()


def _seen(rehearsal: Rehearsal, now: dict[Link, float], success: bool) -> list[_Seen]:
    return [_Seen(k, at, now[k], success) for k, at in rehearsal.at_first.items() if k in now]


def _range(seen: list[_Seen], is_relative: bool) -> tuple[float, float] | None:
    values = np.array([abs(own.end - own.start) if is_relative else own.end for own in seen])
    is_good = np.array([own.success for own in seen])
    low, high, bad = values[is_good].min(), values[is_good].max(), values[~is_good]
    if ((bad >= low) & (bad <= high)).any():
        return None
    below, above = (
        min([_OPEN_END, *(_TOWARD_FAILURE * gaps[(gaps > 0) & (gaps < _NEAR)])])
        for gaps in (low - bad, bad - high)
    )
    return round(float(low - below), 3), round(float(high + above), 3)


def _around(program: Program, rehearsal: Rehearsal, moved: list[Link]) -> Iterator[_Seen]:
    """After shorter and longer moves. A failure counts against the links that were varied."""
    *earlier, last = program
    rehearsal.play(earlier)
    before, link = rehearsal.positions(), rehearsal.links().get((last.fixture, last.link))
    after = rehearsal.ends[repr(program)]
    main = max(moved, key=lambda key: abs(after.get(key, 0) - before.get(key, 0)))

    def hold() -> None:
        rehearsal.skill.take_hold(link, last)
        for move in last.moves[:-1]:
            rehearsal.skill.guide(link, move)

    if link and rehearsal.attempt(rehearsal.moment(), hold) != FAILED:
        held = rehearsal.moment()
        for bad, halvings in _EDGES:
            good = 1.0
            for _ in range(halvings):
                share = (good + bad) / 2
                score = rehearsal.move(held, link, with_last_scaled(last, share).moves[-1])
                good, bad = (share, bad) if score.success else (good, share)
                if score != FAILED:
                    seen = _seen(rehearsal, rehearsal.positions(), score.success)
                    yield from (own for own in seen if own.link == main)
                if score.success and not score.arrived:  # it has met a stop
                    break
    for index, touch in enumerate(earlier if len(moved) > 1 else []):
        for share in _EARLIER:
            varied = [*program[:index], with_last_scaled(touch, share), *program[index + 1 :]]
            if (score := rehearsal.play(varied)) != FAILED:
                seen = _seen(rehearsal, rehearsal.positions(), score.success)
                blamed = {(touch.fixture, touch.link)} - {main}
                yield from (own for own in seen if score.success or own.link in blamed)
