"""The points of what is not the work surface, and the protocol that parts them into things."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy import ndimage

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import thin

POINT_SPACING = 0.002  # metres
MIN_PIXELS = 40
_CELL = 0.003
_PRECISE = 0.0003
_DEVIATIONS, _MOST_STRAYS = 1.5, 30
_TURNS = np.arange(16) * np.pi / 8
_DIRECTIONS = np.array(
    [(0, 0, 1), *zip(np.cos(_TURNS), np.sin(_TURNS), 0 * _TURNS, strict=True)], np.float32
)


@dataclass(frozen=True, eq=False)
class Cluster:
    points: Array  # (n, 3) in the base frame
    pixels: dict[str, Array]  # for each camera, flat indices into its image


@dataclass(frozen=True, eq=False)
class Cloud:
    """What stands or lies on the work surface, which is taken to be level."""

    surface: float
    frames: Mapping[str, Frame]
    points: Array
    sources: Array  # for each point, the index of its frame
    pixels: Array  # its flat index in that image
    errors: Array  # the standard deviation of its depth
    flat: Array  # whether only its colour tells it from the surface
    stray: Array  # and whether it may float between a thing and what is behind that

    def groups(self, chosen: Array, cell: float = _CELL) -> list[Array]:
        """Of points whose footprints touch. One may hold several things."""
        if not len(chosen):
            return []
        x, y = (np.floor(self.points[:, axis][chosen] / cell).astype(int) for axis in (0, 1))
        x, y = x - x.min(), y - y.min()
        occupied = np.zeros((x.max() + 1, y.max() + 1), bool)
        occupied.ravel()[cells := x * occupied.shape[1] + y] = True
        labels = ndimage.label(occupied, np.ones((3, 3)))[0].ravel()[cells]
        return [chosen[labels == i] for i in np.flatnonzero(np.bincount(labels) >= MIN_PIXELS)]

    def cluster(self, chosen: Array) -> Cluster:
        pixels, sources = self.pixels[chosen], self.sources[chosen]
        seen = {camera: pixels[sources == index] for index, camera in enumerate(self.frames)}
        steady = (
            chosen if self.stray[chosen].sum() > 0.8 * len(chosen) else chosen[~self.stray[chosen]]
        )
        return Cluster(thin(self._trimmed(steady), POINT_SPACING), seen)

    def _trimmed(self, chosen: Array) -> Array:
        """Noise moves points along their rays, and would swell a thing by its largest error."""
        points, errors = self.points.take(chosen, axis=0), self.errors[chosen]
        if not len(chosen) or errors.max() < _PRECISE:
            return points.astype(float)
        eyes = np.array([frame.base_from_camera[:3, 3] for frame in self.frames.values()])
        rays = points - eyes.astype(np.float32)[self.sources[chosen]]
        rays *= (_DEVIATIONS * errors / np.linalg.norm(rays, axis=1))[:, None]
        reach = _DIRECTIONS @ points.T
        strays = min(len(points) // 200, _MOST_STRAYS)
        sure = -np.partition(np.abs(_DIRECTIONS @ rays.T) - reach, strays, axis=1)[:, strays]
        within = (reach[1:] <= sure[1:, None] + POINT_SPACING).all(axis=0)
        points[:, 2] = np.minimum(points[:, 2], max(sure[0], np.median(points[:, 2])))
        return (points[within] if within.mean() > 0.5 else points).astype(float)

    def colors(self, chosen: Array) -> Array:
        """RGB bytes."""
        return self._colors.take(chosen, axis=0)

    @cached_property
    def _colors(self) -> Array:
        colors = np.empty((len(self.points), 3), np.uint8)
        for index, frame in enumerate(self.frames.values()):
            own = np.flatnonzero(self.sources == index)
            colors[own] = frame.color.reshape(-1, 3).take(self.pixels[own], axis=0)
        return colors


class Segmenter(Protocol):
    def __call__(self, cloud: Cloud, chosen: Array) -> list[Array]:
        """Some of a cloud's points as things: the indices of each one's. Strays are left out."""
