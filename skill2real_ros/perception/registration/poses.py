"""The six-degree pose of a taught part: ICP from many starts, judged against the depth images."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import inverse, rigid, transform
from skill2real_ros.perception.registration.surfaces import PartSurface

_YAWS = 12
_TUMBLES = 300  # starts for a part that does not lie on a face
_GOOD = 0.85  # a fit that ends the search
_FEW, _MANY = 60, 400  # points for all starts, and for the best
_FINALISTS = 6
_DAMPING = 0.005  # which holds a part still along a face that is all there is in view
_REFUTATION = 4.0  # what a share of the model in free space costs
_EXACT = 0.0012  # metres of tolerance for a camera without noise
_STRIDE, _AROUND = 10, 50  # pixels over which its ripple is measured, and around the thing


class Fit(NamedTuple):
    pose: Array  # base from the surface's frame
    score: float  # from 0 to 1


class Sight:
    """What the cameras saw of one thing, and around it. Nothing lies below the `floor`."""

    def __init__(
        self, pixels: Mapping[str, Array], frames: Mapping[str, Frame], floor: float
    ) -> None:
        self._floor = floor
        self._cameras = []
        clouds, eyes, tolerances = [], [], []
        for camera, own in pixels.items():
            frame = frames[camera]
            if len(own := own[np.isfinite(frame.depth.ravel()[own])]):
                clouds.append(frame.points_at(own))
                eyes.append(np.tile(frame.base_from_camera[:3, 3], (len(own), 1)))
                tolerance = _EXACT + 1.5 * _ripple(frame.depth, own)
                tolerances.append(np.full(len(own), tolerance))
                # The nearest around each pixel, since depth is least sure at an edge.
                near = cv2.erode(np.nan_to_num(frame.depth), np.ones((3, 3), np.uint8))
                pose = inverse(frame.base_from_camera)
                self._cameras.append((pose, frame.intrinsics, near - 2 * tolerance - 0.002))
        points = np.vstack(clouds)
        kept = np.random.default_rng(0).permutation(len(points))[:_MANY]
        self.points, rays = points[kept], (np.vstack(eyes) - points)[kept]
        ranges = np.linalg.norm(rays, axis=1)
        self.rays = rays / ranges[:, None]  # toward the camera
        self.tolerances = np.concatenate(tolerances)[kept]

    def refuted(self, points: Array) -> Array:
        """Which of some points (..., 3) lie where a camera sees through, or under the floor."""
        wrong = points[..., 2] < self._floor - self.tolerances.mean() - 0.002
        for pose, intrinsics, depth in self._cameras:
            seen = transform(pose, points) @ intrinsics.T
            ahead = np.maximum(seen[..., 2], 1e-3)
            x, y = (np.rint(seen[..., n] / ahead).astype(int) for n in (0, 1))
            within = (x >= 0) & (x < depth.shape[1]) & (y >= 0) & (y < depth.shape[0])
            wrong |= within & (depth[y * within, x * within] > ahead)
        return wrong


def _ripple(depth: Array, pixels: Array) -> float:
    """Metres by which a camera bends what is around some pixels, most of which is flat."""
    y, x = (
        slice(max(0, a.min() - _AROUND), a.max() + _AROUND, 2)
        for a in np.divmod(pixels, depth.shape[1])
    )
    near, n = 1 / depth[y, x], _STRIDE // 2
    bends = np.abs(near[:, 2 * n :] + near[:, : -2 * n] - 2 * near[:, n:-n]) / near[:, n:-n] ** 2
    return float(np.percentile(known, 40)) if len(known := bends[np.isfinite(bends)]) else 0.0


def register(surface: PartSurface, sight: Sight) -> Fit:
    """First as if it lay on a face. Of poses that fit alike, the most upright is chosen."""
    fit = _best(surface, sight, _lying(surface))
    if fit.score < _GOOD:
        fit = max(fit, _best(surface, sight, _tumbled()), key=lambda own: own.score)
    return fit


def _lying(surface: PartSurface) -> Array:
    downs = [-np.eye(3)[2]]
    for down in (*surface.faces, *np.eye(3), *-np.eye(3)):
        downs += [down] * all(down @ other < 0.95 for other in downs)
    yaws = Rotation.from_rotvec(np.outer(np.arange(_YAWS) * 2 * np.pi / _YAWS, [0, 0, 1]))
    tilts = (Rotation.align_vectors([[0, 0, -1]], [down])[0] for down in downs)
    return np.vstack([(yaws * tilt).as_matrix() for tilt in tilts])


@cache
def _tumbled() -> Array:
    return Rotation.from_quat(np.random.default_rng(0).normal(size=(_TUMBLES, 4))).as_matrix()


def _best(surface: PartSurface, sight: Sight, turns: Array) -> Fit:
    """Poses are a stack of rotations and one of translations."""
    model, facing = surface.points[:300], sight.rays.mean(axis=0) @ turns
    shown = np.maximum(facing @ surface.normals[:300].T, 1e-6)
    middles = shown @ model / shown.sum(axis=1, keepdims=True)
    shifts = sight.points.mean(axis=0) - np.einsum("sij,sj->si", turns, middles)
    for count, rounds, kept in (
        (_FEW, 6, 5 * _FINALISTS),
        (2 * _FEW, 5, _FINALISTS),
        (_MANY, 6, 1),
    ):
        for _ in range(rounds):
            turns, shifts = _step(surface, sight, turns, shifts, count)
        scores = _scores(surface, sight, turns, shifts, count)
        best = np.argsort(-scores - 0.005 * turns[:, 2, 2])[:kept]
        turns, shifts, scores = turns[best], shifts[best], scores[best]
    return Fit(rigid(turns[0], shifts[0]), float(scores[0]))


def _pairs(
    surface: PartSurface, sight: Sight, turns: Array, shifts: Array, count: int
) -> tuple[Array, Array, Array, Array]:
    """In the part's frame: seen points, their offsets, normals, and whether those face a camera."""
    local = (sight.points[:count] - shifts[:, None]) @ turns
    near = surface.tree.query(local)[1] if count == _MANY else surface.roughly_nearest(local)
    normals = surface.normals.take(near, axis=0)
    facing = _dot(normals, sight.rays[:count] @ turns) > -0.3
    return local, local - surface.points.take(near, axis=0), normals, facing


