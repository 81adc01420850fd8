"""Parting a neat stack, which has no crease, at the height where its colour changes."""

from collections.abc import Mapping

import numpy as np

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.perception.appearance import hues
from skill2real_ros.perception.instances import Instance
from skill2real_ros.perception.recognition.taught_parts import Sighting, TaughtParts
from skill2real_ros.perception.segmentation import Cluster

_THINNEST = 0.01  # metres, of a layer
_MIN_PIXELS = 60
_MINGLED = 0.15  # share of a layer's pixels that may have the other's colour
_BETTER = 0.2  # by which the top layer alone must be nearer a part's size than the whole


def unstacked(thing: Instance, frames: Mapping[str, Frame], parts: TaughtParts) -> list[Instance]:
    """From the top down. It stays whole unless its top layer is a taught part by itself."""
    if thing.placed or thing.is_machine or not parts.names:
        return [thing]
    if not (layers := _layers(thing, frames)):
        return [thing]
    upper, lower = layers
    reading = parts.recognise(upper)
    if not reading.name:
        return [thing]
    if thing.reading and thing.reading.name:
        whole = parts.size_gaps(Sighting(thing.cluster, frames, thing.support))
        gap = parts.size_gaps(upper)[parts.names.index(reading.name)]
        if gap > whole[parts.names.index(thing.reading.name)] - _BETTER:
            return [thing]
    rest = Instance(lower.cluster, lower.support, reading=parts.recognise(lower))
    top = Instance(upper.cluster, upper.support, reading=reading)
    return [top, *unstacked(rest, frames, parts)]


def _layers(thing: Instance, frames: Mapping[str, Frame]) -> tuple[Sighting, Sighting] | None:
    if thing.cluster.points[:, 2].max() - thing.support < 2 * _THINNEST:
        return None
    seen = thing.cluster.pixels.items()
    points = np.vstack([frames[name].points_at(at) for name, at in seen]).astype(float)
    if len(points) < 2 * _MIN_PIXELS:
        return None
    kinds = hues(np.vstack([frames[name].color.reshape(-1, 3)[at] for name, at in seen]))
    cut = _change_of_color(points[:, 2], kinds)
    if cut is None or not thing.support + _THINNEST < cut < points[:, 2].max() - _THINNEST:
        return None
    is_upper, fused = points[:, 2] > cut, thing.cluster.points
    if not 0 < (fused[:, 2] > cut).sum() < len(fused):
        return None
    ends = np.cumsum([len(at) for _, at in seen])[:-1]

    def layer(side: bool, support: float) -> Sighting:
        masks = np.split(is_upper == side, ends)
        pixels = {name: at[own] for (name, at), own in zip(seen, masks, strict=True)}
        return Sighting(Cluster(fused[(fused[:, 2] > cut) == side], pixels), frames, support)

    return layer(True, cut), layer(False, thing.support)


def _change_of_color(heights: Array, kinds: Array) -> float | None:
    """The height above which all has the top's colour, and below which nothing has."""
    order = np.argsort(-heights)
    names, counts = np.unique(kinds[order[: len(order) // 5]], return_counts=True)
    is_top = kinds[order] == names[counts.argmax()]
    end = int(np.cumsum(np.where(is_top, 1, -1)).argmax()) + 1
    above, below = is_top[:end], is_top[end:]
    if min(len(above), len(below)) < _MIN_PIXELS or max(1 - above.mean(), below.mean()) > _MINGLED:
        return None
    return float(heights[order[end]])
