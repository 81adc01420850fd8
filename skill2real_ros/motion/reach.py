"""Whether a cell's places are within its arms' reach."""

from collections.abc import Sequence

import numpy as np

from skill2real_ros.config import Cell
from skill2real_ros.core.files import invalid_file
from skill2real_ros.core.geometry import from_offset, transform
from skill2real_ros.motion.kinematics import Kinematics

_ABOVE = 0.05  # metres over the rim


def require_reach(arms: Sequence[Kinematics], cell: Cell) -> None:
    for name, place in cell.places.items():
        out = place.travel if place.kind == "drawer" else 0.0
        over = transform(place.pose(cell.table), np.array([out, 0, place.rim + _ABOVE]))
        poses = [from_offset(over, [np.pi, 0, turn * np.pi / 2]) for turn in range(4)]
        postures = (q for arm in arms for pose in poses for q in arm.solutions(pose, arm.home))
        if next(postures, None) is None:
            away = f"{np.hypot(*place.center):.2f} m from the base"
            raise invalid_file("the cell", f"the {name} is out of reach: no arm points down {away}")
