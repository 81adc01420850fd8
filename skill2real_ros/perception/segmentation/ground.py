"""The work surface as one camera sees it: a little warped, and rippled by noise."""

from dataclasses import dataclass

import cv2
import numpy as np

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.perception.noise import EXACT, noise_of

_STRIDE = 8
_BAND = 0.015  # metres around the surface in which it is first sought
_WARP = 0.07  # radians over which a camera's warp is smooth
_MIN_SAMPLES = 60
_LEAST_ERROR = 1e-4
_TWO_LEVELS = 0.015  # metres at 1 m, which no camera's noise explains


@dataclass(frozen=True, eq=False)
class Ground:
    heights: Array  # of each pixel above it; NaN outside the workspace
    errors: Array  # the standard deviation of each
    noise: float  # of its depth at 1 m, ripples of every length included


def fit_ground(frame: Frame, points: Array, inside: Array, surface: float) -> Ground:
    heights = np.where(inside, points[..., 2] - np.float32(surface), np.float32("nan"))
    # An error in depth grows with its square, and moves a point along its ray.
    levers = frame.depth * np.abs(points[..., 2] - np.float32(frame.base_from_camera[2, 3]))
    some, lever = heights[::_STRIDE, ::_STRIDE], np.maximum(levers[::_STRIDE, ::_STRIDE], 0.01)
    own, reach = np.abs(some) < _BAND, _WARP * frame.intrinsics[0, 0] / _STRIDE
    warp, noise = _fitted(some, lever, own, reach)
    if noise > _TWO_LEVELS and noise_of(frame) > EXACT:  # a low tray fills most of a near view
        lowest = own & (some < np.percentile(some[own], 5) + _BAND / 4)
        again = _fitted(some, lever, lowest, reach)
        warp, noise = again if 0 < again[1] < noise / 2 else (warp, noise)
    if warp.any():
        heights -= cv2.resize(warp, heights.shape[::-1])
    return Ground(heights, np.float32(noise) * levers + np.float32(_LEAST_ERROR), noise)


def _fitted(heights: Array, lever: Array, own: Array, reach: float) -> tuple[Array, float]:
    """The warp and the noise, from a first guess at which samples are the surface's `own`."""
    warp, noise = np.zeros_like(heights), 0.0
    for rounds_left in range(4, -1, -1):
        if own.sum() < _MIN_SAMPLES:
            break
        noise = 1.48 * float(np.median(np.abs(heights - warp)[own] / lever[own]))
        if noise < _LEAST_ERROR or not rounds_left:
            break
        # Things only add height, so less is allowed above than below.
        errors = noise * lever + 5 * _LEAST_ERROR
        own = (heights - warp < 2.5 * errors) & (heights - warp > -4 * errors)
        warp = _spread(heights, own, reach)
    return warp, noise


def _spread(values: Array, known: Array, reach: float) -> Array:
    """A smooth mean of the known values, which fades to 0 far from them."""
    weights = known.astype(np.float32)
    sums, total = (
        cv2.GaussianBlur(v, (0, 0), reach) for v in (np.where(known, values, 0), weights)
    )
    return sums / (total + 0.02)
