"""Joining convex pieces into things, which need not be convex: mugs, bottles, hammers.

Each rule says whether a smaller piece is part of a larger one that it borders in the image.
"""

import math
from collections.abc import Callable, Iterator, Sequence

import cv2
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from skill2real_ros.core.driver import Array
from skill2real_ros.perception.segmentation.convexity import smoothness
from skill2real_ros.perception.segmentation.occlusion import continued
from skill2real_ros.perception.segmentation.patches import Patches
from skill2real_ros.perception.segmentation.pieces import Border, Piece, pieces_of
from skill2real_ros.perception.segmentation.shades import contrast

_ALIKE = 0.085  # contrast between the faces of a thing of one colour
_SECTORS = 12
_WIDEST_HANDLE = 0.025  # metres

Rule = Callable[[Piece, Piece, Border], bool]


def assemble(patches: Patches, labels: Array, surface: float) -> list[Piece]:
    """From each patch's convex piece to the things."""

    smooth = smoothness(patches)
    steps: list[Callable[[list[Piece]], Iterator[tuple[int, int]]]] = [
        _crumbs,
        _crumbs,
        lambda pieces: _by_rules(pieces, [_is_seamless]),
        lambda pieces: _by_rules(pieces, [_is_other_wall]),
        lambda pieces: _by_rules(pieces, [_is_lining, _is_moulded_on, _is_boss]),
        lambda pieces: _handles(pieces, surface),
        lambda pieces: _by_rules(pieces, [_is_other_wall, _is_lining, _is_seamless, _is_shank]),
        lambda pieces: continued(patches, pieces),
        _crumbs,
    ]
    pieces = pieces_of(patches, labels, smooth)
    for step in steps:
        if pairs := list(step(pieces)):
            links = sparse.coo_array((np.ones(len(pairs)), np.transpose(pairs)), (len(pieces),) * 2)
            labels = connected_components(links, directed=False)[1][labels].astype(int)
            pieces = pieces_of(patches, labels, smooth)
    return pieces


def _crumbs(pieces: list[Piece]) -> Iterator[tuple[int, int]]:
    """What is too small or too thin to be told from noise goes with what it touches most."""
    for index, piece in enumerate(pieces):
        larger = {n: b for n, b in piece.borders.items() if pieces[n].area > piece.area}
        if not larger:
            continue
        size = piece.resolution
        best = max(larger, key=lambda n: _pull(piece, pieces[n], larger[n]))
        is_tiny = piece.area < size**2 * (1 if larger[best].contact else 0.5)
        is_sliver = piece.breadth < 0.5 * size and piece.area < 0.15 * pieces[best].area
        is_veil = piece.is_noisy and piece.facing < 0.33 and piece.breadth < size
        if not (piece.is_noisy or _are_alike(piece, pieces[best]) or piece.area < size**2 / 2):
            is_sliver &= larger[best].smoothness > -0.3
        if piece.is_noisy and larger[best].contact > 0.12 * piece.perimeter:
            is_akin = bool(contrast(piece.shade, pieces[best].shade) < 0.25)
            is_tiny |= is_akin and piece.area < 4 * size**2
        if is_veil or ((is_tiny or is_sliver) and larger[best].length > 0.15 * piece.perimeter):
            yield index, best


def _pull(piece: Piece, other: Piece, border: Border) -> float:
    unlike = 0 if len(piece.borders) == 1 else contrast(piece.shade, other.shade, 0.15) / _ALIKE
    return float((border.contact + 0.2 * border.length) / (1 + min(unlike, 4)))


def _by_rules(pieces: list[Piece], rules: Sequence[Rule]) -> Iterator[tuple[int, int]]:
    """A part joins only one whole."""
    for index, part in enumerate(pieces):
        for other, border in sorted(part.borders.items(), key=lambda b: -b[1].contact):
            whole = pieces[other]
            if whole.area >= part.area and any(rule(part, whole, border) for rule in rules):
                yield index, other
                break


def _are_alike(a: Piece, b: Piece) -> bool:
    return bool(contrast(a.shade, b.shade, 0.15) < _ALIKE)


def _is_seamless(part: Piece, whole: Piece, border: Border) -> bool:
    """Only their colours parted them, as print or glare may."""
    least = 0.05 if part.is_noisy or _are_alike(part, whole) else 0.4
    return border.length > 0.22 * part.perimeter and border.smoothness > least


