"""What an active stereo camera makes of exact depth.

`benchmarks/depth_camera.py` fits the figures to real frames.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from skill2real_ros.core.driver import Array, Frame

WAVELENGTHS = (0.006, 0.025, 0.1)  # radians, between independent values of each octave of noise
STEP = 0.025  # metres between neighbouring pixels that make an edge
DARK, BRIGHT = 40, 245  # levels that all three channels are below, or above
_PATCH = 0.012  # radians across a hole, or a stretch of edge that is smeared
_CUBIC_SPREAD = 0.86  # what interpolation leaves of a standard deviation


@dataclass(frozen=True)
class DepthCamera:
    """The defaults are a RealSense's."""

    noise: tuple[float, ...] = (0.0011, 0.0034, 0.0027)  # metres at 1 m, for each wavelength
    baseline: float = 0.069  # metres to a second imager that would cast shadows as wide
    smeared: float = 0.15  # share of edges with pixels that fly between their sides
    dark_holes: float = 0.048  # share of dark pixels with no depth
    shiny_holes: float = 0.015  # of highlights
    other_holes: float = 0.005

    def measure(
        self, frame: Frame, unit: np.random.Generator, random: np.random.Generator, scale: float = 1
    ) -> Array:
        """`unit` draws the broadest ripple, which a camera keeps. `scale` multiplies each fault."""
        depth, focal = frame.depth.astype(np.float32), float(frame.intrinsics[0, 0])
        chance = _patches(depth.shape, _PATCH * focal, random)
        lost = _shadows(depth, self.baseline * scale * focal)
        lost |= chance < scale * self._hole_rates(frame.color)
        depth = _smeared(depth, chance > 1 - scale * self.smeared)
        error = np.zeros_like(depth)
        for size, angle, source in zip(
            self.noise, WAVELENGTHS, (random, random, unit), strict=True
        ):
            error += scale * size * ripple(depth.shape, angle * focal, source)
        depth += error * depth**2  # an error in disparity
        depth[lost] = np.nan
        return depth

    def _hole_rates(self, color: Array) -> Array:
        rates = np.full(color.shape[:2], self.other_holes, np.float32)
        rates[cv2.inRange(color, (0,) * 3, (DARK,) * 3) > 0] = self.dark_holes
        rates[cv2.inRange(color, (BRIGHT,) * 3, (255,) * 3) > 0] = self.shiny_holes
        return rates


def ripple(shape: tuple[int, ...], pixels: float, random: np.random.Generator) -> Array:
    """Smooth noise with a standard deviation of 1."""
    coarse = random.standard_normal([round(side / pixels) + 1 for side in shape], np.float32)
    return cv2.resize(coarse / _CUBIC_SPREAD, shape[::-1], interpolation=cv2.INTER_CUBIC)


def _patches(shape: tuple[int, ...], pixels: float, random: np.random.Generator) -> Array:
    """Smooth noise that is nearly uniform from 0 to 1."""
    normal = ripple(shape, pixels, random)
    return 0.5 + 0.5 * np.tanh(normal * (0.7979 + 0.0357 * normal**2))


def _shadows(depth: Array, disparity_at_1_m: float) -> Array:
    """Pixels that something nearer hides from an imager on the right."""
    there = np.arange(depth.shape[1], dtype=np.float32) - disparity_at_1_m / depth
    leftmost = np.fmin.accumulate(there[:, :0:-1], axis=1)[:, ::-1]  # of all that follow
    return np.pad(there[:, :-1] > leftmost - 0.5, ((0, 0), (0, 1)))


def _smeared(depth: Array, where: Array) -> Array:
    """An edge against nothing stays sharp."""
    known, around = np.nan_to_num(depth), np.ones((3, 3), np.uint8)
    nearest = cv2.erode(known, around)
    is_edge = (cv2.dilate(known, around) - nearest > STEP) & (nearest > 0)
    return np.where(is_edge & where, cv2.blur(known, (3, 3)), depth)
