"""The cell's fixed obstacles, in the forms that planning and perception use."""

from itertools import product

import numpy as np

from skill2real_ros.config import Cell
from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import box_faces
from skill2real_ros.core.hull import Hull, PlacedHull

KEEP_OUT = 0.01  # metres from an obstacle's points: nothing that far from all of them is inside
_SPACING = KEEP_OUT * np.sqrt(2)
_REACH = 1.5  # metres from the base, beyond which obstacles are cut off


def obstacle_points(cell: Cell) -> Array:
    boxes = (np.clip([box.low, box.high], -_REACH, _REACH) for box in cell.obstacles.values())
    return np.vstack([np.empty((0, 3)), *(box_faces(low, high, _SPACING) for low, high in boxes)])


def obstacle_hulls(cell: Cell) -> list[PlacedHull]:
    corners = (product(*zip(box.low, box.high, strict=True)) for box in cell.obstacles.values())
    return [(Hull(np.array(list(points))), np.eye(4)) for points in corners]
