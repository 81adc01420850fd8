"""From a cloud to things.

Taught shapes claim their points first, which parts them from whatever is on, in or against them.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import lies_within
from skill2real_ros.core.types import Seat, Vec3
from skill2real_ros.perception.claims import Claims
from skill2real_ros.perception.measurement import bounding_box, resting_height
from skill2real_ros.perception.recognition.joining import as_one
from skill2real_ros.perception.recognition.recognizer import Recognizer, crops_of
from skill2real_ros.perception.recognition.taught_parts import NAMED, Sighting
from skill2real_ros.perception.recognition.template_matching import Recognition
from skill2real_ros.perception.recognition.top_views import top_views_of
from skill2real_ros.perception.registration import fitting, fixtures
from skill2real_ros.perception.registration.shapes import PosedShape, Shape
from skill2real_ros.perception.segmentation import Cloud, Cluster, Segmenter
from skill2real_ros.perception.segmentation.cells import by_cell
from skill2real_ros.perception.segmentation.fragments import are_alike
from skill2real_ros.perception.tracker import Track, is_unchanged, match_tracks, with_hidden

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
_MOST_PARTS = 8  # that a taught thing may have been cut into


@dataclass(frozen=True, eq=False)
class Instance:
    cluster: Cluster
    support: float  # z of what it stands on
    placed: PosedShape | None = None
    score: float = 0.0  # of its likeness, if it is placed
    expected: str = ""  # the name of what was seen or put there before
    reading: Recognition | None = None  # of its plan view, if any object was taught by those
    is_machine: bool = False
    color: Array | None = None  # its median RGB, if its shape and not its print gave the reading


class InstanceFinder:
    def __init__(
        self,
        cloud: Cloud,
        frames: Mapping[str, Frame],
        shapes: Mapping[str, Shape],
        recognizer: Recognizer,
        segmenter: Segmenter,
    ) -> None:
        self._segmenter = segmenter
        self._cloud = cloud
        self._frames = frames
        self._shapes = {name: shape for name, shape in shapes.items() if shape.stand is None}
        self._fixtures = [shape for shape in shapes.values() if shape.stand is not None]
        self._recognizer = recognizer
        self._test = fitting.DepthTest(frames)
        self._claims = Claims(cloud)
        self._placed: list[Instance] = []

    def things(
        self,
        earlier: Sequence[Instance],
        tracks: Sequence[Track],
        places: Sequence[PosedShape] = (),
        machinery: Callable[[Array], Iterable[Array]] = lambda _: (),
    ) -> list[Instance]:
        """Shapes from an earlier look are kept for as long as no camera refutes them."""
        before = {thing.placed.shape: thing.placed for thing in earlier if thing.placed}
        for place in places:
            self._confirm(place, before.get(place.shape))
        for thing in earlier:
            if thing.placed and all(thing.placed.shape is not place.shape for place in places):
                self._follow(thing.placed, thing.score)
        for fixture in self._fixtures:
            if all(not thing.placed or thing.placed.shape is not fixture for thing in self._placed):
                self._find(fixture)
        machines = self._machines(machinery)
        settled = np.zeros(len(self._cloud.points), bool)
        queue = self._groups()
        while queue:
            group = queue.pop()
            if self._search(group):
                queue = [group for group in self._groups() if not settled[group].all()]
            else:
                settled[group] = True
        segments = self._segments()
        cells, segments = by_cell(self._cloud.points, segments, self._seats(), _MIN_PIECE)
        loose = [thing for heap in self._heaps(segments) for thing in self._loose(heap, tracks)]
        loose += [thing for cell in cells for thing in self._loose(cell, tracks, on_a_cell=True)]
        return self._placed + machines + (self._joined(loose) if self._recognizer.plans else loose)

    def _seats(self) -> list[Seat]:
        return [seat for thing in self._placed if thing.placed for seat in thing.placed.seats(())]

    def _machines(self, machinery: Callable[[Array], Iterable[Array]]) -> list[Instance]:
        """Each is one thing, in which no part is sought."""
        cloud, found = self._cloud, []
        standing = np.flatnonzero(self._claims.free & ~cloud.flat)
        for own in (standing[mask] for mask in machinery(cloud.points[standing])):
            if len(own) >= _MIN_PIECE:
                self._claims.take(own, own)
                found.append(Instance(cloud.cluster(own), cloud.surface, is_machine=True))
        return found

    def _joined(self, things: list[Instance]) -> list[Instance]:
        """Pieces that lie on one pose of a taught part are that part."""
        parts, kept = self._recognizer.parts, list[tuple[Instance, Sighting]]()
        for thing in things:
            seen = Sighting(thing.cluster, self._frames, thing.support)
            for other, before in list(kept):
                names = [t.reading.name for t in (thing, other) if t.reading and t.reading.name]
                if found := as_one(seen, before, names, parts):
                    seen, name = found
                    reading = parts.recognise(seen, name)
                    thing = Instance(seen.cluster, seen.support, expected=name, reading=reading)
                    kept.remove((other, before))
            kept.append((thing, seen))
        return [thing for thing, _ in kept]

    def _segments(self) -> list[Array]:
        """Of what no shape has claimed."""
        cloud, claims = self._cloud, self._claims
        found = self._segmenter(cloud, np.flatnonzero(claims.free))
        return [own for own in found if claims.is_real(own) and not claims.is_of_a_place(own)]

    def _heaps(self, segments: list[Array]) -> list[list[Array]]:
        """Those whose footprints touch are together."""
        cloud = self._cloud
        footprints = np.full(len(cloud.points), -1)
        for number, group in enumerate(cloud.groups(np.concatenate([*segments, np.empty(0, int)]))):
            footprints[group] = number
        heaps: dict[int, list[Array]] = {}
        for number, own in enumerate(segments):
            within = footprints[own][footprints[own] >= 0]
            heaps.setdefault(
                int(np.bincount(within).argmax()) if len(within) else ~number, []
            ).append(own)
        return list(heaps.values())

    def _loose(
        self, segments: list[Array], tracks: Sequence[Track], on_a_cell: bool = False
    ) -> list[Instance]:
        heap, cloud = np.concatenate(segments), self._cloud
        labels = np.repeat(np.arange(len(segments)), list(map(len, segments)))
        error = float(np.median(cloud.errors[heap]))
        matched = match_tracks(cloud.points[heap], labels, error, tracks, self._test)
        pieces = self._rejoined([(heap[own], track) for own, track in matched])
        things, clusters = [], [cloud.cluster(own) for own, _ in pieces]
        for (own, track), cluster in zip(pieces, clusters, strict=True):
            below = [other.points for _, other in pieces if other and other is not track]
            around = [other.points for other in clusters if other is not cluster]
            if track and track.name and not track.released:
                cluster = replace(
                    cluster, points=with_hidden(cluster.points, track, self._frames, error)
                )
            support = self._support(cluster.points, below)
            support = resting_height(cluster.points, around, support)
            thing = Instance(cluster, support, expected=track.name if track else "")
            things += (
                self._read(thing, own, on_a_cell, track) if self._recognizer.plans else [thing]
            )
        if self._recognizer.plans and len(pieces) > len(segments) and _unread(things):
            # An earlier look may have parted them wrongly.
            return min(things, self._loose(segments, ()), key=_unread)
        return things

    def _rejoined(
        self, pieces: list[tuple[Array, Track | None]]
    ) -> list[tuple[Array, Track | None]]:
        """Pieces that no earlier look named are one, if together they are liker a taught thing."""
        old = [(own, t) for own, t in pieces if t and t.name and not t.released]
        new = [(own, t) for own, t in pieces if not t or not t.name or t.released]
        tracks = [track for _, track in new if track]
        if not 1 < len(new) <= _MOST_PARTS or len(tracks) > 1:
            return pieces
        whole = np.concatenate([own for own, _ in new])
        if not (score := self._likeness(whole)):
            return pieces
        second, best = sorted(self._likeness(own) for own, _ in new)[-2:]
        is_plain = not second and are_alike(self._cloud, *(own for own, _ in new))
        if best > score + _BEHIND * (1 if is_plain else 0.25):
            return pieces
        return [*old, (whole, tracks[0] if tracks else None)]

    def _likeness(self, own: Array) -> float:
        """To the taught thing that some points would be named as, or 0."""
        cluster = self._cloud.cluster(own)
        support = self._support(cluster.points)
        reading = self._piece(own, support).reading if self._recognizer.plans else None
        if reading and reading.name:
            return reading.score
        if not self._recognizer.reads_crops:
            return 0.0
        box = bounding_box(cluster.points, support)
        name, score = self._recognizer.name(crops_of(cluster, self._frames), box, thorough=True)
        return score if name or score >= _LIKE_IF_FLAT else 0.0

    def _read(
        self, thing: Instance, own: Array, on_a_cell: bool, track: Track | None
    ) -> list[Instance]:
        """As one taught thing, or else as several that touch."""
        reader, parts = self._recognizer.plans, self._recognizer.parts
        seen = Sighting(thing.cluster, self._frames, thing.support)
        pixels = thing.cluster.pixels.items()
        colors = [self._frames[camera].color.reshape(-1, 3)[at] for camera, at in pixels]
        color, error = np.median(np.vstack(colors), 0), float(np.median(self._cloud.errors[own]))
        if track and is_unchanged(self._cloud.points[own], color, track, error):
            reading = parts.known_as(seen, track.name, track.share)
            return [replace(thing, reading=reading, color=track.color)]
        views = seen.plans
        whole = reader.confirm(views, thing.expected) or reader.read(views)
        if on_a_cell and thing.expected and not whole.name:  # its neighbours blur its outline
            whole = Recognition(thing.expected, NAMED)
        if views and not whole.name:
            owners = reader.pieces(views[0])[views[0].cells_of(self._cloud.points[own])]
            pieces = [own[owners == n] for n in np.flatnonzero(np.bincount(owners) >= _MIN_PIECE)]
            things = [self._piece(piece, thing.support) for piece in pieces]
            if len(things) > 1 and any(piece.reading and piece.reading.name for piece in things):
                return things
        if thing.expected and not whole.name:
            whole = reader.read(views, thing.expected)
        if not whole.name and self._crops_score(thing) < _SURE:
            return [replace(thing, reading=parts.recognise(seen, thing.expected), color=color)]
        return [replace(thing, reading=whole)]

    def _crops_score(self, thing: Instance) -> float:
        """Of the likest object that has only crops, in a catalogue of both kinds."""
        if not self._recognizer.reads_crops:
            return 0.0
        box = bounding_box(thing.cluster.points, thing.support)
        return self._recognizer.name(crops_of(thing.cluster, self._frames), box)[1]

    def _piece(self, own: Array, support: float) -> Instance:
        cluster = self._cloud.cluster(own)
        reading = self._recognizer.plans.read(top_views_of(cluster.pixels, self._frames, support))
        return Instance(cluster, support, reading=reading)

    def _confirm(self, place: PosedShape, before: PosedShape | None) -> None:
        """A place is there unless the cameras see through it. Nothing shows of a flat one."""
        if len(place.probes()):
            walls, fit = (
                self._claims.walls_of(before or place),
                fitting.track if before else fitting.settle,
            )
            found = fit(before or place, walls, self._test)
            place = replace(found, origin=np.append(found.origin[:2], place.origin[2]))
            if self._test.of(place).refuted > _GONE:
                return
        own = self._claims.take_place(place)
        cluster = Cluster(place.sparse, self._cloud.cluster(own).pixels)
        self._placed.append(Instance(cluster, self._cloud.surface, place, 1.0))

    def _standing(self) -> Array:
        return self._cloud.points.compress(self._claims.free & ~self._cloud.flat, axis=0)

    def _groups(self) -> list[Array]:
        """Of the points that no shape has claimed, the widest last."""
        groups = self._cloud.groups(np.flatnonzero(self._claims.free & ~self._cloud.flat))
        real, (x, y, _) = filter(self._claims.is_real, groups), self._cloud.points.T
        return sorted(real, key=lambda group: np.ptp(x[group]) * np.ptp(y[group]))

    def _follow(self, before: PosedShape, score: float) -> None:
        placed = fitting.track(before, self._standing(), self._test)
        agreement = self._test.of(placed)
        if agreement.refuted < _MAX_REFUTED and agreement.confirmed > 0.02:
            self._claim(placed, score)

    def _find(self, fixture: Shape) -> None:
        cloud = self._cloud

        def groups() -> Iterator[Array]:
            yield from (cloud.points[group] for group in reversed(self._groups()))

        if placed := fixtures.find(fixture, self._standing(), cloud.surface, self._test, groups()):
            self._claim(placed, 1.0 - self._test.of(placed).refuted)

    def _search(self, group: Array) -> bool:
        box = bounding_box(self._cloud.points[group], self._support(self._cloud.points[group]))
        if not self._shapes or box.length < _SMALLEST[0] or box.width < _SMALLEST[1]:
            return False
        cluster = self._cloud.cluster(group)
        recognizer, crops = self._recognizer, crops_of(cluster, self._frames)
        scores = recognizer.plain_scores(crops, box, self._shapes) or recognizer.scores(crops, box)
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
        own, near = self._claims.of_shape(placed)
        if not len(own):
            return False
        cluster = self._cloud.cluster(own)
        if placed.shape.stand is not None:
            placed = fixtures.judged(placed, self._test)
        if score is None:
            box = bounding_box(cluster.points, float(placed.origin[2]))
            scores = self._recognizer.scores(crops_of(cluster, self._frames), box)
            score = scores[placed.shape.name]
            flat = placed.shape.skyline[:, 2].max() < _FLAT and not placed.positions
            best = max(scores.values())
            if score < (max(_LIKE_IF_FLAT, best) if flat else max(_LIKE, best - _BEHIND)):
                return False
        self._placed.append(Instance(cluster, self._support(placed.sparse), placed, score))
        self._claims.take(own, near)
        return True

    def _support(self, points: Array, others: Sequence[Array] = ()) -> float:
        """The highest surface under the middle of some points."""
        middle = np.median(points[:, :2], axis=0)
        for seat in self._seats():  # whose walls are no support
            if seat.kind == "pocket" and lies_within(Vec3(middle[0], middle[1], 0), seat.box, 0.0):
                return seat.box.bottom
        lowest = np.percentile(points[:, 2], 5)  # noise puts a few below what it stands on
        heights = [self._cloud.surface]
        for known in (*others, *(thing.placed.sparse for thing in self._placed if thing.placed)):
            under = (np.abs(known[:, :2] - middle) < 0.008).all(axis=1) & (known[:, 2] < lowest)
            heights += known[under, 2].tolist()
        return max(heights)


def _unread(things: Sequence[Instance]) -> int:
    """How many of their points are of nothing that a plan view names."""
    return sum(len(t.cluster.points) for t in things if not (t.reading and t.reading.name))
