"""Telling apart things that now touch, by where each was last seen or let go."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from skill2real_ros.core.driver import Array
from skill2real_ros.perception.registration.fitting import DepthTest

_STILL = 0.005  # metres within which a thing's point is seen again
_SETTLED = 0.02  # by which a thing may shift once it is let go
_DROPS = (0.0, 0.02, 0.04, 0.07, 0.1)  # and fall
_MAX_REFUTED = 0.15
_MIN_POINTS = 40


@dataclass(frozen=True, eq=False)
class Track:
    name: str  # empty if it was not recognised
    points: Array
    released: bool = False  # so its points are where the hand left it, and were not seen there


def split_by_tracks(
    points: Array, tracks: Sequence[Track], test: DepthTest
) -> list[tuple[Array, Track | None]]:
    """Indices into a cluster's points, each with the thing that they are expected to be."""
    low, high = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
    gaps: dict[Track, Array] = {}
    for track in tracks:
        footprint = track.points[:, :2]
        if (footprint.min(axis=0) > high).any() or (footprint.max(axis=0) < low).any():
            continue
        if track.released:
            fallen = np.vstack([track.points[::2] - [0, 0, drop] for drop in _DROPS])
            gaps[track] = KDTree(fallen).query(points, distance_upper_bound=_SETTLED)[0] + _STILL
        elif test.shares(track.points)[1] < _MAX_REFUTED:
            gaps[track] = KDTree(track.points).query(points, distance_upper_bound=_SETTLED)[0]
            if (gaps[track] < _STILL).mean() < 0.05:
                del gaps[track]
    everything = np.arange(len(points))
    if not gaps:
        return [(everything, None)]
    table = np.array(list(gaps.values()))
    owners = table.argmin(axis=0)
    # A thing that toppled reaches beyond its trace, and one that stood still does not.
    strays = np.isinf(table).all(axis=0)
    moved = [index for index, track in enumerate(gaps) if track.released]
    owners[strays] = moved[-1] if moved else np.bincount(owners[~strays], minlength=1).argmax()
    pieces = [(np.flatnonzero(owners == i), track) for i, track in enumerate(gaps)]
    large: list[tuple[Array, Track | None]] = [p for p in pieces if len(p[0]) >= _MIN_POINTS]
    if len(large) > 1:
        return large
    return [(everything, large[0][1] if large and strays.mean() < 0.7 else None)]
