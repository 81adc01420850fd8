"""How high areas are filled, whether or not what fills them is told apart or recognised."""

from collections.abc import Iterable, Sequence

import numpy as np

from skill2real_ros.core.driver import Frame
from skill2real_ros.core.geometry import from_offset, in_box
from skill2real_ros.core.types import Box

_BELOW = 0.012  # metres by which a floor may seem to be lower than it is
_LEAST = 8  # points
_PERCENTILE = 80  # above most of a part's sides, and below what flies off its neighbours' edges


def filled_heights(
    frames: Iterable[Frame], areas: Sequence[Box], within: float = np.inf
) -> list[float]:
    points = np.vstack([frame.points()[frame.depth < within] for frame in frames])
    if areas:
        middles = np.array([(area.center.x, area.center.y) for area in areas])
        reach = max(np.hypot(area.length, area.width) for area in areas) / 2
        low, high = middles.min(axis=0) - reach, middles.max(axis=0) + reach
        points = points[((points[:, :2] > low) & (points[:, :2] < high)).all(axis=1)]
    found = []
    for area in areas:
        pose = from_offset([area.center.x, area.center.y, 0], [0, 0, area.yaw])
        x, y = area.length / 2, area.width / 2
        corners = np.array([(-x, -y, area.bottom - _BELOW), (x, y, area.top)])
        heights = in_box(points, pose, *corners)[1][:, 2]
        level = np.percentile(heights, _PERCENTILE) if len(heights) >= _LEAST else area.top
        found.append(float(max(level, area.bottom)))
    return found
