"""Spills and other marks: what lies flat on the work surface, and differs from it in colour."""

from collections.abc import Mapping

import cv2
import numpy as np
from scipy import ndimage

from skill2real_ros.config import Bounds
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.perception.instances import Instance
from skill2real_ros.perception.segmentation import Cloud

_FLAT = 0.005  # metres from the surface
_CONTRAST = 20.0  # in CIELAB, where lightness counts for half because shadows change it
_LIGHTNESS = np.array([0.5, 1.0, 1.0], np.float32)
_EDGE = 2  # pixels around whatever is not the surface, whose colour may bleed


def find_marks(frames: Mapping[str, Frame], workspace: Bounds, surface: float) -> list[Instance]:
    """The largest first. The surface must be mostly of one colour."""
    found = [_unlike_the_surface(frame, workspace, surface) for frame in frames.values()]
    points, pixels = (np.concatenate(kind) for kind in zip(*found, strict=True))
    sources = np.repeat(np.arange(len(frames)), [len(own) for own, _ in found])
    none = np.zeros(len(points), bool)
    cloud = Cloud(surface, frames, points, sources, pixels, none.astype(float), ~none, none)
    clusters = map(cloud.cluster, cloud.groups(np.arange(len(points))))
    return [
        Instance(cluster, surface) for cluster in sorted(clusters, key=lambda c: -len(c.points))
    ]


def _unlike_the_surface(frame: Frame, workspace: Bounds, surface: float) -> tuple[Array, Array]:
    points = frame.points()
    on_it = np.abs(points[..., 2] - surface) < _FLAT
    raised = np.isfinite(frame.depth) & ~on_it
    on_it &= ~ndimage.binary_dilation(raised, iterations=_EDGE)
    on_it &= ((points > workspace.low) & (points < workspace.high)).all(axis=2)
    pixels = np.flatnonzero(on_it)
    if len(pixels):
        lab = cv2.cvtColor(frame.color / np.float32(255), cv2.COLOR_RGB2LAB).reshape(-1, 3)[pixels]
        contrast = np.linalg.norm((lab - np.median(lab[::16], axis=0)) * _LIGHTNESS, axis=1)
        pixels = pixels[contrast > _CONTRAST]
    return points.reshape(-1, 3)[pixels], pixels
