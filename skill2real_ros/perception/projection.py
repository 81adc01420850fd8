"""Points of the cell, as an image shows them."""

import numpy as np

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import inverse, transform

_NEAREST = 0.05  # metres


def project(frame: Frame, points: Array) -> tuple[Array, Array]:
    """Each point's pixel as a flat index, and its depth, which is NaN if it is out of view."""
    x, y, z = (transform(inverse(frame.base_from_camera), points) @ frame.intrinsics.T).T
    rows, columns = frame.depth.shape
    column, row = (np.rint(value / np.maximum(z, _NEAREST)) for value in (x, y))
    in_view = (z > _NEAREST) & (column >= 0) & (column < columns) & (row >= 0) & (row < rows)
    return np.where(in_view, row * columns + column, 0).astype(int), np.where(in_view, z, np.nan)


def seen_through(frame: Frame, points: Array, margin: float) -> tuple[Array, Array]:
    """Which points a camera sees past, and which it sees. Neither, if hidden or out of view."""
    pixels, depths = project(frame, points)
    beyond = frame.depth.ravel()[pixels] - depths
    return beyond > margin, np.abs(beyond) <= margin
