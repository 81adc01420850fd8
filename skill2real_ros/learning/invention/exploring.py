"""Finding programs that succeed in one placement: touch, probe, follow what gives, and chain."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import to_array, to_vec3
from skill2real_ros.core.types import Part
from skill2real_ros.learning.invention.contacts import PUSH, contacts
from skill2real_ros.learning.invention.program import (
    STILL,
    Move,
    Program,
    Touch,
    move_through,
    rounded,
    scaled,
    with_move,
)
from skill2real_ros.learning.invention.rehearsal import FAILED, Link, Moment, Rehearsal, Score

_PROBE, _TWIST = 0.02, 0.25  # metres and radians
_FARTHEST, _MOST_TURN = 0.6, 3.4
_FELT = 0.012  # progress that shows that something gave
_WORTH = 0.08  # and that is worth building on
_MOST_MOVES, _MOST_TOUCHES = 3, 3
_WEARINESS = 0.1  # by which a state seems less promising for each touch that was tried from it
_PAST_THE_STOP = 0.4  # of a probe, so that it is reached in any placement
_CENTRED = 0.94  # progress
_BLIND_SHARES = np.linspace(0.1, 1.0, 10).tolist()


@dataclass
class _State:
    """What a program has left, with the hand at home."""

    program: Program
    moment: Moment
    progress: float
    touches: Iterator[Touch]
    tried: int = 0


class _Stroke(NamedTuple):
    move: Move
    score: Score


class _Probe(NamedTuple):
    gain: float
    move: Move
    way: Array  # that the hand went


def explore(
    rehearsal: Rehearsal, links: list[Link], hints: Sequence[Touch] = ()
) -> Iterator[tuple[Program, Score]]:
    """Each program that it plays, and an empty one after each touch. `hints` are tried first.

    It goes on from the most promising state, so a drawn bolt is built on before it is drawn anew.
    """

    def state_after(program: Program, progress: float) -> _State:
        seen = [link for link in links if link in rehearsal.links()]
        hinted = [touch for touch in hints if (touch.fixture, touch.link) in seen]
        done = [(touch.fixture, touch.link) for touch in program]
        hinted.sort(key=lambda touch: (touch.fixture, touch.link) in done)
        touches = chain(hinted, contacts(rehearsal, sorted(seen, key=done.__contains__)))
        return _State(program, rehearsal.moment(), progress, touches)

    rehearsal.start()
    states = [state_after([], 0.0)]
    reached = [0.0]
    while states:
        state = max(states, key=lambda s: s.progress - _WEARINESS * (s.tried + len(s.program)))
        state.moment()
        state.tried += 1
        if (touch := next(state.touches, None)) is None:
            states.remove(state)
            continue
        for whole in map(rounded, _Hand(rehearsal, state, touch).ways()):
            score, program = rehearsal.play([whole], state.moment), [*state.program, whole]
            is_new = min(abs(score.progress - known) for known in reached) > _WORTH / 2
            is_gain = score.progress > state.progress + _WORTH and is_new
            if score.success:
                yield program, rehearsal.play(program)
                break
            if len(program) < _MOST_TOUCHES and (
                is_gain if rehearsal.is_guided else score != FAILED
            ):
                reached.append(score.progress)
                states.append(state_after(program, score.progress))
            yield program, score
        yield [], FAILED


class _Hand:
    """What can be done with one hold or push."""

    def __init__(self, rehearsal: Rehearsal, state: _State, touch: Touch) -> None:
        self._rehearsal, self._state, self._touch = rehearsal, state, touch
        self._link: Part = rehearsal.links()[touch.fixture, touch.link]

    def ways(self) -> Iterator[Touch]:
        rehearsal, touch = self._rehearsal, self._touch
        hold = partial(rehearsal.skill.take_hold, self._link, touch)
        score = rehearsal.attempt(self._state.moment, hold)
        if score.progress > self._state.progress - _WORTH:
            yield from self._onward(replace(touch, moves=[]), rehearsal.moment(), score)

    def _onward(self, touch: Touch, here: Moment, score: Score) -> Iterator[Touch]:
        """A sprung latch must be held while its door is pulled, so one hold may have some moves."""
        for stroke in self._strokes(touch, here, score.progress):
            longer = with_move(touch, stroke.move)
            if not stroke.score.success and len(longer.moves) < _MOST_MOVES:
                after = self._rehearsal.move(here, self._link, stroke.move)
                if self._rehearsal.is_guided or len(longer.moves) == 1:
                    yield from self._onward(longer, self._rehearsal.moment(), after)
            yield longer

    def _strokes(self, touch: Touch, here: Moment, before: float) -> Iterator[_Stroke]:
        """Of the ways in which something gives, the two best."""
        probes = [self._probed(probe, here, before) for probe in self._probes(touch)]
        if not any(own.gain > _FELT for own in probes):  # the goal may be nearer than a probe
            passed = [own.move for own in probes if own.gain < -_WORTH]
            probes = [self._probed(scaled(move, 0.35), here, before) for move in passed]
        taken: list[Array] = []
        for gain, probe, way in sorted(probes, key=lambda own: -own.gain):
            if gain > _FELT and len(taken) < 2 and all(way @ other <= 0 for other in taken):
                stroke = self._followed(probe, here, before, (1 - before) / gain)
                if stroke.score.progress > before + _WORTH or not self._rehearsal.is_guided:
                    taken.append(way)
                    yield stroke

    def _probed(self, probe: Move, here: Moment, before: float) -> _Probe:
        """What merely bends under the hand has not given. With no Verifier, to give is gain."""
        score = self._rehearsal.move(here, self._link, probe)
        gain = score.progress - before if self._rehearsal.is_guided else 2 * _FELT
        has_given = score != FAILED and (score.arrived or gain > 2 * _WORTH)
        first, last = self._rehearsal.path()[[0, -1]]
        way = last[:3, 3] - first[:3, 3]
        if probe.travel == STILL:
            way = way + _PROBE * to_array(probe.turn)
        return _Probe(gain * has_given, probe, way)

    def _probes(self, touch: Touch) -> list[Move]:
        """What was hinted comes first. A first push has no other way to go."""
        hinted = self._touch.moves[len(touch.moves) :][:1]
        reach = _PROBE if touch.opening else PUSH
        probes = [scaled(move, min(1, 1 / _probes_in(move, reach))) for move in hinted]
        axes = (*np.eye(3), *-np.eye(3))
        if touch.opening or touch.moves:
            probes += [Move(to_vec3(axis * reach), STILL) for axis in axes]
        if touch.opening:
            twists = [axis for axis in axes if abs(axis @ to_array(touch.approach)) > 0.6]
            probes += [Move(STILL, to_vec3(axis * _TWIST)) for axis in twists]
        return probes

    def _followed(self, probe: Move, here: Moment, before: float, probes_left: float) -> _Stroke:
        """Follows it once to learn its path, and then seeks how far to go along that."""
        rehearsal, link = self._rehearsal, self._link
        most = min(
            _FARTHEST / max(probe.travel.norm(), 1e-9), _MOST_TURN / max(probe.turn.norm(), 1e-9)
        )
        whole = scaled(probe, min(most, 1.25 * max(probes_left, 1.0)))
        score, best = rehearsal.move(here, link, whole), _Stroke(whole, FAILED)
        if rehearsal.is_guided and abs(score.progress - before) < _WORTH:
            return best
        fitted = move_through(link, rehearsal.path())
        fitted = scaled(fitted, 1 + _PAST_THE_STOP / _probes_in(fitted, _PROBE))
        # The hand turns with the link, or lets it turn between the jaws.
        may_pivot = fitted.turn != STILL and probe.travel != STILL
        for form in [fitted, *[replace(fitted, turn=STILL)] * may_pivot]:
            stroke = self._measured(form, here, before)
            best = max(best, stroke, key=lambda own: (own.score.success, own.score.progress))
            if best.score.success:
                break
        return best

    def _measured(self, move: Move, here: Moment, before: float) -> _Stroke:
        """The share of a move that gets furthest."""
        tried: dict[float, Score] = {}

        def gain(share: float) -> float:
            tried[share] = self._rehearsal.move(here, self._link, scaled(move, share))
            return tried[share].progress - 0.02 * share

        if not self._rehearsal.is_guided:
            for share in _BLIND_SHARES:
                gain(share)
            good = [share for share, score in tried.items() if score.success] or [1.0]
            return _Stroke(scaled(move, good[len(good) // 2]), tried[good[len(good) // 2]])
        whole, most = gain(1.0), gain(0.8)
        if whole > most or (tried[1.0].success and not tried[1.0].arrived and whole > 0.95):
            return _Stroke(move, tried[1.0])
        # Progress rises to the goal and falls as steeply beyond it, so two lines meet there.
        slope = (most - whole) / 0.2
        peak = float(np.clip((whole + slope - before) / (2 * slope + 1e-9), 0.05, 0.95))
        if gain(peak) < _CENTRED:
            limits = {"maxiter": 5, "xatol": 0.03}
            minimize_scalar(lambda s: -gain(s), bounds=(0, 1), method="bounded", options=limits)
        share = max(tried, key=lambda own: (tried[own].success, tried[own].progress - 0.02 * own))
        return _Stroke(scaled(move, share), tried[share])


def _probes_in(move: Move, reach: float) -> float:
    return max(move.travel.norm() / reach, move.turn.norm() / _TWIST, 1e-9)
