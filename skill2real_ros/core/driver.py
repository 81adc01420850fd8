"""What the robot API needs from a simulator or a real arm. Units are SI."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
MAX_LAG = 0.12  # radians behind its trajectory at which the arm counts as blocked
Playback = Literal["running", "done", "lagging"]


@dataclass(frozen=True)
class Reading:
    """The sensors at one instant. Joints are in the profile's order."""

    time: float
    joints: Array
    velocities: Array
    jaw_width: float
    wrench: Array  # raw load on the hand, in and about the wrench frame; 0 with no sensor
    # A real controller may run slower than it was asked to, so it says how far it has got.
    playback: Playback | None = None  # None if trajectories keep to the clock
    gripping: bool = False  # the gripper is still at work, even if its jaws seem at rest
    pace: float = 1.0  # seconds of a trajectory played in each second, as by a speed slider


@dataclass(frozen=True)
class Trajectory:
    """Joint samples, joined by cubic curves. `times` rise from 0 and the last velocity is 0."""

    times: Array  # (samples,)
    positions: Array  # (samples, joints)
    velocities: Array
    max_lag: float = MAX_LAG  # radians by which a joint may fall behind

    @property
    def duration(self) -> float:
        return float(self.times[-1])


@dataclass(frozen=True)
class Frame:
    """An aligned RGB-D image, top row first. The camera's x is right, y down and z forward."""

    color: Array  # (rows, columns, 3) RGB bytes
    depth: Array  # (rows, columns) metres along z; NaN where unknown
    intrinsics: Array  # (3, 3)
    base_from_camera: Array  # (4, 4)

    def points(self, stride: int = 1) -> Array:
        """Each pixel's position in the base frame, shaped (rows, columns, 3)."""
        depth = self.depth[::stride, ::stride]
        rows, columns = depth.shape
        (fx, _, cx), (_, fy, cy), _ = self.intrinsics
        right, down = (np.arange(columns) * stride - cx) / fx, (np.arange(rows) * stride - cy) / fy
        points = np.empty((rows, columns, 3), np.result_type(depth, np.float32))
        for axis, (a, b, c, origin) in enumerate(self.base_from_camera[:3].tolist()):
            rays = (a * right).astype(np.float32) + (b * down + c).astype(np.float32)[:, None]
            points[..., axis] = rays * depth + origin
        return points

    def points_at(self, pixels: Array) -> Array:
        """The same, of some flat indices."""
        rows, columns = np.divmod(pixels, self.depth.shape[1])
        rays = (
            np.column_stack([columns, rows, np.ones(len(rows))]) @ np.linalg.inv(self.intrinsics).T
        )
        pose = self.base_from_camera
        return (rays * self.depth.ravel()[pixels, None]) @ pose[:3, :3].T + pose[:3, 3]

    def sees(self, points: Array) -> tuple[Array, Array]:
        """The flat indices of some points, and how far behind each the depth is. NaN if unseen."""
        pose = self.base_from_camera
        x, y, z = self.intrinsics @ ((points - pose[:3, 3]) @ pose[:3, :3]).T
        rows, columns = np.rint(np.array([y, x]) / np.maximum(z, 1e-3)).astype(int)
        height, width = self.depth.shape
        in_view = (z > 0) & (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
        pixels = np.where(in_view, rows * width + columns, 0)
        return pixels, np.where(in_view, self.depth.flat[pixels] - z, np.nan)


class Driver(Protocol):
    """One arm with its gripper and cameras. In lockstep, time passes only in `wait`."""

    def description(self) -> str:
        """The robot's URDF."""

    def read(self) -> Reading: ...

    def wait(self, seconds: float) -> Reading:
        """Let time pass on the driver's clock. Raises if the controller gave up meanwhile."""

    def follow(self, trajectory: Trajectory) -> None:
        """Start a trajectory now, replacing any other."""

    def cancel(self) -> None:
        """Drop the trajectory and hold the measured position."""

    def grip(self, width: float) -> None:
        """Start moving the jaws. They keep squeezing whatever stops them."""

    def signal(self, name: str) -> bool:
        """The value of one of the cell's signals. Raises STALE_SENSOR if it is not known now."""

    def set_signal(self, name: str, value: bool, despite_faults: bool = False) -> None:
        """Command an output, whose value may take a while to follow."""

    def capture(self, camera: str) -> Frame:
        """An image taken no earlier than this call."""

    def second_arm(self) -> "Driver":
        """The driver of the cell's other arm, which shares this one's clock."""
