"""Parts on a grid, which a far camera runs together, are told apart by the grid's own cells."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import lies_within, to_vec3
from skill2real_ros.core.types import Seat
from skill2real_ros.perception.measurement import bounding_box


def by_cell(
    points: Array, segments: Sequence[Array], seats: Sequence[Seat], least: int
) -> tuple[list[list[Array]], list[Array]]:
    """The segments of each cell that has any, and the rest.

    One that is too long for a cell is cut along their edges, into pieces of `least` points.
    """
    cells = [seat.box for seat in seats if seat.kind == "cell"]
    middles = np.array([(cell.center.x, cell.center.y) for cell in cells])
    found, rest = defaultdict[int, list[Array]](list), []
    for own in segments:
        middle = to_vec3(np.median(points[own], axis=0)) if cells else None
        under = [n for n, cell in enumerate(cells) if middle and lies_within(middle, cell, 0.0)]
        if not under:
            rest.append(own)
        elif bounding_box(points[own]).length <= cells[under[0]].length:
            found[under[0]].append(own)
        else:
            nearest = np.linalg.norm(points[own, None, :2] - middles, axis=2).argmin(axis=1)
            for number in np.flatnonzero(np.bincount(nearest) >= least):
                found[int(number)].append(own[nearest == number])
    return list(found.values()), rest
