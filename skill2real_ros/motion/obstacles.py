"""The cell's fixed obstacles, in the forms that planning and perception use."""

from itertools import product

import numpy as np

from skill2real_ros.config import Cell
from skill2real_ros.driver import Array
from skill2real_ros.motion.hull import Hull, PlacedHull

KEEP_OUT = 0.01  # metres from an obstacle's points: nothing that far from all of them is inside
_SPACING = KEEP_OUT * np.sqrt(2)
_REACH = 1.5  # metres from the base, beyond which obstacles are cut off


def obstacle_points(cell: Cell) -> Array:
    """A grid on every face."""
    faces = [np.empty((0, 3))]
    for box in cell.obstacles.values():
        low, high = np.clip([box.low, box.high], -_REACH, _REACH)
        ticks = [
            np.linspace(a, b, int((b - a) / _SPACING) + 2) for a, b in zip(low, high, strict=True)
        ]
        for axis in range(3):
            ends = [t[[0, -1]] if index == axis else t for index, t in enumerate(ticks)]
            faces.append(np.stack(np.meshgrid(*ends), axis=-1).reshape(-1, 3))
    return np.vstack(faces)


def obstacle_hulls(cell: Cell) -> list[PlacedHull]:
    corners = (product(*zip(box.low, box.high, strict=True)) for box in cell.obstacles.values())
    return [(Hull(np.array(list(points))), np.eye(4)) for points in corners]
