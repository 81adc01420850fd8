"""What real sensors do to a true value. The amounts are plausible, and not measured on any."""

import numpy as np

from skill2real_ros.config import Gripper
from skill2real_ros.core.driver import Array

_BIAS = np.array([2.5, -1.5, 2.7, 0.05, -0.08, 0.02])  # 4 N in all
_NOISE = np.array([0.15, 0.15, 0.15, 0.005, 0.005, 0.005])
_ROBOTIQ_STEPS = 227


class SensorNoise:
    def __init__(self, seed: int = 0) -> None:
        self._wrench_random, self._image_random = np.random.default_rng(seed).spawn(2)

    def wrench(self, wrench: Array) -> Array:
        return wrench + _BIAS + _NOISE * self._wrench_random.standard_normal(6)

    def fingers(self, gripper: Gripper, width: float) -> dict[str, float]:
        """A linkage reports one joint, in steps."""
        positions = gripper.positions(width)
        if gripper.kind != "parallel":
            return positions
        name, joint = next(iter(gripper.joints.items()))
        step = abs(joint.open - joint.closed) / _ROBOTIQ_STEPS
        return {name: round(positions[name] / step) * step}

    def color(self, color: Array) -> Array:
        return color ^ self._image_random.integers(0, 2, color.shape, np.uint8)

    def depth(self, metres: Array) -> Array:
        """Whole millimetres, with 0 for holes."""
        dither = self._image_random.random(metres.shape, np.float32)
        return np.clip(np.nan_to_num(metres) * 1000 + dither, 0, 65535).astype("<u2")
