"""The hand as something ahead of it sees it: all that it sweeps on a straight approach."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial import ConvexHull, QhullError

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import transform
from skill2real_ros.core.hull import PlacedHull

_PIXEL = 0.001  # metres
_REACH = 0.15  # from the tool's axis
_JAW_STEP = 0.002
_FINGERS = 0.025  # behind the tips, beyond which the hand keeps further from things
_NOTHING = -9.0


@dataclass(frozen=True, eq=False)
class Front:
    """At one width of the jaws, in the tool's frame. The images hold the foremost z."""

    exact: Array
    tight: Array  # with the least margin that will do
    roomy: Array  # with one that allows speed
    corners: Array  # of all its hulls
    tips: Array  # the foremost of those

    @property
    def tip(self) -> float:
        return float(self.tips[:, 2].max())


class HandShape:
    def __init__(self, hulls: Callable[[float], list[PlacedHull]], max_width: float) -> None:
        self.max_width, self._hulls = max_width, hulls
        self._fronts: dict[int, Front] = {}

    def front(self, width: float) -> Front:
        step = round(min(width, self.max_width) / _JAW_STEP)
        if step not in self._fronts:
            self._fronts[step] = _front(self._hulls(min(step * _JAW_STEP, self.max_width)))
        return self._fronts[step]

    @property
    def pad(self) -> tuple[float, float]:
        """A fingertip's breadth and thickness."""
        front = self.front(self.max_width / 2)
        x, y = np.nonzero((front.exact > front.tip - 0.004)[:, len(front.exact) // 2 :])
        return (float(np.ptp(x) * _PIXEL), float(np.ptp(y) * _PIXEL)) if len(x) else (0.02, 0.01)


def pixels_of(points: Array) -> Array:
    """Flat indices into a front's images, for points in the tool's frame."""
    side = 2 * round(_REACH / _PIXEL) + 1
    x, y = ((own / _PIXEL + side / 2).astype(np.int32).clip(0, side - 1) for own in points.T[:2])
    return x * side + y


def _front(hulls: list[PlacedHull]) -> Front:
    ticks = np.linspace(-_REACH, _REACH, 2 * round(_REACH / _PIXEL) + 1)
    exact = np.full((len(ticks),) * 2, _NOTHING, np.float32)
    shapes = [transform(pose, hull.vertices) for hull, pose in hulls]
    for corners in shapes:
        try:
            faces = np.unique(ConvexHull(corners).equations.round(5), axis=0)
        except QhullError:  # it is flat
            continue
        ends = np.searchsorted(ticks, [corners.min(axis=0)[:2], corners.max(axis=0)[:2]])
        rows, columns = (slice(*own) for own in ends.T)
        ahead = faces[faces[:, 2] > 1e-3].astype(np.float32)
        x, y = ticks[rows, None, None].astype(np.float32), ticks[columns, None].astype(np.float32)
        z = (-(ahead[:, 0] * x + ahead[:, 1] * y + ahead[:, 3]) / ahead[:, 2]).min(axis=2)
        outline = np.zeros(exact.shape, np.uint8)
        pixels = np.rint((corners[:, 1::-1] + _REACH) / _PIXEL).astype(np.int32)
        cv2.fillConvexPoly(outline, cv2.convexHull(pixels), 1)
        z = np.where(outline[rows, columns], np.maximum(z, corners[:, 2].min()), _NOTHING)
        exact[rows, columns] = np.maximum(exact[rows, columns], z)
    corners = np.vstack(shapes)
    tip = corners[:, 2].max()
    behind = np.where(exact < tip - _FINGERS, exact + np.float32(0.003), np.float32(_NOTHING))
    tight = np.maximum(_widened(exact, 1), _widened(behind, 4))
    roomy = np.maximum(_widened(exact, 5), _widened(behind, 8))
    return Front(exact, tight, roomy, corners, corners[corners[:, 2] > tip - 0.002])


def _widened(image: Array, pixels: int) -> Array:
    return cv2.dilate(image, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * pixels + 1,) * 2))
