"""A UR reports its wrench in and about the TCP that is set on its pendant, and not its flange."""

from contextlib import suppress
from typing import Any

import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.ros.conversions import to_seconds
from skill2real_ros.ros.drivers.frames import Frames, frame_of

SUFFIX = "_controller"  # of the TCP's frame, after the flange's name
_PERIOD = 1.0  # seconds between measurements, since the TCP may be changed at any time
_PATIENCE = 3.0  # at rest, for a driver that starts its pose broadcaster last, or never


class Tcp:
    """TF has the TCP and the flange at different moments, so they are compared only at rest."""

    def __init__(self, frames: Frames, flange: str) -> None:
        self.pose: Array | None = None  # in the flange's frame
        self._frames, self._flange = frames, flange
        self._due = -np.inf
        self._rested = 0.0  # seconds

    def is_frame_of(self, wrench: Any) -> bool:
        return f"/{frame_of(wrench)}".endswith(f"/{self._flange}{SUFFIX}")

    def measure(self, wrench: Any, at_rest_since: float) -> None:
        stamp, frame = to_seconds(wrench.header.stamp), frame_of(wrench)
        if self.is_frame_of(wrench) and stamp > (since := max(at_rest_since, self._due)):
            self._rested = max(self._rested, stamp - at_rest_since)
            with suppress(LookupError):
                self.pose = self._frames.between(frame.removesuffix(SUFFIX), frame, since)
                self._due = stamp + _PERIOD

    def at_flange(self, wrench: Any, values: Array) -> Array:
        """Raises LookupError until it is known where the TCP is, or that TF does not say."""
        if not self.is_frame_of(wrench):
            return values
        if self.pose is None and self._rested < _PATIENCE:
            raise LookupError(f"transform to {frame_of(wrench)}, with the arm at rest,")
        return values if self.pose is None else moved_wrench(self.pose, values)


def moved_wrench(target_from_source: Array, wrench: Array) -> Array:
    force, torque = wrench.reshape(2, 3) @ target_from_source[:3, :3].T
    return np.concatenate([force, torque + np.cross(target_from_source[:3, 3], force)])
