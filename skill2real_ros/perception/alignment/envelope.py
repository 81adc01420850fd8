"""The robot's collision shapes, as a surface that a camera's points of it cannot lie outside."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.spatial import ConvexHull

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import inverse, transform
from skill2real_ros.core.hull import Hull, PlacedHull

SCALES = (0.04, 0.02, 0.01, 0.006, 0.003, 0.0015)  # metres, of a fit from coarse to fine
_CORE = 0.4  # of a convex shape's size, within which a link is taken to be solid
_THICK = 0.06  # metres from the middle of a link to its corners
_SAME_SIDE = 0.7  # cosine between the normals of a point and of its face
_HOLLOW = 0.004  # metres by which a link typically lies within its shape
_INSIDE = 0.6  # of a scale, for points within a shape, which is convex where the link need not be


class Envelope:
    def __init__(self, hulls: Sequence[PlacedHull]) -> None:
        self._hulls = hulls
        self._faces = [_faces(hull) @ inverse(pose) for hull, pose in hulls]
        self._balls = np.reshape([hull.ball(pose) for hull, pose in hulls], (-1, 4))

    def distances(self, points: Array, facing: Array, reach: float) -> tuple[Array, Array]:
        """To the nearest shape's faces that look the points' way, and the normals of those.

        Negative behind them, and `reach` if there is none that near.
        """
        nearest, distances = np.full((2, len(points)), reach)
        normals = np.zeros((len(points), 3))
        apart = np.linalg.norm(points - self._balls[:, None, :3], axis=2) - self._balls[:, 3:]
        for faces, gaps in zip(self._faces, apart, strict=True):
            if len(near := np.flatnonzero(gaps < nearest)):
                beyond = points[near] @ faces[:, :3].T + faces[:, 3]
                wins = (least := beyond.max(axis=1)) < nearest[near]
                near, beyond = near[wins], beyond[wins]
                beyond[facing[near] @ faces[:, :3].T < _SAME_SIDE] = -reach
                nearest[near], distances[near] = least[wins], beyond.max(axis=1)
                normals[near] = faces[beyond.argmax(axis=1), :3]
        return distances, normals

    def pulls(self, points: Array, facing: Array, scale: float) -> tuple[Array, Array, Array]:
        """Distances, normals and robust weights, for a step that lays points onto the shapes."""
        distances, normals = self.distances(points, facing, 5 * scale)
        inside = max(_INSIDE * scale, scale - _HOLLOW)
        widths = np.where(distances > 0, scale, inside)
        weights = (np.abs(distances) < 5 * scale) / (1 + np.square(distances / widths)) ** 2
        return distances, normals, weights

    def outside(self, points: Array, margin: float) -> Array:
        """Which points are surely not of the robot."""
        gaps = [hull.distances(pose, points, 2 * margin) for hull, pose in self._hulls]
        return np.min(gaps, axis=0) > margin

    def cores(self) -> Array:
        """Points deep in each link that is too thick to miss by a little."""
        cores = [np.empty((0, 3))]
        for (hull, pose), ball in zip(self._hulls, self._balls, strict=True):
            if ball[3] > _THICK:
                corners = hull.vertices[np.linspace(0, len(hull.vertices) - 1, 30).astype(int)]
                cores.append(ball[:3] + _CORE * (transform(pose, corners) - ball[:3]))
        return np.vstack(cores)


@lru_cache(maxsize=256)
def _faces(hull: Hull) -> Array:
    """Tighter than the hull's own, which only have to be safe."""
    return np.unique(ConvexHull(hull.vertices, qhull_options="QJ").equations.round(4), axis=0)
