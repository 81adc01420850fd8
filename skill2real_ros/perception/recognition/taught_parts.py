"""Naming a taught part from all the evidence: image features, colour, size, print and shape.

Each part's evidence is summed as log odds against "unknown". The slopes of features, colour and
size come from a logistic regression on real frames, and the rest were set on rendered look-alikes.
`benchmarks/real_recognition.py` checks the calibration.
"""

import io
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import product
from pathlib import Path

import cv2
import numpy as np
from scipy.special import softmax

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.files import sha256
from skill2real_ros.core.geometry import rigid, to_pose, to_vec3
from skill2real_ros.core.types import ObjectPose, Symmetry
from skill2real_ros.perception.recognition import networks, top_views
from skill2real_ros.perception.recognition.catalogue import Catalogue
from skill2real_ros.perception.recognition.crops import (
    PALETTE,
    crops_of,
    features,
    palette,
    without_skirt,
)
from skill2real_ros.perception.recognition.template_matching import (
    SURE,
    Recognition,
    TemplateMatcher,
)
from skill2real_ros.perception.recognition.top_views import CELL, TopView, top_views_of
from skill2real_ros.perception.registration.poses import Fit, Sight, register
from skill2real_ros.perception.registration.surfaces import PartSurface
from skill2real_ros.perception.segmentation import Cluster

NAMED = 0.5  # the probability that gives a name
_AMONG_TWINS = 0.97  # where the top views of two parts both match
_PRIOR, _EXPECTED = -0.8, 3.0  # log odds of any part, and more for what was seen or put there
# From each measure to log odds. The gains level off, since plain things all match each other well.
_FEATURES = ((0.0, 0.8, 1.0), (0.0, 8.3, 8.9))  # cosine
_COLOR = ((0.0, 0.3, 1.0), (-2.4, -3.1, -10.3))  # Hellinger distance
_SIZE = ((0.0, 0.8, 2.0), (0.0, -3.0, -12.0))  # log ratios of the sides
_SMALL_SIZE = ((0.2, 0.45), (0.0, -6.0))  # more, of a small flat thing, which is measured well
_PLAN = ((0.7, 1.0), (0.0, 6.0))  # score of the top view
_OUTLINE = ((0.73, 0.88), (-8.0, 0.0))  # the same, of a small flat top that lies alike
_PRINT = ((0.05, 0.11), (0.0, -8.0))  # gap between the prints of such tops
_FIT = ((0.2, 0.85, 1.0), (-9.0, 0.0, 3.0))  # of its CAD model
_HOPELESS = -5.0  # log odds from which no closer look could save a part
_CANDIDATES = 3
_MOST_ROWS = 24  # of a part's crops, turned copies included
_SLACK = 0.015  # metres added to sizes that are compared
_SMALL = 0.075  # metres; a camera shows the top of a larger thing too roughly to refute it
_FLAT = 0.003  # spread of the heights of a flat top


class Sighting:
    """One thing in one look. Nothing is worked out until it is asked for."""

    def __init__(self, cluster: Cluster, frames: Mapping[str, Frame], support: float) -> None:
        self.cluster, self.frames, self.support = cluster, frames, support
        self._fits: dict[PartSurface, Fit] = {}

    def registered(self, surface: PartSurface) -> Fit:
        if surface not in self._fits:
            self._fits[surface] = register(surface, self.sight)
        return self._fits[surface]

    @cached_property
    def crops(self) -> list[Array]:
        return crops_of(self._trimmed, self.frames)

    @cached_property
    def extents(self) -> Array:
        return _extents_of(self._trimmed.points, self.support)

    @cached_property
    def _trimmed(self) -> Cluster:
        return without_skirt(self.cluster, self.frames, self.support)

    @cached_property
    def plans(self) -> list[TopView]:
        return top_views_of(self.cluster.pixels, self.frames, self.support)

    @cached_property
    def flattened(self) -> list[TopView]:
        """Its plans without the cameras' ripple, if it is small and has a flat top."""
        if not self.plans:
            return []
        ripple = float(self.sight.tolerances.mean())
        if not _is_small_and_flat(self.plans[0], min(ripple, 2 * _FLAT)):
            return []
        height = float(np.median([plan.level[0] for plan in self.plans]))
        return top_views_of(self.cluster.pixels, self.frames, self.support, height)[:2]

    @cached_property
    def sight(self) -> Sight:
        lowest = np.percentile(self.cluster.points[:, 2], 2) + _FLAT  # ripple puts a few lower
        # On something else, it may hang over the edge.
        floor = self.support if self.support < lowest else -np.inf
        return Sight(self.cluster.pixels, self.frames, floor)


