"""A thing cut out of the images, and what is measured on that: features and colours."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np
from scipy import ndimage

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import thin
from skill2real_ros.perception.recognition import dinov2
from skill2real_ros.perception.segmentation import POINT_SPACING, Cluster

_MIN_PIXELS = 80
_VIEWS = 3
_CLEAR = np.array([127, 127, 127, 0], np.uint8).view(np.uint32)[0]
_HOLE = 11  # pixels across
_ON_THE_TABLE = 0.008  # metres
_SAME_TINT = 0.14  # spread of the logarithms of two colours' ratios
_BINS = (14, 14, 5)  # two of tint, and brightness
_SPANS = ((-2.4, 2.4), (-2.4, 2.4), (2.8, 5.6))
PALETTE = int(np.prod(_BINS))


def crops_of(cluster: Cluster, frames: Mapping[str, Frame]) -> list[Array]:
    """Square RGBA crops from the cameras that see the cluster best."""
    views = sorted(cluster.pixels.items(), key=lambda view: -len(view[1]))[:_VIEWS]
    return [_crop(frames[camera], pixels) for camera, pixels in views if len(pixels) >= _MIN_PIXELS]


def without_skirt(cluster: Cluster, frames: Mapping[str, Frame], support: float) -> Cluster:
    """Stereo cameras smear a thing's depth onto the table beside it, as its colour shows."""
    pixels = {c: _untainted(frames[c], own, support) for c, own in cluster.pixels.items()}
    if sum(map(len, pixels.values())) > 0.97 * sum(map(len, cluster.pixels.values())):
        return cluster
    points = np.vstack([frames[camera].points_at(own) for camera, own in pixels.items()])
    return Cluster(thin(points[np.isfinite(points[:, 2])], POINT_SPACING), pixels)


def _untainted(frame: Frame, pixels: Array, support: float) -> Array:
    if len(pixels) < _MIN_PIXELS:
        return pixels
    own = np.zeros(frame.depth.shape, np.uint8)
    own.flat[pixels] = 1
    ring = np.flatnonzero(cv2.dilate(own, np.ones((_HOLE, _HOLE), np.uint8)) - own)
    ring = ring[np.abs(frame.points_at(ring)[:, 2] - support) < _ON_THE_TABLE]
    if len(ring) < 30:
        return pixels
    colors = frame.color.reshape(-1, 3)
    ratios = np.log(colors[pixels] + 12.0) - np.log(np.median(colors[ring], axis=0) + 12.0)
    light = ratios.mean(axis=1)
    is_table = (np.ptp(ratios, axis=1) < _SAME_TINT) & (light > -0.6) & (light < 0.25)
    heights = frame.points_at(pixels)[:, 2] - support
    low = ~(heights >= 0.6 * np.nanpercentile(heights, 95))
    is_distinct = not low.all() and is_table[~low].mean() < 0.25 and is_table.mean() < 0.7
    if not is_distinct:
        return pixels
    skirt = np.zeros_like(own)
    skirt.flat[pixels[is_table & low]] = 1
    skirt = cv2.morphologyEx(skirt, cv2.MORPH_OPEN, np.ones((4, 4), np.uint8))  # no specks
    return pixels[skirt.flat[pixels] == 0]


def _crop(frame: Frame, pixels: Array) -> Array:
    rows, columns = with_holes(frame.depth, pixels)
    side = int(1.1 * max(np.ptp(rows), np.ptp(columns))) + 2
    top, left = ((int(axis.min() + axis.max()) - side) // 2 + 1 for axis in (rows, columns))
    colors = np.full((len(rows), 4), 255, np.uint8)
    colors[:, :3] = frame.color.reshape(-1, 3).take(rows * frame.depth.shape[1] + columns, axis=0)
    whole = np.full((side, side), _CLEAR)  # four bytes at a time
    whole[rows - top, columns - left] = colors.view(np.uint32)[:, 0]
    square = whole.view(np.uint8).reshape(side, side, 4)
    method = cv2.INTER_AREA if side > dinov2.SIDE else cv2.INTER_LINEAR
    return cv2.resize(square, (dinov2.SIDE, dinov2.SIDE), interpolation=method)


def with_holes(depth: Array, pixels: Array) -> tuple[Array, ...]:
    """Rows and columns of some pixels, and of those among them that have no depth."""
    rows, columns = np.divmod(pixels, depth.shape[1])
    if not len(pixels):
        return rows, columns
    top, left = (max(0, axis.min() - _HOLE) for axis in (rows, columns))
    unknown = np.isnan(depth[top : rows.max() + _HOLE + 1, left : columns.max() + _HOLE + 1])
    own = np.zeros(unknown.shape, np.uint8)
    own[rows - top, columns - left] = 1
    if unknown.any():
        own |= cv2.morphologyEx(own, cv2.MORPH_CLOSE, np.ones((_HOLE, _HOLE), np.uint8)) & unknown
    rows, columns = np.divmod(np.flatnonzero(own > 0), unknown.shape[1])
    return rows + top, columns + left


def features(crops: Sequence[Array]) -> Array:
    """Unit vectors."""
    tokens = dinov2.embed([np.where(crop[..., 3:] > 127, crop[..., :3], 127) for crop in crops])
    return tokens / np.linalg.norm(tokens, axis=1, keepdims=True)


def palette(crop: Array) -> Array:
    """A unit vector: the root of a histogram of colour ratios, which shading leaves alone."""
    inner = ndimage.binary_erosion(whole := crop[..., 3] > 127, iterations=2)
    red, green, blue = np.log(crop[inner if inner.sum() > 30 else whole][:, :3].T + 12.0)
    tints = np.arcsinh([(red - blue) / 0.35, (2 * green - red - blue) / 0.6])  # finer near grey
    values = np.column_stack([*tints, (red + green + blue) / 3]).clip(*np.transpose(_SPANS))
    counts = ndimage.gaussian_filter(np.histogramdd(values, _BINS, _SPANS)[0], (0.5, 0.5, 1.0))
    return np.sqrt(counts.ravel() / max(counts.sum(), 1.0))
