"""Parting one thing by its colours, such as a tool into its head and its handle."""

from collections import Counter
from collections.abc import Mapping
from itertools import combinations

import numpy as np
from scipy.spatial import KDTree

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import thin
from skill2real_ros.perception.appearance import hues
from skill2real_ros.perception.instances import Instance
from skill2real_ros.perception.segmentation import POINT_SPACING, Cluster

_MIN_PIXELS = 40
_SHARE = 0.04  # of a thing's pixels, that a colour needs for a piece of its own
_VOTERS = 15
_PURE = 0.9  # share of pixels that have the colour of their neighbours
_MINGLED = 0.15  # shares of two colours' points on the wrong side of the best plane between them
_RESTING = 0.01  # metres by which a thing may seem to sink into what it stands on


def by_color(thing: Instance, frames: Mapping[str, Frame]) -> list[Instance]:
    """A piece for each of a thing's main colours, the largest first. Print stays whole."""
    seen = thing.cluster.pixels.items()
    points = np.vstack([frames[name].points().reshape(-1, 3)[at] for name, at in seen]).astype(
        float
    )
    kinds = hues(np.vstack([frames[name].color.reshape(-1, 3)[at] for name, at in seen]))
    common = [kind for kind, n in Counter(kinds.tolist()).most_common() if n > _SHARE * len(kinds)]
    if len(common) < 2:
        return [thing]
    # Each point follows the vote of its neighbours, since edges and shadows have stray colours.
    trusted = np.flatnonzero(np.isin(kinds, common))
    near = kinds[trusted[KDTree(points[trusted]).query(points, _VOTERS)[1]]]
    owners = np.argmax([(near == kind).sum(axis=1) for kind in common], axis=0)
    if _is_print(points, owners, kinds == np.array(common)[owners]):
        return [thing]
    ends = np.cumsum([len(at) for _, at in seen])[:-1]
    pieces = []
    for own in (owners == index for index in range(len(common))):
        if _MIN_PIXELS <= own.sum() < len(own):
            kept = {n: at[mine] for (n, at), mine in zip(seen, np.split(own, ends), strict=True)}
            cluster = Cluster(thin(points[own], POINT_SPACING), kept)
            pieces.append(Instance(cluster, _support(points[own], points[~own], thing.support)))
    return pieces or [thing]


def _is_print(points: Array, owners: Array, as_voted: Array) -> bool:
    """The colours of parts lie on either side of a plane, and those of print lie within others."""
    if as_voted.mean() < _PURE:
        return True
    for first, second in combinations(np.unique(owners), 2):
        a, b = (thin(points[owners == own], POINT_SPACING) for own in (first, second))
        spread = np.cov(a.T, bias=True) + np.cov(b.T, bias=True) + 1e-7 * np.eye(3)
        across = np.linalg.solve(spread, b.mean(axis=0) - a.mean(axis=0))
        overlaps = []
        for axis in (across, *np.linalg.eigh(spread)[1].T, np.eye(3)[2]):
            low, high = sorted((a @ axis, b @ axis), key=np.mean)
            cuts = np.percentile(np.concatenate([low, high]), np.arange(1, 100))
            wrong = (low[:, None] > cuts).mean(axis=0) + (high[:, None] < cuts + 0.001).mean(axis=0)
            overlaps.append(wrong.min())
        if min(overlaps) > _MINGLED:
            return True
    return False


def _support(points: Array, rest: Array, otherwise: float) -> float:
    """The top of the rest, if the piece stands on that."""
    middle, lowest = np.median(points[:, :2], axis=0), float(points[:, 2].min())
    low, high = rest.min(axis=0), rest.max(axis=0)
    top = float(np.percentile(rest[:, 2], 95))  # some of the piece's edge strays into the rest
    if top < lowest + _RESTING and ((low[:2] < middle) & (middle < high[:2])).all():
        return min(top, lowest)
    return otherwise
