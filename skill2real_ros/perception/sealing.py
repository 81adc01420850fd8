"""Where a suction cup could seal on a seen surface. Choosing among them is a skill's business."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import rigid, thin, to_pose
from skill2real_ros.core.hull import clearance
from skill2real_ros.core.types import Grasp
from skill2real_ros.perception.grasping import Hand
from skill2real_ros.perception.recognition.top_views import CELL, TopView

_MOST_TILT = 0.8  # radians of the surface from level
_LEVEL = 0.08  # within which a tilt is taken for the camera's noise
_UNEVEN = 0.06  # diameters by which the surface under the lip may leave a plane
_NOISE = 0.0008  # metres more, for the camera
_BLUR = 0.001  # by which a camera widens a thing
_MARGINS = np.array([0.0, 0.002, 0.004, 0.007, 0.011])  # of flat surface around the lip
_MOST_TRIED, _MOST_KEPT = 400, 24
_NEAREST = 5  # points that give the surface's height at a spot
_FAR = 0.05
_TURN = np.arange(16) * np.pi / 8


class Seat(NamedTuple):
    point: Array
    normal: Array
    width: float  # of the flat patch around it, up to a little more than the cup's

    def tool(self, across: Array) -> Array:
        """The pose of a cup on it, with its y as near to a direction as may be."""
        z = -self.normal if self.normal[2] < np.cos(_LEVEL) else np.array([0.0, 0.0, -1.0])
        x = np.cross(across, z)
        x /= np.linalg.norm(x)
        return rigid(np.column_stack([x, np.cross(z, x), z]), self.point)


def seats(points: Array, diameter: float) -> list[Seat]:
    """The widest first, and of those the nearest to the middle of the thing.

    The whole lip must lie on points of one plane, with no hole and no bump inside it.
    """
    if len(points) < 3 * _NEAREST:
        return []
    tree, radius = KDTree(points), diameter / 2
    spacing = float(np.median(tree.query(points[:: len(points) // 200 + 1], 5)[0][:, -1]))
    middle = thin(points * [1, 1, 0], 0.004).mean(axis=0)
    centres, normals = _planes(tree, _trials(tree, middle, radius), radius + spacing)
    if not len(centres):
        return []
    across = np.cross(normals, [1.0, 0.0, 0.0])
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    axes = np.stack([across, np.cross(normals, across)], axis=1)
    ways = np.column_stack([np.cos(_TURN), np.sin(_TURN)]) @ axes
    radii = np.append(np.array([0.0, 0.35, 0.7]) * radius, radius + _BLUR + _MARGINS)
    spots = centres[:, None, None] + radii[:, None, None] * ways[:, None]
    level, allowed = np.zeros(spots.shape[:-1]), _UNEVEN * diameter + _NOISE
    for _ in range(2):  # on a slope, the nearest points are not those straight below
        sought = spots + level[..., None] * normals[:, None, None]
        offsets = points[tree.query(sought, _NEAREST)[1]] - spots[..., None, :]
        heights = np.einsum("crtki,ci->crtk", offsets, normals)
        level = np.median(heights, axis=-1)
    aside = np.sqrt(np.maximum((offsets**2).sum(axis=-1) - heights**2, 0)).min(axis=-1)
    # On a dome, the lip lies evenly below the middle.
    level -= np.where(radii[:, None] >= radius, level.mean(axis=-1, keepdims=True), 0)
    is_flat = ((aside < max(0.0015, 0.85 * spacing)) & (np.abs(level) < allowed)).all(axis=-1)
    rings = np.logical_and.accumulate(is_flat, axis=1).sum(axis=1)
    found = [
        Seat(centres[n], normals[n], float(2 * (radii[rings[n] - 1] - _BLUR)))
        for n in np.flatnonzero(rings > len(radii) - len(_MARGINS))
    ]
    return sorted(found, key=lambda s: (-s.width, np.linalg.norm((s.point - middle)[:2])))


def spread(found: list[Seat], apart: float, most: int) -> list[Seat]:
    kept: list[Seat] = []
    for seat in found:
        gaps = (np.linalg.norm(seat.point - other.point) for other in kept)
        if len(kept) < most and min(gaps, default=1.0) > apart:
            kept.append(seat)
    return kept


def has_seat(plan: TopView, diameter: float) -> bool:
    cells = np.argwhere(plan.mask)
    return bool(seats(np.column_stack([cells * CELL, plan.heights[plan.mask]]), diameter))


def propose_seals(points: Array, others: Array, hand: Hand, diameter: float) -> list[Grasp]:
    """With the lip on the surface and square to it. Each is well apart from those before it."""
    others = others[np.linalg.norm(others[:, :2] - points[:, :2].mean(axis=0), axis=1) < 0.4]
    grasps, top, hulls = [], points[:, 2].max(), hand.hulls(0.0)
    for seat in spread(seats(points, diameter), diameter / 5, _MOST_KEPT):
        (point, normal, width), tool = seat, seat.tool(hand.closing)
        placed = [(hull, tool @ pose) for hull, pose in hulls]
        above = points[(points - point) @ normal > diameter / 4]  # its own rim or handle
        if clearance(placed, above, 0.001) > 0:
            pose, room = to_pose(tool, hand.base_frame), clearance(placed, others, _FAR)
            grasps.append(Grasp(pose, "seal", width, diameter, float(top - point[2]), room))
    return grasps


def _trials(tree: KDTree, middle: Array, radius: float) -> Array:
    """A grid through the middle of the thing, laid on its top."""
    points = tree.data
    low, high = points.min(axis=0)[:2] - middle[:2], points.max(axis=0)[:2] - middle[:2]
    step = max(radius / 5, float(np.sqrt(np.prod(high - low) / _MOST_TRIED)))
    lines = (np.arange(np.ceil(a / step), b / step) * step for a, b in zip(low, high, strict=True))
    grid = np.stack(np.meshgrid(*lines), axis=-1).reshape(-1, 2) + middle[:2]
    gaps, nearest = KDTree(points[:, :2]).query(grid, _NEAREST)
    return np.column_stack([grid, points[nearest, 2].max(axis=1)])[gaps[:, 0] < radius / 2]


def _planes(tree: KDTree, trials: Array, reach: float) -> tuple[Array, Array]:
    """Points and upward normals, of those that a cup can face. A refit leaves out the sides."""
    centres, normals = [], []
    for trial, near in zip(trials, tree.query_ball_point(trials, reach), strict=True):
        patch = tree.data[near]
        for _ in range(2):
            if len(patch) < 2 * _NEAREST:
                break
            mean = patch.mean(axis=0)
            normal = np.linalg.eigh((patch - mean).T @ (patch - mean))[1][:, 0]
            off = np.abs((patch - mean) @ normal)
            patch = patch[off <= max(_NOISE, 2 * off.std())]
        else:
            if abs(normal[2]) > np.cos(_MOST_TILT):
                centres.append(trial - [0, 0, (trial - mean) @ normal / normal[2]])
                normals.append(normal * np.sign(normal[2]))
    return np.reshape(centres, (-1, 3)), np.reshape(normals, (-1, 3))
