"""A space and its surroundings from above, as the nearest camera shows each spot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy import ndimage

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import from_offset, inverse, transform
from skill2real_ros.core.hull import PlacedHull
from skill2real_ros.core.types import Box
from skill2real_ros.perception.measurement import bounding_box
from skill2real_ros.perception.noise import noise_of

CELL = 0.002  # metres
THINNEST = 0.003  # of the things that it shows
PRECISE = 0.0008  # the error of depth up to which it shows those
_AROUND = 0.12  # beyond the space, where the hand may meet something
_HIGHEST = 0.45
_RIPPLE = 2.0  # the whole error of depth, against that over a centimetre
_ROBOT_SKIN = 0.008
_LEAP = 0.025  # of the range, within two pixels
_FAR = 0.5  # metres; nearer, they are too few to matter, and steep sides would pass for them
_SHADOW = 9  # cells across a precise camera's shadow, in which a coarse one only misleads
_FLOOR_ERROR = 0.008  # of a space's stated floor
_WALL_ERROR = 5  # cells, of a place's position
_SMALLEST = 6  # cells across a thing that might lie unnoticed
_LEVELS = 10  # cells


@dataclass(frozen=True, eq=False)
class Relief:
    """Its own frame has cell (0, 0) of the floor at its origin. Under the heights, all is solid."""

    pose: Array  # of that frame
    heights: Array  # 0 for bare floor
    errors: Array  # their standard deviations; infinite where they are guessed
    room: Array  # where a loose thing can lie: in the space, and on no wall or other place
    loose: Array  # where one does

    def at(self, cells: Array, heights: Array | None = None) -> Array:
        """Points in the base frame."""
        heights = self.heights[tuple(cells.T)] if heights is None else heights
        return transform(self.pose, np.column_stack([cells * CELL, heights]))

    def covered_by(self, points: Array, reach: float) -> Array:
        """The cells near some points, seen from above."""
        tops = _tops(transform(inverse(self.pose), points), self.heights.shape)
        return grown(np.isfinite(tops), round(reach / CELL))

    def box(self, mask: Array) -> Box:
        return bounding_box(self.at(np.argwhere(mask)), float(self.pose[2, 3]))

    def lumps(self) -> list[Box]:
        """The highest first."""
        labels, count = ndimage.label(self.loose, np.ones((3, 3)))
        return sorted((self.box(labels == n + 1) for n in range(count)), key=lambda box: -box.top)

    def unseen(self) -> Array:
        """A point for each centimetre or so in which a small thing would not show."""
        blind = opened(self.room & ~self.loose & (self.errors > PRECISE), _SMALLEST)
        cells = np.argwhere(blind[::_SMALLEST, ::_SMALLEST]) * _SMALLEST
        return self.at(cells, np.zeros(len(cells)))

    def levels(self, rim: float) -> Array:
        """Where no camera sees, as under the arm, things may lie up to the height of the `rim`."""
        doubt = np.where(self.loose, 0, np.nan_to_num(self.errors, posinf=0))
        heights = np.where(self.room & (self.heights > 2 * doubt), self.heights, 0)
        gaps = ~grown(np.isfinite(self.errors), 1)  # a far camera's pixels are wider than a cell
        hidden = opened(self.room & gaps, _SMALLEST)
        heights[hidden] = np.maximum(heights[hidden], rim - self.pose[2, 3])
        tops = cv2.dilate(cv2.medianBlur(heights, 5), np.ones((_LEVELS,) * 2))
        cells = np.argwhere(self.room[::_LEVELS, ::_LEVELS]) * _LEVELS
        return self.at(cells, tops[tuple(cells.T)])

    @cached_property
    def points(self) -> Array:
        """In its own frame: the top of every cell that is not bare, and the sides of every step."""
        cells = np.argwhere(self.heights > 0)
        tops = self.heights[tuple(cells.T)]
        feet = cv2.erode(self.heights, np.ones((3, 3)))[tuple(cells.T)]
        counts = ((tops - feet) / (2 * CELL)).astype(int) + 1
        own = np.repeat(np.arange(len(cells)), counts)
        drops = np.arange(len(own)) - np.repeat(np.cumsum(counts) - counts, counts)
        return np.column_stack([cells[own] * CELL, tops[own] - drops * 2 * CELL]).astype(np.float32)


def relief_of(
    space: Box,
    frames: Mapping[str, Frame],
    robot: Sequence[PlacedHull],
    fixed: Sequence[Array],
    known: Sequence[Array] = (),
) -> Relief:
    """`fixed` has the points of each place and obstacle, which need be known only roughly.

    `known` has those of things that count as there, even where depth alone leaves a doubt.
    """
    half = np.array([space.length, space.width]) / 2
    pose = from_offset([space.center.x, space.center.y, space.bottom], [0, 0, space.yaw])
    pose[:3, 3] = transform(pose, np.array([*-(half + _AROUND), 0]))
    shape = tuple((2 * (half + _AROUND) / CELL).astype(int) + 1)
    within = (np.abs(np.indices(shape).T * CELL - half - _AROUND) <= half).all(axis=-1).T

    middle, walls = tuple(side // 2 for side in shape), np.zeros(shape, np.float32)
    others = np.zeros(shape, np.float32)
    for points in fixed:
        tops = np.nan_to_num(_tops(transform(inverse(pose), points), shape), nan=-1)
        tops = cv2.morphologyEx(tops, cv2.MORPH_CLOSE, np.ones((7, 7)))
        footprint = grown(tops > -1, 2)
        if -1 < tops[middle] < _FLOOR_ERROR:  # the space is in it
            walls = np.maximum(walls, np.where(tops > 2 * THINNEST, tops, 0))
            within &= footprint | (tops.max() < 2 * THINNEST)  # beyond a wall is another floor
        else:
            within &= ~grown(footprint, 2)
            others = np.maximum(others, tops)

    heights, errors, lift = _fused(frames, pose, within & ~grown(walls > 0, _WALL_ERROR), robot)
    pose[2, 3] += lift
    is_precise = errors <= PRECISE
    rims = cv2.dilate(walls, np.ones((2 * _WALL_ERROR + 1,) * 2))
    seen_walls = is_precise & (rims > 0) & (np.abs(heights - rims) < 0.005)
    unseen_walls = (walls > 0) & ~grown(seen_walls, _WALL_ERROR)
    room = within & ~grown(seen_walls, 1) & ~grown(unseen_walls, 3)
    blurred = ~is_precise & (rims > 0)
    heights = np.where(blurred & grown(seen_walls, _WALL_ERROR), np.nan, heights)
    heights = _filled(heights.astype(np.float32))
    loose = _raised(heights, errors, room & ~blurred)
    for points in known:
        tops = _filled(_tops(transform(inverse(pose), points), shape))
        own = grown(np.isfinite(_tops(transform(inverse(pose), points), shape)), 1)
        own = ~grown(~own, 1) & room & ~is_precise
        heights, loose = np.where(own, np.maximum(tops, THINNEST), heights), loose | own
    noise = np.maximum(THINNEST, 3 * np.nan_to_num(errors, posinf=0))
    heights = np.where(loose | (heights > noise), heights, 0)
    heights = np.maximum(heights, np.where(unseen_walls, walls, np.where(is_precise, 0, others)))
    return Relief(pose, heights.astype(np.float32), errors, room, loose)


def grown(mask: Array, cells: int) -> Array:
    return cv2.dilate(mask.astype(np.uint8), np.ones((2 * cells + 1,) * 2)) > 0


def opened(mask: Array, cells: int) -> Array:
    """Without what is narrower than that."""
    return ndimage.binary_opening(mask, np.ones((cells, cells), bool))


def _fused(
    frames: Mapping[str, Frame], pose: Array, floor: Array, robot: Sequence[PlacedHull]
) -> tuple[Array, Array, float]:
    """Heights above the floor, their errors, and how far above its stated height the floor is."""
    views = [view for frame in frames.values() if (view := _view(frame, pose, floor.shape, robot))]
    heights = np.full(floor.shape, np.nan, np.float32)
    errors, lift = np.full(floor.shape, np.inf, np.float32), None
    for tops, own in sorted(views, key=lambda view: np.nanmedian(view[1])):
        error = float(np.nanmedian(own))
        if error > PRECISE:
            known = np.isfinite(tops)
            tops = np.where(grown(known, 1), cv2.medianBlur(_filled(tops), 5), np.nan)
            own = np.where(known, own, error)
        plane = _floor(tops, floor, error)
        if lift is None:
            lift = float(plane[floor].mean()) if floor.any() else 0.0
        free = np.isfinite(tops) & np.isnan(heights) & opened(errors > error / 3, _SHADOW)
        heights[free] = (tops - (plane if plane.any() else lift))[free]
        errors[free] = own[free]
    return heights, errors, lift or 0.0


def _view(
    frame: Frame, pose: Array, shape: tuple[int, ...], robot: Sequence[PlacedHull]
) -> tuple[Array, Array] | None:
    points, depths = frame.points().reshape(-1, 3), frame.depth.ravel()
    local = transform(inverse(pose).astype(np.float32), points)
    x, y, z = local.T
    is_over = (x > 0) & (y > 0) & (x < shape[0] * CELL) & (y < shape[1] * CELL)
    kept = np.flatnonzero(is_over & (z < _HIGHEST) & ~_floating(frame.depth).ravel())
    noise = _RIPPLE * noise_of(frame)
    for hull, at in reversed(robot):
        high = kept[points[kept, 2] > hull.lowest(at) - 3 * _ROBOT_SKIN]
        skins = _ROBOT_SKIN + np.minimum(3 * noise * depths[high] ** 2, 2 * _ROBOT_SKIN)
        own = high[hull.distances(at, points[high], 4 * _ROBOT_SKIN) < skins] if len(high) else high
        kept = np.setdiff1d(kept, own, assume_unique=True) if len(own) else kept
    if len(kept) < _SMALLEST**2:
        return None
    # What is narrower than a few pixels does not show, however exact their depth.
    blur = depths[kept] / frame.intrinsics[0, 0] / 4
    errors = np.maximum(noise * depths[kept] ** 2, blur)
    return _tops(local[kept], shape), _tops(np.column_stack([local[kept, :2], errors]), shape)


def _floating(depth: Array) -> Array:
    """Pixels that a stereo camera puts between a thing and what is behind that."""
    square = np.ones((5, 5))
    nearest = cv2.erode(np.nan_to_num(depth, nan=99), square)
    furthest = cv2.dilate(np.nan_to_num(depth, nan=0), square)
    return np.minimum(depth - nearest, furthest - depth) > np.where(
        depth > _FAR, _LEAP * depth, np.inf
    )


def _tops(points: Array, shape: tuple[int, ...]) -> Array:
    """The highest in each cell, or NaN."""
    rows, columns = np.rint(points[:, :2] / CELL).astype(int).T
    within = (rows >= 0) & (columns >= 0) & (rows < shape[0]) & (columns < shape[1])
    tops = np.full(shape[0] * shape[1], -np.inf, np.float32)
    np.maximum.at(tops, (rows * shape[1] + columns)[within], points[within, 2].astype(np.float32))
    return np.where(tops > -np.inf, tops, np.float32(np.nan)).reshape(shape)


def _floor(tops: Array, where: Array, error: float) -> Array:
    """The plane of the lowest height that is common. All zeros if too little floor shows."""
    cells = np.argwhere(where & (np.abs(tops) < _FLOOR_ERROR + 2 * error))[::3]
    if len(cells) < max(30, 0.02 * where.sum()):
        return np.zeros(tops.shape)
    heights, band = tops[tuple(cells.T)], max(2 * error, 0.0006)
    middle = cells.mean(axis=0)
    counts = np.bincount(((heights - heights.min()) / (band / 2)).astype(int))
    plane = np.array([0, 0, heights.min() + band / 2 * (np.argmax(counts > counts.max() / 4) + 1)])
    terms = np.column_stack([cells - middle, np.ones(len(cells))])
    for _ in range(4):
        on = np.abs(terms @ plane - heights) < band
        stiffness = np.diag([1.0, 1.0, 1e-9]) * (on.sum() + 1) * 25  # a small patch lies level
        plane = np.linalg.solve(terms[on].T @ terms[on] + stiffness, terms[on].T @ heights[on])
    rows, columns = np.indices(tops.shape)
    return plane[0] * (rows - middle[0]) + plane[1] * (columns - middle[1]) + plane[2]


def _filled(heights: Array) -> Array:
    """A hole is mostly a shadow, so it takes the lowest height at its edge."""
    holes = np.isnan(heights)
    known = np.where(holes, np.float32(np.inf), heights)
    near, far = (cv2.erode(known, np.ones((side, side))) for side in (3, 21))
    is_small = ~grown(holes & (near > 1), 1)
    return np.where(holes, np.where(is_small, near, np.where(far > 1, 0, far)), heights)


def _raised(heights: Array, errors: Array, room: Array) -> Array:
    """What is wide enough or high enough to be no flaw of the camera's."""
    known = np.isfinite(errors)
    errors = _filled(np.where(known, errors, np.nan))
    least = np.maximum(0.55 * THINNEST, 2.5 * errors)
    labels, count = ndimage.label(opened(room & (heights > least), 2), np.ones((3, 3)))

    def cells(mask: Array) -> Array:
        return np.bincount(labels[mask & known], minlength=count + 1)

    is_wide = cells((errors <= PRECISE) & (heights > 0.78 * THINNEST)) >= 18
    is_high = cells(heights > THINNEST + 5 * errors) >= 8
    return (is_wide | is_high)[labels] & (labels > 0)