class TaughtParts:
    def __init__(self, catalogue: Catalogue, matcher: TemplateMatcher) -> None:
        self._catalogue, self._matcher = catalogue, matcher
        self.names = list(catalogue.plans)
        self._surfaces = dict(catalogue.surfaces)
        self._rows, self._starts = _stacked([_described(catalogue, name) for name in self.names])
        self._extents, self._firsts = _stacked(
            [catalogue.extents.get(n, np.sort([catalogue.items[n].size])) for n in self.names]
        )

    def recognise(self, seen: Sighting, expected: str = "") -> Recognition:
        """The likeliest part and its probability. The name is empty if that is too low."""
        if not self.names or not seen.crops:
            return Recognition("", 0.0)
        odds = np.interp(self.color_gaps(seen), *_COLOR) + np.interp(self.size_gaps(seen), *_SIZE)
        odds += _PRIOR + _EXPECTED * (np.array(self.names) == expected)
        if odds.max() + _FEATURES[1][-1] < _HOPELESS / 2:  # which spares the network
            return Recognition("", 0.0)
        odds += np.interp(self.likeness(seen), *_FEATURES)
        read = {own.name: own for own in self._matcher.ranking(seen.plans)}
        both = sorted([*read.values(), *self._matcher.ranking(seen.flattened)], key=lambda r: -r[1])
        likest = list(dict.fromkeys(self.names.index(own.name) for own in both if own.score > 0.5))
        chosen = {*np.argsort(-odds)[:_CANDIDATES].tolist(), *likest[:_CANDIDATES]}
        closer = {
            index: self.closer_look(seen, self.names[index])
            for index in chosen
            if odds[index] > max(_HOPELESS, odds.max() + _HOPELESS)
        }
        # The rest look less like it, and are taken to bear a closer look as badly as any.
        rest = min([0.0, *closer.values()])
        odds += [closer.get(index, rest) for index in range(len(odds))]
        shares = softmax(np.append(odds, 0.0))[:-1]
        name, share = self.names[shares.argmax()], float(shares.max())
        twins = sum(own.score >= SURE for own in read.values()) > 1
        if share < (_AMONG_TWINS if twins else NAMED):
            return Recognition("", share)
        return self.known_as(seen, name, share)

    def known_as(self, seen: Sighting, name: str, share: float) -> Recognition:
        """With its heading as it is now."""
        upright = self._matcher.ranking(seen.flattened or seen.plans[:1], name)
        return Recognition(name, share, upright[0].up if upright else 0.0)

    def surface(self, name: str) -> PartSurface:
        """Without CAD, its shape is taken to be all that lay under its first top view."""
        if name not in self._surfaces:
            plan = self._catalogue.plans[name][0]
            self._surfaces[name] = PartSurface.under(plan.heights, CELL, plan.up)
        return self._surfaces[name]

    def pose(self, seen: Sighting, name: str, frame: str) -> ObjectPose:
        surface = self.surface(name)
        pose, fit = seen.registered(surface)
        turns = [Symmetry(to_vec3(pose[:3, :3] @ axis), n) for axis, n in surface.symmetries]
        middle = to_pose(pose @ rigid(np.eye(3), surface.middle), frame)
        return ObjectPose(middle, to_vec3(surface.size), turns, fit)

    def likeness(self, seen: Sighting) -> Array:
        """Of image features. As with the gaps below, there is one for each part."""
        alike = features(seen.crops[:2]) @ self._rows[:, PALETTE:].T
        return np.maximum.reduceat(alike, self._starts, axis=1).mean(axis=0)

    def color_gaps(self, seen: Sighting) -> Array:
        alike = np.array(list(map(palette, seen.crops[:2])), np.float32) @ self._rows[:, :PALETTE].T
        nearest = np.maximum.reduceat(alike, self._starts, axis=1)
        return np.sqrt(np.maximum(1 - nearest, 0)).mean(axis=0)

    def size_gaps(self, seen: Sighting) -> Array:
        own = seen.extents[:, None]
        ratios = np.log((own + _SLACK) / (self._extents + _SLACK))
        gaps = np.maximum(1.15 * ratios, -0.85 * ratios) @ [0.5, 1, 1]  # some of it may be hidden
        return np.minimum.reduceat(gaps.min(axis=0), self._firsts)

    def closer_look(self, seen: Sighting, name: str) -> float:
        """Log odds from its top view and its CAD model. A noisy camera is asked for less."""
        ranking = self._matcher.ranking([*seen.plans[:1], *seen.flattened], name)
        score, surface = ranking[0].score if ranking else 0.0, self._catalogue.surfaces.get(name)
        odds, fit = np.interp(score, *_PLAN), seen.registered(surface).score if surface else 0
        both = product(self._catalogue.plans[name], seen.flattened)
        if pairs := [(plan, view) for plan, view in both if _lies_alike(plan, view)][:3]:
            odds += np.interp(min(top_views.print_gap(*pair) for pair in pairs), *_PRINT)
            ripple = max(seen.plans[0].level[1], min(plan.level[1] for plan, _ in pairs))
            outline = np.interp(score + 400 * max(0, ripple - 0.0007), *_OUTLINE)
            odds += outline * np.interp(fit, (0.72, 0.85), (1, 0))  # a good fit overrules it
        elif seen.flattened and not surface:  # so it lies another way, and its size is all to go by
            odds += np.interp(self.size_gaps(seen)[self.names.index(name)], *_SMALL_SIZE)
        if surface:
            allowance = np.interp(seen.sight.tolerances.mean(), (0.0013, 0.003), (0.0, 0.12))
            odds += np.interp(fit + allowance, *_FIT)
        return float(odds)


