"""From what a CameraInfo says of a lens to the pinhole images that everything else expects."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import cv2
import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, Skill2RealError

_POLYNOMIAL = ("plumb_bob", "rational_polynomial", "")
_FISHEYE = ("equidistant", "fisheye")
_MARGIN = 0.25  # share of its size by which a picture may grow on each side
_SMOOTH = 0.003  # share of a depth within which interpolating it crosses no edge
_IDENTITY = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0)

Numbers = tuple[float, ...]


@dataclass(frozen=True)
class Lens:
    size: tuple[int, int]  # of the images, in columns and rows
    matrix: Numbers  # K, of raw images
    distortion: Numbers  # empty if there is none
    fisheye: bool
    projection: Numbers  # of images that come rectified
    rotation: Numbers

    @classmethod
    def of(cls, info: Mapping[str, Any], shape: tuple[int, ...]) -> "Lens":
        """For images of this shape. `info` has CameraInfo's fields, of which only `k` is needed."""
        k, p, r, d = (np.ravel(np.array(info.get(key, ()), float)) for key in "kprd")
        p = p.reshape(3, 4)[:, :3].ravel() if len(p) == 12 else k
        if not _is_camera(k):  # some drivers of rectified images fill in only P
            k, d = p, d[:0]
        if not _is_camera(k):
            raise _unusable("has no focal length in K or P; calibrate the camera")
        model = info.get("distortion_model", "")
        size = (shape[1], shape[0])
        window = _window(info, size)
        matrix, projection = (window @ m.reshape(3, 3) for m in (k, p if _is_camera(p) else k))
        is_turn = len(r) == 9 and abs(np.linalg.det(r.reshape(3, 3)) - 1) < 0.01
        return cls(
            size,
            tuple(matrix.ravel()),
            _coefficients(model, np.trim_zeros(d, "b")),
            model in _FISHEYE,
            tuple(projection.ravel()),
            tuple(r) if is_turn else _IDENTITY,
        )

    def rectify(
        self, color: Array, depth: Array, rectified: tuple[bool, bool] = (False, False)
    ) -> tuple[Array, Array, Array]:
        """Colour, depth and their intrinsics. `rectified` tells of each if it already is.

        Depth is in metres, with NaN for holes. The pictures may change in size.
        """
        intrinsics = np.reshape(self.projection if any(rectified) else self.matrix, (3, 3))
        is_plain = not any(rectified) or (self.projection, self.rotation) == (
            self.matrix,
            _IDENTITY,
        )
        if all(rectified) or (is_plain and not self.distortion):
            return color, depth, intrinsics
        sources, stretch, intrinsics = _warp(self, any(rectified))
        if not rectified[0]:
            color = cv2.remap(color, sources, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        if not rectified[1]:
            nearest, between = (
                cv2.remap(depth, sources, None, method, borderValue=np.nan)
                for method in (cv2.INTER_NEAREST, cv2.INTER_LINEAR)
            )
            is_smooth = np.abs(between - nearest) < _SMOOTH * nearest
            depth = np.where(is_smooth, between, nearest) * stretch
        return color, depth, intrinsics

    def distort(self, labels: Array, intrinsics: Array) -> Array:
        """Labels of a pinhole image with these intrinsics, at the pixels of the raw one."""
        grid = np.dstack(np.meshgrid(*map(np.arange, self.size))).reshape(-1, 1, 2).astype(float)
        raw = np.reshape(self.matrix, (3, 3)), np.array(self.distortion)
        if self.fisheye:
            places = cv2.fisheye.undistortPoints(grid, *raw, P=intrinsics)
        else:
            places = cv2.undistortPointsIter(grid, *raw, None, intrinsics, (3, 20, 1e-3))
        places = places.reshape(*self.size[::-1], 2).astype(np.float32)
        return cv2.remap(labels, places, None, cv2.INTER_NEAREST)


@lru_cache(8)
def _warp(lens: Lens, as_published: bool) -> tuple[Array, Array, Array]:
    """Where each pinhole pixel is in a raw image, what scales its depth, and the intrinsics.

    Unless it must match rectified images, the picture grows to keep what a barrel lens takes in.
    """
    pad = np.multiply(lens.size, 0 if as_published else _MARGIN).astype(int)
    intrinsics = np.reshape(lens.projection if as_published else lens.matrix, (3, 3))
    rotation = np.reshape(lens.rotation if as_published else _IDENTITY, (3, 3))
    intrinsics[:2, 2] += pad
    columns, rows = lens.size + 2 * pad
    sources = _sources(lens, rotation, intrinsics, (columns, rows))
    pixels = np.stack([*np.meshgrid(np.arange(columns), np.arange(rows)), np.ones((rows, columns))])
    x, y, z = np.tensordot(rotation.T @ np.linalg.inv(intrinsics), pixels, 1)
    seen = (np.hypot(x, y) < _widest(lens) * z) & (
        (sources > -0.5) & (sources < np.subtract(lens.size, 0.5))
    ).all(axis=2)
    if seen.sum() < np.prod(lens.size) / 10:
        raise _unusable("describes no real lens in D; calibrate the camera")
    stretch = np.where(seen, 1 / z, np.nan).astype(np.float32)
    if as_published:
        return sources, stretch, intrinsics
    left, top, width, height = cv2.boundingRect(seen.astype(np.uint8))
    intrinsics[:2, 2] -= (left, top)
    kept = np.s_[top : top + height, left : left + width]
    return sources[kept].copy(), stretch[kept].copy(), intrinsics


def _sources(lens: Lens, rotation: Array, intrinsics: Array, size: tuple[int, int]) -> Array:
    model = cv2.fisheye if lens.fisheye and lens.distortion else cv2
    raw = np.reshape(lens.matrix, (3, 3)), np.array(lens.distortion or [0.0] * 5)
    return np.dstack(model.initUndistortRectifyMap(*raw, rotation, intrinsics, size, cv2.CV_32FC1))


def _widest(lens: Lens) -> float:
    """The tangent of the angle past which the polynomial turns back, and would show ghosts."""
    steps = 100  # to a tangent of 1
    along = _sources(lens, np.eye(3), np.diag([steps, steps, 1.0]), (5 * steps, 1))[0, :, 0]
    return float(np.append(np.diff(along) > 0, False).argmin() / steps)


def _coefficients(model: str, d: Array) -> Numbers:
    if not len(d):
        return ()
    if model not in (*_POLYNOMIAL, *_FISHEYE):
        known = "plumb_bob, rational_polynomial or equidistant"
        raise _unusable(f"has the distortion model {model!r}, not {known}; use rectified images")
    count = 4 if model in _FISHEYE else 14
    if len(d) > count or not np.isfinite(d).all():
        raise _unusable(f"needs at most {count} finite numbers in D; calibrate the camera")
    return tuple(np.pad(d, (0, count - len(d))))


def _window(info: Mapping[str, Any], size: tuple[int, int]) -> Array:
    """From the sensor's pixels to those of an image, through the ROI and the binning."""
    full = (info.get("width") or size[0], info.get("height") or size[1])
    roi = info.get("roi") or {}
    binning = np.array([info.get("binning_x") or 1, info.get("binning_y") or 1])
    window = np.eye(3)
    if full == size and info.get("width"):
        return window
    due = np.array([roi.get("width") or full[0], roi.get("height") or full[1]]) / binning
    if info.get("width") and np.abs(due - size).max() >= 1:
        sizes = "is for images of {:.0f} x {:.0f}, and they are {} x {}".format(*due, *size)
        raise _unusable(f"{sizes}; use the one that belongs to the colour image")
    corner = np.array([roi.get("x_offset", 0), roi.get("y_offset", 0)])
    window[:2, :2], window[:2, 2] = np.diag(1 / binning), (0.5 - corner) / binning - 0.5
    return window


def _is_camera(matrix: Array) -> bool:
    return len(matrix) == 9 and bool(np.isfinite(matrix).all() and (matrix[::4] > 0).all())


def _unusable(why: str) -> Skill2RealError:
    return Skill2RealError(ErrorCode.DRIVER_FAULT, f"the CameraInfo {why}")
