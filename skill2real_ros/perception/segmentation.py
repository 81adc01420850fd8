"""Splitting depth images into the work surface and the things that stand on it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from skill2real_ros.config import Workspace
from skill2real_ros.driver import Array, Frame
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.geometry import thin
from skill2real_ros.motion.hull import PlacedHull

_ABOVE_SURFACE = 0.005  # metres
_ROBOT_SKIN = 0.012  # points this near the robot's collision shapes are the robot
_CELL = 0.003  # things whose footprints lie within a cell of each other are one
_POINT_SPACING = 0.002
_MIN_PIXELS = 40


@dataclass(frozen=True, eq=False)
class Cluster:
    points: Array  # (n, 3) in the base frame
    pixels: dict[str, Array]  # for each camera, flat indices into its image


def segment(
    frames: Mapping[str, Frame], workspace: Workspace, robot: list[PlacedHull]
) -> tuple[float, list[Cluster]]:
    """The height of the work surface, which is taken to be level, and the things on it."""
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

    clusters = []
    for members in _by_footprint(points[kept], workspace):
        chosen = kept[members]
        seen = {camera: indices[chosen[sources[chosen] == i]] for i, camera in enumerate(frames)}
        clusters.append(Cluster(thin(points[chosen].astype(float), _POINT_SPACING), seen))
    return surface, clusters


def _commonest_height(heights: Array) -> float:
    bins = ((heights - heights.min()) / 0.004).astype(int)
    return float(np.median(heights[np.abs(bins - np.bincount(bins).argmax()) <= 1]))


def _by_footprint(points: Array, workspace: Workspace) -> list[Array]:
    """Group points seen from above, so that parts of a thing seen by different cameras join."""
    low, high = np.array(workspace.low[:2]), np.array(workspace.high[:2])
    cells = tuple(((points[:, :2] - low) / _CELL).astype(int).T)
    occupied = np.zeros(((high - low) / _CELL).astype(int) + 2, bool)
    occupied[cells] = True
    labels = ndimage.label(occupied, np.ones((3, 3)))[0][cells]
    return [
        np.flatnonzero(labels == label)
        for label in np.flatnonzero(np.bincount(labels) >= _MIN_PIXELS)
    ]
