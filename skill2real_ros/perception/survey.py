"""From a cloud to things.

Taught shapes claim their points first, which parts them from whatever is on, in or against them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from skill2real_ros.driver import Array, Frame
from skill2real_ros.perception import fitting
from skill2real_ros.perception.measurement import bounding_box
from skill2real_ros.perception.recognition import Recognizer, crops_of
from skill2real_ros.perception.segmentation import Cloud, Cluster
from skill2real_ros.perception.shapes import Placed, Shape

_OWN = 0.005  # metres from a shape within which a point is the shape's
_CLEAR = 0.011  # what reaches no farther from a shape than this is an error of its fit
_SMALLEST = (0.125, 0.11)  # length and width of a cluster that can hold a shape
_SURE = 0.86  # a cluster with this score is taken to be one thing
_LIKE = 0.6  # the score needed of points that a shape already fits
_LIKE_IF_FLAT = 0.77  # a flat shape fits any level surface
_FLAT = 0.06
_MAX_REFUTED = 0.04
_MIN_CONFIRMED = 0.12


@dataclass(frozen=True, eq=False)
class Thing:
    cluster: Cluster
    support: float  # z of what it stands on
    placed: Placed | None = None
    score: float = 0.0  # of its likeness, if it is placed


class Survey:
    def __init__(
        self,
        cloud: Cloud,
        frames: Mapping[str, Frame],
        shapes: Mapping[str, Shape],
        recognizer: Recognizer,
    ) -> None:
        self._cloud = cloud
        self._frames = frames
        self._shapes = shapes
        self._recognizer = recognizer
        self._test = fitting.DepthTest(frames)
        self._gaps = np.full(len(cloud.points), np.inf)  # to the nearest placed shape
        self._placed: list[Thing] = []

    def things(self, earlier: Sequence[Thing]) -> list[Thing]:
        """Shapes from an earlier look are kept for as long as no camera refutes them."""
        for thing in earlier:
            if thing.placed:
                self._follow(thing.placed, thing.score)
        settled = np.zeros(len(self._gaps), bool)
        queue = self._groups()
        while queue:
            group = queue.pop()
            if self._search(group):
                queue = [group for group in self._groups() if not settled[group].all()]
            else:
                settled[group] = True
        loose = [self._cloud.cluster(group) for group in self._groups()]
        return self._placed + [Thing(cluster, self._support(cluster.points)) for cluster in loose]

    def _groups(self) -> list[Array]:
        """Of the points that no shape has claimed, the widest last."""
        groups = self._cloud.groups(np.flatnonzero(self._gaps > _OWN))
        real = [group for group in groups if (self._gaps[group] > _CLEAR).mean() > 0.1]
        return sorted(real, key=lambda group: np.ptp(self._cloud.points[group, :2], axis=0).prod())

    def _follow(self, before: Placed, score: float) -> None:
        placed = fitting.follow(before, self._cloud.points[self._gaps > _OWN], self._test)
        agreement = self._test.of(placed)
        if agreement.refuted < _MAX_REFUTED and agreement.confirmed > 0.02:
            self._claim(placed, score)

    def _search(self, group: Array) -> bool:
        box = bounding_box(self._cloud.points[group], self._support(self._cloud.points[group]))
        if box.length < _SMALLEST[0] or box.width < _SMALLEST[1]:
            return False
        cluster = self._cloud.cluster(group)
        name, score = self._recognizer.likest(crops_of(cluster, self._frames), box)
        if name not in self._shapes:
            if score >= _SURE:
                return False
        elif (placed := self._fit(name, cluster.points, box.bottom)) and self._claim(
            placed, score if score >= _SURE else None
        ):
            return True
        others = (
            self._fit(other, cluster.points, box.bottom) for other in self._shapes if other != name
        )
        by_size = sorted(filter(None, others), key=lambda placed: -len(placed.sparse))
        return any(self._claim(placed, None) for placed in by_size)

    def _fit(self, name: str, points: Array, support: float) -> Placed | None:
        shape = self._shapes[name]
        if points[:, 2].max() - support < shape.skyline[:, 2].max() - 0.02:
            return None
        if placed := fitting.fit(shape, points, support, self._test):
            agreement = self._test.of(placed)
            if agreement.refuted < _MAX_REFUTED and agreement.confirmed > _MIN_CONFIRMED:
                return placed
        return None

    def _claim(self, placed: Placed, score: float | None) -> bool:
        """With no `score`, only if the points also look like the thing."""
        gaps = fitting.distances(placed, self._cloud.points, _CLEAR)
        own = np.flatnonzero((gaps <= _OWN) & (self._gaps > _OWN))
        if not len(own):
            return False
        cluster = self._cloud.cluster(own)
        if score is None:
            box = bounding_box(cluster.points, float(placed.origin[2]))
            name, score = self._recognizer.likest(crops_of(cluster, self._frames), box)
            flat = placed.shape.skyline[:, 2].max() < _FLAT
            if name != placed.shape.name or score < (_LIKE_IF_FLAT if flat else _LIKE):
                return False
        self._placed.append(Thing(cluster, self._support(placed.sparse), placed, score))
        self._gaps = np.minimum(self._gaps, gaps)
        return True

    def _support(self, points: Array) -> float:
        """The highest surface under the middle of some points."""
        middle, lowest = np.median(points[:, :2], axis=0), points[:, 2].min()
        heights = [self._cloud.surface]
        for known in (thing.placed.sparse for thing in self._placed if thing.placed):
            under = (np.abs(known[:, :2] - middle) < 0.008).all(axis=1) & (known[:, 2] < lowest)
            heights += known[under, 2].tolist()
        return max(heights)
