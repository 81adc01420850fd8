"""The wrist's force sensor, whose zero drifts and whose sign a profile may have wrong."""

import numpy as np

from skill2real_ros.config import Profile
from skill2real_ros.core.driver import Array, Reading
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.motion.kinematics import Kinematics

_GRAVITY = np.array([0.0, 0.0, -9.81])
_NOISE = 1.0  # newtons from the first zero that are not worth a new one
_MOST_DRIFT = 15.0  # between two motions
_CLEAR_PULL = 4.0  # newtons; less may be the hand's own inertia
_ALONG = 0.6  # cosine; friction turns a push aside by less


class ForceSensor:
    def __init__(self, profile: Profile, kinematics: Kinematics, reading: Reading) -> None:
        self._profile, self._kinematics = profile, kinematics
        self._first = self._zero = self._unloaded(reading)

    def wrench(self, reading: Reading) -> tuple[Array, Array]:
        """Force and torque along the base's axes, without the zero and the hand's weight."""
        if not self._profile.wrench_topic:
            return np.zeros(3), np.zeros(3)
        force, torque = (reading.wrench - self._zero).reshape(2, 3) @ self._rotation(reading).T
        return force - _GRAVITY * self._profile.hand_mass, torque

    def zero(self, reading: Reading, strict: bool) -> None:
        """With the hand empty, free and at rest. If `strict`, a leap is then reported."""
        before, now = self._zero, self._unloaded(reading)
        self._zero = now if np.linalg.norm((now - self._first)[:3]) > _NOISE else self._first
        if strict and (drift := np.linalg.norm((now - before)[:3])) > _MOST_DRIFT:
            raise Skill2RealError(
                ErrorCode.DRIVER_FAULT,
                f"the force sensor's zero has moved by {drift:.0f} N with the hand free: it "
                "drifts, something touches the hand, or the payload or wrench_sign is wrong",
            )

    def check_sign(self, resting: Array, force: Array, direction: Array) -> None:
        """What a free hand runs into pushes back. It cannot pull the hand on.

        Only a motion's first touch tells: a hand that bears on something may catch under it.
        """
        change = force - resting
        pull, was_free = change @ direction, np.linalg.norm(resting) < _CLEAR_PULL
        if was_free and pull > max(_CLEAR_PULL, _ALONG * float(np.linalg.norm(change))):
            raise Skill2RealError(
                ErrorCode.DRIVER_FAULT,
                f"a touch reads as a pull of {pull:.0f} N: the hand has caught on something, or "
                "the force sensor's sign is wrong. Only if a touch on a bare table does this too, "
                f"set the profile's wrench_sign to {-self._profile.wrench_sign}",
            )

    def _unloaded(self, reading: Reading) -> Array:
        weight = self._rotation(reading).T @ _GRAVITY * self._profile.hand_mass
        return reading.wrench - np.concatenate([weight, np.zeros(3)])

    def _rotation(self, reading: Reading) -> Array:
        return self._kinematics.pose(reading.joints, self._profile.wrench_frame)[:3, :3]
