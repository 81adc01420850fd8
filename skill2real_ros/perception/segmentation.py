"""Splitting depth images into the work surface and the things that stand on it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from skill2real_ros.config import Bounds
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.geometry import thin
from skill2real_ros.core.hull import PlacedHull

_ABOVE_SURFACE = 0.005  # metres
_ROBOT_SKIN = 0.012  # points this near the robot's collision shapes are the robot
_CELL = 0.003  # things whose footprints lie within a cell of each other are one
POINT_SPACING = 0.002
_MIN_PIXELS = 40


@dataclass(frozen=True, eq=False)
class Cluster:
    points: Array  # (n, 3) in the base frame
    pixels: dict[str, Array]  # for each camera, flat indices into its image


@dataclass(frozen=True, eq=False)
class Cloud:
    """What stands above the work surface, which is taken to be level."""

    surface: float
    points: Array
    cameras: list[str]
    sources: Array  # for each point, the index of its camera
    pixels: Array  # and its flat index in that camera's image

    def groups(self, chosen: Array) -> list[Array]:
        """Group points seen from above, so that parts of a thing seen by different cameras join."""
        if not len(chosen):
            return []
        cells = np.floor(self.points[chosen, :2] / _CELL).astype(int)
        cells -= cells.min(axis=0)
        occupied = np.zeros(cells.max(axis=0) + 1, bool)
        occupied[tuple(cells.T)] = True
        labels = ndimage.label(occupied, np.ones((3, 3)))[0][tuple(cells.T)]
        return [chosen[labels == i] for i in np.flatnonzero(np.bincount(labels) >= _MIN_PIXELS)]

    def cluster(self, chosen: Array) -> Cluster:
        pixels, sources = self.pixels[chosen], self.sources[chosen]
        seen = {camera: pixels[sources == index] for index, camera in enumerate(self.cameras)}
        return Cluster(thin(self.points[chosen].astype(float), POINT_SPACING), seen)


def segment(frames: Mapping[str, Frame], workspace: Bounds, robot: list[PlacedHull]) -> Cloud:
    low, high = np.array([workspace.low, workspace.high], np.float32)
    clouds, pixels = {}, {}
    for camera, frame in frames.items():
        cloud = frame.points().reshape(-1, 3)
        inside = (cloud > low) & (cloud < high)
        pixels[camera] = np.flatnonzero(inside[:, 0] & inside[:, 1] & inside[:, 2])
        clouds[camera] = cloud[pixels[camera]]
    points = np.vstack(list(clouds.values()))
    if len(points) < _MIN_PIXELS:
        raise Skill2RealError(ErrorCode.NO_DEPTH, "no camera measures any depth in the workspace")
    sources = np.repeat(np.arange(len(frames)), [len(cloud) for cloud in clouds.values()])
    indices = np.concatenate(list(pixels.values()))

    surface = _commonest_height(points[:, 2])
    kept = np.flatnonzero(points[:, 2] > surface + _ABOVE_SURFACE)
    for hull, pose in reversed(robot):  # the hand first: it fills much of the wrist image
        kept = kept[hull.distances(pose, points[kept], _ROBOT_SKIN) >= _ROBOT_SKIN]
    return Cloud(surface, points[kept], list(frames), sources[kept], indices[kept])


def _commonest_height(heights: Array) -> float:
    bins = ((heights - heights.min()) / 0.004).astype(int)
    return float(np.median(heights[np.abs(bins - np.bincount(bins).argmax()) <= 1]))
