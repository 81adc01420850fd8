"""What the robot believes is around it: its latest look, kept up to date as it moves things."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.errors import ErrorCode, Skill2RealError, unknown_name
from skill2real_ros.core.geometry import inverse, to_vec3, transform
from skill2real_ros.core.types import Box, Detection, Part, Seat, Vec3
from skill2real_ros.perception.instances import Instance
from skill2real_ros.perception.measurement import bounding_box, solid
from skill2real_ros.perception.recognition.recognizer import Recognizer, crops_of
from skill2real_ros.perception.recognition.taught_parts import Sighting
from skill2real_ros.perception.registration.shapes import PosedShape
from skill2real_ros.perception.splitting import by_color
from skill2real_ros.perception.tracker import Track

_PAD_REACH = 0.015  # metres around the jaws in which a gripped thing must have been seen
_WHOLE = 1.05  # times a thing's diagonal, within which its sides lie
_UNMOVED = 0.004  # a thing whose box has changed by less since the last look keeps its name


@dataclass(frozen=True, eq=False)
class Region:
    points: Array
    surface: float  # z of what it stands on
    parts: Sequence[Part]
    colors: Array  # (n, 3) RGB bytes of its pixels
    part: tuple[str, Sighting] | None = None  # its name and views, if `teach` made it known
    seats: Callable[[], list[Seat]] = list  # they are measured when first asked for
    fixture: PosedShape | None = None  # if it is a job's


@dataclass(frozen=True, eq=False)
class Taken:
    name: str
    points: Array  # in the tool's frame
    colors: Array
    underside: Array | None = None  # where it stood, which its sparse points stop short of


class Scene:
    def __init__(
        self,
        time: float,
        frames: Mapping[str, Frame],
        surface: float,
        things: list[Instance],
        handles: Iterator[int],
        known: Sequence[Detection] = (),
    ) -> None:
        self.time = time
        self.frames = frames
        self.surface = surface
        self.things = {next(handles): thing for thing in things}
        self.regions = {handle: self._region(thing) for handle, thing in self.things.items()}
        self._solids = {
            handle: t.placed.sparse if t.placed else solid(t.cluster.points, t.support)
            for handle, t in self.things.items()
        }
        self._fixed = {h for h, t in self.things.items() if t.placed and t.placed.shape.spec.fixed}
        self._fixed |= {handle for handle, thing in self.things.items() if thing.is_machine}
        self._handles = handles
        self._in_hand: list[Detection] = []
        self._detections: dict[int, Detection] = {}
        self._known = known
        self._pieces: set[int] = set()  # which may be of one thing, so the next look joins them
        self._released: dict[int, Track] = {}
        self._offered: list[tuple[Vec3, Array]] = []
        self.heaped = np.empty((0, 3))  # what brief looks have shown in the worked places
        self._heap = self.heaped  # and all beneath that
        self._cut: list[Array] = []  # the points of what was taken out of heaps

    @property
    def recognised(self) -> list[Detection]:
        return [detection for detection in self._detections.values() if detection.name]

    def tracks(self) -> list[Track]:
        """Of the things without a shape that have not been taken, and of those let go."""
        still = [
            Track(self.name_of(handle), thing.cluster.points, False, _share(thing), thing.color)
            for handle, thing in self.things.items()
            if not (thing.placed or thing.is_machine)
            and handle in self._solids
            and handle not in self._pieces
        ]
        return still + [track for handle, track in self._released.items() if handle in self._solids]

    def name_of(self, handle: int) -> str:
        """As far as it is known without recognising anything anew."""
        if known := self._detections.get(handle) or self._released.get(handle):
            return known.name
        thing = self.things[handle]
        if thing.reading and thing.reading.name:
            return thing.reading.name
        return thing.placed.shape.name if thing.placed else thing.expected

    def obstacles(self, apart_from: Region | None = None) -> Array:
        """Points of everything, or of all but one thing, which an earlier look may have shown."""
        same = self._overlapping(apart_from) if apart_from else None
        return np.vstack([self._heap, *(s for h, s in self._solids.items() if h != same)])

    def solids(self) -> list[Array]:
        """The same points, thing by thing."""
        return [*self._solids.values(), *[self._heap] * bool(len(self._heap))]

    def standing(self) -> dict[int, Instance]:
        """The things that have not been taken."""
        return {handle: thing for handle, thing in self.things.items() if handle in self._solids}

    def taken(self) -> list[Instance]:
        return [t for handle, t in self.things.items() if handle not in self._solids]

    def worked_places(self) -> list[Array]:
        """The points of those in which something was let go, or taken out of a heap.

        None if any of that happened elsewhere.
        """
        worked: dict[int, Array] = {}
        for moved in [*(track.points for track in self._released.values()), *self._cut]:
            spot = np.median(moved[:, :2], axis=0)
            under = {
                handle: points
                for handle in self._fixed
                if len(points := self._solids[handle])
                and ((points[:, :2].min(axis=0) < spot) & (spot < points[:, :2].max(axis=0))).all()
            }
            if not under:
                return []
            worked |= under
        return list(worked.values())

    def likeness(self, handle: int) -> float:
        """Of a thing that has been listed, to the taught one that it is most like."""
        return self._detections[handle].score

    def let_go(self) -> list[Array]:
        """The points of what was, as far as they are still obstacles."""
        return [self._solids[handle] for handle in self._released if handle in self._solids]

    def note_heap(self, tops: Array, filled: Array) -> None:
        self.heaped, self._heap = tops, filled

    def carry_forward(self, upset: Sequence[int], is_bare: Callable[[Array], Array]) -> None:
        """List neither what was taken nor what is `upset`."""
        for handle in upset:
            points = self.things[handle].cluster.points
            self._released[handle] = Track(self.name_of(handle), points, released=True)
        for handle in self._released.keys() & self._solids.keys():  # it has fallen or rolled since
            self._solids[handle] = self._solids[handle][~is_bare(self._solids[handle])]
        self.things = {h: thing for h, thing in self.standing().items() if h not in upset}
        self._in_hand = []

    def places(self) -> list[Array]:
        """Those of the things that stay where they are."""
        return [self._solids[handle] for handle in self._fixed]

    def loose(self) -> list[Array]:
        """The seen points of all other things."""
        return [t.cluster.points for handle, t in self.things.items() if handle not in self._fixed]

    def offer(self, pieces: Sequence[tuple[Vec3, Array]]) -> None:
        """Parts of a heap: jaws that close at one's spot take only its points."""
        self._offered = list(pieces)

    def detections(self, recognizer: Recognizer) -> list[Detection]:
        found: list[Detection] = []
        for own in (self._detect(handle, recognizer) for handle in self.things):
            size = recognizer.sizes.get(own.name)
            for index, other in enumerate(found):
                if size and other.name == own.name and (box := self._sides(own, other, size)):
                    found[index] = replace(other, box=box)
                    break
            else:
                found.append(own)
        return sorted([*found, *self._in_hand], key=lambda detection: -detection.score)

    def _sides(self, a: Detection, b: Detection, size: Sequence[float]) -> Box | None:
        """Their box, if they are two sides of one covered thing: too thin to be one each."""
        if min(a.box.width, b.box.width) > min(size) / 2:
            return None
        points = np.vstack([self.regions[own.region].points for own in (a, b)])
        box = bounding_box(points, min(a.box.bottom, b.box.bottom))
        return box if box.length < _WHOLE * math.hypot(*size[:2]) else None

    def note_held(self, held: Taken, tool: Array) -> None:
        """The hand hides much of it, so it is reported from how it was taken."""
        points = transform(tool, held.points)
        handle, box = next(self._handles), bounding_box(points)
        self.regions[handle] = Region(points, box.bottom, (), held.colors)
        self._in_hand.append(Detection(held.name, 0.0, handle, box))

    def detection_in(self, camera: str, box: list[int], recognizer: Recognizer) -> Detection:
        if camera not in self.frames:
            raise unknown_name(ErrorCode.UNKNOWN_CAMERA, "camera", camera, self.frames)
        if len(box) != 4 or not (0 <= box[0] < box[2] and 0 <= box[1] < box[3]):
            raise Skill2RealError(
                ErrorCode.INVALID_ARGUMENT, "box must be left, top, right, bottom, in pixels"
            )
        inside = np.zeros(self.frames[camera].depth.shape, bool)
        inside[box[1] : box[3], box[0] : box[2]] = True
        shares = {h: inside.flat[t.cluster.pixels[camera]].sum() for h, t in self.things.items()}
        if not any(shares.values()):
            raise Skill2RealError(ErrorCode.NOT_FOUND, f"nothing stands in {box} of {camera}")
        return self._detect(max(shares, key=shares.__getitem__), recognizer)

    def add_region(self, thing: Instance) -> int:
        """A handle for points that were picked out of this look. They add no obstacle."""
        handle = next(self._handles)
        self.regions[handle] = self._region(thing)
        return handle

    def split(self, handle: int, recognizer: Recognizer) -> list[Detection]:
        if handle not in self.things:
            why = f"region {handle} is not a thing of the latest look"
            raise Skill2RealError(ErrorCode.UNKNOWN_REGION, why)
        pieces = [] if self.things[handle].placed else by_color(self.things[handle], self.frames)
        if len(pieces) < 2 or handle not in self._solids:
            return [self._detect(handle, recognizer)]
        del self.things[handle], self._solids[handle]
        self._detections.pop(handle, None)
        new = {self.add_region(piece): piece for piece in pieces}
        self.things |= new
        self._pieces |= new.keys()
        self._solids |= {h: solid(piece.cluster.points, piece.support) for h, piece in new.items()}
        return [self._detect(piece, recognizer) for piece in new]

    def take(self, tool: Array, jaw_width: float) -> Taken | None:
        """Remove what lies between the jaws from the obstacles."""
        loose = {h: points for h, points in self._solids.items() if h not in self._fixed}
        gaps = [(spot - to_vec3(tool[:3, 3])).norm() for spot, _ in self._offered]
        if min(gaps, default=1.0) < _PAD_REACH:
            piece, self._offered = self._offered[int(np.argmin(gaps))][1], []
            low, high = piece.min(axis=0) - _UNMOVED, piece.max(axis=0) + _UNMOVED
            self._cut.append(piece)
            self.heaped, self._heap = (
                p[((p < low) | (p > high))[:, :2].any(axis=1)] for p in (self.heaped, self._heap)
            )
            for handle, points in loose.items():
                self._solids[handle] = points[((points < low) | (points > high))[:, :2].any(axis=1)]
                if not len(self._solids[handle]):
                    del self._solids[handle]
            underside = piece.copy()
            underside[:, 2] = np.minimum(piece[:, 2], tool[2, 3] - _PAD_REACH)
            points = transform(inverse(tool), np.vstack([piece, underside]))
            return Taken("", points, np.full((1, 3), 128, np.uint8))
        local = {h: transform(inverse(tool), points) for h, points in loose.items()}
        between = {h: between_the_jaws(points, jaw_width) for h, points in local.items()}
        if not any(between.values()):
            return None
        handle = max(between, key=between.__getitem__)
        del self._solids[handle]
        region = self.regions[handle]
        base = region.points.copy()  # all of them, since the sparse ones lose its corners
        base[:, 2] = region.surface
        underside = transform(inverse(tool), base)
        return Taken(self.name_of(handle), local[handle], region.colors, underside)

    def put(self, held: Taken, tool: Array) -> None:
        """Add something just released to the obstacles."""
        handle, points = next(self._handles), transform(tool, held.points)
        self._solids[handle] = points
        self._released[handle] = Track(held.name, points, released=True)
        self.regions[handle] = Region(points, float(points[:, 2].min()), (), held.colors)

    def _region(self, thing: Instance) -> Region:
        seen = thing.cluster.pixels.items()
        colors = np.vstack([self.frames[camera].color.reshape(-1, 3)[at] for camera, at in seen])
        parts = thing.placed.parts() if thing.placed else _face(thing)
        name = thing.reading.name if thing.reading else ""
        part = (name, Sighting(thing.cluster, self.frames, thing.support)) if name else None
        seats = cache(partial(thing.placed.seats, self.frames.values())) if thing.placed else list
        fixture = thing.placed if thing.placed and thing.placed.shape.stand is not None else None
        return Region(thing.cluster.points, thing.support, parts, colors, part, seats, fixture)

    def _overlapping(self, region: Region) -> int | None:
        if own := [handle for handle in self.things if self.regions[handle] is region]:
            return own[0]
        low, high = region.points.min(axis=0) - 0.005, region.points.max(axis=0) + 0.005
        low[2] = region.surface
        shares = {
            handle: ((points >= low) & (points <= high)).all(axis=1).mean()
            for handle, points in self._solids.items()
            if len(points)
        }
        mostly_within = [handle for handle, share in shares.items() if share > 0.5]
        return max(mostly_within, key=lambda handle: len(self._solids[handle]), default=None)

    def _detect(self, handle: int, recognizer: Recognizer) -> Detection:
        if handle not in self._detections:
            thing = self.things[handle]
            box = bounding_box(
                thing.placed.sparse if thing.placed else thing.cluster.points, thing.support
            )
            if thing.placed:
                name, score = thing.placed.shape.name, thing.score
            elif thing.is_machine:
                name, score = "", 0.01  # as 0 is for what the hand holds
            elif thing.reading and thing.reading.name:
                name, score, _ = thing.reading
            elif same := [known for known in self._known if unmoved(known.box, box)]:
                name, score = same[0].name, same[0].score
            else:
                crops = crops_of(thing.cluster, self.frames)
                name, score = recognizer.name(crops, box, thing.expected)
                if not name and thing.reading:
                    score = max(score, thing.reading.score)
            self._detections[handle] = Detection(name, score, handle, box)
        return self._detections[handle]


def _share(thing: Instance) -> float:
    return thing.reading.score if thing.reading and thing.reading.name else 0.0


def _face(thing: Instance) -> list[Part]:
    """Of a thing known by its plan view. The axis points to where the top of its print is."""
    if not thing.reading or not thing.reading.name:
        return []
    box = bounding_box(thing.cluster.points, float(thing.cluster.points[:, 2].max()))
    axis = Vec3(math.cos(thing.reading.up), math.sin(thing.reading.up), 0.0)
    return [Part("face", box, Vec3(0.0, 0.0, 1.0), "none", axis, box.center, 0.0, 0.0)]


def between_the_jaws(points: Array, jaw_width: float) -> int:
    """How many of some points, which are in the tool's frame."""
    return int((np.abs(points) < np.array([0, jaw_width / 2, 0]) + _PAD_REACH).all(axis=1).sum())


def unmoved(before: Box, now: Box) -> bool:
    changes = (now.length - before.length, now.width - before.width, now.top - before.top)
    return max((now.center - before.center).norm(), *map(abs, changes)) < _UNMOVED
