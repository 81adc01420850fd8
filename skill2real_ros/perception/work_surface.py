"""Finding the work surface in a frame that comes with no cell, and perhaps with no pose."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from skill2real_ros.config import Bounds
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.geometry import inverse, rigid, transform
from skill2real_ros.perception.segmentation.shades import contrast, shades

_COLUMNS = 120  # of the grid of pixels that planes are fitted to
_TRIALS, _PLANES = 150, 4
_ON_IT = 0.005  # metres, at up to 1 m
_FOCUS = 0.3  # share of the picture's size at which a pixel counts for 60% of one in the middle
_RIVAL = 0.3  # share of the largest plane's weight at which another is considered
_LEVEL = np.radians(12)
_FURNITURE = 0.3  # metres between a table and the floor, at the least
_RANGE = 2.0  # metres from the camera, unless the surface's middle is near that
_MARGIN = 0.25  # by which things may reach beyond what is seen of the surface
_TALLEST = 0.6
_SAME_COLOR = 0.15


@dataclass(frozen=True, eq=False)
class WorkSurface:
    base_from_camera: Array  # with which the surface is level
    height: float
    outline: Array  # (n, 2), convex

    @property
    def workspace(self) -> Bounds:
        low = [*(self.outline.min(axis=0) - _MARGIN).tolist(), self.height - 0.05]
        high = [*(self.outline.max(axis=0) + _MARGIN).tolist(), self.height + _TALLEST]
        return Bounds.model_construct(low=tuple(low), high=tuple(high))

    def beyond(self, points: Array) -> Array:
        """How far each is outside the outline, seen from above. Negative within it."""
        return np.array(
            [-cv2.pointPolygonTest(self.outline, xy, True) for xy in points[:, :2].tolist()]
        )


@dataclass(frozen=True, eq=False)
class _Plane:
    normal: Array  # toward the camera, in its frame
    distance: float
    own: Array  # which of the grid's points lie on it
    weight: float


def find_work_surface(frame: Frame, posed: bool) -> WorkSurface:
    """Without a pose, the origin is in the surface's middle, with x to the right and z up."""
    stride = max(1, frame.depth.shape[1] // _COLUMNS)
    grid = Frame(frame.color, frame.depth, frame.intrinsics, np.eye(4)).points(stride).astype(float)
    planes = _planes(grid)
    if not planes:
        raise Skill2RealError(ErrorCode.NO_DEPTH, "the depth image shows no flat surface")
    up = frame.base_from_camera[2, :3]
    if posed and not (level := [p for p in planes if p.normal @ up > np.cos(_LEVEL)]):
        tilt = np.degrees(np.arccos(np.clip(_supporting(planes).normal @ up, -1, 1)))
        why = (
            f"the camera's pose puts the surface {tilt:.0f} degrees off level. It must be of the "
            "optical frame (z forward, y down), with the quaternion as x, y, z, w; or leave it out"
        )
        raise Skill2RealError(ErrorCode.INVALID_FILE, why)
    plane = _supporting(level if posed else planes)
    points = grid[_main_part(plane, grid, frame.color[::stride, ::stride])]
    middle = np.median(points, axis=0)
    middle -= (middle @ plane.normal + plane.distance) * plane.normal
    pose = _levelled(frame.base_from_camera, plane, middle) if posed else _upright(plane, middle)
    near = points[points[:, 2] < max(_RANGE, 1.5 * middle[2])]
    outline = cv2.convexHull(transform(pose, near)[:, :2].astype(np.float32))[:, 0]
    return WorkSurface(pose, float(transform(pose, middle)[2]), outline)


def _planes(grid: Array) -> list[_Plane]:
    """The largest few, by RANSAC on neighbouring points. The picture's middle counts most."""
    rows, columns = np.indices(grid.shape[:2])
    off = np.hypot(rows / grid.shape[0] - 0.5, columns / grid.shape[1] - 0.5)
    weights, free = np.exp(-0.5 * (off / _FOCUS) ** 2), np.isfinite(grid[..., 2])
    random, planes = np.random.default_rng(0), list[_Plane]()
    while len(planes) < _PLANES and free.sum() > 0.02 * free.size:
        points, weight, cells = grid[free], weights[free], np.argwhere(free)
        reach = _ON_IT * np.maximum(1, points[:, 2]) ** 2
        first = cells[random.choice(len(cells), _TRIALS, p=weight / weight.sum())]
        corners = first + random.integers(-12, 13, (3, _TRIALS, 2))
        a, b, c = grid[tuple(np.moveaxis(corners.clip(0, np.subtract(free.shape, 1)), 2, 0))]
        normals = np.nan_to_num(np.cross(b - a, c - a))
        normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12
        near = np.abs(points @ normals.T - (a * normals).sum(axis=1)) < reach[:, None]
        own = near[:, (weight @ near * normals.any(axis=1)).argmax()]
        for _ in range(4):
            if own.sum() < 0.01 * free.size:
                return planes
            center = np.average(points[own], axis=0, weights=reach[own] ** -2)
            normal = np.linalg.eigh(np.cov(points[own].T, aweights=reach[own] ** -2))[1][:, 0]
            gaps = np.abs((points - center) @ normal)
            own = gaps < reach
        normal *= -np.sign(normal @ center)
        mask = np.zeros_like(free)
        mask[free] = own
        planes.append(_Plane(normal, float(-normal @ center), mask, float(weight[own].sum())))
        free[free] = gaps > 2 * reach
    return planes


def _supporting(planes: list[_Plane]) -> _Plane:
    """The largest may be a wall or a box's front, the floor, or the top of a flat box."""
    best = max(planes, key=lambda plane: plane.weight)
    rivals = [plane for plane in planes if plane.weight > _RIVAL * best.weight]
    for other in rivals:  # a camera is seldom upside down, so that up is -y
        if abs(other.normal @ best.normal) < 0.3 and other.normal[1] < best.normal[1] - 0.3:
            best = other
    for other in rivals:
        drop = other.distance - best.distance
        is_parallel = other.normal @ best.normal > np.cos(_LEVEL)
        if is_parallel and (drop < -_FURNITURE or (0 < drop < _FURNITURE and _around(other, best))):
            best = other
    return best


def _around(outer: _Plane, inner: _Plane) -> bool:
    """Whether most of one lies within the other's outline, in the picture."""
    filled = np.zeros(outer.own.shape, np.uint8)
    cv2.fillConvexPoly(filled, cv2.convexHull(cv2.findNonZero(outer.own.astype(np.uint8))), 1)
    return bool(filled[inner.own].mean() > 0.8)


def _main_part(plane: _Plane, grid: Array, color: Array) -> Array:
    """Without the lines along which the plane cuts walls, and without chairs and other tables.

    Things may part what is seen of one table, whereas the floor shows between two.
    """
    wide = ndimage.binary_opening(plane.own, np.ones((3, 3)))
    labels = ndimage.label(wide if wide.any() else plane.own)[0]
    sizes, tints = np.bincount(labels.ravel())[1:], shades(color)
    kept = main = labels == 1 + sizes.argmax()
    sides = ndimage.label(~(grid @ plane.normal + plane.distance < -0.05))[0]
    for own in (labels == 1 + index for index in np.flatnonzero(sizes > 0.02 * sizes.max())):
        unlike = contrast(np.median(tints[own], axis=0), np.median(tints[main], axis=0))
        if sides[own][0] == sides[main][0] and unlike < _SAME_COLOR:
            kept = kept | own
    return kept


def _levelled(pose: Array, plane: _Plane, middle: Array) -> Array:
    """Turned about the surface's middle, by what the pose is out."""
    turn = Rotation.align_vectors([0, 0, 1], pose[:3, :3] @ plane.normal)[0].as_matrix()
    pivot = transform(pose, middle)
    return rigid(turn, pivot - turn @ pivot) @ pose


def _upright(plane: _Plane, middle: Array) -> Array:
    up = plane.normal
    right = np.eye(3)[0 if abs(up[0]) < 0.9 else 2]
    right = (right := right - (right @ up) * up) / np.linalg.norm(right)
    return inverse(rigid(np.column_stack([right, np.cross(up, right), up]), middle))
