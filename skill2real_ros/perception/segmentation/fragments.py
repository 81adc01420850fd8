"""Joining fragments to the things that they are of, once all cameras' points are together."""

from functools import cached_property
from itertools import permutations, product

import cv2
import numpy as np
from scipy.spatial import ConvexHull, KDTree

from skill2real_ros.core.driver import Array
from skill2real_ros.core.types import Box
from skill2real_ros.perception.measurement import bounding_box, opening
from skill2real_ros.perception.segmentation.cloud import MIN_PIXELS, Cloud
from skill2real_ros.perception.segmentation.shades import contrast, shades

_SKIN = 0.004  # metres, apart from noise
_LEAF, _WIDEST_CAP, _HAND = 0.016, 0.055, 0.11
_SMALLEST = 0.006
_RIPPLE = 5.5  # standard deviations that the surface's noise may reach
_SAMPLES = 400
_ALIKE, _UNLIKE = 0.1, 0.3  # contrast
_CORNERS = 1e-4 * np.array(list(product((-1, 1), repeat=3)))  # so that no hull is flat


def mended(cloud: Cloud, things: list[Array]) -> list[Array]:
    kept: list[Array] = []
    for own in sorted(filter(len, things), key=len, reverse=True):
        pairs = {index: _Pair(cloud, own, whole) for index, whole in enumerate(kept)}
        if wholes := [index for index, pair in pairs.items() if pair.is_one_thing()]:
            best = max(wholes, key=lambda index: len(wholes) == 1 or pairs[index].is_alike)
            kept[best] = np.concatenate([kept[best], own])
        else:
            kept.append(own)
    return kept


def recolored(cloud: Cloud, things: list[Array]) -> list[Array]:
    """Where two things of one colour each meet, depth may have misplaced their border."""
    things = list(filter(len, things))
    plain = {
        n: shade for n, own in enumerate(things) if (shade := plain_shade(cloud, own)) is not None
    }
    boxes = {n: np.sort(cloud.points[_some(things[n])], axis=0)[[0, -1]] for n in plain}
    for a, b in permutations(plain, 2):
        low, high = boxes[b][0] - 2 * _SKIN, boxes[b][1] + 2 * _SKIN
        if (boxes[a][0] > high).any() or (boxes[a][1] < low).any():
            continue
        if contrast(plain[a], plain[b], 0.1) > _UNLIKE:
            points = cloud.points[things[a]]
            moves = ((points > low) & (points < high)).all(axis=1)
            if moves.any():
                tints = shades(cloud.colors(things[a][moves]))
                moves[moves] = contrast(tints, plain[b], 0.1) < 0.5 * contrast(tints, plain[a], 0.1)
                things[a], things[b] = (
                    things[a][~moves],
                    np.concatenate([things[b], things[a][moves]]),
                )
    return things


def unstacked(cloud: Cloud, own: Array) -> list[Array]:
    """Two blocks whose sides are flush show no crease, but may each have a plain colour."""
    heights, tints = cloud.points[own, 2], shades(cloud.colors(own))
    low, high = np.percentile(heights, [0.5, 99.5])
    ends = (heights <= low + 0.2 * (high - low), heights >= high - 0.2 * (high - low))
    lower, upper = (np.median(tints[end], axis=0) for end in ends)
    if contrast(lower, upper, 0.0) < 2 * _UNLIKE:
        return [own]
    below, above = (contrast(tints, shade, 0.0) for shade in (lower, upper))
    parts = [own[below < above], own[below >= above]]
    if (np.minimum(below, above) < _UNLIKE).mean() < 0.97 or min(map(len, parts)) < MIN_PIXELS:
        return [own]
    under, over = (bounding_box(cloud.points[part]) for part in parts)
    seam = np.percentile(cloud.points[parts[0], 2], 98) - np.percentile(
        cloud.points[parts[1], 2], 2
    )
    is_blocky = all(0.5 < (b.top - b.bottom) / b.length < 1.5 for b in (under, over))
    return parts if is_blocky and seam < _SKIN and over.length > 0.8 * under.length else [own]


def plain_shade(cloud: Cloud, own: Array) -> Array | None:
    """Its shade, if it has only one."""
    tints = shades(cloud.colors(_some(own)))
    shade = np.median(tints, axis=0)
    return shade if (contrast(tints, shade, 0.1) < _UNLIKE).mean() > 0.85 else None


def without_specks(cloud: Cloud, own: Array) -> Array:
    """A few points that lie off by themselves are of something behind it."""
    groups = cloud.groups(own, _SKIN + float(cloud.errors[own].mean()))
    kept = [group for group in groups if len(group) > 0.03 * len(own)]
    return np.concatenate(kept) if kept else own


