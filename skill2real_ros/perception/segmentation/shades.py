"""Colours in a space where shading moves only one axis."""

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
    change = a - b
    return np.sqrt((light * change[..., 0]) ** 2 + change[..., 1] ** 2 + change[..., 2] ** 2)


def apart_from_shadow(shade: Array, surface: Array, deepest: float) -> Array:
    """The contrast with a surface that a shadow on it would not explain."""
    change = shade - surface
    change[..., 0] -= np.clip(change[..., 0], -deepest, 0)
    return contrast(change, np.zeros(3, np.float32), 0.5)
