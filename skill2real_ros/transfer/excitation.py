"""Motions that show an arm's dynamics. All start and end at one posture, within its limits."""

from itertools import pairwise

import numpy as np

from skill2real_ros.config import Limits
from skill2real_ros.core.driver import Array, Trajectory
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.motion.timing import time_legs

_STEP = 0.04  # radians
_SWING = 0.05
_REACH = 0.15
_SWEEP = (0.4, 3.5)  # Hz
_SWEEP_TIME = 3.0
_PERIOD = 0.01


def excitation(
    start: Array, kinematics: Kinematics, limits: Limits, speed: float
) -> list[Trajectory]:
    """Steps, chirps and reaches. A fit leaves out every third: here, a chirp and a reach."""
    random, top_speeds = np.random.default_rng(0), speed * kinematics.max_speeds

    def tour(size: float, stops: int) -> Trajectory:
        offsets = (
            size * random.choice([-1, 1], (stops, len(start))) * random.uniform(0.5, 1, len(start))
        )
        postures = [start, *np.clip(start + offsets, kinematics.lower, kinematics.upper), start]
        return time_legs([np.array(leg) for leg in pairwise(postures)], kinematics, limits, speed)

    def chirp() -> Trajectory:
        return _chirp(start, random.uniform(0, 2 * np.pi, len(start)), limits, top_speeds)

    return [tour(_STEP, 3), chirp(), tour(_REACH, 2), tour(_REACH, 2), tour(_STEP, 2), chirp()]


def _chirp(start: Array, phases: Array, limits: Limits, top_speeds: Array) -> Trajectory:
    times = np.arange(0, _SWEEP_TIME + _PERIOD / 2, _PERIOD)
    rates = 2 * np.pi * np.linspace(*_SWEEP, len(times))
    fade = np.sin(np.pi / 2 * np.minimum(np.minimum(times, times[::-1]) / 0.4, 1)) ** 2
    sizes = fade * np.minimum(_SWING, 0.8 * limits.joint_acceleration / rates**2)
    offsets = sizes[:, None] * np.sin(np.cumsum(rates)[:, None] * _PERIOD + phases)
    velocities = np.gradient(offsets, times, axis=0)
    velocities[[0, -1]] = 0
    haste = (np.abs(velocities) / top_speeds).max()
    push = np.abs(np.gradient(velocities, times, axis=0)).max() / limits.joint_acceleration
    scale = 1 / max(1.0, haste, push)
    return Trajectory(times, start + offsets * scale, velocities * scale)
