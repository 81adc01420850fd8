"""Joining the pieces of a thing that something in front of it parts."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.perception.segmentation.patches import Patches
from skill2real_ros.perception.segmentation.pieces import Piece
from skill2real_ros.perception.segmentation.shades import contrast

_WIDEST_GAP = 0.15  # metres
_PARALLEL = np.cos(np.radians(17))
_SAMPLES = 40  # patches of each piece
_SAME_SHADE = 0.1


def continued(patches: Patches, pieces: list[Piece]) -> Iterator[tuple[int, int]]:
    """Pairs whose faces line up behind a common neighbour, and that have the same colours."""
    tried = set()
    for front in pieces:
        behind = [n for n, border in front.borders.items() if len(pieces[n].own) > 3]
        for pair in combinations(sorted(behind), 2):
            if pair not in tried:
                tried.add(pair)
                a, b = (pieces[n] for n in pair)
                if _share_colors(a, b) and _line_up(patches, a, b):
                    yield pair


def _share_colors(a: Piece, b: Piece) -> bool:
    small, large = sorted((a, b), key=lambda piece: piece.area)
    gaps = contrast(_some(small.shades)[:, None], _some(large.shades, 2 * _SAMPLES))
    return bool((np.sort(gaps, axis=1)[:, min(2, gaps.shape[1] - 1)] < _SAME_SHADE).mean() > 0.5)


def _line_up(patches: Patches, a: Piece, b: Piece) -> bool:
    """Whether many patches of each lie in the plane of one of the other's, with the gap hidden."""
    ours, theirs = _nearest(patches, a, b), _nearest(patches, b, a)
    steps = patches.centers[theirs] - patches.centers[ours, None]
    spans = np.linalg.norm(steps, axis=2)
    first, second = patches.normals[ours, None], patches.normals[theirs]
    off = np.abs(((first + second) / 2 * steps).sum(axis=2))
    fits = ((first * second).sum(axis=2) > _PARALLEL) & (spans < _WIDEST_GAP)
    fits &= off < 0.001 + a.error + 0.04 * spans
    if min(fits.any(axis=0).mean(), fits.any(axis=1).mean()) < 0.4 or fits.mean() < 0.07:
        return False
    rows, columns = np.nonzero(fits)
    shares = np.linspace(0.05, 0.95, 12)[:, None, None]
    line = patches.centers[_some(ours[rows])] + shares * _some(steps[rows, columns])
    behind = patches.frame.sees(line.reshape(-1, 3))[1].reshape(len(shares), -1).T
    play = 0.004 + 3 * a.error
    return bool(
        (behind > play).any(axis=1).mean() < 0.2 and (behind < -play).any(axis=1).mean() > 0.6
    )


def _nearest(patches: Patches, piece: Piece, other: Piece) -> Array:
    """Some of the half of its patches that lies toward another."""
    gaps = np.linalg.norm(patches.centers[piece.own] - other.middle, axis=1)
    return _some(piece.own[np.argsort(gaps)[: max(8, min(len(gaps) // 2, 2 * len(other.own)))]])


def _some(values: Array, most: int = _SAMPLES) -> Array:
    return values[:: len(values) // most + 1]
