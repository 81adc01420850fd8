"""A few hundred points of an image: of the work surface, of the robot, and of all else."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.spatial import KDTree

from skill2real_ros.config import Bounds
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import inverse, transform
from skill2real_ros.core.hull import PlacedHull
from skill2real_ros.perception.alignment.envelope import Envelope

REACH = 0.04  # metres by which a point may be off, and still find what it belongs to
_COLUMNS = 170  # that an image is thinned to
_MOST = 300  # points of each kind
_BIN = 0.003
_MIN_SURFACE = 100  # points
_MIN_SPREAD = 0.045  # metres, of a patch wide enough to be the surface and not something on it
_LEVEL = 0.9  # cosine of the steepest tilt that a noisy normal of the surface may have
_RAISED = 0.005  # metres off the surface, beyond its noise
_BEND = 0.008  # of the range, by which a pixel may lie off the line between its neighbours


@dataclass(frozen=True, eq=False)
class View:
    camera: str
    frame: Frame
    robot: Sequence[PlacedHull]  # as it stood then


@dataclass(frozen=True, eq=False)
class Sample:
    """Points and normals are in the base frame, by the pose that came with the image."""

    camera: str
    frame: Frame
    envelope: Envelope
    surface: Array
    roughness: float  # the standard deviation about the surface's plane
    raised: Array
    normals: Array  # of those
    tree: KDTree
    probes: Array  # indices of some of them
    arm: Array  # and of some that are near the robot

    @property
    def landmarks(self) -> Array:
        """Where an error of its pose matters."""
        return np.vstack([self.surface, self.raised[self.probes]])

    def near_the_arm(self, motion: Array) -> tuple[Array, Array]:
        """Points and their normals."""
        return transform(motion, self.raised[self.arm]), self.normals[self.arm] @ motion[:3, :3].T

    def motion(self, correction: Array) -> Array:
        """What a correction in the camera's own frame does to its points."""
        pose = self.frame.base_from_camera
        return pose @ correction @ inverse(pose)


def sample(views: Sequence[View], workspace: Bounds) -> list[Sample]:
    clouds = [oriented(view.frame, workspace) for view in views]
    levels = [points[normals[:, 2] > _LEVEL] for points, normals in clouds]
    heights = np.concatenate([points[:, 2] for points in levels])
    rough = _peak(heights, 1.0) if len(heights) else 0.0
    samples = [
        _sampled(view, *cloud, level[np.abs(level[:, 2] - rough) < REACH])
        for view, cloud, level in zip(views, clouds, levels, strict=True)
    ]
    return [
        replace(own, surface=own.surface[:0]) if _is_a_top(own, samples) else own for own in samples
    ]


def _sampled(view: View, points: Array, normals: Array, level: Array) -> Sample:
    surface, roughness = level[:0], 0.0
    if plane := _plane(level):
        surface, up, roughness = plane
        is_raised = (points - surface.mean(axis=0)) @ up > _RAISED + 3 * roughness
        points, normals = points[is_raised], normals[is_raised]
    even = evenly(points)
    envelope = Envelope(view.robot)
    some = _some(even, 4 * _MOST)
    arm = some[~envelope.outside(points[some], 1.5 * REACH)][:_MOST]
    return Sample(
        *(view.camera, view.frame, envelope, _some(surface), roughness),
        *(points, normals, KDTree(points, balanced_tree=False), _some(even), arm),
    )


def oriented(frame: Frame, workspace: Bounds) -> tuple[Array, Array]:
    """The points in the workspace that lie on smooth surfaces, and their normals."""
    stride = max(1, round(frame.depth.shape[1] / _COLUMNS))
    grid = frame.points(stride)
    smooth = cv2.blur(np.nan_to_num(grid, nan=1e3), (3, 3))
    is_smooth = np.abs(smooth - grid).max(axis=2) < _BEND * frame.depth[::stride, ::stride]
    is_inside = ((grid > workspace.low) & (grid < workspace.high)).all(axis=2)
    rows, columns = np.add(np.nonzero((is_smooth & is_inside)[1:-1, 1:-1]), 1)
    normals = np.cross(
        grid[rows + 1, columns] - grid[rows - 1, columns],
        grid[rows, columns + 1] - grid[rows, columns - 1],
    )
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-20
    return grid[rows, columns].astype(float), normals


def _plane(points: Array) -> tuple[Array, Array, float] | None:
    """The lowest wide one among nearly level points: its points, its normal and their spread."""
    points = _some(points, 8 * _MOST)
    if len(points) < _MIN_SURFACE:
        return None
    # A tilt smears the heights, so it is taken out first: the one that stacks them most tightly.
    slopes = np.linspace(-0.05, 0.05, 11)
    tilts = np.array([[x, y, 1] for x in slopes for y in slopes])
    bins = (_some(points) @ tilts.T / _BIN).astype(int)
    up = tilts[np.argmax([np.square(np.bincount(own)).sum() for own in (bins - bins.min()).T])]
    gaps, reach = points @ up - _peak(points @ up, 0.5), 2 * _BIN
    for _ in range(4):
        own = points[np.abs(gaps) < reach]
        if len(own) < _MIN_SURFACE:
            return None
        spreads, axes = np.linalg.eigh(np.cov(own.T))
        up, roughness = axes[:, 0] * np.sign(axes[2, 0]), float(np.sqrt(abs(spreads[0])))
        gaps, reach = (points - own.mean(axis=0)) @ up, max(2.5 * roughness, 0.001)
    return (own, up, roughness) if np.sqrt(spreads[1]) > _MIN_SPREAD else None


def _is_a_top(own: Sample, samples: Sequence[Sample]) -> bool:
    """Its plane is that of something which another camera sees standing on the surface."""
    return len(own.surface) > 0 and any(
        np.isfinite(other.tree.query(own.surface, distance_upper_bound=0.008)[0]).mean() > 0.5
        for other in samples
        if other is not own and len(other.surface)
    )


def _peak(heights: Array, share: float) -> float:
    """The lowest height that is at least `share` as common as the commonest."""
    counts = np.bincount(((heights - heights.min()) / _BIN).astype(int))
    return float(heights.min() + (np.argmax(counts >= share * counts.max()) + 0.5) * _BIN)


def evenly(points: Array) -> Array:
    """Indices of one point in each small cube, so that what is near a camera counts no more."""
    return np.unique(np.floor(points / 0.005) @ [1, 1e4, 1e8], return_index=True)[1]


def _some(values: Array, most: int = _MOST) -> Array:
    return values[np.random.default_rng(0).permutation(len(values))[:most]]
