"""Boxes in images: what detectors give, and how they are compared with a thing's pixels."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from skill2real_ros.core.driver import Array

Rectangle = tuple[float, float, float, float]  # left, top, right, bottom, in pixels


class ImageBox(NamedTuple):
    camera: str
    box: Rectangle
    score: float  # from 0 to 1


Detector = Callable[[str, Mapping[str, Array]], list[ImageBox]]  # of a name, in RGB images


def around(pixels: Array, columns: int) -> Rectangle:
    """The smallest rectangle that holds some flat indices."""
    y, x = np.divmod(pixels, columns)
    return float(x.min()), float(y.min()), float(x.max() + 1), float(y.max() + 1)


def fit(box: Rectangle, pixels: Array, columns: int) -> float:
    """The intersection over union of a box and the rectangle around some pixels."""
    if not len(pixels):
        return 0.0
    both = np.array([box, around(pixels, columns)])
    shared = np.maximum(both[:, 2:].min(axis=0) - both[:, :2].max(axis=0), 0).prod()
    return float(shared / ((both[:, 2:] - both[:, :2]).prod(axis=1).sum() - shared))
