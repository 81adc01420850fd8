"""The latest of each transform in TF. A frame's name may have ROS 1's leading slash."""

from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import rigid

_MAX_DEPTH = 64


def frame_of(message: Any) -> str:
    return message.header.frame_id.lstrip("/")


class Frames:
    def __init__(self) -> None:
        self._transforms: dict[str, tuple[float, Any]] = {}  # by child

    def note(self, static: bool, message: Any) -> None:
        for transform in message.transforms:
            time = transform.header.stamp
            stamp = np.inf if static else round(time.sec + time.nanosec / 1e9, 9)
            self._transforms[transform.child_frame_id.lstrip("/")] = (stamp, transform)

    def has(self, frame: str) -> bool:
        return frame in self._transforms

    def between(self, target: str, source: str, since: float) -> Array:
        """`target_from_source`. Raises LookupError if no transforms that new join them."""
        root, root_from_source = self._climb(source, since)
        other, root_from_target = self._climb(target, since)
        if root != other:
            raise LookupError(f"transform from {source} to {target}")
        return np.linalg.solve(root_from_target, root_from_source)

    def fixed_to(self, frame: str) -> dict[str, Array]:
        """The pose in it of each frame that static transforms join to it."""
        root, root_from_frame = self._climb(frame, np.inf)
        climbed = {name: self._climb(name, np.inf) for name in list(self._transforms)}
        return {
            name: np.linalg.solve(root_from_frame, pose)
            for name, (other, pose) in climbed.items()
            if other == root
        }

    def _climb(self, frame: str, since: float) -> tuple[str, Array]:
        """Follow fresh transforms toward the root of the tree, for as far as they go."""
        frame, pose = frame.lstrip("/"), np.eye(4)
        for _ in range(_MAX_DEPTH):
            if frame not in self._transforms or self._transforms[frame][0] < since:
                break
            message = self._transforms[frame][1]
            frame, pose = frame_of(message), _matrix(message.transform) @ pose
        return frame, pose


def _matrix(transform: Any) -> Array:
    """Not by `conversions`, which needs ROS, as a bag's messages do not."""
    turn, shift = transform.rotation, transform.translation
    rotation = Rotation.from_quat([turn.x, turn.y, turn.z, turn.w])
    return rigid(rotation.as_matrix(), [shift.x, shift.y, shift.z])
