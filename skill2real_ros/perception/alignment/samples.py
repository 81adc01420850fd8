"""A few hundred points of an image: of the work surface, of the robot, and of all else."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from skill2real_ros.config import Bounds
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import inverse, transform
from skill2real_ros.core.hull import PlacedHull
from skill2real_ros.perception.alignment.envelope import Envelope
from skill2real_ros.perception.projection import project

REACH = 0.04  # metres by which a point may be off, and still find what it belongs to
_COLUMNS = 170  # that an image is thinned to
_MOST = 300  # points of each kind
_BIN = 0.003
_MIN_SURFACE = 100  # points
_MIN_SPREAD = 0.045  # metres, of a patch wide enough to be the surface and not something on it
_MIN_WIDEST = 0.08  # and of the widest in any image
_LEVEL = 0.9  # cosine of the steepest tilt that a noisy normal of the surface may have
_RAISED = 0.005  # metres off the surface, beyond its noise
_JOINED = 0.02  # metres between sampled points of one thing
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
    plane: Array  # the lowest wide one that is nearly level
    surface: Array  # the same, if it is the work surface
    roughness: float  # the standard deviation about the plane
    raised: Array
    normals: Array  # of those
    tree: KDTree
    probes: Array  # indices of some of them
    arm: Array  # and of some that are near the robot

    @property
    def landmarks(self) -> Array:
        """Where an error of its pose matters."""
        return np.vstack([self.plane, self.raised[self.probes]])

    @property
    def width(self) -> float:
        """Of the plane, as a standard deviation across it."""
        if not len(self.plane):
            return 0.0
        return float(np.sqrt(np.linalg.eigvalsh(np.cov(self.plane.T))[1]))

    def near_the_arm(self, motion: Array) -> tuple[Array, Array]:
        """Points and their normals."""
        return transform(motion, self.raised[self.arm]), self.normals[self.arm] @ motion[:3, :3].T

    def motion(self, correction: Array) -> Array:
        """What a correction in the camera's own frame does to its points."""
        pose = self.frame.base_from_camera
        return pose @ correction @ inverse(pose)


def sample(views: Sequence[View], workspace: Bounds) -> list[Sample]:
    samples = [_sampled(view, *oriented(view.frame, workspace)) for view in views]
    widest = max(samples, key=lambda own: own.width)
    if widest.width < _MIN_WIDEST:
        return samples

    def is_surface(own: Sample) -> bool:
        is_near = own.width > 0 and abs(own.plane[:, 2].mean() - widest.plane[:, 2].mean()) < REACH
        return is_near and not _is_a_top(own, samples)

    return [replace(own, surface=own.plane) if is_surface(own) else own for own in samples]


def _sampled(view: View, points: Array, normals: Array) -> Sample:
    level = _some(points[normals[:, 2] > _LEVEL], 8 * _MOST)
    plane, roughness = points[:0], 0.0
    if len(level) and (found := _plane(level[level[:, 2] < _floor(level) + 2 * REACH])):
        plane, up, roughness = found
        is_raised = (points - plane.mean(axis=0)) @ up > _RAISED + 3 * roughness
        points, normals = points[is_raised], normals[is_raised]
    even, envelope = evenly(points), Envelope(view.robot)
    arm = _of_the_arm(view, envelope, points, _some(even, 6 * _MOST))
    return Sample(
        *(view.camera, view.frame, envelope, _some(plane), plane[:0], roughness),
        *(points, normals, KDTree(points, balanced_tree=False), _some(even), arm[:_MOST]),
    )


def _floor(level: Array) -> float:
    """The height of the lowest level points, strays aside."""
    return float(np.percentile(level[:, 2], 3))


def _of_the_arm(view: View, envelope: Envelope, points: Array, chosen: Array) -> Array:
    """Those near the robot, unless they are part of something that reaches away from it."""
    corners = [transform(pose, hull.vertices) for hull, pose in view.robot]
    if not len(chosen) or np.isfinite(project(view.frame, np.vstack(corners))[1]).sum() < 10:
        return chosen[:0]
    pairs = KDTree(points[chosen]).query_pairs(_JOINED, output_type="ndarray")
    links = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(chosen),) * 2)
    groups = connected_components(links, directed=False)[1]
    is_far = envelope.outside(points[chosen], 1.5 * REACH)
    far_shares = np.bincount(groups, is_far) / np.bincount(groups)
    return chosen[~is_far & (far_shares[groups] < 0.05)]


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
    return any(
        np.isfinite(other.tree.query(own.plane, distance_upper_bound=0.008)[0]).mean() > 0.5
        for other in samples
        if other is not own and len(other.plane)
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
