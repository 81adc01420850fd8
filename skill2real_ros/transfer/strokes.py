"""Splitting a hand's recorded path at its grips, its corners and its contacts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, TypeVar

import numpy as np
from scipy.ndimage import find_objects, label, median_filter
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from skill2real_ros.core.driver import Array

Name = TypeVar("Name")
_LEVER = 0.08  # metres at which a turn counts as a way
_STEP = 0.008  # metres of path over which a heading is measured, so that a tremor is no corner
_LEAD = 0.02  # and that a push keeps before its contact, so that the hand comes down beside it
_SETTLING = 0.016  # and by which a hand that holds a link may wander at its stop
_CORNER = np.cos(np.radians(50))
_MOST_STROKES = 3  # more is one curve, jogged in steps
_JAW_CHANGE, _SHUT = 0.004, 0.0025  # metres
_MOMENT = 5  # samples
_FELT = 3.0  # newtons
_HELD, _NEAR, _WITHIN = 0.03, 0.05, 0.005  # metres from the tool's point to a thing


@dataclass(frozen=True)
class Path:
    """Sampled 50 times a second."""

    poses: Array  # (n, 4, 4), of the tool
    widths: Array  # of the jaws
    forces: Array  # magnitudes, which are 0 with no sensor


@dataclass(frozen=True)
class Piece(Generic[Name]):
    thing: Name
    opening: float  # of the jaws before they gripped; 0 for a push
    strokes: list[range]  # of samples, each beginning where the last ended


def pieces(path: Path, things: Mapping[Name, Array]) -> list[Piece[Name]]:
    """Each grip or push that moved on one of some things, whose points are as they first stood."""
    names = list(things)
    gaps = np.array([KDTree(things[name]).query(path.poses[:, :3, 3])[0] for name in names])
    nearest, gap = gaps.argmin(axis=0), gaps.min(axis=0)
    found, free, is_felt = [], 0, median_filter(path.forces, 7) > _FELT
    holds = [(held, wide) for held, wide in _holds(path.widths) if gap[held.start] < _HELD]
    for held, opening in [*holds, (range(len(gap), len(gap)), 0.0)]:
        for strokes in _pushes(path, range(free, held.start), gap, is_felt):
            if not held or strokes[-1].stop < held.start:  # or else it is the way to that grip
                found.append(Piece(names[nearest[strokes[0].start]], 0.0, strokes))
        if strokes := _strokes(path, held, is_held=True):
            whole = strokes if len(strokes) <= _MOST_STROKES else [held]
            found.append(Piece(names[nearest[held.start]], opening, whole))
        free = held.stop
    return found


def _holds(widths: Array) -> Iterator[tuple[range, float]]:
    """From when the jaws have closed on something until they change, and their width before."""
    smooth = np.pad(median_filter(widths, 5), _MOMENT, "edge")
    is_still = np.abs(smooth[2 * _MOMENT :] - smooth[: -2 * _MOMENT]) < _JAW_CHANGE / 3
    rests: list[tuple[range, float]] = []
    for (own,) in find_objects(label(is_still)[0]):
        span, width = range(own.start, own.stop), float(np.median(widths[own]))
        if rests and abs(width - rests[-1][1]) < _JAW_CHANGE:
            span = range(rests.pop()[0].start, span.stop)
        rests.append((span, width))
    levels = [width for _, width in rests] + [np.inf]
    for number, (span, width) in enumerate(rests[1:], 1):
        is_only_narrowed = _SHUT < levels[number + 1] < width
        if _SHUT < width < levels[number - 1] and not is_only_narrowed:
            yield span, levels[number - 1]


def _strokes(path: Path, samples: range, is_held: bool = False) -> list[range]:
    if len(samples) < 2:
        return []
    poses = path.poses[samples]
    turns = Rotation.from_matrix(poses[1:, :3, :3] @ poses[:-1, :3, :3].swapaxes(1, 2)).as_rotvec()
    turned = _LEVER * np.vstack([np.zeros(3), np.cumsum(turns, axis=0)])
    way, marks = np.hstack([poses[:, :3, 3], turned]), [0]
    for index in range(len(way)):
        if np.linalg.norm(way[index] - way[marks[-1]]) >= _STEP:
            marks.append(index)
    if len(marks) < 2:
        return []
    steps = np.diff(way[marks], axis=0)
    steps /= np.linalg.norm(steps, axis=1, keepdims=True)
    ends = [0]
    for number in range(1, len(steps)):
        # A corner may fall within a step, so the heading is compared with the one before that too.
        earlier = [n for n in (number - 1, number - 2) if n >= 0 and marks[n] >= ends[-1]]
        if earlier and (steps[earlier] @ steps[number]).min() < _CORNER:
            low, high = marks[earlier[-1]], marks[number + 1]
            detours = sum(np.linalg.norm(way[low:high] - way[n], axis=1) for n in (low, high))
            ends.append(low + int(np.argmax(detours)))
    spans = pairwise([*ends, len(way) - 1])
    reach = {(a, b): np.linalg.norm(way[a : b + 1] - way[a], axis=1).max() for a, b in spans}
    long = [span for span in reach if reach[span] > _STEP]
    while is_held and len(long) > 1 and reach[long[-1]] < min(_SETTLING, reach[long[-2]] / 2):
        last, before = long.pop(), long.pop()
        long.append((before[0], last[1]))
        reach[long[-1]] = reach[before]
    return [range(samples.start + a, samples.start + b + 1) for a, b in long]


def _pushes(path: Path, samples: range, gap: Array, is_felt: Array) -> Iterator[list[range]]:
    """A light thing may not be felt, but then the hand enters the space that it took up."""
    is_touching = (is_felt & (gap < _NEAR)) | ((gap < _WITHIN) & (path.widths < 4 * _SHUT))
    points, push = path.poses[:, :3, 3], list[range]()
    for stroke in _strokes(path, samples):
        if push and is_felt[stroke].mean() > 0.5:
            push.append(stroke)
            continue
        if push:
            yield push
        push = []
        touching = np.flatnonzero(is_touching[stroke])
        if len(touching) and (touching[0] > 0 or is_felt[stroke].mean() > 0.5):
            onset = stroke.start + int(touching[0])
            near = np.linalg.norm(points[stroke.start : onset + 1] - points[onset], axis=1) < _LEAD
            if np.linalg.norm(points[stroke[-1]] - points[onset]) > _STEP / 2:
                push = [range(stroke.start + int(near.argmax()), stroke.stop)]
    if push:
        yield push
