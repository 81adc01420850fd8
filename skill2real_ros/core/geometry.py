"""Rigid transforms as 4x4 matrices, named `target_from_source`, and their API counterparts."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from skill2real_ros.core.driver import Array
from skill2real_ros.core.types import Box, Pose, Quaternion, Vec3

Triple = tuple[float, float, float]
_IDENTITY = np.eye(4)


def rigid(rotation: ArrayLike, translation: ArrayLike) -> Array:
    matrix = _IDENTITY.copy()
    matrix[:3, :3] = np.reshape(rotation, (3, 3))
    matrix[:3, 3] = translation
    return matrix


def from_offset(xyz: ArrayLike, rpy: ArrayLike) -> Array:
    return rigid(_rotation().from_euler("xyz", rpy).as_matrix(), xyz)


def to_offset(matrix: Array) -> tuple[Triple, Triple]:
    """Position, and roll, pitch and yaw, as in a URDF."""
    angles = _rotation().from_matrix(matrix[:3, :3]).as_euler("xyz")
    x, y, z, roll, pitch, yaw = np.round([*matrix[:3, 3], *angles], 6).tolist()
    return (x, y, z), (roll, pitch, yaw)


def inverse(matrix: Array) -> Array:
    return rigid(matrix[:3, :3].T, -matrix[:3, :3].T @ matrix[:3, 3])


def transform(matrix: Array, points: Array) -> Array:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def separation(a: Array, b: Array) -> tuple[float, float]:
    """The distance and the angle between two poses."""
    cosine = (np.trace(a[:3, :3].T @ b[:3, :3]) - 1) / 2
    return float(np.linalg.norm(a[:3, 3] - b[:3, 3])), float(np.arccos(np.clip(cosine, -1, 1)))


def to_vec3(values: ArrayLike) -> Vec3:
    return Vec3(*np.asarray(values, float).tolist())


def to_array(vector: Vec3) -> Array:
    return np.array([vector.x, vector.y, vector.z], float)


def to_pose(matrix: Array, frame: str) -> Pose:
    quaternion = _rotation().from_matrix(matrix[:3, :3]).as_quat()
    return Pose(to_vec3(matrix[:3, 3]), Quaternion(*quaternion.tolist()), frame)


def to_matrix(pose: Pose) -> Array:
    q = pose.orientation
    return rigid(_rotation().from_quat([q.x, q.y, q.z, q.w]).as_matrix(), to_array(pose.position))


def box_faces(low: Array, high: Array, spacing: float) -> Array:
    """A grid on every face of a box."""
    ticks = [np.linspace(a, b, int((b - a) / spacing) + 2) for a, b in zip(low, high, strict=True)]
    faces = []
    for axis in range(3):
        ends = [t[[0, -1]] if index == axis else t for index, t in enumerate(ticks)]
        faces.append(np.stack(np.meshgrid(*ends), axis=-1).reshape(-1, 3))
    return np.vstack(faces)


def in_box(points: Array, pose: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """The indices of the points that are in a box with this pose, and those points in its frame."""
    turn, origin = pose[:3, :3], pose[:3, 3]
    middle, reach = turn @ (low + high) / 2 + origin, np.abs(turn) @ (high - low) / 2
    near = in_bounds(points, middle - reach, middle + reach)
    if not len(near):
        return near, np.empty((0, 3))
    local = turn.T @ points.take(near, axis=0).T - (origin @ turn)[:, None]
    inside = np.logical_and.reduce((local > low[:, None]) & (local < high[:, None]))
    return near[inside], local.compress(inside, axis=1).T


def in_bounds(points: Array, low: Array, high: Array) -> Array:
    """The same indices, for a box along the axes. NumPy is slow along rows of three."""
    (x0, y0, z0), (x1, y1, z1), z = low.tolist(), high.tolist(), points[:, 2]
    near = ((z >= z0) & (z <= z1)).nonzero()[0]  # most are far away
    x, y, _ = points.take(near, axis=0).T
    return near[(x >= x0) & (x <= x1) & (y >= y0) & (y <= y1)]


def thin(points: Array, spacing: ArrayLike) -> Array:
    """The first of the points in each occupied cell of a grid."""
    x, y, z = np.floor(points / spacing).astype(np.int64).T
    cells = (x << 40) + (y << 20) + z
    if not len(cells):
        return points.copy()
    order = cells.argsort()  # a stable sort would take three times as long
    starts = np.append(0, np.diff(cells[order]).nonzero()[0] + 1)
    return points.take(np.minimum.reduceat(order, starts), axis=0)


def lies_within(point: Vec3, box: Box, slack: float = 0.0) -> bool:
    """Seen from above."""
    offset, cosine, sine = point - box.center, math.cos(box.yaw), math.sin(box.yaw)
    along, across = offset.x * cosine + offset.y * sine, offset.y * cosine - offset.x * sine
    return abs(along) < box.length / 2 + slack and abs(across) < box.width / 2 + slack


@cache
def _rotation() -> Any:
    """SciPy takes half a second to import, and reading a configuration needs none of it."""
    from scipy.spatial.transform import Rotation

    return Rotation
