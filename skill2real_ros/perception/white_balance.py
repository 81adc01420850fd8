"""The colour of the light, from the robot itself: most arms are white, grey or black."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.perception.alignment.envelope import Envelope
from skill2real_ros.perception.alignment.samples import View

_STRIDE = 5  # pixels
_SKIN = 0.005  # metres
_LEVELS = (20, 250)  # between which a pixel's brightest channel tells its hue
_MIN_PIXELS = 60
_NEUTRAL = 0.04  # share by which a channel may be off in light that counts as white
_PAINT = 0.35  # and beyond which the colour must be the arm's own


def light_color(views: Sequence[View]) -> Array:
    """Red, green and blue, with a mean of 1. All are 1 unless the images agree on a cast."""
    casts = np.array([cast for cast in map(_cast, views) if cast is not None])
    if not len(casts) or np.ptp(casts, axis=0).max() > 2 * _NEUTRAL:
        return np.ones(3)
    cast = casts.mean(axis=0)
    return cast if _NEUTRAL < np.abs(cast - 1).max() < _PAINT else np.ones(3)


def balanced(frame: Frame, light: Array) -> Frame:
    """What is blown out stays white."""
    if (light == 1).all():
        return frame
    color = cv2.transform(frame.color, np.diag(1 / light))
    color[cv2.inRange(frame.color, (_LEVELS[1],) * 3, (255,) * 3) > 0] = 255
    return replace(frame, color=color)


def _cast(view: View) -> Array | None:
    points = view.frame.points(_STRIDE).reshape(-1, 3)
    colors = view.frame.color[::_STRIDE, ::_STRIDE].reshape(-1, 3).astype(float)
    brightest = colors.max(axis=1)
    usable = np.isfinite(points[:, 0]) & (brightest > _LEVELS[0]) & (brightest < _LEVELS[1])
    colors = colors[usable][~Envelope(view.robot).outside(points[usable], _SKIN)]
    if len(colors) < _MIN_PIXELS:
        return None
    cast = np.median(colors / colors.mean(axis=1, keepdims=True), axis=0)
    return cast / cast.mean()