def is_a_thing(cloud: Cloud, own: Array) -> bool:
    """And not a veil, nor a ripple of the surface, which has no outline and no second witness."""
    if len(own) < MIN_PIXELS or cloud.stray[own].mean() > 0.65:
        return False
    points, error = cloud.points[own], float(cloud.errors[own].min())
    if np.ptp(points, axis=0).max() < _SMALLEST + 3 * error:
        return False
    views = np.bincount(cloud.sources[own])
    is_raised = np.percentile(points[:, 2], 90) > cloud.surface + _RIPPLE * error
    if is_raised or (views > 0.15 * len(own)).sum() > 1:
        return True
    color = list(cloud.frames.values())[views.argmax()].color
    pixels = cloud.pixels[own[cloud.sources[own] == views.argmax()]]
    steps = np.add.outer(pixels, 4 * np.array([1, -1, color.shape[1], -color.shape[1]]))
    around = color.reshape(-1, 3).take(np.setdiff1d(steps, pixels), axis=0, mode="clip")
    shade = np.median(shades(color.reshape(-1, 3)[pixels]), axis=0)
    return bool((contrast(shades(around), shade, 0.5) > _ALIKE).mean() > 0.65)


def are_alike(cloud: Cloud, *things: Array) -> bool:
    """In colour."""
    first, *others = (np.median(shades(cloud.colors(_some(own))), axis=0) for own in things)
    return all(contrast(first, other, 0.15) < _ALIKE for other in others)


