"""Mending real images before anything is segmented. Exact ones pass as they are."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import cv2
import numpy as np

from skill2real_ros.config import Bounds
from skill2real_ros.core.driver import Array, Frame

_STRIDE = 6  # pixels between those that the surface is fitted to
_BAND = 0.025  # metres around the commonest height in which each camera's surface is sought
_BIN = 0.003
_MIN_POINTS = 150
_MIN_SPREAD = 0.045  # metres, of a patch wide enough to be the surface and not something on it
_EXACT = 5e-5  # roughness of a rendered surface
_NEAR = 0.007  # between the depths of neighbouring pixels on one thing, at 1 m
_COLOR_NOISE = 30  # levels, over the three channels
_WELL_LIT = 1.25  # times brighter or darker than when things were taught
_STEPS = ((0, 1), (1, 0), (1, 1), (1, -1))


@dataclass(frozen=True)
class _Plane:
    center: Array
    normal: Array
    roughness: float


class Preprocessor:
    def __init__(self, workspace: Bounds) -> None:
        self._workspace = workspace
        self._noisy: set[str] = set()
        self._gain = 1.0

    @property
    def noisy(self) -> bool:
        return bool(self._noisy)

    def relit(self, frames: Mapping[str, Frame], exposure: float) -> dict[str, Frame]:
        """Undo an `exposure` that is far from 1, in these frames and in all later ones."""
        if abs(np.log(exposure)) > np.log(_WELL_LIT):
            self._gain = 1 / exposure
        return {name: self._brightened(frame) for name, frame in frames.items()}

    def correct(self, frames: Mapping[str, Frame]) -> dict[str, Frame]:
        planes = self._planes(frames)
        for name, plane in planes.items():
            if plane.roughness > _EXACT:
                self._noisy.add(name)
        return {name: self._mended(name, frame) for name, frame in frames.items()}

    def _mended(self, name: str, frame: Frame) -> Frame:
        if name in self._noisy:
            frame = replace(frame, color=_calmed(frame.color), depth=smoothed(frame.depth))
        return self._brightened(frame)

    def _brightened(self, frame: Frame) -> Frame:
        if self._gain == 1:
            return frame
        return replace(frame, color=cv2.convertScaleAbs(frame.color, alpha=self._gain))

    def _planes(self, frames: Mapping[str, Frame]) -> dict[str, _Plane]:
        clouds = {}
        for name, frame in frames.items():
            points = frame.points(_STRIDE).reshape(-1, 3)
            inside = (points > self._workspace.low) & (points < self._workspace.high)
            clouds[name] = points[inside.all(axis=1)].astype(float)
        heights = np.concatenate([points[:, 2] for points in clouds.values()])
        if len(heights) < _MIN_POINTS:
            return {}
        rough = _peak(heights, 1.0)
        fitted = {n: _fit(p[np.abs(p[:, 2] - rough) < _BAND]) for n, p in clouds.items()}
        return {name: plane for name, plane in fitted.items() if plane}


def smoothed(depth: Array) -> Array:
    """Without pixels that float between two things, and with less noise. Edges stay sharp."""
    rows, columns = depth.shape
    padded, near = np.pad(depth, 1, constant_values=np.nan), _NEAR * np.maximum(depth, 0.5)
    friends, counts = np.zeros((2, rows, columns), np.uint8)
    change = np.zeros_like(depth)
    for down, right in _STEPS:
        ahead, behind = (
            padded[1 + down * way :, 1 + right * way :][:rows, :columns] - depth for way in (1, -1)
        )
        friends += np.abs(ahead) < near
        friends += np.abs(behind) < near
        in_line = np.abs(bend := ahead + behind) < near
        change += np.where(in_line, bend, 0)
        counts += in_line
    return np.where((friends > 1) | (counts > 1), depth + change / (1 + 2 * counts), np.nan).astype(
        np.float32
    )


def _calmed(color: Array) -> Array:
    """Noise gives dark and grey things every hue. Their fine texture is left."""
    image = cv2.cvtColor(color, cv2.COLOR_RGB2YCrCb)
    image[..., 1:] = cv2.bilateralFilter(image, 5, _COLOR_NOISE, 3)[..., 1:]
    return cv2.cvtColor(image, cv2.COLOR_YCrCb2RGB)


def _peak(heights: Array, share: float) -> float:
    """The lowest height that is at least `share` as common as the commonest."""
    counts = np.bincount(((heights - heights.min()) / _BIN).astype(int))
    return float(heights.min() + (np.argmax(counts >= share * counts.max()) + 0.5) * _BIN)


def _fit(points: Array) -> _Plane | None:
    if len(points) < _MIN_POINTS:
        return None
    gaps = points[:, 2] - _peak(points[:, 2], 0.5)
    for reach in (0.006, 0.004, 0.003):
        own = points.compress(np.abs(gaps) < reach, axis=0)
        if len(own) < _MIN_POINTS:
            return None
        center = own.mean(axis=0)
        spreads, axes = np.linalg.eigh(np.cov(own.T))
        normal = axes[:, 0] * np.sign(axes[2, 0])
        gaps = (points - center) @ normal
    if np.sqrt(spreads[1]) < _MIN_SPREAD:
        return None
    on_it = gaps[np.abs(gaps) < _BIN]
    return _Plane(center, normal, float(np.median(np.abs(np.diff(on_it)))))
