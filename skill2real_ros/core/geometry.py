"""Rigid transforms as 4x4 matrices, named `target_from_source`, and their API counterparts."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from skill2real_ros.core.driver import Array
from skill2real_ros.core.types import Box, Pose, Quaternion, Vec3

Triple = tuple[float, float, float]


def rigid(rotation: ArrayLike, translation: ArrayLike) -> Array:
    matrix = np.eye(4)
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
    middle, reach = transform(pose, (low + high) / 2), np.abs(pose[:3, :3]) @ (high - low) / 2
    near = np.flatnonzero(np.abs(points[:, 2] - middle[2]) <= reach[2])  # most are far away
    for axis in (0, 1):
        near = near[np.abs(points[near, axis] - middle[axis]) <= reach[axis]]
    local = (points[near] - pose[:3, 3]) @ pose[:3, :3]
    within = (local > low) & (local < high)
    inside = within[:, 0] & within[:, 1] & within[:, 2]
    return near[inside], local[inside]


def thin(points: Array, spacing: ArrayLike) -> Array:
    """The first of the points in each occupied cell of a grid."""
    cells = np.floor(points / spacing).astype(np.int64)
    _, first = np.unique(cells @ [1 << 40, 1 << 20, 1], return_index=True)
    return points[first]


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
