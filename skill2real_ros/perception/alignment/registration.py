"""The camera poses that best explain some images, by Gauss-Newton steps from coarse to fine.

All must show one level surface and the same things, and the robot within its shapes. What that
leaves open stays as it was stated.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import inverse, rigid, transform
from skill2real_ros.perception.alignment.envelope import SCALES
from skill2real_ros.perception.alignment.samples import REACH, Sample

Corrections = dict[str, Array]  # for each camera, in its own frame

_STEPS = 6  # at most, at each scale
# Standard errors. A point's is large, since the errors of neighbours are alike.
_STATED = 0.01  # metres, and radians
_ON_THE_SURFACE, _ON_A_THING, _ON_THE_ARM = 0.002, 0.004, 0.004
_SAME_SIDE = 0.7  # cosine between the normals of two points of one patch


class _Equations:
    """The unknowns are a small motion of each camera, and then the height of the surface."""

    def __init__(self, corrections: Corrections) -> None:
        self._corrections = corrections
        self._columns = {name: slice(6 * i, 6 * i + 6) for i, name in enumerate(corrections)}
        twists = np.array(list(map(_twist, corrections.values())))
        # A pose that is already far off says little: most are nearly right, and some are anything.
        doubts = _STATED**2 + np.square(twists.reshape(-1, 3)).sum(axis=1)
        weights = np.append(np.repeat(1 / doubts, 3), 1.0)
        self._matrix = np.diag(weights)
        self._vector = weights * np.append(twists, 0)

    def slopes(self, own: Sample, points: Array, normals: Array) -> Array:
        """Of the points' distances along the normals, as their camera moves."""
        pose = own.frame.base_from_camera @ self._corrections[own.camera]
        local, turned = transform(inverse(pose), points), normals @ pose[:3, :3]
        slopes = np.zeros((len(points), len(self._vector)))
        slopes[:, self._columns[own.camera]] = np.hstack([turned, np.cross(local, turned)])
        return slopes

    def add(self, slopes: Array, gaps: Array, weights: Array) -> None:
        self._matrix += (slopes.T * weights) @ slopes
        self._vector += (slopes.T * weights) @ gaps

    def solved(self) -> Corrections:
        step = -np.linalg.solve(self._matrix, self._vector)
        moves = {name: step[columns] for name, columns in self._columns.items()}
        return {
            name: self._corrections[name]
            @ rigid(Rotation.from_rotvec(move[3:]).as_matrix(), move[:3])
            for name, move in moves.items()
        }


def register(samples: Sequence[Sample]) -> Corrections:
    corrections = {own.camera: np.eye(4) for own in samples}
    for scale in np.maximum(SCALES, max(own.roughness for own in samples)):
        for _ in range(_STEPS):
            before, corrections = corrections, _step(samples, corrections, scale)
            if all(np.abs(corrections[n] - before[n]).max() < scale / 16 for n in before):
                break
    return corrections


def agreement(
    samples: Sequence[Sample], corrections: Corrections, camera: str, margin: float
) -> int:
    """How many points of things one camera shares with other images."""
    motions = {own: own.motion(corrections[own.camera]) for own in samples}
    return sum(
        int((np.abs(gaps) < margin).sum())
        for own, other, _, _, gaps in _matches(motions, 2 * _ON_A_THING)
        if camera in (own.camera, other.camera)
    )


def _step(samples: Sequence[Sample], corrections: Corrections, scale: float) -> Corrections:
    equations = _Equations(corrections)
    motions = {own: own.motion(corrections[own.camera]) for own in samples}
    surfaces = {own: transform(motions[own], own.surface) for own in samples}
    heights = np.concatenate([points[:, 2] for points in surfaces.values()])
    for own, points in surfaces.items():
        if len(points):
            slopes = equations.slopes(own, points, np.tile([0.0, 0, 1], (len(points), 1)))
            slopes[:, -1] = -1
            weight = np.hypot(_ON_THE_SURFACE, 4 * own.roughness) ** -2
            equations.add(slopes, points[:, 2] - heights.mean(), np.full(len(points), weight))
        points, facing = own.near_the_arm(motions[own])
        gaps, normals, weights = own.envelope.pulls(points, facing, scale)
        error = np.hypot(_ON_THE_ARM, 4 * own.roughness)
        equations.add(equations.slopes(own, points, normals), gaps, weights / error**2)
    for own, other, points, normals, gaps in _matches(motions, min(REACH, 4 * scale)):
        slopes = equations.slopes(own, points, normals) - equations.slopes(other, points, normals)
        error = np.hypot(_ON_A_THING, 4 * max(own.roughness, other.roughness))
        equations.add(slopes, gaps, 1 / (1 + np.square(gaps / scale)) ** 2 / error**2)
    return equations.solved()


def _matches(
    motions: dict[Sample, Array], reach: float
) -> Iterator[tuple[Sample, Sample, Array, Array, Array]]:
    """Points of one image, with the normals of and the gaps to the nearest patches of another."""
    for (own, motion), (other, theirs) in permutations(motions.items(), 2):
        across = inverse(theirs) @ motion
        points = transform(across, own.raised[own.probes])
        nearest = other.tree.query(points, distance_upper_bound=reach)[1]
        found = np.flatnonzero(nearest < len(other.raised))
        normals = other.normals[nearest[found]]
        alike = (own.normals[own.probes[found]] @ across[:3, :3].T * normals).sum(1) > _SAME_SIDE
        found, normals = found[alike], normals[alike]
        gaps = ((points[found] - other.raised[nearest[found]]) * normals).sum(axis=1)
        yield own, other, transform(theirs, points[found]), normals @ theirs[:3, :3].T, gaps


def _twist(correction: Array) -> Array:
    return np.append(correction[:3, 3], Rotation.from_matrix(correction[:3, :3]).as_rotvec())
