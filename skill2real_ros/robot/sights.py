"""Camera images with the names of the things in them, for people."""

import base64
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import inverse, to_array, transform
from skill2real_ros.core.images import to_jpeg
from skill2real_ros.core.types import Box, Detection
from skill2real_ros.robot.display import Bodies, Display

_NEAREST = 0.03  # metres in front of the lens
_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))


@dataclass(frozen=True)
class Label:
    """A rectangle, in fractions of the image."""

    name: str  # empty if not recognised
    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Picture:
    camera: str
    jpeg: str  # in base64
    labels: list[Label]


OnSight = Callable[[list[Picture]], None]


def labels(
    things: Iterable[tuple[str, Box]], intrinsics: Array, base_from_camera: Array, shape: Array
) -> list[Label]:
    """Of those whose middle is in an image of that shape, hidden or not."""
    projection, found = intrinsics @ inverse(base_from_camera)[:3], []
    for name, box in things:
        size = (box.length, box.width, box.top - box.bottom)
        corners = Rotation.from_euler("z", box.yaw).apply(_CORNERS * size) + to_array(box.center)
        x, y, z = transform(projection, corners).T
        if z.min() < _NEAREST:
            continue
        at = np.column_stack([x / z / shape[1], y / z / shape[0]])
        if (np.abs(at.mean(axis=0) - 0.5) < 0.5).all():
            low, high = at.min(axis=0).clip(0, 1), at.max(axis=0).clip(0, 1)
            found.append(Label(name, *np.round([*low, *(high - low)], 4).tolist()))
    return found


class Onlooker(Display):
    """Tells of each look in which things were listed, once."""

    def __init__(self, on_sight: OnSight) -> None:
        self._on_sight = on_sight
        self._frames: Mapping[str, Frame] = {}

    def look(self, frames: Mapping[str, Frame], arms: Bodies = list) -> None:
        self._frames = frames

    def objects(self, found: Sequence[Detection]) -> None:
        frames, self._frames = self._frames, {}
        if frames:
            self._on_sight([_picture(camera, frame, found) for camera, frame in frames.items()])


def _picture(camera: str, frame: Frame, found: Sequence[Detection]) -> Picture:
    things = [(thing.name, thing.box) for thing in found]
    named = labels(things, frame.intrinsics, frame.base_from_camera, np.array(frame.color.shape))
    return Picture(camera, base64.b64encode(to_jpeg(frame.color)).decode(), named)
