"""Groups of patches, with the measurements by which they are judged to be parts of one thing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.perception.segmentation.patches import Patches
from skill2real_ros.perception.segmentation.shades import contrast

_PRECISE = 0.00015  # metres
_FINEST = 0.01
_PLAIN = 0.09  # contrast that is no print
_PIXELS, _DEVIATIONS = 6, 7  # that make up the smallest size that a camera resolves


@dataclass
class Border:
    """With one neighbour. Lengths are in metres."""

    length: float
    contact: float  # along which they touch
    ahead: float  # along which this piece hides the other
    smoothness: float  # its mean over the border, from -1 to 1
    at: Array  # the middle of the contact


class Piece:
    def __init__(self, patches: Patches, own: Array) -> None:
        self.own, self._patches = own, patches
        self.borders: dict[int, Border] = {}
        self.weights = patches.areas[own]
        self.area = float(self.weights.sum())
        self.outline = float(patches.outlines[own].sum())

    @cached_property
    def perimeter(self) -> float:
        return self.outline + sum(border.length for border in self.borders.values()) + 1e-9

    @cached_property
    def breadth(self) -> float:
        """In the image: the width of a strip, or the radius of a disc."""
        return 2 * self.area / self.perimeter

    @cached_property
    def silhouette(self) -> float:
        """The share of its perimeter along which it stands out from what is behind it."""
        return (self.outline + sum(b.ahead for b in self.borders.values())) / self.perimeter

    @cached_property
    def error(self) -> float:
        return float(self._patches.errors[self.own].mean())

    @property
    def is_noisy(self) -> bool:
        return self.error > _PRECISE

    @cached_property
    def resolution(self) -> float:
        pixel = float(self._patches.pixel[self.own].mean())
        return max(_PIXELS * pixel + _DEVIATIONS * self.error, _FINEST)

    @cached_property
    def facing(self) -> float:
        return float(self._patches.facing[self.own] @ self.weights) / self.area

    @cached_property
    def points(self) -> Array:
        """Without those of veils."""
        steady = self._patches.facing[self.own] > 0.3
        return self._patches.centers[self.own[steady] if steady.sum() > 2 else self.own]

    @cached_property
    def middle(self) -> Array:
        return self.points.mean(axis=0)

    @cached_property
    def top(self) -> float:
        return float(self.points[:, 2].max())

    @cached_property
    def bottom(self) -> float:
        return float(self.points[:, 2].min())

    @cached_property
    def axes(self) -> Array:
        """As rows, the longest first."""
        spread = self.points - self.middle
        return np.linalg.eigh(spread.T @ spread)[1].T[::-1]

    @cached_property
    def extents(self) -> Array:
        """Along its axes."""
        return np.ptp(self.points @ self.axes.T, axis=0) + self.grain

    @cached_property
    def grain(self) -> float:
        """The size of a patch."""
        return self._patches.side * float(self._patches.pixel[self.own].mean())

    @cached_property
    def shades(self) -> Array:
        return self._patches.shades[self.own]

    @cached_property
    def shade(self) -> Array:
        return np.median(self.shades, axis=0)

    @cached_property
    def is_plain(self) -> bool:
        return bool((contrast(self.shades, self.shade) < _PLAIN) @ self.weights > 0.6 * self.area)


def pieces_of(patches: Patches, labels: Array, smoothness: Array) -> list[Piece]:
    order = np.argsort(labels, kind="stable")
    pieces = [Piece(patches, own) for own in np.split(order, np.cumsum(np.bincount(labels))[:-1])]
    between = np.flatnonzero(np.not_equal(*labels[patches.pairs.T]))
    a, b = np.concatenate([patches.pairs[between], patches.pairs[between, ::-1]]).T
    lengths, joined = np.tile(patches.lengths[between], 2), np.tile(patches.joined[between], 2)
    ranges = np.linalg.norm(patches.centers - patches.frame.base_from_camera[:3, 3], axis=1)
    contact, ahead = lengths * joined, lengths * (1 - joined) * (ranges[a] < ranges[b])
    smooth = lengths * np.tile(smoothness[between], 2)
    places = (patches.centers[a] + patches.centers[b]) / 2 * (contact[:, None] + 1e-9)
    keys, border = np.unique(labels[a] * len(pieces) + labels[b], return_inverse=True)
    sums = np.zeros((len(keys), 8))
    np.add.at(
        sums, border, np.column_stack([lengths, contact, ahead, smooth, contact + 1e-9, places])
    )
    for key, row in zip(keys.tolist(), sums, strict=True):
        own, other = divmod(key, len(pieces))
        pieces[own].borders[other] = Border(
            row[0], row[1], row[2], row[3] / row[0], row[5:] / row[4]
        )
    return pieces
