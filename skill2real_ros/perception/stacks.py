"""Parting a neat stack, which has no crease, at the height where its colour changes.

On a grid with layers, it is parted where a layer may end.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import lies_within, to_vec3
from skill2real_ros.core.types import Seat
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


def top_layer(
    thing: Instance, frames: Mapping[str, Frame], parts: TaughtParts, seats: Sequence[Seat]
) -> Instance:
    """Parts of one kind on a cell look like one taller part. Those below show once it is gone."""
    points = thing.cluster.points
    middle = to_vec3(np.median(points, axis=0))
    cell = next((s for s in seats if s.layers > 1 and lies_within(middle, s.box, 0.0)), None)
    if not cell or thing.placed or thing.is_machine or not parts.names:
        return thing
    top, floor = float(np.percentile(points[:, 2], 90)), cell.box.bottom
    best, least = thing, np.inf
    if thing.reading and thing.reading.name:
        gaps = parts.size_gaps(Sighting(thing.cluster, frames, floor))
        least = gaps[parts.names.index(thing.reading.name)]
    for count in range(2, min(cell.layers, int((top - floor) / _THINNEST)) + 1):
        if layers := _cut(thing, frames, top - (top - floor) / count):
            upper, reading = layers[0], parts.recognise(layers[0])
            gap = parts.size_gaps(upper)[parts.names.index(reading.name)] if reading.name else least
            if gap < least:
                best, least = Instance(upper.cluster, upper.support, reading=reading), gap
    return best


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
    return _cut(thing, frames, cut)


def _cut(
    thing: Instance, frames: Mapping[str, Frame], cut: float
) -> tuple[Sighting, Sighting] | None:
    """What is above a height, and what is below."""
    seen, fused = thing.cluster.pixels.items(), thing.cluster.points
    is_upper = np.concatenate([frames[name].points_at(at)[:, 2] for name, at in seen]) > cut
    if not is_upper.any() or not 0 < (fused[:, 2] > cut).sum() < len(fused):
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
