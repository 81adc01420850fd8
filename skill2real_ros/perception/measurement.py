"""Generic measurements of point clouds."""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy import ndimage

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import thin
from skill2real_ros.core.types import Box, Vec3

_CELL = 0.004  # metres
_MIN_OPENING = 0.025
_MIN_WALL = 0.012
_FLAT = 0.002  # what is lower is in nothing's way
_BESIDE = 0.012
OBSTACLE_SPACING = 0.008


def bounding_box(points: Array, bottom: float | None = None) -> Box:
    """The upright box with the smallest footprint. `bottom` stands in for an unseen underside."""
    (x, y), (length, width), degrees = cv2.minAreaRect(points[:, :2].astype(np.float32))
    if width > length:
        length, width, degrees = width, length, degrees + 90
    low = float(points[:, 2].min()) if bottom is None else bottom
    top = float(points[:, 2].max())
    yaw = float(np.radians((degrees + 90) % 180 - 90))
    return Box(Vec3(x, y, (low + top) / 2), length, width, yaw, low, top)


def resting_height(points: Array, others: Sequence[Array], otherwise: float) -> float:
    """The top of another thing around a thing's foot, if its middle is over that."""
    lowest, middle = np.percentile(points[:, 2], 1), np.median(points[:, :2], axis=0).tolist()
    low, high = points[:, :2].min(axis=0) - _BESIDE, points[:, :2].max(axis=0) + _BESIDE
    heights = [otherwise]
    for other in others if lowest > otherwise + 2 * _CELL else ():
        x, y, z = other.T
        near = (x > low[0]) & (x < high[0]) & (y > low[1]) & (y < high[1])
        if len(beside := other[near & (z < lowest + _CELL)]) <= 5:
            continue
        is_covered = len(beside) == len(other)
        outline = cv2.convexHull(other[:, :2].astype(np.float32))
        if is_covered or cv2.pointPolygonTest(outline, middle, False) > 0:
            tops = from_above(beside, OBSTACLE_SPACING)[:, 2]
            heights.append(min(lowest, tops.max() if is_covered else np.median(tops)))
    return float(max(heights))


def opening(points: Array, surface: float) -> Box | None:
    """The largest hollow that is open at the top: what lies well below the rim, within it."""
    corner = points[:, :2].min(axis=0) - 2 * _CELL
    cells = ((points[:, :2] - corner) / _CELL).astype(np.int32)
    heights = np.full(cells.max(axis=0) + 3, -np.inf)
    np.maximum.at(heights, tuple(cells.T), points[:, 2])
    top = float(points[:, 2].max())
    walls = heights > top - max(_MIN_WALL, 0.4 * (top - surface))

    outline = np.zeros(heights.shape, np.uint8)
    cv2.fillConvexPoly(outline, cv2.convexHull(np.argwhere(walls)[:, ::-1].astype(np.int32)), 1)
    hollow = ndimage.binary_erosion(outline, iterations=2) & ~walls
    hollow = ndimage.binary_opening(hollow, iterations=int(_MIN_OPENING / _CELL / 2))
    labels, found = ndimage.label(hollow)
    if not found:
        return None
    hollow = labels == 1 + np.bincount(labels[hollow] - 1).argmax()
    seen = heights[hollow & np.isfinite(heights)]
    floor = float(np.percentile(seen, 20)) if len(seen) else surface
    footprint = (np.argwhere(hollow) + 0.5) * _CELL + corner
    return bounding_box(np.column_stack([footprint, np.full(len(footprint), top)]), floor)


def from_above(points: Array, spacing: float) -> Array:
    """The highest point in each square of a grid."""
    return thin(points[np.argsort(-points[:, 2], kind="stable")], (spacing, spacing, np.inf))


def solid(points: Array, surface: float) -> Array:
    """Sparse points that fill the space under `points`, which no camera can show to be free."""
    columns = from_above(points, OBSTACLE_SPACING)
    drops = np.arange(0, points[:, 2].max() - surface, 2 * OBSTACLE_SPACING)
    filled = (columns[:, None] - drops[:, None] * [0, 0, 1]).reshape(-1, 3)
    return filled[filled[:, 2] > surface + _FLAT]
