"""Moving something that a hinge or a rail guides, along a path that is known only roughly."""

import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import rigid
from skill2real_ros.core.types import Motion
from skill2real_ros.motion.arm import Arm, Outcome
from skill2real_ros.motion.space import Space
from skill2real_ros.motion.touch import steer

_CREEP = 0.012  # m/s, at either end and under load
_ACCELERATION = 0.12
_RADIUS = 0.08  # metres at which a turn counts as a way
_LEVER = 0.15  # and a torque as a force
_BINDING = 1.8  # times the force, in any direction, that ends it too
_UNFELT = np.array([[1.5], [0.5]])  # force and torque to which it does not yield
_FASTEST_YIELD = np.array([[0.025], [0.4]])  # m/s and rad/s
_TURNING = np.array([[1.0], [120.0]])  # times the compliance
_STEERING = 0.4  # seconds in which the heading takes up a sideways drift
_SETTLE = 0.09
_LONGEST = 120.0


def follow(
    arm: Arm, space: Space, joints: Array, travel: Array, turn: Array, force: float, speed: float
) -> Motion:
    words = "follow a guide by ({:.3f}, {:.3f}, {:.3f}), turning {:.2f} rad, with up to {:g} N"
    arm.interlock.approve(arm.doing(words.format(*travel, np.linalg.norm(turn), force)))
    law = _Following(arm, joints, travel, turn, force, speed)
    # A spring or a weight may draw the hand on, so no direction tests the sensor's sign.
    return steer(arm, space, joints, law, np.zeros(3), force, _LONGEST)


class _Following:
    """An admittance across the heading, and a heading that turns to where the hand yields."""

    def __init__(
        self, arm: Arm, joints: Array, travel: Array, turn: Array, force: float, speed: float
    ) -> None:
        limits = arm.profile.limits
        self._pose, self._resting = arm.kinematics.pose(joints), arm.load(arm.driver.read())
        self._resting[1] = 0  # a torque is counted from the start, since the hand's weight adds one
        distance, angle = float(np.linalg.norm(travel)), float(np.linalg.norm(turn))
        self._left = max(distance, _RADIUS * angle, 1e-9)
        self._travel, self._turn = travel / self._left, turn / self._left  # for each metre
        # Whichever of the two is the longer way is driven. All else yields.
        self._is_turn = _RADIUS * angle > distance
        self._force, self._compliance = force, limits.compliance
        turning = limits.tool_turn_speed * self._left / max(angle, 1e-9)
        allowed = arm.interlock.caution.speed
        self._fastest = min(min(speed, allowed) * limits.tool_speed, allowed * turning)
        self._speed = self._rested = 0.0

    def __call__(self, load: Array, seconds: float) -> Array | Outcome:
        load, driven = load + self._resting, np.zeros((2, 3))
        driven[int(self._is_turn)] = self._turn * _RADIUS if self._is_turn else self._travel
        along = (load * driven).sum(axis=1, keepdims=True)
        resistance = max(-along[0, 0], -along[1, 0] / _LEVER)
        if resistance > self._force or np.linalg.norm(load[0]) > _BINDING * self._force:
            return "contact"
        if self._left <= 0:
            self._rested += seconds
            return "arrived" if self._rested > _SETTLE else self._pose
        across = load - along * driven
        sizes = np.linalg.norm(across, axis=1, keepdims=True) + 1e-9
        rates = np.clip(self._compliance * _TURNING * (sizes - _UNFELT), 0, _FASTEST_YIELD)
        drift, spin = across / sizes * rates * seconds
        strain = max(resistance, sizes[0, 0]) / self._force
        braking = (2 * _ACCELERATION * self._left) ** 0.5
        wanted = min(self._speed + _ACCELERATION * seconds, self._fastest * (1 - strain), braking)
        self._speed = max(wanted, min(_CREEP, self._fastest))
        step = min(self._speed * seconds, self._left)
        self._left -= step
        travel = Rotation.from_rotvec(self._turn * step).apply(self._travel)
        travel += drift / (self._speed * _STEERING + 1e-3)
        length = np.linalg.norm(travel)
        self._travel = travel / (max(length, 1.0) if self._is_turn else length or 1.0)
        turned = Rotation.from_rotvec(self._turn * step + spin).as_matrix() @ self._pose[:3, :3]
        self._pose = rigid(turned, self._pose[:3, 3] + self._travel * step + drift)
        return self._pose