class _Pair:
    """A smaller thing that may be a fragment of a larger one."""

    def __init__(self, cloud: Cloud, own: Array, whole: Array) -> None:
        self._cloud, self._own, self._whole = cloud, own, whole
        self._ours, self._theirs = (cloud.points[_some(n)].astype(float) for n in (own, whole))
        self._skin = _SKIN + float(cloud.errors[_some(own)].mean())

    def is_one_thing(self) -> bool:
        ours, theirs, reach = self._ours, self._theirs, 4 * self._skin
        apart = np.maximum(
            ours.min(axis=0) - theirs.max(axis=0), theirs.min(axis=0) - ours.max(axis=0)
        )
        if apart[:2].max() > reach:
            return False
        # What a camera sees from above goes on downward.
        floor = theirs * [1, 1, 0] + [0, 0, theirs[:, 2].min()]
        faces = ConvexHull(np.vstack([theirs, floor, theirs[0] + _CORNERS])).equations
        depths = ours @ faces[:, :3].T + faces[:, 3]
        sides = depths[:, np.abs(faces[:, 2]) < 0.5].max(axis=1, initial=-1)
        is_within = (depths.max(axis=1) < self._skin).mean() > 0.85
        tint, other = (plain_shade(self._cloud, own) for own in (self._own, self._whole))
        if tint is not None and other is not None and contrast(tint, other, 0.1) > 2 * _UNLIKE:
            return self._is_cap() or self._hangs()
        if (self._gaps < 1.6 * _SKIN).mean() > 0.7:
            return True  # the other side of a thin wall
        if is_within and ((sides > -self._skin).mean() > 0.7 or self._is_embedded()):
            return True
        is_under = (depths[:, faces[:, 2] > -0.9].max(axis=1) < self._skin).mean() > 0.85
        if is_under and (self._is_leaf() or self._is_lining()):
            return True
        rules = (self._is_cap, self._hangs, self._is_stub, self._is_wall, self._is_angle)
        return any(rule() for rule in rules)

    @cached_property
    def _boxes(self) -> tuple[Box, Box]:
        return bounding_box(self._ours), bounding_box(self._theirs)

    @cached_property
    def _gaps(self) -> Array:
        """From each of its points to the larger."""
        dense = self._cloud.points[self._whole[:: len(self._whole) // (8 * _SAMPLES) + 1]]
        return KDTree(dense).query(self._ours, distance_upper_bound=5 * self._skin)[0]

    @cached_property
    def _is_hollow(self) -> bool:
        return opening(self._cloud.points[self._whole], self._cloud.surface) is not None

    @cached_property
    def is_alike(self) -> bool:
        """To what the same camera shows of the larger beside it."""
        cloud = self._cloud
        source = np.bincount(cloud.sources[self._own]).argmax()
        seen, beside = (n[cloud.sources[n] == source] for n in (self._own, self._whole))
        gaps = np.linalg.norm(cloud.points[beside] - self._ours.mean(axis=0), axis=1)
        return len(beside) > 0 and are_alike(cloud, seen, beside[np.argsort(gaps)[: len(seen)]])

    def _is_embedded(self) -> bool:
        """Nothing else fits within a small solid."""
        is_small = self._boxes[1].width < _HAND
        return is_small and (self._gaps < 2 * _SKIN).mean() > 0.2 and not self._is_hollow

    def _is_stub(self) -> bool:
        """Small, of the same colour and close against it, as a hammer's face is."""
        is_small = len(self._own) < 0.1 * len(self._whole)
        return is_small and (self._gaps < 2 * _SKIN).mean() > 0.2 and self.is_alike

    def _is_wall(self) -> bool:
        """A stretch of a vessel's wall, which hangs from its rim or goes on with it."""
        own, whole = self._boxes
        if not -_LEAF < own.top - whole.top < self._skin or len(self._own) > 0.5 * len(self._whole):
            return False
        upper = self._gaps[self._ours[:, 2] > own.top - 1.5 * self._skin] < 2.5 * self._skin
        is_joined = upper.mean() > 0.75 or (upper.mean() > 0.15 and self.is_alike)
        return bool(is_joined and own.length > 0.25 * whole.width and self._is_hollow)

    def _is_angle(self) -> bool:
        """One is an upright plate along a whole side of the other, as in a bracket."""
        for plate, other in permutations(self._boxes):
            is_plate = plate.width < 3 * _SKIN and plate.top > other.top + plate.width
            misfit = min(abs(plate.length - side) for side in (other.length, other.width))
            if is_plate and misfit < self._skin and self._gaps.min() < 3 * self._skin:
                return self.is_alike or are_alike(self._cloud, self._own, self._whole)
        return False

    def _is_leaf(self) -> bool:
        """Thin and flush with the top, as a book's pages are."""
        own, whole = self._boxes
        return abs(own.top - whole.top) < _SKIN and own.width < _LEAF

    def _is_lining(self) -> bool:
        """A vessel's floor or divider, or a speck of the colour of what is around it."""
        (own, whole), share = self._boxes, len(self._own) / len(self._whole)
        if share > 0.03:
            if share > 0.5 or own.length < 0.35 * whole.width or not self._is_hollow:
                return False
            outline = cv2.convexHull(self._ours[:, :2].astype(np.float32))
            inward = np.array(
                [cv2.pointPolygonTest(outline, xy, True) for xy in self._ours[:, :2].tolist()]
            )
            is_dished = (
                np.median(self._ours[inward > inward.max() / 2, 2]) < own.bottom + self._skin
            )
            if is_dished and (self._gaps[inward < _SKIN / 2] < 2 * self._skin).mean() > 0.75:
                return True
        return self.is_alike

    def _is_cap(self) -> bool:
        """On the neck of something tall, or a small knob in the middle of its top."""
        own, whole = self._boxes
        off = (own.center - whole.center).with_z(0.0).norm()
        if (
            own.bottom < whole.top - 0.03
            or own.top < whole.top
            or self._gaps.min() > 4 * self._skin
        ):
            return False
        if own.length > min(_WIDEST_CAP, 0.85 * whole.length) or off > 0.25 * whole.length:
            return False
        neck = self._theirs[self._theirs[:, 2] > min(own.bottom, whole.top) - self._skin]
        is_tall = whole.top - self._cloud.surface > 1.1 * whole.width
        return is_tall and bounding_box(neck).length < max(1.5 * own.length, 0.75 * whole.length)

    def _hangs(self) -> bool:
        """A handle or a spout: it touches the larger, is not over it, and has air below."""
        own, whole = self._boxes
        if len(self._own) > 0.4 * len(self._whole) or np.isinf(gap := self._gaps.min()):
            return False
        if gap > 2 * self._skin and not self.is_alike:
            return False
        if own.bottom < self._cloud.surface + 2.5 * self._skin or own.top > whole.top + 2 * _LEAF:
            return False
        outline = cv2.convexHull(self._theirs[:, :2].astype(np.float32))
        inward = cv2.pointPolygonTest(outline, (own.center.x, own.center.y), True)
        if inward > (_LEAF if own.bottom < whole.top - _SKIN else -_LEAF):
            return False
        below = self._ours * [1, 1, 0] + [0, 0, (own.bottom + self._cloud.surface) / 2]
        clear = [frame.sees(below)[1] > self._skin for frame in self._cloud.frames.values()]
        return bool(np.any(clear, axis=0).mean() > 0.5)


def _some(own: Array) -> Array:
    return own[:: len(own) // _SAMPLES + 1]
