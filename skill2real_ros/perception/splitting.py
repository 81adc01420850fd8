"""Parting a depth cluster, by its colours or by a mask in one camera's image."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import thin
from skill2real_ros.perception.appearance import hues
from skill2real_ros.perception.instances import Instance
from skill2real_ros.perception.segmentation import POINT_SPACING, Cluster

_EDGE = 2  # pixels on each side of a mask's outline that are not trusted
_MIN_PIXELS = 40
_SHARE = 0.04  # of a thing's pixels, that a colour needs for a piece of its own
_VOTERS = 15
_RESTING = 0.01  # metres by which a thing may seem to sink into what it stands on


def part(
    thing: Instance, frames: Mapping[str, Frame], camera: str, mask: Array
) -> tuple[Instance, Array] | None:
    """The masked piece of a thing and the points of the rest, or None if it is all one.

    Each point, whichever camera saw it, joins the side whose trusted pixels lie nearest in space.
    """
    pixels = thing.cluster.pixels
    inside = ndimage.binary_erosion(mask, iterations=_EDGE).flat[pixels[camera]]
    outside = ~ndimage.binary_dilation(mask, iterations=_EDGE).flat[pixels[camera]]
    if not inside.any():  # too thin to have an inside
        inside = mask.flat[pixels[camera]]
    if outside.sum() < _MIN_PIXELS:
        return None
    seen = {name: frames[name].points().reshape(-1, 3)[at] for name, at in pixels.items()}
    trusted = inside | outside
    seeds, sides = KDTree(seen[camera][trusted]), inside[trusted]
    own = sides[seeds.query(thing.cluster.points)[1]]
    if own.all() or not own.any():
        return None
    points, rest = thing.cluster.points[own], thing.cluster.points[~own]
    kept = {name: at[sides[seeds.query(seen[name])[1]]] for name, at in pixels.items()}
    return Instance(Cluster(points, kept), _support(points, rest, thing.support)), rest


def by_color(thing: Instance, frames: Mapping[str, Frame]) -> list[Instance]:
    """A piece for each colour that covers enough of a thing, the largest first."""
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
    ends = np.cumsum([len(at) for _, at in seen])[:-1]
    pieces = []
    for own in (owners == index for index in range(len(common))):
        if _MIN_PIXELS <= own.sum() < len(own):
            kept = {n: at[mine] for (n, at), mine in zip(seen, np.split(own, ends), strict=True)}
            cluster = Cluster(thin(points[own], POINT_SPACING), kept)
            pieces.append(Instance(cluster, _support(points[own], points[~own], thing.support)))
    return pieces or [thing]


def _support(points: Array, rest: Array, otherwise: float) -> float:
    """The top of the rest, if the piece stands on that."""
    middle, lowest = np.median(points[:, :2], axis=0), float(points[:, 2].min())
    low, high = rest.min(axis=0), rest.max(axis=0)
    top = float(np.percentile(rest[:, 2], 95))  # some of the piece's edge strays into the rest
    if top < lowest + _RESTING and ((low[:2] < middle) & (middle < high[:2])).all():
        return min(top, lowest)
    return otherwise