def _extents_of(points: Array, support: float) -> Array:
    """Sorted sides, strays aside: of its upright box from the support, and of its least box."""
    points = points[:: len(points) // 1500 + 1]
    middle = points.mean(axis=0)
    axes = np.linalg.eigh((points - middle).T @ (points - middle))[1]
    boxes = []
    for frame in (np.eye(3), *(np.roll(axes, shift, axis=1) for shift in range(3))):
        local = (points - middle) @ frame
        degrees = cv2.minAreaRect(local[:, :2].astype(np.float32))[2]
        flat = (local[:, :2] @ [1, 1j]) * np.exp(-1j * np.radians(degrees))
        low, high = np.percentile([flat.real, flat.imag, local[:, 2]], [1, 99], axis=1)
        boxes.append(high - low)
    upright = [*boxes[0][:2], max(0.0, np.percentile(points[:, 2], 99) - support)]
    return np.sort([upright, min(boxes, key=lambda box: float(box.prod()))])


def cache_path(image: bytes) -> Path:
    return networks.cache_path("parts-1") / f"{sha256(image)[:24]}.npy"


def _described(catalogue: Catalogue, name: str) -> Array:
    """Palette and features of each crop. Features change with a turn, so few crops are turned."""

    def make() -> bytes:
        crops = catalogue.crops(name)
        turns = range(0, 4, {1: 4, 2: 2, 3: 2}.get(max(1, _MOST_ROWS // len(crops)), 1))
        turned = [np.rot90(crop, turn) for crop in crops for turn in turns]
        colors = np.repeat(list(map(palette, crops)), len(turns), axis=0)
        np.save(content := io.BytesIO(), np.hstack([colors, features(turned)]).astype(np.float16))
        return content.getvalue()

    return np.load(networks.cached(cache_path(catalogue.images[name]), make))


def _stacked(blocks: Sequence[Array]) -> tuple[Array, Array]:
    """Their rows, and where each begins."""
    rows = np.vstack(blocks or [np.empty((0, 1))], dtype=np.float32)
    return rows, np.cumsum([0, *map(len, blocks[:-1])])


def _is_small_and_flat(plan: TopView, ripple: float = 0.0) -> bool:
    height, spread = plan.level
    return max(plan.area**0.5 * CELL, height) < _SMALL and spread < max(_FLAT, ripple)


def _lies_alike(taught: TopView, seen: TopView) -> bool:
    is_level = abs(taught.level[0] - seen.level[0]) < 1.3 * top_views.SAME_HEIGHT
    return is_level and 0.55 < seen.area / taught.area < 1.6 and _is_small_and_flat(taught)
