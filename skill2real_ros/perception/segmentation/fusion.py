"""The default segmenter: things are found in each camera's image, and then matched between them."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.spatial import KDTree

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.perception.segmentation.assembly import assemble
from skill2real_ros.perception.segmentation.cloud import MIN_PIXELS, Cloud
from skill2real_ros.perception.segmentation.convexity import convex_pieces
from skill2real_ros.perception.segmentation.fragments import (
    is_a_thing,
    mended,
    plain_shade,
    recolored,
    unstacked,
    without_specks,
)
from skill2real_ros.perception.segmentation.patches import find_patches
from skill2real_ros.perception.segmentation.shades import contrast, shades

_SAME_POINT = 0.004  # metres between two cameras' views of one point, apart from noise
_SAMPLES = 300  # of a sighting's points
_OVERLAP = 0.12  # share of the smaller of two sightings that shows them to be of one thing
# What one camera's parting of two sightings weighs, against another's that joins all of them.
_IF_HIDDEN, _IF_ALIKE, _IF_UNLIKE, _IF_VIVID = 0.1, 0.7, 1.4, 3.0
_ALIKE, _VIVID = 0.1, 0.6  # contrasts
_IF_JUMP, _SEAM = 0.25, 0.3  # a thing may hide a part of itself, unless a seam shows
_SQUASH = np.array([1, 1, 0.3])


@dataclass(frozen=True, eq=False)
class _Sighting:
    """One thing in one image."""

    source: int
    label: int
    own: Array  # indices of the cloud's points
    some: Array  # a sample of the points themselves
    area: float
    error: float
    blur: float  # the smallest detail that it shows
    shade: Array
    is_plain: bool
    jumps: set[int]  # labels of those that only a jump in depth parts it from


def by_convexity(cloud: Cloud, chosen: Array) -> list[Array]:
    """Cuts at jumps in depth and at concave creases, and puts concave things together again."""
    frames = list(cloud.frames.values())
    seen = [s for n in range(len(frames)) for s in _sightings(cloud, n, chosen)]
    overlaps = _overlaps(cloud, frames, seen)
    groups = _contracted(overlaps - _partings(frames, seen, overlaps))
    groups = _with_leftovers(seen, groups)
    things = mended(cloud, recolored(cloud, _shared_out(cloud, seen, groups, overlaps)))
    things = [part for own in things for part in unstacked(cloud, without_specks(cloud, own))]
    return [own for own in things if is_a_thing(cloud, own)]


def by_footprint(cloud: Cloud, chosen: Array) -> list[Array]:
    """For things that are known to stand apart, as when one is taught: none is ever cut in two."""
    things = [np.empty(0, int), *by_convexity(cloud, chosen)]
    return cloud.groups(np.concatenate(things))


def _sightings(cloud: Cloud, source: int, chosen: Array) -> list[_Sighting]:
    frame, chosen = list(cloud.frames.values())[source], chosen[cloud.sources[chosen] == source]
    if not (patches := find_patches(frame, cloud.pixels[chosen], cloud.errors[chosen])):
        return []
    pieces, found = assemble(patches, convex_pieces(patches), cloud.surface), []
    for label, piece in enumerate(pieces):
        if len(own := chosen[np.isin(patches.owners, piece.own, kind="table")]) < 8:
            continue
        some = own[:: len(own) // _SAMPLES + 1]
        shade, error = np.median(shades(cloud.colors(some)), axis=0), cloud.errors[some].mean()
        blur = np.sqrt(piece.area / len(own)) + error
        jumps = {n for n, b in piece.borders.items() if b.contact < _SEAM * b.length}
        sizes, looks = (piece.area, error, blur), (shade, plain_shade(cloud, own) is not None)
        found.append(_Sighting(source, label, own, cloud.points[some], *sizes, *looks, jumps))
    return found


def _overlaps(cloud: Cloud, frames: list[Frame], seen: list[_Sighting]) -> Array:
    """For each two sightings, the area that both show."""
    overlaps = np.zeros((len(seen), len(seen)))
    errors, areas = np.array([s.error for s in seen]), np.array([s.area for s in seen])
    for source, frame in enumerate(frames):
        others = [n for n, sighting in enumerate(seen) if sighting.source != source]
        if not others:
            continue
        image = np.full(frame.depth.size, -1, np.int32)
        for index in set(range(len(seen))) - set(others):
            image[cloud.pixels[seen[index].own]] = index
        sizes = [len(seen[n].some) for n in others]
        pixels, behind = frame.sees(np.vstack([seen[n].some for n in others]))
        ours, theirs = np.repeat(others, sizes), image[pixels]
        agree = (theirs >= 0) & (np.abs(behind) < _SAME_POINT + 2 * (errors[ours] + errors[theirs]))
        weights = np.repeat(areas[others] / sizes, sizes)
        np.add.at(overlaps, (ours[agree], theirs[agree]), weights[agree])
    overlaps = np.minimum(np.maximum(overlaps, overlaps.T), np.minimum.outer(areas, areas))
    return np.where(overlaps > _OVERLAP * np.minimum.outer(areas, areas), overlaps, 0)


def _partings(frames: list[Frame], seen: list[_Sighting], overlaps: Array) -> Array:
    """For each two sightings in one image, the evidence that they are of two things."""
    linked, partings = (overlaps > 0).astype(float), np.zeros_like(overlaps)
    near = linked @ linked @ (linked + np.eye(len(seen)))
    for a, b in combinations(range(len(seen)), 2):
        one, other = seen[a], seen[b]
        if one.source == other.source:
            weight = _IF_ALIKE if _are_alike(one, other) else _IF_UNLIKE
            if _clash(one, other):
                weight = _IF_VIVID
            elif near[a, b] and _is_hidden_between(frames[one.source], one, other):
                weight = _IF_HIDDEN
            elif near[a, b] and _are_side_by_side(one, other):
                rivals = [seen[n].blur for n in np.flatnonzero(linked[a] + linked[b])]
                weight *= np.clip(1.5 * np.mean(rivals) / one.blur, 1, 4)
            elif other.label in one.jumps:
                weight *= _IF_JUMP
            partings[a, b] = partings[b, a] = weight * min(one.area, other.area)
    return partings


def _are_alike(a: _Sighting, b: _Sighting) -> bool:
    return bool(contrast(a.shade, b.shade, 0.15) < _ALIKE)


def _clash(a: _Sighting, b: _Sighting) -> bool:
    """Each has one colour, and those are far apart."""
    return a.is_plain and b.is_plain and bool(contrast(a.shade, b.shade, 0.1) > _VIVID)


def _are_side_by_side(a: _Sighting, b: _Sighting) -> bool:
    """From above, they hardly touch."""
    small, large = (own.some[:, :2] for own in sorted((a, b), key=lambda own: own.area))
    return bool((KDTree(large).query(small)[0] < 0.005).mean() < 0.12)


def _is_hidden_between(frame: Frame, a: _Sighting, b: _Sighting) -> bool:
    gaps, nearest = KDTree(b.some).query(a.some)
    best = np.argsort(gaps)[:10]
    behind = frame.sees((a.some[best] + b.some[nearest[best]]) / 2)[1]
    return bool(gaps[best].mean() > 0.01 and (~(behind > -0.005 - 2 * a.error)).mean() > 0.6)


def _contracted(evidence: Array) -> list[list[int]]:
    """Greedy additive edge contraction: join the two groups with most evidence, while any has."""
    groups = [[index] for index in range(len(evidence))]
    while len(evidence) and evidence.max() > 0:
        a, b = np.unravel_index(evidence.argmax(), evidence.shape)
        groups[a], groups[b] = groups[a] + groups[b], []
        evidence[a] = evidence[:, a] = evidence[a] + evidence[b]
        evidence[b] = evidence[:, b] = evidence[a, a] = 0
    return [group for group in groups if group]


def _with_leftovers(seen: list[_Sighting], groups: list[list[int]]) -> list[list[int]]:
    """What one camera alone shows may be the far side of a thing, or a scrap of it."""
    groups = sorted(groups, key=lambda group: -max(seen[n].area for n in group))
    kept: list[list[int]] = []
    for group in groups:
        one, best = seen[group[0]], (np.inf, group)
        is_scrap = sum(len(seen[n].own) for n in group) < 2 * MIN_PIXELS
        reach = (0.006 if is_scrap else 0.02) + 2 * one.error
        low, high = one.some.min(axis=0) - reach, one.some.max(axis=0) + reach
        for other in kept if is_scrap or len(group) == 1 else ():
            is_unseen = all(seen[n].source != one.source for n in other)
            if is_scrap or (is_unseen and not _clash(one, seen[other[0]])):
                points = np.vstack([seen[n].some for n in other])
                if len(points := points[((points > low) & (points < high))[:, :2].all(axis=1)]):
                    # No camera may see the seam between two sides, so height counts for less.
                    gap = KDTree(points * _SQUASH).query(one.some * _SQUASH)[0].min()
                    best = min(best, (gap, other), key=lambda pair: pair[0])
        if best[0] < reach:
            best[1].extend(group)
        else:
            kept.append(group)
    return kept


def _shared_out(
    cloud: Cloud, seen: list[_Sighting], groups: list[list[int]], overlaps: Array
) -> list[Array]:
    """A sighting of two things that other cameras tell apart gives each its own points."""
    owners = np.full(len(cloud.points), -1)
    for label, group in enumerate(groups):
        for index in group:
            sighting = seen[index]
            rivals = {
                n: other
                for n, members in enumerate(groups)
                if (other := [m for m in members if overlaps[index, m] > 0.25 * seen[m].area])
            }
            owners[sighting.own] = label
            if rivals.keys() - {label} and (ours := [m for m in group if overlaps[index, m]]):
                rivals[label] = ours
                points = [np.vstack([seen[m].some for m in own]) for own in rivals.values()]
                labels = np.repeat(list(rivals), list(map(len, points)))
                gaps, nearest = KDTree(np.vstack(points)).query(cloud.points[sighting.own])
                owners[sighting.own] = np.where(gaps < 0.015, labels[nearest], label)
    return [np.flatnonzero(owners == label) for label in range(len(groups))]
