"""Plan views: a thing from straight above and to scale, and how like two of them are.

A rigid part has one plan for each way that it can lie, wherever it lies and whichever camera sees
it. So a few views teach it, and its outline, height, colour and print all count.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from scipy import ndimage

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import inverse, transform

CELL = 0.0015  # metres
_BORDER = 3  # cells
_MOST_CELLS = 250  # along a side
SAME_HEIGHT = 0.005  # metres
_SAME_TINT = 0.07
_VIVID = 3.5  # times that, from grey
_SAME_LIGHT = 0.5  # of the logarithm of brightness
_PLAIN = 0.12  # contrast that counts as no print
_OUTLINE_WEIGHT, _PRINT_WEIGHT = 2.5, 2.1
_RAGGED = 0.35  # cells by which the outlines of one thing differ, apart from its size
_RINGS = np.outer(np.linspace(0.15, 1.05, 7), np.exp(2j * np.pi * np.arange(32) / 32))
_RIPPLE = 0.006  # metres by which a camera may bend a flat top
_SQUARE = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class TopView:
    """Arrays are indexed by x and then y."""

    heights: Array  # metres above what it stands on; 0 beside it
    color: Array  # RGB, from 0 to 255
    corner: Array  # of cell (0, 0), in the base frame
    up: float = 0.0  # heading of the direction in which it was upright when it was taught

    @cached_property
    def mask(self) -> Array:
        return self.heights > 0

    @cached_property
    def core(self) -> Array:
        """Without its edge, where a pixel may be of anything."""
        core = ndimage.binary_erosion(self.mask)
        return core if core.any() else self.mask

    @cached_property
    def area(self) -> int:
        return int(self.mask.sum())

    @cached_property
    def middle(self) -> Array:
        return np.argwhere(self.mask).mean(axis=0)

    @cached_property
    def features(self) -> Array:
        """Height and two of tint, each in units of what differs, and brightness."""
        deep = ndimage.binary_erosion(self.core)
        trusted = deep if 4 * deep.sum() > self.area else self.core
        nearest = ndimage.distance_transform_edt(
            ~trusted, return_distances=False, return_indices=True
        )
        color = cv2.GaussianBlur(self.color[tuple(nearest)].astype(np.float32), (0, 0), 0.8)
        total = color.sum(axis=2, keepdims=True) + 60
        tints = -np.diff(color, axis=2) / total / _SAME_TINT
        # How vivid a vivid colour looks depends on the sheen, and so on the camera.
        tints /= np.maximum(1, np.linalg.norm(tints, axis=2, keepdims=True) / _VIVID) ** 0.7
        heights = np.where(self.core, self.heights, cv2.dilate(self.heights, _SQUARE)) * self.mask
        return np.dstack([heights / SAME_HEIGHT, tints, np.log(total)]).astype(np.float32)

    @cached_property
    def planes(self) -> Array:
        """The same, as a row of all cells for each feature."""
        return self.features.reshape(-1, 4).T.copy()

    @cached_property
    def samples(self) -> tuple[Array, Array]:
        """Cells of its core, as complex offsets from its middle, and their features. Shuffled."""
        cells = np.random.default_rng(0).permutation(np.argwhere(self.core))[:400]
        return (cells - self.middle) @ [1, 1j], self.features[tuple(cells.T)]

    @cached_property
    def depths(self) -> Array:
        """Cells from each to the outline, negative outside."""
        filled = ndimage.binary_fill_holes(self.mask)
        inside, outside = map(ndimage.distance_transform_edt, (filled, ~filled))
        return cv2.GaussianBlur(inside - outside + np.where(filled, -0.5, 0.5), (0, 0), 1.0)

    @cached_property
    def outline(self) -> tuple[Array, Array]:
        """As `samples`, with their depths."""
        cells = np.argwhere(np.abs(self.depths) < 0.8)
        return (cells - self.middle) @ [1, 1j], self.depths[tuple(cells.T)]

    @cached_property
    def level(self) -> tuple[float, float]:
        """The height of most of it, and the spread about that."""
        heights = self.heights[self.mask]
        return (height := float(np.median(heights))), float(
            np.percentile(np.abs(heights - height), 70)
        )

    @cached_property
    def tint(self) -> Array:
        color = self.color[self.mask].mean(axis=0)
        return -np.diff(color) / (color.sum() + 60) / _SAME_TINT

    @cached_property
    def signature(self) -> Array:
        """A vector that turning leaves alone, by which the plans worth matching are chosen."""
        cells = _flat(self.middle @ [1, 1j] + _RINGS * (self.area / np.pi) ** 0.5, self)
        inside = self.mask.ravel()[cells]
        light = np.log(cv2.blur(self.color, (3, 3)).reshape(-1, 3)[cells].sum(axis=2) + 60.0)
        marks = (light - light[inside].mean()) * inside if inside.any() else 0 * light
        heights = self.heights.ravel()[cells] / (self.level[0] + SAME_HEIGHT)
        waves = np.abs(np.fft.rfft([heights, 2 * marks])[..., :7]).ravel() / _RINGS.shape[1]
        sizes = 2 * np.log([self.area, self.level[0] + 2 * SAME_HEIGHT])
        return np.concatenate([sizes, self.tint / 4, waves]).astype(np.float32)

    def only(self, cells: Array) -> "TopView":
        return TopView(self.heights * cells, self.color, self.corner, self.up)

    def cells_of(self, points: Array) -> tuple[Array, ...]:
        cells = np.floor((points[:, :2] - self.corner) / CELL).astype(int)
        return tuple(np.clip(cells, 0, np.subtract(self.heights.shape, 1)).T)


class Match(NamedTuple):
    score: float  # 1 if they are the same
    at: complex  # the cell of the seen plan on which the taught one's middle lies
    turn: float


def top_views_of(
    pixels: Mapping[str, Array], frames: Mapping[str, Frame], support: float, flat: float = 0.0
) -> list[TopView]:
    """From each camera that sees nearly all that any does, the sharpest first.

    What is near the height `flat` is taken to be at it, which undoes a camera's noise there.
    """
    views = [_plan(frames[c], own, support, flat) for c, own in pixels.items() if len(own) > 20]
    seen = [view for view in views if view]
    most = max((plan.area for plan, _ in seen), default=0)
    return [plan for plan, _ in sorted(seen, key=lambda v: -v[1]) if plan.area >= 0.88 * most]


@lru_cache(maxsize=256)  # one thing is ranked several times over
def match_whole(taught: TopView, seen: TopView) -> Match:
    """With the seen plan as one thing."""
    if not 0.5 < seen.area / taught.area < 1.7 or not _could_be_in(taught, seen):
        return Match(0.0, 0j, 0.0)
    match = _search(taught, seen, np.array([seen.middle @ [1, 1j]]), 48)
    blur = 0.5 * (1 - taught.core.sum() / taught.area)  # what half a cell more all round adds
    excess = max(0.0, seen.area / taught.area - 1 - blur)
    misshapen = max(0.0, _lobes(taught, seen, match) - _RAGGED)
    return match._replace(score=max(0.0, match.score - _OUTLINE_WEIGHT * excess - misshapen))


def match_within(taught: TopView, seen: TopView) -> Match:
    """With the seen plan as several things, of which this may be one."""
    if seen.area < 0.8 * taught.area or not _could_be_in(taught, seen):
        return Match(0.0, 0j, 0.0)
    spots = np.argwhere(seen.depths >= taught.depths[tuple(taught.middle.astype(int))] - 2)
    spots = spots[(spots % max(2, int((len(spots) / 300) ** 0.5)) == 0).all(axis=1)]
    return _search(taught, seen, spots @ [1, 1j], 24) if len(spots) else Match(0.0, 0j, 0.0)


def print_gap(taught: TopView, seen: TopView) -> float:
    """How far their prints differ at best, whatever their outlines: 0 if they are the same."""
    offsets, own = (part[:250] for part in taught.samples)
    marks = own[:, 3] - own[:, 3].mean()

    def gaps(spots: Array, turns: Array) -> Array:
        cells = _flat(spots[:, None] + offsets * np.exp(1j * turns)[:, None], seen)
        found = seen.planes[3].take(cells)
        return _print_gaps(found - found.mean(axis=1, keepdims=True), marks)

    at, turn = seen.middle @ [1, 1j], 0.0
    around = np.array([complex(x, y) for x in (0, -1, 1) for y in (0, -1, 1)])
    for shift, angles in ((1.5, np.arange(36) / 36), (0.7, np.arange(-2, 3) / 144)):
        spots, turns = map(np.ravel, np.meshgrid(at + shift * around, turn + 2 * np.pi * angles))
        best = (found := gaps(spots, turns)).argmin()
        at, turn = spots[best], turns[best]
    return float(found[best])


def covered(taught: TopView, seen: TopView, match: Match) -> Array:
    """The cells of the seen plan that a match lies on."""
    cells = np.moveaxis(np.indices(seen.mask.shape), 0, -1) @ [1, 1j]
    own = (cells - match.at) * np.exp(-1j * match.turn) + taught.middle @ [1, 1j]
    return taught.mask.ravel()[_flat(own, taught)]


def differs(a: Array, b: Array) -> Array:
    """From 0 to 1, between features."""
    return _differs(np.moveaxis(a, -1, 0), np.moveaxis(b, -1, 0))


def _differs(a: Array, b: Array) -> Array:
    """With the features along the first axis, which is several times as fast."""
    height, first, second = (np.square(a[n] - b[n]) for n in range(3))
    return np.square(np.minimum(1, np.maximum(height, first + second)))


def _lobes(taught: TopView, seen: TopView, match: Match) -> float:
    """Cells between the outlines, in two to six waves: fewer are a shift, and more are pixels."""
    offsets, own = taught.outline
    cells = match.at + offsets * np.exp(1j * match.turn)
    gaps = ndimage.map_coordinates(seen.depths, [cells.real, cells.imag], order=1, mode="nearest")
    angles = np.angle(offsets)[:, None] * np.arange(7)
    waves = np.dstack([np.cos(angles), np.sin(angles)]).reshape(len(own), -1)
    sizes = np.linalg.solve(waves.T @ waves + np.eye(14), waves.T @ (gaps - own))
    return float(np.std(waves[:, 4:] @ sizes[4:]))


def _could_be_in(taught: TopView, seen: TopView) -> bool:
    """Whether most of its heights and tints occur at all."""
    return bool(differs(taught.samples[1][:20, None], seen.samples[1]).min(axis=1).mean() < 0.3)


def _search(taught: TopView, seen: TopView, spots: Array, turns: int) -> Match:
    step = 2 * np.pi / turns
    spots, angles = (grid.ravel() for grid in np.meshgrid(spots, np.arange(turns) * step))
    scores = _scores(taught, seen, spots, angles, 60 if len(spots) > 500 else 200)
    around = np.array([complex(x, y) for x in (0, -1, 1) for y in (0, -1, 1)])
    matches: list[Match] = []
    for index in np.argsort(-scores)[:3]:
        if matches and scores[index] < max(0.2, scores.max() - 0.3):
            break
        at, turn = spots[index], angles[index]
        for share in (1.0, 0.5):
            grids = np.meshgrid(at + share * around, turn + share * step * np.array([0, -0.5, 0.5]))
            near, turned = (grid.ravel() for grid in grids)
            fine = _scores(taught, seen, near, turned, 400)
            at, turn = near[fine.argmax()], turned[fine.argmax()]
        matches.append(Match(float(fine.max()), complex(at), float(turn)))
    return max(matches, key=lambda match: match.score)


def _scores(taught: TopView, seen: TopView, spots: Array, turns: Array, count: int) -> Array:
    offsets, own = (part[:count] for part in taught.samples)
    cells = _flat(spots[:, None] + offsets * np.exp(1j * turns)[:, None], seen)
    found, there = seen.planes.take(cells, axis=1), seen.mask.ravel().take(cells)
    wrong = np.where(there, _differs(found, own.T.copy()), _OUTLINE_WEIGHT).mean(axis=1)
    light, own_light = found[3].mean(axis=1), own[:, 3].mean()
    marks, own_marks = found[3] - light[:, None], own[:, 3] - own_light
    light_gap = np.maximum(0, np.abs(light - own_light) - _SAME_LIGHT)
    return 1 - wrong - _PRINT_WEIGHT * _print_gaps(marks, own_marks) - light_gap


def _print_gaps(marks: Array, own: Array) -> Array:
    contrast = np.square(marks).mean(axis=1) + np.square(own).mean() + 2 * _PLAIN**2
    return np.square(marks - own).mean(axis=1) / contrast


def _flat(cells: Array, plan: TopView) -> Array:
    """Flat indices of complex cells. Those beyond the plan fall on its empty border."""
    rows, columns = plan.mask.shape
    x, y = np.rint(cells.real).clip(0, rows - 1), np.rint(cells.imag).clip(0, columns - 1)
    return (x * columns + y).astype(np.intp)


def _plan(frame: Frame, pixels: Array, support: float, flat: float) -> tuple[TopView, float] | None:
    """And how many pixels fall in a cell."""
    points, eye = frame.points_at(pixels), frame.base_from_camera[:3, 3]
    if not len(points := points[np.isfinite(points[:, 2])]):
        return None
    if flat and eye[2] > support + flat + 0.1:
        top = points[points[:, 2] > support + flat - _RIPPLE, 2]
        on = np.abs(points[:, 2] - (np.median(top) if len(top) else np.inf)) < _RIPPLE
        rays = points[on] - eye
        points[on] = eye + rays * (support + flat - eye[2]) / rays[:, 2:]
    corner = points[:, :2].min(axis=0) - (_BORDER + 0.5) * CELL
    cells = ((points[:, :2] - corner) / CELL).astype(int)
    if cells.max() > _MOST_CELLS:
        return None
    heights = np.zeros(cells.max(axis=0) + _BORDER + 1, np.float32)
    np.maximum.at(heights, tuple(cells.T), np.maximum(points[:, 2] - support, 1e-3))
    ray = points.mean(axis=0) - eye
    distance = np.linalg.norm(ray)
    density = (CELL * frame.intrinsics[0, 0] / distance) ** 2 * abs(ray[2]) / distance
    gap = 3 if density > 0.35 else 5  # cells between pixels
    heights = cv2.morphologyEx(heights, cv2.MORPH_CLOSE, np.ones((gap, gap), np.uint8))

    middles = (np.moveaxis(np.indices(heights.shape), 0, -1) + 0.5) * CELL + corner
    tops = np.dstack([middles, heights + support])
    rays = transform(inverse(frame.base_from_camera), tops) @ frame.intrinsics.T
    where = (rays[..., :2] / rays[..., 2:]).astype(np.float32)
    color = cv2.remap(frame.color, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return TopView(heights, color, corner), float(density)
