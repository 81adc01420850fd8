"""Which of a cloud's points belong to shapes and places whose pose is known."""

import cv2
import numpy as np
from scipy.spatial import KDTree

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import in_bounds, in_box, transform
from skill2real_ros.perception.registration import fitting
from skill2real_ros.perception.registration.shapes import PosedShape
from skill2real_ros.perception.segmentation import Cloud
from skill2real_ros.perception.segmentation.cloud import MIN_PIXELS
from skill2real_ros.perception.segmentation.shades import contrast, shades

# Metres from a shape, to which each point's own noise is added.
_OWN = 0.005  # within which a point is a taught shape's
_CLEAR = 0.011  # what reaches no farther than this is an error of its fit
_ON_A_PLACE = 0.0032  # whose shape is exact, so that a part may fit it snugly
_BY_A_PLACE = 0.0042
_REACH = 0.03
_NEST = 0.1
_BEHIND_A_HANDLE = ((-0.04, -0.01, -0.035), (0.005, 0.01, 0.035))  # beyond its bar's corners
_ALIKE = 0.11  # contrast
_SAME = 0.04
_COARSE = 0.002  # the error of depth
_SMEAR = 300  # points
_COMMON = 0.1  # share of a place


class Claims:
    def __init__(self, cloud: Cloud) -> None:
        self._cloud = cloud
        self.free = np.ones(len(cloud.points), bool)
        self._doubtful = ~self.free
        self._places: list[tuple[PosedShape, Array, Array, list[Array]]] = []  # see `take_place`

    def of_shape(self, placed: PosedShape) -> tuple[Array, Array]:
        """The free points that a taught shape would claim, and all that are near it."""
        errors = self._cloud.errors
        reach = _CLEAR + 2 * errors.max(initial=0)
        gaps = fitting.distances(placed, self._cloud.points, reach, enough=_OWN)
        own = self.free & (gaps <= _OWN + errors)
        return np.flatnonzero(own), np.flatnonzero(gaps <= _CLEAR + 2 * errors)

    def take(self, own: Array, near: Array) -> None:
        self.free[own], self._doubtful[near] = False, True

    def walls_of(self, place: PosedShape) -> Array:
        """The points to fit a place to: what lies in it would pull it aside."""
        points, ends = self._cloud.points, (place.sparse.min(axis=0), place.sparse.max(axis=0))
        near = in_bounds(points, ends[0] - _REACH, ends[1] + _REACH)
        near = near[self.free[near] & ~self._cloud.flat[near]]
        alike = self._like(self._shades_of(place), near)
        return points[alike if alike.sum() > 0.25 * len(near) else near]

    def take_place(self, place: PosedShape) -> Array:
        """Noise blurs a place with what lies in it, and then their colours decide."""
        cloud = self._cloud
        gaps = fitting.distances(place, cloud.points, _REACH, enough=_ON_A_PLACE)
        tints = self._shades_of(place)
        alike = self._like(tints, np.flatnonzero(gaps < _REACH))
        # A mat has no walls to lose a part against, and its ripples would join what lies on it.
        deviations = 3.5 if _is_flat(place) else 2
        reach = np.where(alike, _BY_A_PLACE + deviations * cloud.errors, _ON_A_PLACE)
        own = np.flatnonzero(self.free & (gaps <= reach))
        doubt = np.where(alike, _BY_A_PLACE + 3.5 * cloud.errors, _BY_A_PLACE)
        self.take(own, np.flatnonzero(gaps <= doubt))
        self._places.append((place, gaps, alike, tints))
        return own

    def is_real(self, own: Array) -> bool:
        """Whether some free points are more than an error in the fit of a shape."""
        return bool((~self._doubtful[own]).mean() > 0.1)

    def is_of_a_place(self, own: Array) -> bool:
        """A wall that slopes, or is thicker than the cell says, still runs up into the place."""
        points, error = self._cloud.points[own], float(self._cloud.errors[own].mean())
        flat = self._cloud.flat[own].mean() > 0.5
        strays = self._cloud.stray[own]
        is_veil = strays.mean() > 0.4 and (~strays).sum() < MIN_PIXELS
        for place, gaps, alike, tints in self._places:
            if _hangs_on_the_handle(place, points):
                return True
            if is_veil and np.median(gaps[own]) < _REACH and not _is_flat(place):
                return True
            if np.median(gaps[own]) < _REACH and error > _COARSE and self._is_bare(own):
                return True
            if np.median(gaps[own]) < _BY_A_PLACE + error and self._is_shaded(own, tints):
                return True
            if not flat and np.percentile(np.minimum(gaps[own], 1), 80) < _BY_A_PLACE + error:
                return True
            if gaps[own].min() < _CLEAR and _is_on_walls(place, points, _BY_A_PLACE + 2 * error):
                return True
            if alike[own].mean() < 0.5:
                continue
            if np.median(gaps[own]) < _OWN + 2.5 * error:
                return True
            bottom, top = np.percentile(points[:, 2], [2, 98])
            upper = points[points[:, 2] >= top - 0.15 * (top - bottom)]
            is_long = (
                np.ptp(upper[:, :2], axis=0).max() > 0.5 * np.ptp(place.sparse[:, :2], axis=0).min()
            )
            above = self._cloud.points[
                ~self.free & (gaps < _REACH) & (self._cloud.points[:, 2] > top - _OWN)
            ]
            reach = 1.5 * _OWN + 2 * error
            if is_long and len(above) and (KDTree(above).query(upper)[0] < reach).mean() > 0.75:
                return True
        return False

    def _is_bare(self, own: Array) -> bool:
        """A stereo camera lifts the table beside a wall. No outline shows, and no other camera."""
        cloud = self._cloud
        raised = own[~cloud.flat[own]]
        counts = np.bincount(cloud.sources[raised], minlength=1)
        if len(own) > _SMEAR or counts.max() <= 0.9 * len(raised):
            return False
        index = counts.argmax()
        color = list(cloud.frames.values())[index].color
        mask = np.zeros(color.shape[:2], np.uint8)
        mask.flat[cloud.pixels[raised[cloud.sources[raised] == index]]] = 1
        around = cv2.dilate(mask, np.ones((7, 7)))
        around.flat[cloud.pixels[cloud.sources == index]] = 0
        if not around.any():
            return False
        table = np.median(shades(color[around > 0]), axis=0)
        return bool((contrast(shades(color[mask > 0]), table, 1.0) < _SAME).mean() > 0.6)

    def _is_shaded(self, own: Array, tints: list[Array]) -> bool:
        """A coloured place's hue in another light, as its floor or a face that is little seen."""
        shade = np.median(shades(self._cloud.colors(own)), axis=0)
        return any(np.hypot(*t[1:]) > _ALIKE and contrast(shade, t, 0.05) < _ALIKE for t in tints)

    def _like(self, tints: list[Array], near: Array) -> Array:
        """Which points, of those near, have one of some shades."""
        alike = np.zeros(len(self.free), bool)
        if tints and len(near):
            ours = shades(self._cloud.colors(near))
            alike[near] = np.any([contrast(ours, tint, 0.2) < _ALIKE for tint in tints], axis=0)
        return alike

    def _shades_of(self, place: PosedShape) -> list[Array]:
        """Those that the cameras see much of on it."""
        seen, some = [], place.sparse
        if _is_flat(place):  # no camera corrects where it is, so its edge may be bare table
            some = some + 0.25 * (some.mean(axis=0) - some)
        elif np.ptp(some[:, :2], axis=0).min() < _NEST:  # whose floor one part may hide
            some = some[some[:, 2] >= min(some[:, 2].max(), self._cloud.surface + _CLEAR)]
        for frame in self._cloud.frames.values():
            pixels, behind = frame.sees(some)
            seen.append(frame.color.reshape(-1, 3)[pixels[np.abs(behind) < _OWN]])
        colors, common = np.vstack(seen), []
        if len(colors):
            some = shades(colors[:: len(colors) // 80 + 1])
            agree = contrast(some[:, None], some, 0.2) < _ALIKE / 2
            while (counts := agree.sum(axis=1)).max() > _COMMON * len(some):
                common.append(some[counts.argmax()])
                agree &= ~agree[counts.argmax()]
        return common


def _is_flat(place: PosedShape) -> bool:
    return not len(place.probes())


def _hangs_on_the_handle(place: PosedShape, points: Array) -> bool:
    """A stereo camera fills the air between a drawer's handle and its front."""
    if not (handle := place.shape.spec.parts.get("drawer handle")) or len(points) > _SMEAR:
        return False
    low, high = handle.center + np.divide(handle.size, 2) * [[-1], [1]] + _BEHIND_A_HANDLE
    return len(in_box(points, place.pose(handle.link), low, high)[0]) > 0.6 * len(points)


def _is_on_walls(place: PosedShape, points: Array, reach: float) -> bool:
    """Noise throws a thin wall's points far, and smears their colour."""
    walls = [
        transform(pose, s.points[np.abs(s.normals(np.arange(len(s.points)))[:, 2]) < 0.9])
        for _, s, pose in place.links()
    ]
    near = KDTree(np.vstack(walls)).query(
        points[:: len(points) // 200 + 1], distance_upper_bound=reach
    )[0]
    return bool(np.isfinite(near).mean() > 0.85)
