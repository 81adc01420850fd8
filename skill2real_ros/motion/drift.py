"""Telling a touch from a force sensor whose zero runs away, lest a load be let go in the air."""

from collections import deque

import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.motion.arm import TICK, Arm

_SUDDEN = 0.06  # seconds within which a touch of anything firm more than doubles its force
_SAMPLES = 7  # in each of three stretches
_RISE = 0.2  # newtons from one stretch to the next, which is over twice their noise


class Onset:
    """How the force of one motion came about."""

    def __init__(self, arm: Arm, resting: Array) -> None:
        self._arm, self._resting = arm, resting
        self._changes: deque[tuple[float, Array]] = deque()

    def note(self, time: float, force: Array) -> None:
        self._changes.append((time, force - self._resting))
        while len(self._changes) > 2 and self._changes[1][0] <= time - _SUDDEN:
            self._changes.popleft()

    def require_real(self) -> None:
        """Once the arm has halted at a contact. Only one that crept up costs any time.

        What is soft stops pressing harder when the arm stops, and a drifting zero does not.
        """
        (then, earlier), (now, change) = self._changes[0], self._changes[-1]
        # Across a gap in the readings, as on a busy computer, a drift looks like a leap.
        is_sudden = now - then < 2 * _SUDDEN and 2 * earlier @ change <= change @ change
        if is_sudden or not self._arm.live or not self._arm.info.has_wrench:
            return
        way, readings = change / np.linalg.norm(change), []
        for _ in range(3 * _SAMPLES):
            self._arm.interlock.raise_if_interrupted()
            readings.append(self._arm.driver.wait(TICK))
        forces = np.reshape([self._arm.force(reading) @ way for reading in readings], (3, -1))
        if (rises := np.diff(forces.mean(axis=1))).min() > _RISE:
            rate = 3 * rises.mean() / (readings[-1].time - readings[0].time)
            raise Skill2RealError(
                ErrorCode.DRIVER_FAULT,
                f"the wrist's force grows by {rate:.0f} N a second with the arm at rest: the "
                "sensor's zero drifts, or something presses on the hand",
            )