def _is_other_wall(part: Piece, whole: Piece, border: Border) -> bool:
    """A vessel's outside and its inside, which close one rim around nothing."""
    play = 0.004 + max(part.grain, 3 * part.error)
    if abs(part.top - whole.top) > play + 0.1 * (whole.top - whole.bottom):
        return False
    level = min(part.top, whole.top) - play
    rims = [piece.points[piece.points[:, 2] > level, :2] for piece in (part, whole)]
    rim = np.vstack(rims).astype(np.float32)
    if len(rim) < 8:
        return False
    center, (length, width), _ = cv2.minAreaRect(rim)
    offsets, radius = rim - center, min(length, width) / 2
    sectors = np.unique(np.arctan2(*offsets.T) * _SECTORS // (2 * np.pi))
    if len(sectors) < 0.7 * _SECTORS or (np.hypot(*offsets.T) < 0.45 * radius).mean() > 0.04:
        return False
    return all((_beyond(rim, own) > -0.4 * radius).mean() > 0.75 for own in rims)


def _is_lining(part: Piece, whole: Piece, border: Border) -> bool:
    """A floor or an inner wall, which stands out from nothing."""
    is_within = border.length > 0.5 * part.perimeter and border.ahead < 0.12 * border.length
    if is_within and _are_alike(part, whole):
        return part.silhouette < 0.3
    is_sunk = part.top < whole.top - part.grain and border.contact < 0.5 * border.length
    return is_within and is_sunk and part.silhouette < 0.1 and border.length > 0.8 * part.perimeter


def _is_moulded_on(part: Piece, whole: Piece, border: Border) -> bool:
    """Of the same plain colour, and joined along a seam that is no valley between two things."""
    if not (part.is_plain and whole.is_plain and _are_alike(part, whole)):
        return False
    lower = min(part.top, whole.top)
    is_valley = lower - border.at[2] > 0.3 * (lower - min(part.bottom, whole.bottom)) + part.error
    is_long = border.contact > 0.16 * part.perimeter
    return is_long and border.contact > 0.3 * border.length and not is_valley


def _is_boss(part: Piece, whole: Piece, border: Border) -> bool:
    """A hub or a knob of the same colour, in the very middle. From above, no seam shows."""
    if border.length < 0.5 * part.perimeter or not _are_alike(part, whole):
        return False
    (a, radius), (b, larger) = (
        cv2.minEnclosingCircle(np.float32(p.points[:, :2])) for p in (part, whole)
    )
    is_central = math.dist(a, b) < 0.1 * larger + part.grain / 4
    return (
        is_central
        and radius < min(0.75 * larger, _WIDEST_HANDLE)
        and part.is_plain
        and whole.is_plain
    )


def _handles(pieces: list[Piece], surface: float) -> Iterator[tuple[int, int]]:
    """Where one joins its whole is often hidden, so they need not border each other."""
    for index, part in enumerate(pieces):
        if part.bottom > surface + 0.006 + 2 * part.error and part.breadth < _WIDEST_HANDLE:
            order = np.argsort([np.linalg.norm(whole.middle - part.middle) for whole in pieces])
            for other in order[1:5].tolist():
                border = part.borders.get(other)
                if _hangs_on(part, pieces[other], border.contact if border else 0.0):
                    yield index, other
                    break


def _hangs_on(part: Piece, whole: Piece, contact: float) -> bool:
    """A handle or a spout: small, beside its whole, and held up by nothing else."""
    if part.area > 0.4 * whole.area or part.top > whole.top + 0.02:
        return False
    if part.bottom < whole.bottom + 0.5 * part.grain:
        return False
    alike = _are_alike(part, whole)
    held = sum(other.contact for other in part.borders.values())
    is_tall = whole.top - whole.bottom > 0.045
    if not (alike and is_tall) and not (contact > 0.8 * held and (alike or is_tall)):
        return False
    gap = np.linalg.norm(
        part.points[:, None] - whole.points[:: len(whole.points) // 400 + 1], axis=2
    ).min()
    is_slim = alike or part.breadth < _WIDEST_HANDLE / 2 + 2 * part.error
    is_beside = (_beyond(whole.points, part.points) > -part.grain / 2).mean() > 0.6
    return is_slim and is_beside and gap < (3 if alike else 1.5) * part.grain + 0.004


def _is_shank(part: Piece, whole: Piece, border: Border) -> bool:
    """A rod whose end runs into the middle of a head or a grip, as in a hammer."""
    for rod, head in ((part, whole), (whole, part)):
        length, width, _ = rod.extents
        if border.contact < 0.3 * min(width, rod.breadth) or length < max(0.05, 3.2 * width):
            continue
        along, *across = (head.points - rod.middle).dot(rod.axes.T).T
        spread = max(np.ptp(own) for own in across) + head.grain
        is_at_end = abs((border.at - rod.middle) @ rod.axes[0]) > 0.33 * length
        is_central = np.hypot(*(np.mean(own) for own in across)) < 0.33 * spread
        is_beyond = abs(along.mean()) > 0.4 * length
        fits = 1.3 * width < spread < min(length, 7 * width) and np.ptp(along) < 1.5 * length
        if is_at_end and is_central and is_beyond and fits and abs(rod.axes[0, 2]) < 0.7:
            return True
    return False


def _beyond(outline: Array, points: Array) -> Array:
    """How far each point is outside the hull of others, seen from above."""
    hull = cv2.convexHull(outline[:, :2].astype(np.float32))
    some = points[:: len(points) // 60 + 1, :2].tolist()
    return np.array([-cv2.pointPolygonTest(hull, xy, True) for xy in some])
