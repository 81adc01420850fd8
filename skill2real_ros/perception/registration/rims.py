"""Where a shallow place stands, to within a millimetre, from the outline of its top.

Depth only says whether a pixel is above or below half height. Where its ray crosses that height
does not depend on a camera's ripple, which moves a fit to the points by several millimetres.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage, optimize

from skill2real_ros.config.seats import Slab
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import from_offset, inverse, transform

_CELL = 0.0005  # metres, of the plan
_MARGIN = 0.012  # around the place
_STEP = (0.005, 0.035)  # heights of a top that can be told from the ground, and seen past
_OVER = 0.006  # what is higher above the top is something else
_SOFT = 0.0015  # metres of height over which a pixel passes from below to above
_BLURS = (0.003, 0.0015, 0.0008)
_MOST_PIXELS, _LEAST_PIXELS = 3000, 60
_LEVER = 0.05  # metres at which a turn is measured
_STIFF = 0.3  # pixels that it costs to turn by a hundredth of a radian from what the cell says
_FARTHEST = 0.015


@dataclass(frozen=True, eq=False)
class Rim:
    """In the place's own frame."""

    plan: Array  # whether each cell is of the top
    corner: Array
    low: float  # the floor, or the table
    high: float
    yaw: float  # that the cell's file gives

    @classmethod
    def of(cls, slabs: Sequence[Slab], low: float, high: float, yaw: float) -> "Rim | None":
        tops = [slab for slab in slabs if slab.center[2] + slab.size[2] / 2 > high - 1e-6]
        if not tops or not _STEP[0] <= high - low <= _STEP[1]:
            return None
        signs = np.array([(-1, -1, 0), (-1, 1, 0), (1, 1, 0), (1, -1, 0)]) / 2
        outlines = np.array([transform(slab.pose, signs * slab.size)[:, :2] for slab in tops])
        corner = outlines.min(axis=(0, 1)) - 2 * _MARGIN
        plan = np.zeros(np.ceil(-2 * corner / _CELL).astype(int), np.uint8)
        for outline in (outlines - corner)[..., ::-1] / _CELL:
            cv2.fillConvexPoly(plan, np.rint(16 * outline).astype(np.int32), 1, shift=4)
        return cls(plan.astype(np.float32), corner, low, high, yaw)

    def fitted(self, origin: Array, yaw: float, frames: Collection[Frame]) -> tuple[Array, float]:
        """From a pose up to a centimetre off, which stands if the cameras show too little."""
        first = origin, yaw
        near = [_near(frame, origin, float(np.hypot(*self.corner))) for frame in frames]
        for blur in _BLURS:
            pose = from_offset(origin, [0, 0, yaw])
            to_own = inverse(pose)
            views = [self._crossings(transform(to_own, own)) for own in near]
            rays, above = np.hstack([v[0] for v in views]), np.concatenate([v[1] for v in views])
            if min(above.sum(), (1 - above).sum()) < _LEAST_PIXELS:
                return first
            shift = self._shift(rays, above, blur, self.yaw - yaw)
            origin, yaw = transform(pose, np.array([*shift[:2], 0.0])), yaw + shift[2] / _LEVER
        return first if np.linalg.norm(origin - first[0]) > _FARTHEST else (origin, yaw)

    def _shift(self, rays: Array, above: Array, blur: float, said: float) -> Array:
        plan = ndimage.gaussian_filter(self.plan, blur / _CELL)

        def errors(shift: Array) -> Array:
            turn = shift[2] / _LEVER
            wrong = self._covered(plan, (rays - complex(*shift[:2])) * np.exp(-1j * turn)) - above
            return np.append(wrong, np.sqrt(_STIFF) * (turn - said) / 0.01)

        return optimize.least_squares(errors, np.zeros(3), x_scale=0.003, max_nfev=8, ftol=1e-3).x

    def _covered(self, plan: Array, rays: Array) -> Array:
        """Whether each ray meets the place above half height."""
        cells = [(rays.real - self.corner[0]) / _CELL, (rays.imag - self.corner[1]) / _CELL]
        return ndimage.map_coordinates(plan, cells, order=1).max(axis=0)

    def _crossings(self, seen: Array) -> tuple[Array, Array]:
        """Where rays near an edge cross three heights, as x + iy, and whether they end above."""
        eye, points = seen[0], seen[1:]
        is_near = (np.abs(points[:, :2]) < -self.corner - _MARGIN / 2).all(axis=1)
        points = points[is_near & (points[:, 2] < self.high + 2 * _OVER)].astype(float)
        half = (self.low + self.high) / 2
        shares = (np.linspace(half, self.high, 3)[:, None] - eye[2]) / (points[:, 2] - eye[2])
        rays = complex(*eye[:2]) + shares * ((points - eye)[:, :2] @ [1, 1j])
        if not len(points):
            return rays, np.empty(0)
        wide = self._covered(ndimage.uniform_filter(self.plan, round(_MARGIN / _CELL)), rays)
        heights, levels = points[:, 2], np.where(wide > 0.5, self.high, np.nan)
        levels[wide < 0.01] = 0.0 if self.low < _OVER else np.nan
        levels[(wide > 0.5) & (wide < 0.99)] = np.nan
        if len(errors := (heights - levels)[np.abs(heights - levels) < _OVER]):
            heights = heights - np.median(errors)
        kept = np.flatnonzero((wide > 0.01) & (wide < 0.99) & (heights < self.high + _OVER))
        kept = kept[:: len(kept) // _MOST_PIXELS + 1]
        return rays[:, kept], np.clip(0.5 + (heights[kept] - half) / (2 * _SOFT), 0, 1)


def _near(frame: Frame, origin: Array, reach: float) -> Array:
    """The camera's own position, and then the points that it saw within reach."""
    points = frame.points().reshape(-1, 3)
    is_near = (np.abs(points[:, :2] - origin[:2]) < reach).all(axis=1)
    return np.vstack([frame.base_from_camera[:3, 3], points[is_near]])
