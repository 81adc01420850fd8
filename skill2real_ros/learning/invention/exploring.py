"""Finding programs that succeed in one placement: touch, probe, follow what gives, and chain."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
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
    with_last_scaled,
    with_move,
)
from skill2real_ros.learning.invention.rehearsal import FAILED, Link, Moment, Rehearsal, Score

_PROBE, _TWIST = 0.02, 0.25  # metres and radians
_FARTHEST, _MOST_TURN = 0.6, 3.4
_FELT = 0.012  # progress that shows that something gave
_WORTH = 0.08  # and that is worth building on
_MOST_MOVES, _MOST_TOUCHES = 3, 4
_WEARINESS = 0.1  # by which a state seems less promising for each touch that was tried from it
_PAST_THE_STOP = 0.4  # of a probe, so that it is reached in any placement
_CENTRED = 0.94  # progress
_SAFE = 0.85  # and that which is not at the very edge of the goal
_LEVEL = 0.004  # and a change in it that is none
_ELSEWHERE = 0.3  # share of a link's way, by which a state differs from another
_HALF_TURN = 2.4  # radians, after which a latch may bar its door again
_SHORT_OF_IT = 0.7  # of a move at whose end something goes wrong
_AWKWARD = 3  # placements in which a state is tried, before it is built on
_GENTLE_TOUCHES = 3  # of each link, before any is tried with more force, since it may be latched
_FIRMEST = 0.75  # of the cell's force limit
_BLIND_SHARES = np.linspace(0.1, 1.0, 10).tolist()
_Reached = tuple[float, dict[Link, float]]  # progress, and where the links were seen


@dataclass(eq=False)
class _State:
    """What a program has left, with the hand at home."""

    program: Program
    moment: Moment
    progress: float
    touches: Iterator[Touch]
    parent: "_State | None" = None
    is_shortened: bool = False  # its last move was, after a mishap
    is_frail: bool = False  # its program ends in a mishap in another placement
    tried: int = 0
    barred: list[Touch] = field(default_factory=list)  # from which nothing gave to the usual force

    @property
    def promise(self) -> float:
        return self.progress - _WEARINESS * (self.tried + len(self.program)) - self.is_frail


class _Stroke(NamedTuple):
    move: Move
    score: Score


class _Probe(NamedTuple):
    gain: float
    move: Move
    way: Array  # that the hand went


def explore(
    rehearsals: Sequence[Rehearsal], links: list[Link], hints: Sequence[Touch] = ()
) -> Iterator[tuple[Program, Score]]:
    """Each program that it plays, and an empty one after each touch. `hints` are tried first.

    It explores the first placement. The others only tell what is not worth building on.
    """
    yield from _Explorer(rehearsals, links, hints).programs()


class _Explorer:
    """It goes on from the most promising state, so a drawn bolt is built on, and not drawn anew."""

    def __init__(
        self, rehearsals: Sequence[Rehearsal], links: list[Link], hints: Sequence[Touch]
    ) -> None:
        rehearsal, *self._others = rehearsals
        self._rehearsal, self._links, self._hints = rehearsal, links, hints
        self._has_succeeded = False
        self._is_trapped = False  # a grip has had to stop short
        rehearsal.start()
        self._states = [self._state_after([], 0.0)]
        self._reached = [(0.0, rehearsal.at_first)]

    def programs(self) -> Iterator[tuple[Program, Score]]:
        while self._states:
            state = max(self._states, key=lambda own: own.promise)
            if state.parent and not state.is_frail and self._goes_wrong_elsewhere(state.program):
                state.is_frail = True
                if not state.is_shortened:
                    yield self._shortened(state.parent, state.program[-1])
                continue
            state.moment()
            state.tried += 1
            is_due = state.tried > _GENTLE_TOUCHES * len(self._links) and state.tried % 2 == 0
            barred = [] if self._has_succeeded else state.barred
            if not (is_due and barred) and (touch := next(state.touches, None)):
                yield from self._tried(state, touch, [0.0])
            elif barred:
                yield from self._tried(state, barred.pop(0), [0.0, *self._firm_forces()])
            else:
                self._states.remove(state)
            yield [], FAILED

    def _goes_wrong_elsewhere(self, program: Program) -> bool:
        """It is played only where other programs have."""
        awkward = sorted(self._others, key=lambda own: -own.mishaps)[:_AWKWARD]
        return any(own.mishaps and own.ending(program).score == FAILED for own in awkward)

    def _within_reach_first(self, touches: Iterator[Touch]) -> Iterator[Touch]:
        later = []
        for touch in touches:
            if all(own.reaches(touch) for own in self._others):
                yield touch
            else:
                later.append(touch)
        yield from later

    def _state_after(self, program: Program, progress: float) -> _State:
        rehearsal = self._rehearsal
        seen = [link for link in self._links if link in rehearsal.links()]
        hinted = [touch for touch in self._hints if (touch.fixture, touch.link) in seen]
        done = [(touch.fixture, touch.link) for touch in program]
        hinted.sort(key=lambda touch: (touch.fixture, touch.link) in done)
        found = contacts(rehearsal, sorted(seen, key=done.__contains__), self._is_trapped)
        if not program:
            return _State([], rehearsal.start, 0.0, chain(hinted, self._within_reach_first(found)))
        return _State(program, rehearsal.moment(), progress, chain(hinted, found))

    def _firm_forces(self) -> list[float]:
        """In long steps, since a hand that strains at its limit creeps, and strays from its way."""
        most = round(_FIRMEST * self._rehearsal.arm.cell.max_force, 1)
        forces = [float(self._rehearsal.skill.GUIDE_FORCE)]
        while forces[-1] < most:
            forces.append(min(3 * forces[-1], most))
        return forces[1:]

    def _tried(
        self, state: _State, touch: Touch, forces: list[float]
    ) -> Iterator[tuple[Program, Score]]:
        known = len(self._reached)
        hand = _Hand(self._rehearsal, state, touch, forces)
        for whole, held in hand.ways():
            program, score = self._played(state, whole)
            yield program, score
            if held.success and not score.success and not self._has_succeeded:
                yield self._shortened(state, whole)
        if hand.has_held and len(self._reached) == known and not any(forces):
            state.barred += [touch] if self._firm_forces() else []

    def _shortened(self, state: _State, touch: Touch) -> tuple[Program, Score]:
        """The end of a long move is where a hand is trapped, and a push may do the rest."""
        self._is_trapped |= touch.opening > 0
        return self._played(state, with_last_scaled(touch, _SHORT_OF_IT), is_shortened=True)

    def _played(
        self, state: _State, touch: Touch, is_shortened: bool = False
    ) -> tuple[Program, Score]:
        """What it leaves becomes a state, if that is a gain and is new."""
        rehearsal, program = self._rehearsal, [*state.program, rounded(touch)]
        score = rehearsal.play(program[-1:], state.moment)
        if score.success:
            program = _pruned(program, rehearsal)
            score = rehearsal.ending(program).score
            self._has_succeeded |= score.success
            return program, score
        is_gain = score.progress > state.progress + _WORTH or not rehearsal.is_guided
        if len(program) < _MOST_TOUCHES and is_gain and score != FAILED:
            now = score.progress, rehearsal.positions()
            if not any(_are_alike(now, known) for known in self._reached):
                self._reached.append(now)
                new = self._state_after(program, score.progress)
                self._states.append(replace(new, parent=state, is_shortened=is_shortened))
        return program, score


def _are_alike(one: _Reached, other: _Reached) -> bool:
    """A latch that is turned either way makes the same progress, and only one may free its door."""
    apart = (abs(at - other[1].get(link, at)) for link, at in one[1].items())
    return abs(one[0] - other[0]) < _WORTH / 2 and max(apart, default=0.0) < _ELSEWHERE


def _pruned(program: Program, rehearsal: Rehearsal) -> Program:
    """Without the touches that it can do without, such as of a switch beside the right one."""
    for index in reversed(range(len(program) - 1)):
        if rehearsal.ending(shorter := program[:index] + program[index + 1 :]).score.success:
            program = shorter
    return program


class _Hand:
    """What can be done with one hold or push, and with the least of some forces."""

    def __init__(
        self, rehearsal: Rehearsal, state: _State, touch: Touch, forces: list[float]
    ) -> None:
        self._rehearsal, self._state, self._touch, self._forces = rehearsal, state, touch, forces
        self.has_held = False
        self._link: Part = rehearsal.links()[touch.fixture, touch.link]

    def ways(self) -> Iterator[tuple[Touch, Score]]:
        """Each with how things stand before the hand lets go."""
        rehearsal, touch = self._rehearsal, self._touch
        hold = partial(rehearsal.skill.take_hold, self._link, touch)
        score = rehearsal.attempt(self._state.moment, hold)
        if score.progress > self._state.progress - _WORTH:
            self.has_held = True
            yield from self._onward(replace(touch, moves=[]), rehearsal.moment(), score)

    def _onward(self, touch: Touch, here: Moment, score: Score) -> Iterator[tuple[Touch, Score]]:
        """A sprung latch must be held while its door is pulled, so one hold may have some moves."""
        for stroke in self._strokes(touch, here, score.progress):
            longer = with_move(touch, stroke.move)
            if not stroke.score.success and len(longer.moves) < _MOST_MOVES:
                after = self._rehearsal.move(here, self._link, stroke.move)
                if self._rehearsal.is_guided or len(longer.moves) == 1:
                    yield from self._onward(longer, self._rehearsal.moment(), after)
            yield longer, stroke.score
            if not stroke.score.success and stroke.move.turn.norm() > _HALF_TURN:
                yield with_move(touch, scaled(stroke.move, 0.5)), stroke.score

    def _strokes(self, touch: Touch, here: Moment, before: float) -> Iterator[_Stroke]:
        """Of the ways in which something gives, the two best."""
        taken: list[Array] = []
        for force in self._forces:
            moves = [replace(move, force=force or move.force) for move in self._probes(touch)]
            probes = [self._probed(move, here, before) for move in moves]
            if not any(own.gain > _FELT for own in probes):  # the goal may be nearer than a probe
                passed = [own.move for own in probes if own.gain < -_WORTH]
                probes = [self._probed(scaled(move, 0.35), here, before) for move in passed]
            for gain, probe, way in sorted(probes, key=lambda own: -own.gain):
                if gain > _FELT and len(taken) < 2 and all(way @ other <= 0 for other in taken):
                    for stroke in self._followed(probe, here, before, (1 - before) / gain):
                        if stroke.score.progress > before + _WORTH or not self._rehearsal.is_guided:
                            taken += [] if taken and taken[-1] is way else [way]
                            yield stroke
            if taken:
                return

    def _probed(self, probe: Move, here: Moment, before: float) -> _Probe:
        """What merely bends under the hand has not given. With no Verifier, to give is gain."""
        score = self._rehearsal.move(here, self._link, probe)
        gain = score.progress - before if self._rehearsal.is_guided else 2 * _FELT
        has_given = score != FAILED and (score.arrived or score.success or gain > 2 * _WORTH)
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

    def _followed(
        self, probe: Move, here: Moment, before: float, probes_left: float
    ) -> Iterator[_Stroke]:
        """Follows it once to learn its path, and then seeks how far to go along that.

        It gives each form of the move that succeeds, since the hand may not get clear after one.
        """
        rehearsal, link = self._rehearsal, self._link
        most = min(
            _FARTHEST / max(probe.travel.norm(), 1e-9), _MOST_TURN / max(probe.turn.norm(), 1e-9)
        )
        score = rehearsal.move(here, link, scaled(probe, min(most, 1.25 * max(probes_left, 1.0))))
        if rehearsal.is_guided and abs(score.progress - before) < _WORTH:
            return
        fitted = replace(move_through(link, rehearsal.path()), force=probe.force)
        fitted = scaled(fitted, 1 + _PAST_THE_STOP / _probes_in(fitted, _PROBE))
        # The hand turns with the link, or lets it turn between the jaws.
        may_pivot = fitted.turn != STILL and probe.travel != STILL
        lesser = []
        for form in [fitted, *[replace(fitted, turn=STILL)] * may_pivot]:
            stroke = self._measured(form, here, before)
            if stroke.score.success and stroke.score.progress > _SAFE:
                yield stroke
                continue
            lesser.append(stroke)
            if rehearsal.is_guided and not stroke.score.success and _is_as_far(stroke, score):
                break
        lesser.sort(key=lambda own: (not own.score.success, -own.score.progress))
        yield from (own for n, own in enumerate(lesser) if own.score.success or not n)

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
        full, short = tried.values()
        if full == FAILED:  # it ran into something, so there is no peak to seek
            gain(0.55 if short == FAILED else 0.9)
        elif abs(full.progress - short.progress) < _LEVEL and not (full.arrived and full.success):
            for share in (0.5, 0.65) if short.arrived else ():  # the hand slipped on, past a stop
                gain(share)
                if tried[share].progress > short.progress - _LEVEL:
                    return _Stroke(scaled(move, share + 0.05), tried[share])
            return _Stroke(scaled(move, 0.9), short)  # both have met a stop
        elif whole > most or (full.success and not full.arrived and whole > 0.95):
            return _Stroke(move, full)
        else:  # progress rises to the goal and falls as steeply beyond it, so two lines meet there
            slope = (most - whole) / 0.2
            peak = gain(float(np.clip((whole + slope - before) / (2 * slope + 1e-9), 0.05, 0.95)))
            if peak < _CENTRED and (peak > most + _LEVEL or not before < most < _SAFE / 2):
                limits = {"maxiter": 4, "xatol": 0.03}
                minimize_scalar(lambda s: -gain(s), bounds=(0, 1), method="bounded", options=limits)
        share = max(tried, key=lambda own: (tried[own].success, tried[own].progress - 0.02 * own))
        return _Stroke(scaled(move, share), tried[share])


def _is_as_far(stroke: _Stroke, followed: Score) -> bool:
    """As the link went when it was first followed, so that no other form will get further."""
    return (
        followed != FAILED
        and not followed.success
        and stroke.score.progress > followed.progress - _WORTH / 4
    )


def _probes_in(move: Move, reach: float) -> float:
    return max(move.travel.norm() / reach, move.turn.norm() / _TWIST, 1e-9)
