"""Whether a scene still stands, by comparing new images of fixed cameras with its own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import cv2
import numpy as np
from scipy.spatial import KDTree

from skill2real_ros.config import Bounds
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import thin
from skill2real_ros.core.hull import PlacedHull
from skill2real_ros.perception.instances import Instance
from skill2real_ros.perception.measurement import solid
from skill2real_ros.perception.noise import noise_of
from skill2real_ros.perception.scene import Scene

_LEAST = 0.005  # metres of depth that count as a change, beside noise
_DEVIATIONS = 3
_RIPPLE = 3.5  # times as many, where the colour is as it was
_ROBOT_SKIN = 0.02
_KNOWN = 0.012  # from the points of a thing, within which a new point is of that thing
_TOUCHING = 0.004
_SEEN_THROUGH = 0.04  # share of a thing's pixels
_TINTED, _RECOLORED = 20, 45  # of 255, for a pixel and for a whole thing
_DOUBTFUL = 0.45  # likeness of a nameless thing, which another look may name
_SMALLEST = 0.008  # across a new thing
_PIXELS = 20
_SPREAD = 0.005 * np.array([[0, 0, 0], [1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]])


def carry_forward(
    scene: Scene, frames: Mapping[str, Frame], robot: Sequence[PlacedHull], workspace: Bounds
) -> bool:
    """True if all that has changed is the hand's doing. The scene then loses what was taken.

    What shows in a place that the hand has worked in becomes an obstacle, and is not made out.
    """
    if not frames or not (places := scene.worked_places()):
        return False
    bounds = [(points[:, :2].min(axis=0), points[:, :2].max(axis=0)) for points in places]

    def is_worked(points: Array) -> Array:
        flat = points[:, :2]
        return np.any([((flat > low) & (flat < high)).all(axis=1) for low, high in bounds], axis=0)

    views = {name: _View(scene.frames[name], frame) for name, frame in frames.items()}
    taken = [t for t in scene.taken() if is_worked(t.cluster.points).mean() <= 0.5]
    if not _are_separate(taken, scene):
        return False
    if any(view.still_shows(thing, name) for thing in taken for name, view in views.items()):
        return False
    upset = []
    for handle, thing in scene.standing().items():
        is_away = not thing.placed and is_worked(thing.cluster.points).mean() > 0.5
        if is_away:  # one that was only nudged is still about there, and skills must know it
            if any(view.has_lost(thing, name) for name, view in views.items()):
                upset.append(handle)
        elif any(view.refutes(thing, name) for name, view in views.items()) or (
            not scene.name_of(handle) and scene.likeness(handle) > _DOUBTFUL
        ):
            return False
    heap, known = [], scene.obstacles()
    for view in views.values():
        pixels, points = view.news(scene.surface, robot, workspace)
        away = is_worked(points)
        heap.append(points[away & (points[:, 2] > scene.surface + 2 * _LEAST)])
        pixels, points = pixels[~away], points[~away]
        if len(points):
            tree = KDTree(known, balanced_tree=False, compact_nodes=False)
            if view.has_a_patch(
                pixels[np.isinf(tree.query(points, distance_upper_bound=_KNOWN)[0])]
            ):
                return False

    def is_bare(points: Array) -> Array:
        return np.any([view.sees_through(points) for view in views.values()], axis=0)

    scene.carry_forward(upset, is_bare)
    tops = thin(np.vstack([scene.heaped[~is_bare(scene.heaped)], *heap]), _TOUCHING)
    # The edges of things are left out of the news, and what was let go may have slid.
    spread = (np.vstack([tops, *scene.let_go()])[:, None] + _SPREAD).reshape(-1, 3)
    scene.note_heap(tops, solid(spread, scene.surface) if len(spread) else spread)
    return True


def _are_separate(things: Sequence[Instance], scene: Scene) -> bool:
    """What touched a thing that was taken may have been seen as a part of it, or leant on it."""
    others = [thing.cluster.points for thing in scene.standing().values() if not thing.placed]
    for taken in (thing.cluster.points for thing in things):
        low, high = taken.min(axis=0) - _TOUCHING, taken.max(axis=0) + _TOUCHING
        near = np.vstack([taken[:0], *(p[((p > low) & (p < high)).all(axis=1)] for p in others)])
        if len(near) and KDTree(taken).query(near)[0].min() < _TOUCHING:
            return False
    return True


class _View:
    def __init__(self, before: Frame, now: Frame) -> None:
        old, new = (
            cv2.medianBlur(np.nan_to_num(frame.depth).astype(np.float32), 3)
            for frame in (before, now)
        )
        self._before, self._now = before, replace(now, depth=np.where(new > 0, new, np.nan))
        self._nearest = replace(now, depth=cv2.erode(new, np.ones((5, 5))))
        self._noise = _DEVIATIONS * noise_of(now)
        slack, is_known = _LEAST + self._noise * new**2, (old > 0) & (new > 0)
        self._same = (is_known & (np.abs(new - old) < slack)).ravel()
        # Depth ripples by more than its noise shows, so a small change must show in colour too.
        tints = cv2.absdiff(*(cv2.blur(frame.color, (3, 3)) for frame in (before, now)))
        is_tinted = np.maximum(np.maximum(tints[..., 0], tints[..., 1]), tints[..., 2]) > _TINTED
        slack = np.where(is_tinted, slack, _LEAST + _RIPPLE * (slack - _LEAST))
        self._further = (is_known & (cv2.erode(new, np.ones((3, 3))) - old > slack)).ravel()
        is_new = np.where(is_known, np.abs(new - old) > slack, (new > 0) & is_tinted)
        self._changed = self._opened(is_new, 3)

    def sees_through(self, points: Array) -> Array:
        """And through all around each, so that no edge is lost."""
        return self._nearest.sees(points)[1] > _KNOWN

    def still_shows(self, thing: Instance, camera: str) -> bool:
        pixels = thing.cluster.pixels[camera]
        return len(pixels) >= _PIXELS and bool(self._same[pixels].mean() > 0.5)

    def has_lost(self, thing: Instance, camera: str) -> bool:
        pixels = thing.cluster.pixels[camera]
        return len(pixels) >= _PIXELS and bool(self._further[pixels].mean() > 0.5)

    def refutes(self, thing: Instance, camera: str) -> bool:
        """It is seen through, or has another colour."""
        pixels = thing.cluster.pixels[camera]
        if len(pixels) < _PIXELS:
            return False
        if self._further[pixels].mean() > _SEEN_THROUGH:
            return True
        if thing.placed or len(shown := pixels[self._same[pixels]]) < _PIXELS:
            return False
        old, new = (
            np.median(frame.color.reshape(-1, 3)[shown], axis=0)
            for frame in (self._before, self._now)
        )
        return bool(np.ptp(new - old) > _RECOLORED or np.abs(new - old).max() > 2 * _RECOLORED)

    def news(
        self, surface: float, robot: Sequence[PlacedHull], workspace: Bounds
    ) -> tuple[Array, Array]:
        """The changed pixels that show neither the surface nor the robot, with their points."""
        depth = self._now.depth
        ramps = np.abs(cv2.morphologyEx(np.nan_to_num(depth), cv2.MORPH_GRADIENT, np.ones((3, 3))))
        pixels = np.flatnonzero(self._changed & (ramps < 0.03 * depth))  # others may float
        points = self._now.points_at(pixels)
        kept = points[:, 2] > surface + _LEAST + self._noise * depth.ravel()[pixels] ** 2
        kept &= ((points > workspace.low) & (points < workspace.high)).all(axis=1)
        pixels, points = pixels[kept], points[kept]
        for hull, pose in reversed(robot):
            kept = hull.distances(pose, points, _ROBOT_SKIN + 0.001) >= _ROBOT_SKIN
            pixels, points = pixels[kept], points[kept]
        return pixels, points

    def has_a_patch(self, pixels: Array) -> bool:
        """As wide as the smallest thing."""
        if not len(pixels):
            return False
        depth = self._now.depth
        mask = np.zeros(depth.shape, bool)
        mask.flat[pixels] = True
        side = _SMALLEST * self._now.intrinsics[0, 0] / np.median(depth.flat[pixels])
        return bool(self._opened(mask, max(2, round(side))).any())

    @staticmethod
    def _opened(mask: Array, side: int) -> Array:
        return cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, np.ones((side, side))) > 0
