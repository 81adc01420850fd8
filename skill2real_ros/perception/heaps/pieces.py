"""A guess at where one thing ends and the next begins. Picks are only weighed by it."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from skill2real_ros.core.driver import Array
from skill2real_ros.perception.heaps.relief import CELL, Relief, grown

_CREASE = 0.002  # metres by which a cell is lower than the mean of two others, twice over
_SPAN = 2  # cells to each of those
_LEAST = 8  # cells
_STEP = 0.003
_SLENDER = 0.012  # metres of mean width


@dataclass(frozen=True, eq=False)
class Pieces:
    labels: Array  # for each cell; 0 where nothing loose lies
    # The rest is by label, in the relief's frame.
    middles: Array
    radii: Array
    tops: Array
    covered: Array  # the share of its outline at which another is higher

    def with_spurs(self, cells: Array) -> Array:
        """And the slender pieces that lead away from them, such as a tool's shaft."""
        areas = np.bincount(self.labels.ravel()) * CELL**2
        is_slender = areas < _SLENDER * 2 * self.radii
        for _ in range(3):
            met = np.unique(self.labels[grown(cells, 2)])
            cells = cells | np.isin(self.labels, met[is_slender[met]])
        return cells


def pieces_of(relief: Relief) -> Pieces:
    """Parted at creases and at the foot of each step, so that each is roughly convex."""
    heights, loose = relief.heights, relief.loose
    bends = [
        np.roll(heights, step, (0, 1)) + np.roll(heights, np.negative(step), (0, 1)) - 2 * heights
        for step in _SPAN * np.array([(0, 1), (1, 0), (1, 1), (1, -1)])
    ]
    noise = np.nan_to_num(relief.errors, posinf=0)
    cores, _ = ndimage.label(loose & (np.max(bends, axis=0) < _CREASE + 2 * noise))
    cores[(np.bincount(cores.ravel()) < _LEAST)[cores]] = 0
    lumps, _ = ndimage.label(loose, np.ones((3, 3)))
    bare = loose & ~np.isin(lumps, lumps[cores > 0])  # lumps that are all creases
    cores[bare] = cores.max() + lumps[bare]
    nearest = ndimage.distance_transform_edt(
        cores == 0, return_distances=False, return_indices=True
    )
    labels = np.where(loose, cores[tuple(nearest)], 0)

    own, cells, count = labels[loose], np.argwhere(loose) * CELL, labels.max() + 1
    weights = np.sqrt(heights[loose])
    totals = np.bincount(own, weights, count) + 1e-9
    middles = np.column_stack([np.bincount(own, weights * at, count) / totals for at in cells.T])
    radii, tops = np.zeros((2, count))
    np.maximum.at(radii, own, np.linalg.norm(cells - middles[own], axis=1))
    np.maximum.at(tops, own, heights[loose])

    square, marks = np.ones((3, 3)), labels.astype(np.float32)
    outline = loose & (cv2.dilate(marks, square) != cv2.erode(marks, square))
    above = cv2.dilate(np.where(loose, heights, 0), np.ones((7, 7))) > tops[labels] + _STEP
    lengths = np.bincount(labels[outline], minlength=count) + 1
    return Pieces(
        labels, middles, radii, tops, np.bincount(labels[outline & above], None, count) / lengths
    )
