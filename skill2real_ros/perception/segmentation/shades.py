"""Colours in a space where shading moves only one axis."""

import math

import cv2
import numpy as np

from skill2real_ros.core.driver import Array

_LOGS = np.log(np.arange(256, dtype=np.float32) + 20)  # the offset calms the noise of the dark
_AXES = np.array([[1 / 3, 1 / 3, 1 / 3], [0.7, -0.7, 0], [0.4, 0.4, -0.8]], np.float32)


def shades(color: Array) -> Array:
    """From RGB bytes, the logarithm of brightness and two of tint."""
    image = color if color.ndim == 3 else color[None]
    return cv2.transform(cv2.LUT(image, _LOGS), _AXES).reshape(color.shape)


def contrast(a: Array, b: Array, light: float = 0.25) -> Array:
    """Between shades. `light` weighs brightness, in which the faces of one thing differ."""
    if a.ndim == b.ndim == 1:
        bright, *tint = (a - b).tolist()
        return np.array(math.hypot(light * bright, *tint))
    return _length(light * (a[..., 0] - b[..., 0]), a, b)


def apart_from_shadow(shade: Array, surface: Array, deepest: float) -> Array:
    """The contrast with a surface that a shadow on it would not explain."""
    bright = shade[..., 0] - surface[..., 0]
    return _length(0.5 * (bright - np.clip(bright, -deepest, 0)), shade, surface)


def _length(bright: Array, a: Array, b: Array) -> Array:
    return np.sqrt(bright**2 + (a[..., 1] - b[..., 1]) ** 2 + (a[..., 2] - b[..., 2]) ** 2)
