"""A camera's messages, as its driver publishes them, made into a pinhole's frame."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from skill2real_ros.config import Bounds, Camera
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.geometry import from_offset, separation
from skill2real_ros.core.lens import Lens
from skill2real_ros.ros.drivers.frames import Frames, frame_of
from skill2real_ros.ros.pixels import color_of, depth_of

MIN_IN_VIEW = 0.02  # share of a camera's points in the workspace
_BODY_FROM_OPTICAL = from_offset((0, 0, 0), (-np.pi / 2, 0, -np.pi / 2))
_HOUSING = 0.15  # metres within which a frame may be the same camera's
_SAME = (0.005, 0.1)  # metres and radians within which two frames are one
_FARTHEST = 50.0  # a median depth above this is in millimetres
_MOUNT = "give the camera's `mount` in the cell, or name its optical frame in its images"
_INFO = ("k", "d", "r", "p", "distortion_model", "width", "height", "binning_x", "binning_y")
_ROI = ("x_offset", "y_offset", "width", "height")


@dataclass(frozen=True)
class Shot:
    """One camera's messages. Each refusal names its cause and the remedy."""

    name: str
    camera: Camera
    color: Any
    depth: Any
    info: Any

    def picture(self) -> tuple[Array, Array]:
        """The colour image alone, and its intrinsics."""
        with self._named():
            color = color_of(self.color)
            color, _, intrinsics = self._rectify(color, np.ones(color.shape[:2], np.float32))
        return color, intrinsics

    def pinhole(self) -> Frame:
        """In the camera's own frame."""
        with self._named():
            sizes = [f"{image.width} x {image.height}" for image in (self.color, self.depth)]
            if sizes[0] != sizes[1]:
                raise _fault("colour is {} and depth {}; align its depth".format(*sizes))
            return Frame(*self._rectify(color_of(self.color), self.metres()), np.eye(4))

    def aligned(self, frames: Frames) -> Frame:
        """The same, unless TF shows that its depth is from another lens."""
        with self._named():
            self._require_aligned(frames)
        return self.pinhole()

    def metres(self) -> Array:
        depth = depth_of(self.depth)
        some = depth[::8, ::8]
        if (some > _FARTHEST).sum() > (some <= _FARTHEST).sum():
            raise _fault(f"its {self.depth.encoding} depth is in the wrong units; publish metres")
        return depth

    def pose(self, frames: Frames, base: str, since: float) -> Array:
        """Raises LookupError while TF lacks it."""
        with self._named():
            self._require_aligned(frames)
            if mount := self.camera.mount:
                return frames.between(base, mount.link, since) @ from_offset(mount.xyz, mount.rpy)
            return frames.between(base, self._optical_frame(frames), since)

    def placed(self, pose: Array, workspace: Bounds) -> Frame:
        frame = replace(self.pinhole(), base_from_camera=pose)
        name = frame_of(self.color) or frame_of(self.info)
        if not self.camera.mount and "optical" not in name:
            turned = replace(frame, base_from_camera=pose @ _BODY_FROM_OPTICAL)
            if share_in(workspace, frame) < MIN_IN_VIEW < share_in(workspace, turned) / 5:
                with self._named():
                    raise _fault(f"{name} looks along x, so it is no optical frame; {_MOUNT}")
        return frame

    def _rectify(self, color: Array, depth: Array) -> tuple[Array, Array, Array]:
        info = {key: getattr(self.info, key) for key in _INFO}
        info["roi"] = {key: getattr(self.info.roi, key) for key in _ROI}
        first, second = map(_is_rectified, (self.camera.color_topic, self.camera.depth_topic))
        # A topic whose name does not say is taken to be as the other is.
        both = bool(second if first is None else first), bool(first if second is None else second)
        return Lens.of(info, color.shape).rectify(color, depth, both)

    def _optical_frame(self, frames: Frames) -> str:
        names = [name for message in (self.color, self.info) if (name := frame_of(message))]
        if not (names := names or list(filter(None, [frame_of(self.depth)]))):
            raise _fault(f"its messages have an empty frame_id; {_MOUNT}")
        name = min(names, key=lambda own: (not frames.has(own), "optical" not in own))
        if "optical" in name:
            return name
        # Simulators and some drivers name the camera's body, to which an optical frame is fixed.
        near = {
            other: pose
            for other, pose in frames.fixed_to(name).items()
            if "optical" in other and np.linalg.norm(pose[:3, 3]) < _HOUSING
        }
        if not near or any(separation(pose, np.eye(4))[1] < _SAME[1] for pose in near.values()):
            return name
        likely = [other for other in near if re.search("colou?r|rgb", other)] or list(near)
        if any(
            (separation(near[likely[0]], near[other]) >= np.array(_SAME)).any() for other in likely
        ):
            raise _fault(f"{name} is no optical frame, and {' or '.join(likely)} may be; {_MOUNT}")
        return likely[0]

    def _require_aligned(self, frames: Frames) -> None:
        color, depth = frame_of(self.color), frame_of(self.depth)
        if color != depth and (pose := frames.fixed_to(color).get(depth)) is not None:
            distance, angle = separation(pose, np.eye(4))
            if distance > _SAME[0] and angle < 2 * _SAME[1]:  # or else one is the body's
                raise _fault(f"{depth} is {1000 * distance:.0f} mm from {color}; align its depth")

    @contextmanager
    def _named(self) -> Iterator[None]:
        try:
            yield
        except Skill2RealError as error:
            raise _fault(f"the {self.name} camera: {error.message}") from None


def share_in(box: Bounds, frame: Frame) -> float:
    """Of the points that a camera sees."""
    points = frame.points(1 + frame.depth.shape[1] // 400).reshape(-1, 3)
    inside = ((points > box.low) & (points < box.high)).all(axis=1)
    return float(inside.sum() / max(1, np.isfinite(points[:, 2]).sum()))


def _is_rectified(topic: str) -> bool | None:
    """A CameraInfo serves raw and rectified images alike, so only the topic's name can tell."""
    words = re.split("[/_]", "/".join(topic.lower().split("/")[-2:]))
    if {"rect", "rectified", "undistorted"}.intersection(words):
        return True
    is_raw = "raw" in words or topic.endswith(("image_color", "image_mono"))
    return False if is_raw else None


def _fault(why: str) -> Skill2RealError:
    return Skill2RealError(ErrorCode.DRIVER_FAULT, why)
