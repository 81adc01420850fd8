"""From a cloud to things.

Taught shapes claim their points first, which parts them from whatever is on, in or against them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.perception.measurement import bounding_box
from skill2real_ros.perception.recognition.recognizer import Recognizer, crops_of
from skill2real_ros.perception.recognition.taught_parts import Sighting
from skill2real_ros.perception.recognition.template_matching import Recognition
from skill2real_ros.perception.recognition.top_views import top_views_of
from skill2real_ros.perception.registration import fitting
from skill2real_ros.perception.registration.shapes import PosedShape, Shape
from skill2real_ros.perception.segmentation import Cloud, Cluster
from skill2real_ros.perception.tracker import Track, split_by_tracks

_OWN = 0.005  # metres from a shape within which a point is the shape's
_CLEAR = 0.011  # what reaches no farther from a shape than this is an error of its fit
_SMALLEST = (0.125, 0.11)  # length and width of a cluster that can hold a shape
_SURE = 0.86  # a cluster with this score is taken to be one thing
_LIKE = 0.6  # the score needed of points that a shape already fits
_BEHIND = 0.06  # by which an object that does not fit may look more like them
_LIKE_IF_FLAT = 0.7  # a flat shape fits any level surface
_FLAT = 0.06
_MAX_REFUTED = 0.04
_MIN_CONFIRMED = 0.12
_GONE = 0.3  # share of a named place that is seen through
_MIN_PIECE = 40  # points


@dataclass(frozen=True, eq=False)
class Instance:
    cluster: Cluster
    support: float  # z of what it stands on
    placed: PosedShape | None = None
    score: float = 0.0  # of its likeness, if it is placed
    expected: str = ""  # the name of what was seen or put there before
    reading: Recognition | None = None  # of its plan view, if any object was taught by those


class InstanceFinder:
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
        self._placed: list[Instance] = []

    def things(
        self,
        earlier: Sequence[Instance],
        tracks: Sequence[Track],
        places: Sequence[PosedShape] = (),
    ) -> list[Instance]:
        """Shapes from an earlier look are kept for as long as no camera refutes them."""
        before = {thing.placed.shape: thing.placed for thing in earlier if thing.placed}
        for place in places:
            self._confirm(place, before.get(place.shape))
        for thing in earlier:
            if thing.placed and all(thing.placed.shape is not place.shape for place in places):
                self._follow(thing.placed, thing.score)
        settled = np.zeros(len(self._gaps), bool)
        queue = self._groups()
        while queue:
            group = queue.pop()
            if self._search(group):
                queue = [group for group in self._groups() if not settled[group].all()]
            else:
                settled[group] = True
        return self._placed + [thing for g in self._groups() for thing in self._loose(g, tracks)]

    def _loose(self, group: Array, tracks: Sequence[Track]) -> list[Instance]:
        things, pieces = [], split_by_tracks(self._cloud.points[group], tracks, self._test)
        for own, track in pieces:
            cluster = self._cloud.cluster(group[own])
            below = [other.points for _, other in pieces if other and other is not track]
            support = self._support(cluster.points, below)
            thing = Instance(cluster, support, expected=track.name if track else "")
            things += self._read(thing, group[own]) if self._recognizer.plans else [thing]
        if self._recognizer.plans and len(pieces) > 1 and _unread(things):
            # An earlier look may have parted them wrongly.
            return min(things, self._loose(group, ()), key=_unread)
        return things

    def _read(self, thing: Instance, own: Array) -> list[Instance]:
        """As one taught thing, or else as several that touch."""
        reader = self._recognizer.plans
        seen = Sighting(thing.cluster, self._frames, thing.support)
        views = seen.plans
        whole = reader.confirm(views, thing.expected) or reader.read(views)
        if views and not whole.name:
            owners = reader.pieces(views[0])[views[0].cells_of(self._cloud.points[own])]
            pieces = [own[owners == n] for n in np.flatnonzero(np.bincount(owners) >= _MIN_PIECE)]
            things = [self._piece(piece, thing.support) for piece in pieces]
            if len(things) > 1 and any(piece.reading and piece.reading.name for piece in things):
                return things
        if thing.expected and not whole.name:
            whole = reader.read(views, thing.expected)
        if not whole.name:
            whole = self._recognizer.parts.recognise(seen, thing.expected)
        return [replace(thing, reading=whole)]

    def _piece(self, own: Array, support: float) -> Instance:
        cluster = self._cloud.cluster(own)
        reading = self._recognizer.plans.read(top_views_of(cluster.pixels, self._frames, support))
        return Instance(cluster, support, reading=reading)

    def _confirm(self, place: PosedShape, before: PosedShape | None) -> None:
        """A place is there unless the cameras see through it. Nothing shows of a flat one."""
        own = np.empty(0, int)
        if len(place.probes()):
            free = self._cloud.points[self._gaps > _OWN]
            place = (fitting.follow if before else fitting.settle)(
                before or place, free, self._test
            )
            if self._test.of(place).refuted > _GONE:
                return
            gaps = fitting.distances(place, self._cloud.points, _CLEAR)
            own, self._gaps = np.flatnonzero(gaps <= _OWN), np.minimum(self._gaps, gaps)
        cluster = Cluster(place.sparse, self._cloud.cluster(own).pixels)
        self._placed.append(Instance(cluster, self._cloud.surface, place, 1.0))

    def _groups(self) -> list[Array]:
        """Of the points that no shape has claimed, the widest last."""
        groups = self._cloud.groups(np.flatnonzero(self._gaps > _OWN))
        real = [group for group in groups if (self._gaps[group] > _CLEAR).mean() > 0.1]
        return sorted(real, key=lambda group: np.ptp(self._cloud.points[group, :2], axis=0).prod())

    def _follow(self, before: PosedShape, score: float) -> None:
        placed = fitting.follow(before, self._cloud.points[self._gaps > _OWN], self._test)
        agreement = self._test.of(placed)
        if agreement.refuted < _MAX_REFUTED and agreement.confirmed > 0.02:
            self._claim(placed, score)

    def _search(self, group: Array) -> bool:
        box = bounding_box(self._cloud.points[group], self._support(self._cloud.points[group]))
        if not self._shapes or box.length < _SMALLEST[0] or box.width < _SMALLEST[1]:
            return False
        cluster = self._cloud.cluster(group)
        scores = self._recognizer.scores(crops_of(cluster, self._frames), box)
        name, score = max(scores.items(), key=lambda pair: pair[1])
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

    def _fit(self, name: str, points: Array, support: float) -> PosedShape | None:
        shape = self._shapes[name]
        if points[:, 2].max() - support < shape.skyline[:, 2].max() - 0.02:
            return None
        if placed := fitting.fit(shape, points, support, self._test):
            agreement = self._test.of(placed)
            if agreement.refuted < _MAX_REFUTED and agreement.confirmed > _MIN_CONFIRMED:
                return placed
        return None

    def _claim(self, placed: PosedShape, score: float | None) -> bool:
        """With no `score`, only if the points also look like the thing."""
        gaps = fitting.distances(placed, self._cloud.points, _CLEAR)
        own = np.flatnonzero((gaps <= _OWN) & (self._gaps > _OWN))
        if not len(own):
            return False
        cluster = self._cloud.cluster(own)
        if score is None:
            box = bounding_box(cluster.points, float(placed.origin[2]))
            scores = self._recognizer.scores(crops_of(cluster, self._frames), box)
            score = scores[placed.shape.name]
            flat = placed.shape.skyline[:, 2].max() < _FLAT
            best = max(scores.values())
            if score < (max(_LIKE_IF_FLAT, best) if flat else max(_LIKE, best - _BEHIND)):
                return False
        self._placed.append(Instance(cluster, self._support(placed.sparse), placed, score))
        self._gaps = np.minimum(self._gaps, gaps)
        return True

    def _support(self, points: Array, others: Sequence[Array] = ()) -> float:
        """The highest surface under the middle of some points."""
        middle, lowest = np.median(points[:, :2], axis=0), points[:, 2].min()
        heights = [self._cloud.surface]
        for known in (*others, *(thing.placed.sparse for thing in self._placed if thing.placed)):
            under = (np.abs(known[:, :2] - middle) < 0.008).all(axis=1) & (known[:, 2] < lowest)
            heights += known[under, 2].tolist()
        return max(heights)


def _unread(things: Sequence[Instance]) -> int:
    """How many of their points are of nothing that a plan view names."""
    return sum(len(t.cluster.points) for t in things if not (t.reading and t.reading.name))
