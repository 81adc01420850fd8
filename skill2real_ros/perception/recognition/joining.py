"""A concave part comes apart at its creases. Its taught shape says which pieces are one."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from skill2real_ros.core.geometry import inverse, transform
from skill2real_ros.perception.recognition.taught_parts import Sighting, TaughtParts
from skill2real_ros.perception.registration.poses import register
from skill2real_ros.perception.segmentation import Cluster

_WIDEST_CREASE = 0.015  # metres of it that the cameras may miss
_SIZE_GAP = 0.4
_ON_IT = 0.75  # share of each piece
_LEAST_FIT = 0.6


def as_one(
    a: Sighting, b: Sighting, names: Sequence[str], parts: TaughtParts
) -> tuple[Sighting, str] | None:
    """Both together, if both lie on one pose of a part: one of `names`, or else the likest."""
    ours, theirs = a.cluster.points, b.cluster.points
    apart = np.maximum(ours.min(axis=0) - theirs.max(axis=0), theirs.min(axis=0) - ours.max(axis=0))
    if apart.max() > _WIDEST_CREASE or KDTree(ours).query(theirs)[0].min() > _WIDEST_CREASE:
        return None
    pixels = {c: np.union1d(own, b.cluster.pixels[c]) for c, own in a.cluster.pixels.items()}
    whole = Sighting(
        Cluster(np.vstack([ours, theirs]), pixels), a.frames, min(a.support, b.support)
    )
    gaps = dict(zip(parts.names, parts.size_gaps(whole), strict=True))
    if min(gaps.values()) > _SIZE_GAP:
        return None
    for name in dict.fromkeys(names or [parts.recognise(whole).name]):
        if name and gaps[name] <= _SIZE_GAP:
            surface = parts.surface(name)
            pose, fit = register(surface, whole.sight)
            on_it = (
                surface.gaps(transform(inverse(pose), own.points)) < 1.5 * own.tolerances
                for own in (a.sight, b.sight)
            )
            if fit > _LEAST_FIT and all(own.mean() > _ON_IT for own in on_it):
                return whole, name
    return None
