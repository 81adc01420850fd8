"""Colour and outline, by which a thing that was never taught can be told from others."""

from collections import Counter

import cv2
import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.core.types import Appearance

_HUES = ["red", "orange", "yellow", "green", "blue", "purple", "pink", "red"]
_HUE_ENDS = [14, 40, 70, 170, 260, 300, 340]  # degrees
_SHARE = 0.2
_PALE = 0.22  # saturation
# The words that a colour's pixels may get in other light.
_SEEN_AS = {
    "red": "red pink",
    "orange": "orange brown",
    "yellow": "yellow orange",
    "green": "green",
    "blue": "blue",
    "purple": "purple pink",
    "pink": "pink red purple",
    "brown": "brown orange",
    "black": "black grey",
    "white": "white grey",
    "grey": "grey white black",
    "gray": "grey white black",
}
_TRACE = 0.06  # share of a thing that is enough to call it by a colour, as of a tool's handle


def lacks_a_color(phrase: str, colors: Array) -> bool:
    """Whether a colour that a phrase gives before its last word hardly shows in some pixels."""
    said = [word for word in phrase.split()[:-1] if word in _SEEN_AS]
    return any(np.isin(_words(colors), _SEEN_AS[word].split()).mean() < _TRACE for word in said)


def appearance(points: Array, colors: Array) -> Appearance:
    """`colors` are the RGB bytes of the thing's pixels."""
    outline = cv2.convexHull(points[:, :2].astype(np.float32))
    radius = max(cv2.minEnclosingCircle(outline)[1], 1e-6)
    counts = Counter(_words(colors).tolist() if len(colors) else []).most_common()
    common = [word for word, count in counts if count >= _SHARE * len(colors)]
    return Appearance(common, cv2.contourArea(outline) / (np.pi * radius**2))


def hues(colors: Array) -> Array:
    """A word for each pixel that shading does not change."""
    hue, saturation, _ = _hsv(colors)
    return np.where(saturation < _PALE, "grey", np.array(_HUES)[np.digitize(hue, _HUE_ENDS)])


def _hsv(colors: Array) -> Array:
    return cv2.cvtColor(colors[None] / np.float32(255), cv2.COLOR_RGB2HSV)[0].T


def _words(colors: Array) -> Array:
    hue, saturation, value = _hsv(colors)
    pale = saturation < _PALE
    return np.select(
        [value < 0.2, pale & (value > 0.55), pale, (hue > 8) & (hue < 50) & (value < 0.5)],
        ["black", "white", "grey", "brown"],
        np.array(_HUES)[np.digitize(hue, _HUE_ENDS)],
    )
