"""Turning joint paths into trajectories that keep to the limits."""

from itertools import pairwise

import numpy as np
import ruckig
from scipy.interpolate import CubicSpline

from skill2real_ros.config import Limits
from skill2real_ros.core.driver import Array, Trajectory
from skill2real_ros.core.geometry import separation
from skill2real_ros.motion.kinematics import Kinematics

_SAMPLE_PERIOD = 0.04
HEADROOM = 0.95  # for the curves between samples


def time_legs(
    legs: list[Array], kinematics: Kinematics, limits: Limits, speed: float
) -> Trajectory:
    """Follow each leg, a smooth run of joint waypoints, coming to rest between legs."""
    return time_paced([(leg, speed) for leg in legs], kinematics, limits)


def time_paced(
    legs: list[tuple[Array, float]], kinematics: Kinematics, limits: Limits
) -> Trajectory:
    """The same, each at a speed of its own."""
    return joined([time_together([(leg, kinematics, limits)], speed)[0] for leg, speed in legs])


def joined(timed: list[Trajectory]) -> Trajectory:
    starts = np.cumsum([0.0, *(leg.duration for leg in timed[:-1])])
    return Trajectory(
        np.concatenate([[0.0], *(t + leg.times[1:] for t, leg in zip(starts, timed, strict=True))]),
        np.vstack([timed[0].positions[:1], *(leg.positions[1:] for leg in timed)]),
        np.vstack([timed[0].velocities[:1], *(leg.velocities[1:] for leg in timed)]),
    )


def time_together(legs: list[tuple[Array, Kinematics, Limits]], speed: float) -> list[Trajectory]:
    """One leg for each arm, all at the pace of the slowest.

    Ruckig times one coordinate, the progress along the legs, so the paths are kept exactly.
    """
    curves = [CubicSpline(np.linspace(0, 1, len(leg)), leg) for leg, _, _ in legs]
    tops = [bounds(curve, *leg[1:]) for curve, leg in zip(curves, legs, strict=True)]
    top_rate, top_push, top_jerk = np.min(tops, axis=0)

    request = ruckig.InputParameter(1)
    request.current_position, request.target_position = [0.0], [1.0]
    request.max_velocity = [HEADROOM * speed * top_rate]
    request.max_acceleration, request.max_jerk = [top_push], [top_jerk]
    profile = ruckig.Trajectory(1)
    ruckig.Ruckig(1).calculate(request, profile)

    times = np.linspace(0, profile.duration, max(3, int(profile.duration / _SAMPLE_PERIOD) + 2))
    progress, rate, push = np.array([profile.at_time(t) for t in times])[..., 0].T
    rate[-1] = 0.0
    # Bends add acceleration that the one coordinate does not show. Slow down evenly for them.
    stretch = 1.0
    for curve, (_, _, limits) in zip(curves, legs, strict=True):
        acceleration = curve(progress, 1) * push[:, None] + curve(progress, 2) * rate[:, None] ** 2
        excess = np.abs(acceleration).max() / (HEADROOM * limits.joint_acceleration)
        stretch = max(stretch, float(np.sqrt(excess)))
    return [
        Trajectory(times * stretch, curve(progress), curve(progress, 1) * rate[:, None] / stretch)
        for curve in curves
    ]


def bounds(curve: CubicSpline, kinematics: Kinematics, limits: Limits) -> list[float]:
    """On the speed, the acceleration and the jerk of progress along a curve."""
    knots = len(curve.x)
    probes = np.linspace(0, 1, 12 * min(knots - 1, 5) + knots)
    joint_rates = np.maximum(np.abs(curve(probes, 1)).max(axis=0), 1e-3)
    tool = [kinematics.pose(joints) for joints in curve(probes)]
    tool_rates = np.max([separation(a, b) for a, b in pairwise(tool)], axis=0) / probes[1] + 1e-6
    top_rate = min(
        *(np.minimum(kinematics.max_speeds, limits.joint_speeds) / joint_rates),
        *((limits.tool_speed, limits.tool_turn_speed) / tool_rates),
    )
    top_push = HEADROOM * limits.joint_acceleration / joint_rates.max()
    return [top_rate, top_push, limits.joint_jerk / joint_rates.max()]
