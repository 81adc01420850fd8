"""Earlier images of a camera that moves, less whatever has changed since.

Perception takes them as further cameras, so what is out of the present view is still there.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.spatial import KDTree

from skill2real_ros.config import Bounds
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.hull import PlacedHull
from skill2real_ros.perception.alignment.samples import View
from skill2real_ros.perception.projection import project, seen_through

_KEPT = 6  # images
_LIFETIME = 150.0  # seconds
_SKIN = 0.012  # metres around the robot, or a thing that it took, which go with it
_CHANGED = 0.012  # by which two images may differ about something that stood still
_STRIDE = 2  # pixels between those that are compared


@dataclass(frozen=True, eq=False)
class Kept:
    view: View  # with its pose as it was stated, and no depth on the robot or on what has changed
    time: float
    clear: Array  # which pixels the robot did not hide


class ViewMemory:
    def __init__(self, workspace: Bounds, corrected: Callable[[str, Frame], Frame]) -> None:
        self._workspace, self._corrected = workspace, corrected
        self.kept: list[Kept] = []  # the oldest first

    def frame(self, kept: Kept) -> Frame:
        return self._corrected(kept.view.camera, kept.view.frame)

    def add(self, views: Sequence[View], hidden: Sequence[PlacedHull], time: float) -> None:
        """What lies in the hulls of `hidden` is no part of the scene."""
        earlier = [kept for kept in self.kept if time - kept.time < _LIFETIME]
        new = [self._without_the_robot(view, hidden, time) for view in views]
        for frame in map(self.frame, new):
            points = self._points(frame, _STRIDE)
            earlier = [_blanked(old, _changed(self.frame(old), frame, points)) for old in earlier]
        while earlier and len(earlier) + len(new) > _KEPT:
            earlier.remove(min(earlier, key=lambda old: self._worth(old, earlier + new)))
        self.kept = earlier + new

    def remove(self, points: Array) -> None:
        """Of a thing that has been taken away."""
        tree, low, high = KDTree(points), points.min(axis=0) - _SKIN, points.max(axis=0) + _SKIN
        for index, kept in enumerate(self.kept):
            own = self.frame(kept).points()
            gone = ((own > low) & (own < high)).all(axis=2)
            gone[gone] = np.isfinite(tree.query(own[gone], distance_upper_bound=_SKIN)[0])
            self.kept[index] = _blanked(kept, gone)

    def points(self) -> Array:
        """A sample of all that was seen in the workspace."""
        return np.vstack([self._points(self.frame(kept), 4 * _STRIDE) for kept in self.kept])

    def _without_the_robot(self, view: View, hidden: Sequence[PlacedHull], time: float) -> Kept:
        points = self._corrected(view.camera, view.frame).points(_STRIDE)
        rest = np.flatnonzero(np.isfinite(points[..., 0]))
        is_robot = np.isfinite(points[..., 0])
        for hull, pose in reversed(hidden):  # the hand first: it fills much of the image
            rest = rest[hull.distances(pose, points.reshape(-1, 3)[rest], _SKIN) >= _SKIN]
        is_robot.flat[rest] = False
        is_robot = _grown(is_robot, view.frame)
        return _blanked(Kept(view, time, ~is_robot), is_robot)

    def _points(self, frame: Frame, stride: int) -> Array:
        points = frame.points(stride).reshape(-1, 3)
        return points[((points > self._workspace.low) & (points < self._workspace.high)).all(1)]

    def _worth(self, own: Kept, all_kept: Sequence[Kept]) -> float:
        """The area of what it alone shows, with more weight on what stands above the rest."""
        frame = self.frame(own)
        points = self._points(frame, 4 * _STRIDE)
        if not len(points):
            return 0.0
        weights = np.square(points - frame.base_from_camera[:3, 3]).sum(axis=1)
        weights[points[:, 2] > np.percentile(points[:, 2], 20) + _CHANGED] *= 10
        for other in all_kept:
            if other is not own:
                weights[seen_through(self.frame(other), points, _CHANGED)[1]] = 0
        return float(weights.sum())


def _changed(old: Frame, new: Frame, points: Array) -> Array:
    """Pixels of an old image whose point has gone, or before which there is something now."""
    changed = np.zeros(old.depth.shape, bool)
    pixels, _ = project(old, points)
    changed.flat[pixels[seen_through(_nearest(old), points, _CHANGED)[0]]] = True
    own = old.points(_STRIDE)
    gone = seen_through(_nearest(new), own.reshape(-1, 3), _CHANGED)[0].reshape(own.shape[:2])
    return _grown(gone, old) | _grown(changed, old)


def _nearest(frame: Frame) -> Frame:
    """So that a small error of pose does not make a ray miss an edge."""
    known = np.nan_to_num(frame.depth, nan=np.inf)
    nearest = cv2.erode(known, np.ones((5, 5), np.uint8))
    return replace(frame, depth=np.where(np.isfinite(known), nearest, np.nan))


def _grown(mask: Array, frame: Frame) -> Array:
    whole = cv2.resize(mask.astype(np.uint8), frame.depth.shape[::-1], interpolation=0)
    return cv2.dilate(whole, np.ones((7, 7), np.uint8)) > 0


def _blanked(kept: Kept, pixels: Array) -> Kept:
    frame = replace(kept.view.frame, depth=np.where(pixels, np.nan, kept.view.frame.depth))
    return replace(kept, view=replace(kept.view, frame=frame))
