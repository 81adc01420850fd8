"""A rigid part's surface as points with normals, and the turns that leave it as it is."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from skill2real_ros.core.driver import Array

POINTS = 4000
_VOXELS = 40  # along the longest side of the table of nearest points
_SAME_WAY = np.cos(0.1)
_ORDERS = (12, 10, 8, 7, 6, 5, 4, 3, 2)
_ODD_TURNS = (0.27, 1.0, 2.3)  # radians, which no order divides
_STRAYS = 0.01  # share of points that a symmetry may leave off the surface
_STEP = 0.004  # metres between neighbouring heights that make a wall


@dataclass(frozen=True, eq=False)
class PartSurface:
    """In the part's own frame, about its centroid. The points are in no order."""

    points: Array
    normals: Array  # outward
    exact: bool = True  # from CAD, and not from a view

    @classmethod
    def under(cls, heights: Array, cell: float, up: float) -> "PartSurface":
        """Of a solid that fills all the space under a height map. Its y has the heading `up`."""
        heights = ndimage.median_filter(heights, 3)
        slopes = np.dstack(np.gradient(ndimage.gaussian_filter(heights, 1.2), cell))
        lows = ndimage.grey_erosion(heights, footprint=ndimage.generate_binary_structure(2, 1))
        cells = np.argwhere(heights > 0)
        tops, lows, slopes = (own[tuple(cells.T)] for own in (heights, lows, slopes))
        steps = np.where(tops - lows > _STEP, (tops - lows) // cell, 0).astype(int)
        walls = np.repeat(np.arange(len(cells)), steps)
        random = np.random.default_rng(0)
        outward = -slopes[walls] / (np.linalg.norm(slopes[walls], axis=1, keepdims=True) + 1e-9)
        spots = np.vstack([cells, cells, cells[walls] + outward / 2]) * cell
        levels = np.concatenate([tops, 0 * tops, random.uniform(lows[walls], tops[walls])])
        gentle = np.linalg.norm(slopes, axis=1, keepdims=True) < 0.7
        above = np.column_stack([-slopes * gentle, np.ones(len(cells))])
        below, beside = np.tile([0, 0, -1], (len(cells), 1)), np.pad(outward, ((0, 0), (0, 1)))
        normals = np.vstack([above / np.linalg.norm(above, axis=1)[:, None], below, beside])
        points, kept = np.column_stack([spots, levels]), random.permutation(len(spots))[:POINTS]
        turn = Rotation.from_euler("z", np.pi / 2 - up)
        return cls(turn.apply(points[kept] - points.mean(axis=0)), turn.apply(normals[kept]), False)

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self.points)

    @cached_property
    def size(self) -> Array:
        return np.ptp(self.points, axis=0)

    @cached_property
    def spacing(self) -> float:
        """Hardly any spot of the surface is farther than this from a point."""
        return 1.2 * float(np.median(self.tree.query(self.points[:200], 5)[0][:, -1]))

    @cached_property
    def faces(self) -> Array:
        """The normals of its largest flat faces, the largest first."""
        left = self.normals[:600]
        found: list[Array] = []
        while len(left) and len(found) < 8:
            alike = left @ left.T > _SAME_WAY
            if (own := alike[alike.sum(axis=1).argmax()]).sum() < 15:
                break
            found.append(_unit(np.median(left[own], axis=0)))
            left = left[~own]
        return np.reshape(found, (-1, 3))

    @cached_property
    def symmetries(self) -> list[tuple[Array, int]]:
        """Each axis through the centroid, and its order: 0 if any angle will do."""
        found = [(axis, order) for axis in self._axes() if (order := self._order(axis)) != 1]
        found.sort(key=lambda pair: (pair[1] != 0, -pair[1]))
        kept: list[tuple[Array, int]] = []
        for axis, order in found:
            if all(abs(axis @ other) < np.cos(0.3) for other, _ in kept):
                kept.append((axis, order))
        if kept and kept[0][1] == 0:  # one flip stands for all, and two such axes make a ball
            return kept[:1] + [own for own in kept if abs(own[0] @ kept[0][0]) < 0.1][:1]
        return kept

    @cached_property
    def middle(self) -> Array:
        """Of its box, or the nearest point to that on every axis of symmetry."""
        middle = (self.points.min(axis=0) + self.points.max(axis=0)) / 2
        for axis, _ in self.symmetries[:1]:
            return axis * (axis @ middle) * (len(self.symmetries) == 1)
        return middle

    def roughly_nearest(self, points: Array) -> Array:
        """Indices, by a table, for points of any shape (..., 3)."""
        corner, side, table = self._table
        cells = [((points[..., n] - corner[n]) / side).astype(np.intp) for n in range(3)]
        return table.take(np.ravel_multi_index(cells, table.shape, mode="clip"))

    def gaps(self, points: Array) -> Array:
        """From each point to the surface, between the samples too."""
        distances, near = self.tree.query(points, 3)
        across = np.abs(((points[:, None] - self.points[near]) * self.normals[near]).sum(axis=2))
        return np.maximum(across, distances - self.spacing).min(axis=1)

    @cached_property
    def _table(self) -> tuple[Array, float, Array]:
        side = float(self.size.max()) / _VOXELS
        corner = self.points.min(axis=0) - 6 * side
        cells = ((self.points - corner) / side).astype(int)
        owners = np.full(cells.max(axis=0) + 7, -1, np.int16)
        owners[tuple(cells.T)] = np.arange(len(cells))
        near = ndimage.distance_transform_edt(
            owners < 0, return_distances=False, return_indices=True
        )
        return corner, side, owners[tuple(near)]

    def _axes(self) -> list[Array]:
        """Where one may be: its own, its principal ones, and through faces, edges or corners."""
        faces = self.faces
        sums = [np.sum(some, axis=0) for n in (2, 3) for some in combinations(faces, n)]
        principal = np.linalg.eigh(np.cov(self.points.T))[1].T
        axes: list[Array] = []
        for axis in (*np.eye(3)[::-1], *faces, *principal, *sums):
            if np.linalg.norm(axis) > 0.2 and all(abs(_unit(axis) @ a) < 0.9998 for a in axes):
                axes.append(_unit(axis))
        return axes

    def _order(self, axis: Array) -> int:
        tolerance = max(0.0006, 0.008 * self.size.max()) if self.exact else 0.002

        def holds(angle: float) -> bool:
            turned = Rotation.from_rotvec(axis * angle).apply(self.points[:1000])
            if (self.gaps(turned[:40]) > tolerance).mean() > 0.1:
                return False
            return bool((self.gaps(turned) > tolerance).mean() < _STRAYS)

        if all(map(holds, _ODD_TURNS)):
            return 0
        turns = ((order, 2 * np.pi / order) for order in _ORDERS)
        return next((n for n, turn in turns if holds(turn) and holds(turn * (n // 2))), 1)


def _unit(vector: Array) -> Array:
    return vector / np.linalg.norm(vector)
