"""Joining patches into pieces that are locally convex, as most of any one thing is."""

import heapq

import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.perception.segmentation.patches import Patches
from skill2real_ros.perception.segmentation.shades import contrast

_BEND = 0.17  # the sine of half the concave angle that is no crease
_RELIEF = 0.0007  # metres of a thing's own ribs and lips, unless noise is more
_JUMP = -0.6  # evidence, from -1 to 1, of a jump in depth
_GRAZING = 0.3  # the cosine below which a patch may be a veil between two surfaces
_COLOR = 0.15  # the contrast that halves the evidence for a join
_ENOUGH = 0.05


def _rises(patches: Patches) -> tuple[Array, Array]:
    """For each pair, how far each lies in front of the other's plane, in units of what may."""
    a, b = patches.pairs.T
    step = patches.centers[b] - patches.centers[a]
    span = np.minimum(np.linalg.norm(step, axis=1), 2 * patches.side * patches.pixel[a])
    allowed = _BEND * span + np.maximum(patches.errors[a], _RELIEF)
    ahead, behind = ((patches.normals[own] * step).sum(axis=1) / allowed for own in (a, b))
    return ahead, -behind


def smoothness(patches: Patches, strictness: Array | float = 1.0) -> Array:
    """For each pair, from 1 if they meet flush or convexly to -1 if in a concave crease."""
    ahead, behind = _rises(patches)
    concavity = np.maximum(0, np.maximum(ahead, behind)) * strictness
    joined = np.where(np.maximum(np.abs(ahead), np.abs(behind)) < 1, 1, patches.joined)
    return joined * np.maximum(1 - concavity**2, -1) + (1 - joined) * _JUMP


def convex_pieces(patches: Patches) -> Array:
    """Each patch's piece, by average linkage, so that one weak spot in a border joins nothing."""
    a, b = patches.pairs.T
    unlike = contrast(patches.shades[a], patches.shades[b])
    edge = 1 - 1 / (1 + (unlike / _COLOR) ** 2)
    evidence = smoothness(patches, 0.8 + 0.8 * edge)
    evidence = np.where(evidence > 0, evidence * (1 - 0.7 * edge), evidence)
    is_veil = np.minimum(patches.facing[a], patches.facing[b]) < _GRAZING
    evidence = np.where(is_veil, np.minimum(evidence, 0.3 - 0.6 * edge), evidence)
    return average_linkage(len(patches.areas), patches.pairs, evidence, patches.lengths, _ENOUGH)


def average_linkage(count: int, pairs: Array, values: Array, weights: Array, least: float) -> Array:
    """Labels from 0, after joining whichever two groups have the highest mean over their border."""
    borders: list[dict[int, list[float]]] = [{} for _ in range(count)]
    queue = []
    for (a, b), value, weight in zip(
        pairs.tolist(), values.tolist(), weights.tolist(), strict=True
    ):
        borders[a][b] = borders[b][a] = [value * weight, weight]
        if value > least:
            queue.append((-value, a, b, weight))
    heapq.heapify(queue)
    parents = np.arange(count)
    while queue:
        _, a, b, weight = heapq.heappop(queue)
        if b not in borders[a] or borders[a][b][1] != weight:
            continue
        if len(borders[a]) < len(borders[b]):
            a, b = b, a
        parents[b], kept, taken, borders[b] = a, borders[a], borders[b], {}
        del kept[b], taken[a]
        for other, border in taken.items():
            del borders[other][b]
            if other in kept:
                border = [border[0] + kept[other][0], border[1] + kept[other][1]]
            kept[other] = borders[other][a] = border
            if border[0] > least * border[1]:
                heapq.heappush(queue, (-border[0] / border[1], a, other, border[1]))
    while (parents != parents[parents]).any():
        parents = parents[parents]
    return np.unique(parents, return_inverse=True)[1]
