"""Knowing things again, and telling apart those that now touch, by where each was last."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.perception.registration.fitting import DepthTest

_STILL = 0.005  # metres within which a thing's point is seen again, apart from noise
_SETTLED = 0.02  # by which a thing may shift once it is let go
_DROPS = (0.0, 0.02, 0.04, 0.07, 0.1)  # and fall
_MAX_REFUTED = 0.15
_MIN_POINTS = 40
_SURE = 0.9
_SAME_COLOR = 25  # of 255


@dataclass(frozen=True, eq=False)
class Track:
    name: str  # empty if it was not recognised
    points: Array
    released: bool = False  # so its points are where the hand left it, and were not seen there
    share: float = 0.0  # the probability of its name, if its shape gave it that
    color: Array | None = None  # its median RGB then


def match_tracks(
    points: Array, labels: Array, error: float, tracks: Sequence[Track], test: DepthTest
) -> list[tuple[Array, Track | None]]:
    """Indices into a heap's points, each with the thing that they are expected to be.

    `labels` number the heap's segments from 0. A track with no segment of its own is cut out of
    another's, and the segments of a named thing that has not moved are joined.
    """
    still, segments = _STILL + error, [np.flatnonzero(labels == n) for n in np.unique(labels)]
    if not (gaps := _gaps(points, still, tracks, test)):
        return [(own, None) for own in segments]
    near, table = list(gaps), np.array(list(gaps.values()))
    nearest = np.where(np.isinf(table).all(axis=0), len(near), table.argmin(axis=0))
    votes = np.array([np.bincount(nearest[own], minlength=len(near) + 1) for own in segments])
    mains = [int(row[:-1].argmax()) if row[-1] < 0.7 * row.sum() else -1 for row in votes]
    owners, pieces = np.full(len(points), -1), list[tuple[Array, Track | None]]()
    for number, (own, main) in enumerate(zip(segments, mains, strict=True)):
        is_best = main >= 0 and votes[number, main] == votes[np.equal(mains, main), main].max()
        is_same = (table[main, own] < still).mean() > 0.6 and bool(near[main].name)
        if main < 0 or not (is_best or is_same):
            pieces.append((own, None))
            continue
        sharing = [main] + [
            index
            for index in range(len(near))
            if index not in mains and votes[number, index] >= max(_MIN_POINTS, 0.05 * len(own))
        ]
        # A thing that toppled reaches beyond its trace, and one that stood still does not.
        moved = [index for index in sharing if near[index].released]
        owners[own] = np.where(np.isin(nearest[own], sharing), nearest[own], (moved or [main])[-1])
    return pieces + [(np.flatnonzero(owners == n), near[n]) for n in np.unique(owners[owners >= 0])]


def is_unchanged(points: Array, color: Array, track: Track, error: float) -> bool:
    """Whether a thing that was surely named lies and looks as it did."""
    if track.share < _SURE or track.color is None:
        return False
    is_alike = np.abs(color - track.color).max() < _SAME_COLOR
    return bool(is_alike) and _share_on(points, track, error) > 0.93


def _share_on(points: Array, track: Track, error: float) -> float:
    near = KDTree(track.points).query(points[::5], distance_upper_bound=0.7 * (_STILL + error))[0]
    return float(np.isfinite(near).mean())


def with_hidden(points: Array, track: Track, frames: Mapping[str, Frame], error: float) -> Array:
    """A thing that has not moved keeps what is now hidden of it, so that its box stays."""
    still = _STILL + error
    if _share_on(points, track, error) < 0.7:
        return points
    old = track.points
    for frame in frames.values():
        old = old[~(frame.sees(old)[1] > -still)]
    unseen = np.isinf(KDTree(points).query(old, distance_upper_bound=still)[0])
    return np.vstack([points, old[unseen]])


def _gaps(
    points: Array, still: float, tracks: Sequence[Track], test: DepthTest
) -> dict[Track, Array]:
    """From each point to each track that may be among them, or infinity if that is far."""
    low, high = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
    gaps = {}
    for track in tracks:
        footprint = track.points[:, :2]
        if (footprint.min(axis=0) > high).any() or (footprint.max(axis=0) < low).any():
            continue
        if track.released:
            fallen = np.vstack([track.points[::2] - [0, 0, drop] for drop in _DROPS])
            gaps[track] = KDTree(fallen).query(points, distance_upper_bound=_SETTLED)[0] + still
        elif test.shares(track.points)[1] < _MAX_REFUTED:
            found = KDTree(track.points).query(points, distance_upper_bound=_SETTLED)[0]
            if (found < still).sum() >= 0.05 * min(len(points), 4 * len(track.points)):
                gaps[track] = found
    return gaps
