"""Telling apart the parts on a grid."""

import numpy as np

from skill2real_ros.config import Place
from skill2real_ros.perception.segmentation.cells import by_cell

SEATS = Place(
    kind="surface", center=(0, 0), size=(0.1, 0.04), grid={"rows": 2, "columns": 1}
).seats()


def counts(start, end):
    """Of the pieces on each cell, and of the others, for one segment along x."""
    points = np.array([(x, y, 0.02) for x in np.linspace(start, end, 20) for y in (-0.01, 0.01)])
    cells, rest = by_cell(points, [np.arange(40)], SEATS, 5)
    return [list(map(len, cell)) for cell in cells], list(map(len, rest))


def test_parts_that_run_together_are_cut_along_the_cells_edge():
    assert counts(-0.042, 0.044) == ([[20], [20]], [])


def test_a_part_that_straddles_two_cells_or_lies_elsewhere_stays_whole():
    assert counts(-0.015, 0.02) == ([[40]], [])
    assert counts(0.1, 0.2) == ([], [40])
