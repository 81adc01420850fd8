"""Fitting the simulated arm to a recording, by replaying its commands."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
from cmaes import CMA
from matplotlib.figure import Figure
from scipy.optimize import least_squares

from skill2real_ros.config.randomization import PLAIN, Conditions, Randomization
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.driver import Array
from skill2real_ros.transfer.recordings import Recording
from skill2real_ros.transfer.replay import Replayer

BOUNDS = {
    "servo_gain": (0.25, 3.0),
    "damping": (0.34, 2.5),
    "joint_friction": (0.0, 3.0),
    "payload": (-2.0, 3.0),
    "delay": (0.0, 0.15),
}
_LOW, _HIGH = np.transpose(list(BOUNDS.values()))
_LEAST_MOTION = 0.02  # radians that two joints must cover
_LEAST_TIME = 1.5  # seconds of motion
_MOST_TIME = 20.0  # that are fitted, and that are checked
_PIECE = 5.0  # longer motions are cut up


@dataclass(frozen=True)
class Fit:
    values: dict[str, float]
    spreads: dict[str, float]  # standard errors
    errors: dict[str, tuple[float, float]]  # radians before and after, on "fitted" and "unfitted"
    shown: tuple[Recording, Array, Array]  # an unfitted motion, and its replays before and after

    @property
    def improvement(self) -> float:
        before, after = self.errors["unfitted"]
        return before / max(after, 1e-9)

    def randomization(self, base: Randomization) -> Randomization:
        """`base`, with what was fitted running two standard errors either way."""
        ranges = {
            name: tuple(
                np.clip(value + np.array([-2, 2]) * self.spreads[name], *BOUNDS[name])
                .round(6)
                .tolist()
            )
            for name, value in self.values.items()
        }
        return Randomization.model_validate(dict(base) | {"ranges": base.ranges | ranges})

    def plot(self, file: BinaryIO, joints: Sequence[str]) -> None:
        motion, before, after = self.shown
        figure = Figure((8, 1.3 * len(joints) + 0.8), layout="constrained")
        figure.suptitle("How far each joint is behind its command (mrad), in an unfitted motion")
        curves = {"robot": motion.measured, "plain simulation": before, "fitted simulation": after}
        for index, axes in enumerate(figure.subplots(len(joints), sharex=True)):
            for (label, curve), style in zip(curves.items(), ("k-", "C0:", "C1--"), strict=True):
                lag = 1000 * (motion.commanded - curve)[:, index]
                axes.plot(motion.times - motion.times[0], lag, style, label=label)
            axes.set_title(joints[index], loc="left", fontsize=9, parse_math=False)
        axes.set_xlabel("seconds")
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)
        figure.savefig(file, format="png", metadata={"Software": "skill2real identify"})


def identify(
    replayer: Replayer,
    tracking: Recording,
    generations: int = 15,
    on_generation: Callable[[], None] = lambda: None,
) -> Fit:
    """CMA-ES finds the basin. Least squares then finds its bottom, and its width."""
    fitted, unfitted = _split(tracking)

    def misfit(unit: Array) -> Array:
        return misfits(replayer, fitted, _conditions(unit))

    plain = (np.array([getattr(PLAIN, name) for name in BOUNDS]) - _LOW) / (_HIGH - _LOW)
    box = np.tile([0.0, 1.0], (len(BOUNDS), 1))
    search, tried = CMA(plain.clip(0.1, 0.9), 0.15, box, seed=0), []
    for _ in range(generations):
        brood = [search.ask() for _ in range(search.population_size)]
        scored = [(unit, rms(misfit(unit))) for unit in brood]
        search.tell(scored)
        tried += scored
        on_generation()
    best = min(tried, key=lambda pair: pair[1])[0]
    result = least_squares(
        lambda unit: 1e3 * misfit(unit), best, bounds=box.T, max_nfev=10, diff_step=1e-3
    )

    found = _conditions(result.x)
    errors = {
        name: (rms(misfits(replayer, own, PLAIN)), rms(misfits(replayer, own, found)))
        for name, own in {"fitted": fitted, "unfitted": unfitted}.items()
    }
    traces = len(fitted) * tracking.commanded.shape[1]
    spreads = _standard_errors(result.jac, result.fun, traces) * (_HIGH - _LOW)
    motion = unfitted[0]
    replays = [
        replayer.replay(motion.times, motion.commanded, motion.measured, c) for c in (PLAIN, found)
    ]
    return Fit(
        {name: round(getattr(found, name), 6) for name in BOUNDS},
        dict(zip(BOUNDS, spreads.round(6).tolist(), strict=True)),
        errors,
        (motion, replays[0], replays[1]),
    )


def misfits(replayer: Replayer, motions: Sequence[Recording], conditions: Conditions) -> Array:
    """Simulated less measured, sample by sample."""
    gaps = [
        replayer.replay(m.times, m.commanded, m.measured, conditions) - m.measured for m in motions
    ]
    return np.concatenate(gaps).ravel()


def rms(values: Array) -> float:
    return float(np.sqrt(np.mean(values**2)))


def _conditions(unit: Array) -> Conditions:
    values = np.clip(_LOW + unit * (_HIGH - _LOW), _LOW, _HIGH)
    return Conditions.model_validate(dict(zip(BOUNDS, values.tolist(), strict=True)))


def _split(tracking: Recording) -> tuple[list[Recording], list[Recording]]:
    """Every third motion is kept from the fit."""
    motions = tracking.motions()
    seconds = sum(np.ptp(motion.times) for motion in motions)
    travel = np.sort(np.ptp(tracking.commanded, axis=0))[-2]
    if seconds < _LEAST_TIME or travel < _LEAST_MOTION:
        raise invalid(
            f"too little motion to identify anything: two joints must each move {_LEAST_MOTION} "
            f"rad, for {_LEAST_TIME} s in all, and here it is {travel:.3f} rad for {seconds:.1f} s"
        )
    if np.ptp(tracking.measured, axis=0).max() < _LEAST_MOTION / 4:
        raise invalid("too little motion to identify anything: the positions never follow")
    longest = _PIECE if len(motions) > 2 else min(_PIECE, seconds / 3)
    pieces = [
        motion[rows[0] : rows[-1] + 1]
        for motion in motions
        for rows in np.array_split(
            range(len(motion.times)), int(np.ceil(np.ptp(motion.times) / longest))
        )
    ]
    sides = [[p for n, p in enumerate(pieces, 1) if (n % 3 == 0) == kept] for kept in (False, True)]
    fitted, unfitted = (
        side[: int(np.searchsorted(np.cumsum([np.ptp(p.times) for p in side]), _MOST_TIME)) + 1]
        for side in sides
    )
    return fitted, unfitted


def _standard_errors(jacobian: Array, residuals: Array, traces: int) -> Array:
    """What is left is mostly the model's own error, so one joint in one motion counts once.

    No error exceeds the whole range.
    """
    variance = max(np.mean(residuals**2), 1e-12) * len(residuals) / traces
    information = jacobian.T @ jacobian / variance + np.eye(jacobian.shape[1])
    return np.sqrt(np.diag(np.linalg.inv(information)))