def _dot(a: Array, b: Array) -> Array:
    """NumPy's own sums are slow along rows of three."""
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1] + a[..., 2] * b[..., 2]


def _step(
    surface: PartSurface, sight: Sight, turns: Array, shifts: Array, count: int
) -> tuple[Array, Array]:
    """One of point-to-plane ICP, with Cauchy weights."""
    local, offsets, normals, facing = _pairs(surface, sight, turns, shifts, count)
    distances = np.sqrt(_dot(offsets, offsets))[..., None]
    # Beyond an edge, the way back is not along the normal.
    normals = np.where(distances > 2 * surface.spacing, offsets / (distances + 1e-9), normals)
    gaps = _dot(offsets, normals)
    scale = np.maximum(sight.tolerances[:count], 3 * np.abs(gaps).mean(axis=1, keepdims=True))
    weights = np.where(facing, 1, 0.2) / (1 + (gaps / scale) ** 2)
    reach = float(surface.size.max()) / 2
    rows = np.concatenate([np.cross(local / reach, normals), normals], axis=2)
    weighted = (rows * weights[..., None]).transpose(0, 2, 1)
    stiffness = weighted @ rows + _DAMPING * weights.sum(axis=1)[:, None, None] * np.eye(6)
    motion = -np.linalg.solve(stiffness, weighted @ gaps[..., None])[..., 0]
    turns = turns @ Rotation.from_rotvec(-motion[:, :3] / reach).as_matrix()
    return turns, shifts - np.einsum("sij,sj->si", turns, motion[:, 3:])


def _scores(surface: PartSurface, sight: Sight, turns: Array, shifts: Array, count: int) -> Array:
    """How much of what was seen lies on the model, less for what of the model is not there."""
    local, offsets, normals, facing = _pairs(surface, sight, turns, shifts, count)
    if count == _MANY:
        gaps = surface.gaps(local.reshape(-1, 3)).reshape(len(turns), -1)
    else:
        across = np.abs(_dot(offsets, normals))
        gaps = np.maximum(across, np.sqrt(_dot(offsets, offsets)) - 2 * surface.spacing)
    near = np.exp(-((gaps / sight.tolerances[:count]) ** 2))
    explained = (near * np.where(facing, 1, 0.7)).mean(axis=1)
    placed = surface.points[: 2 * count] @ turns.transpose(0, 2, 1) + shifts[:, None]
    return explained * np.exp(-_REFUTATION * sight.refuted(placed).mean(axis=1))
