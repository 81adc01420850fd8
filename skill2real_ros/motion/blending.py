"""Timing several legs as one motion, which rounds its corners and does not stop at them.

Each leg has a constant rate, and over a corner one's rate falls as the next one's rises, as fast as
the joints may accelerate. A moving average then bounds the jerk.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline

from skill2real_ros.config import Limits
from skill2real_ros.core.driver import Array, Trajectory
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.motion.space import MARGIN, Space
from skill2real_ros.motion.timing import HEADROOM, bounds, joined, time_legs

_STEP = 0.005  # seconds
_KEPT = 8  # steps between the samples of a trajectory
_CHECK_STEP = 0.02  # radians between the checked postures of a corner
_ON_THE_PATH = 0.002  # radians within which a rounded corner is the path itself
_SHORTEST = 1e-3  # radians; a shorter leg has no direction
_GIVE = 0.001  # metres of room that a rounded corner may have less than the sharp one


class Stretch(NamedTuple):
    joints: Array  # a smooth run of waypoints
    speed: float
    stops: bool = False  # the arm must be at rest when it begins


class Blended(NamedTuple):
    trajectory: Trajectory
    spans: Array  # for each stretch, when it begins and when it ends; at a corner, two overlap


IsRoomy = Callable[[Array, Array], bool]  # of the postures of a corner, rounded and sharp


def blended(
    stretches: Sequence[Stretch], kinematics: Kinematics, limits: Limits, is_roomy: IsRoomy
) -> Blended:
    """It stops at each corner that has no room."""
    is_short = [np.ptp(own.joints, axis=0).max() < _SHORTEST for own in stretches]
    cuts = [
        n for n in range(1, len(stretches)) if stretches[n].stops or any(is_short[n - 1 : n + 1])
    ]
    waiting = [stretches[a:b] for a, b in pairwise([0, *cuts, len(stretches)])]
    runs: list[Blended] = []
    while waiting:
        run = waiting.pop(0)
        if len(run) == 1:
            path = time_legs([run[0].joints], kinematics, limits, run[0].speed)
            runs.append(Blended(path, np.array([[0.0, path.duration]])))
            continue
        rounded = _Rounded(run, kinematics, limits)
        corners = range(1, len(run))
        if cut := next((n for n in corners if not is_roomy(*rounded.corner(n))), 0):
            waiting[:0] = [run[:cut], run[cut:]]
        else:
            runs.append(rounded.result)
    starts = np.cumsum([0.0, *(run.trajectory.duration for run in runs[:-1])])
    spans = np.vstack([run.spans + start for run, start in zip(runs, starts, strict=True)])
    return Blended(joined([run.trajectory for run in runs]), spans)


def roomy_in(space: Space) -> IsRoomy:
    """A rounded corner touches nothing, and keeps the room of the sharp one or the usual margin."""

    def is_roomy(rounded: Array, sharp: Array) -> bool:
        if _strays(rounded, sharp) < _ON_THE_PATH:
            return True
        checked, kept = _spaced(rounded), _spaced(sharp)
        room = min(map(space.clearance, checked))
        if room < MARGIN - 0.002 and (room <= 0 or room < min(map(space.clearance, kept)) - _GIVE):
            return False
        stray = max(0.0, *map(space.stray, sharp[[0, len(sharp) // 2, -1]])) + _GIVE
        return not any(space.stray(q) > stray or space.touches_itself(q) for q in checked)

    return is_roomy


class _Rounded:
    def __init__(self, run: Sequence[Stretch], kinematics: Kinematics, limits: Limits) -> None:
        curves = [CubicSpline(np.linspace(0, 1, len(own.joints)), own.joints) for own in run]
        tops = [bounds(curve, kinematics, limits)[0] for curve in curves]
        rates = HEADROOM * np.array(tops) * [own.speed for own in run]
        rates, ramps = _fitted(curves, rates, HEADROOM * limits.joint_acceleration)
        middles = ramps[0] / 2 + np.cumsum([0.0, *(1 / rates)])  # of each change of rate
        times = np.arange(0, middles[-1] + ramps[-1] / 2 + _STEP, _STEP)
        after = [_since(times, *own) for own in zip(middles, ramps, strict=True)]
        shares = [
            (r * (a - b)).clip(0, 1) for r, (a, b) in zip(rates, pairwise(after), strict=True)
        ]
        path = run[0].joints[0] + sum(c(s) - c(0) for c, s in zip(curves, shares, strict=True))

        smooth, window = _smoothed(path, limits)
        speeds = np.gradient(np.vstack([smooth[:1], smooth, smooth[-1:]]), _STEP, axis=0)[1:-1]
        speeds[[0, -1]] = 0
        kept = np.unique(np.append(np.arange(0, len(smooth) - _KEPT // 2, _KEPT), len(smooth) - 1))
        slower = _excess(smooth, kept, kinematics, limits, max(own.speed for own in run))
        trajectory = Trajectory(kept * _STEP * slower, smooth[kept], speeds[kept] / slower)
        begins, ends = middles - ramps / 2, middles + ramps / 2 + window
        spans = np.column_stack([begins[:-1], ends[1:]]) * slower
        self.result = Blended(trajectory, spans.clip(0, trajectory.duration))
        self._curves, self._shares, self._smooth = curves, shares, smooth
        self._steps = np.column_stack([begins, ends]) / _STEP
        self._lag = round(window / _STEP)

    def corner(self, number: int) -> tuple[Array, Array]:
        """The postures on the way into that stretch, and those of the legs that they replace."""
        first, last = self._steps[number].astype(int) + np.array([0, 1])
        before, after = self._shares[number - 1 : number + 1]
        left, entered = before[max(0, first - self._lag)], after[min(last, len(after) - 1)]
        sharp = [
            self._curves[number - 1](np.linspace(left, 1, 40)),
            self._curves[number](np.linspace(0, entered, 40)),
        ]
        return self._smooth[first : last + 1], np.vstack(sharp)


def _fitted(curves: list[CubicSpline], rates: Array, most: float) -> tuple[Array, Array]:
    """Rates at which each leg is long enough for its two changes, and the seconds of those."""
    still = np.zeros_like(curves[0](0))
    starts, ends = (np.array([curve(at, 1) for curve in curves]) for at in (0, 1))
    while True:
        into, out = starts * rates[:, None], ends * rates[:, None]
        changes = np.abs(np.vstack([into, still]) - np.vstack([still, out])).max(axis=1)
        ramps = np.maximum(changes / most, _STEP)
        needed = (ramps[:-1] + ramps[1:]) / 2 * rates
        if needed.max() <= 1:
            return rates, ramps
        rates = np.where(needed > 1, 0.95 * rates, rates)


def _since(times: Array, middle: float, ramp: float) -> Array:
    """The integral of a step from 0 to 1 that is spread over `ramp` seconds."""
    within = (times - middle + ramp / 2).clip(0, ramp)
    return within**2 / (2 * ramp) + (times - middle - ramp / 2).clip(0)


def _smoothed(path: Array, limits: Limits) -> tuple[Array, float]:
    """By the shortest of a few averages that bounds the jerk, with the seconds that it spans."""
    for share in (1.0, 1.4, 2.0):  # the last allows for an acceleration that is reversed at once
        size = int(np.ceil(share * limits.joint_acceleration / limits.joint_jerk / _STEP))
        sums = np.cumsum(np.pad(path - path[0], ((size, size), (0, 0)), "edge"), axis=0)
        smooth = path[0] + (sums[size:] - sums[:-size]) / size
        if _peak(smooth, 3) <= limits.joint_jerk:
            break
    return smooth, size * _STEP


def _excess(
    path: Array, kept: Array, kinematics: Kinematics, limits: Limits, speed: float
) -> float:
    """By how much to slow all of it for its bends, which the rates do not allow for."""
    tool = np.array([kinematics.pose(joints)[:3, 3] for joints in path[kept]])
    pace = (np.linalg.norm(np.diff(tool, axis=0), axis=1) / np.diff(kept)).max() / _STEP
    margin = (1 + HEADROOM) / 2
    return max(
        1.0,
        pace / (margin * speed * limits.tool_speed),
        (_peak(path, 2) / (margin * limits.joint_acceleration)) ** (1 / 2),
        (_peak(path, 3) / limits.joint_jerk) ** (1 / 3),
    )


def _peak(path: Array, order: int) -> float:
    resting = np.pad(path, ((order, order), (0, 0)), "edge")
    return float(np.abs(np.diff(resting, order, axis=0)).max() / _STEP**order)


def _strays(rounded: Array, sharp: Array) -> float:
    """How far the one gets from the straight steps of the other."""
    ways, offsets = np.diff(sharp, axis=0), rounded[:, None] - sharp[:-1]
    along = ((offsets * ways).sum(axis=2) / ((ways**2).sum(axis=1) + 1e-12)).clip(0, 1)
    return float(np.abs(offsets - along[..., None] * ways).max(axis=2).min(axis=1).max())


def _spaced(postures: Array) -> Array:
    way = np.cumsum([0.0, *np.abs(np.diff(postures, axis=0)).max(axis=1)])
    marks = np.linspace(0, way[-1], int(way[-1] / _CHECK_STEP) + 3)
    return postures[np.unique(np.searchsorted(way, marks).clip(max=len(way) - 1))]
