"""Convex stand-ins for links and held things, for fast distances to many points."""

from itertools import product
from math import gcd

import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import in_bounds, in_box

_STEPS = np.array([step for step in product(range(-2, 3), repeat=3) if gcd(*step) == 1])
_NORMALS = (_STEPS / np.linalg.norm(_STEPS, axis=1, keepdims=True)).astype(np.float32)
_AT_ONCE = 1024  # points, whose distances from all faces fit in the processor's cache


class Hull:
    """The tightest polytope around some vertices whose faces have 98 fixed normals."""

    def __init__(self, vertices: Array) -> None:
        reach = vertices @ _NORMALS.T
        self._offsets = reach.max(axis=0).astype(np.float32)
        self._low, self._high = vertices.min(axis=0), vertices.max(axis=0)
        self.vertices = vertices[np.unique(reach.argmax(axis=0))]
        self._columns = np.ascontiguousarray(self.vertices.T)
        self._center = (self._low + self._high) / 2
        self._radius = float(np.linalg.norm(self._high - self._low) / 2)

    def distances(self, pose: Array, points: Array, limit: float) -> Array:
        """Lower bounds on the distances to points: negative inside, and at most `limit`."""
        near, gaps = self.near(pose, points, limit)
        distances = np.full(len(points), limit)
        distances[near] = np.minimum(gaps, limit)
        return distances

    def near(self, pose: Array, points: Array, limit: float) -> tuple[Array, Array]:
        """The indices of the points that may be within `limit`, and those bounds for them."""
        near, local = in_box(points, pose, self._low - limit, self._high + limit)
        columns, gaps = local.T.astype(np.float32), np.empty(len(near), np.float32)
        for start in range(0, len(near), _AT_ONCE):
            beyond_faces = _NORMALS @ columns[:, start : start + _AT_ONCE]
            beyond_faces -= self._offsets[:, None]
            beyond_faces.max(axis=0, out=gaps[start : start + _AT_ONCE])
        return near, gaps

    def corners(self, pose: Array) -> Array:
        """Its vertices, as columns."""
        return pose[:3, :3] @ self._columns + pose[:3, 3:]

    def ball(self, pose: Array) -> Array:
        """The centre and the radius of a sphere around it."""
        return np.append(pose[:3, :3] @ self._center + pose[:3, 3], self._radius)

    def gap(self, pose: Array, other: "Hull", other_pose: Array) -> float:
        """A lower bound on the distance to another: how far that lies beyond one of our faces."""
        local = (other.vertices @ other_pose[:3, :3].T + other_pose[:3, 3] - pose[:3, 3]) @ pose[
            :3, :3
        ]
        return float(((local @ _NORMALS.T).min(axis=0) - self._offsets).max())

    def lowest(self, pose: Array) -> float:
        return float(np.minimum.reduce(pose[2, :3].dot(self._columns)) + pose[2, 3])


PlacedHull = tuple[Hull, Array]


def apartness(ours: list[PlacedHull], theirs: list[PlacedHull], limit: float) -> float:
    """The least distance between two sets of hulls, at most `limit`."""
    if not ours or not theirs:
        return limit
    a, b = (np.array([hull.ball(pose) for hull, pose in side]) for side in (ours, theirs))
    spaces = np.linalg.norm(a[:, None, :3] - b[:, :3], axis=2) - a[:, 3:] - b[:, 3]
    pairs = [(ours[i], theirs[j]) for i, j in np.argwhere(spaces < limit)]
    return min([limit, *(max(x[0].gap(x[1], *y), y[0].gap(y[1], *x)) for x, y in pairs)])


def clearance(hulls: list[PlacedHull], points: Array, limit: float) -> float:
    """The least distance from any hull to any point, at most `limit`."""
    top = points[:, 2].max(initial=-np.inf)
    if not (low := [(hull, pose) for hull, pose in hulls if hull.lowest(pose) - limit < top]):
        return limit  # as for most links, most of the time
    corners = np.concatenate([hull.corners(pose) for hull, pose in low], axis=1)
    near = points[in_bounds(points, corners.min(axis=1) - limit, corners.max(axis=1) + limit)]
    least = limit
    for hull, pose in low if len(near) else ():
        least = hull.near(pose, near, limit)[1].astype(float).min(initial=least)
    return float(least)
