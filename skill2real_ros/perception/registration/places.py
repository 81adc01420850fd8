"""A cell's named places as shapes, which the cameras need only confirm and nudge into place."""

from collections.abc import Mapping

import numpy as np

from skill2real_ros.config import Place
from skill2real_ros.config.places import BODY, DRAWER, Slab
from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import box_faces
from skill2real_ros.core.names import plain
from skill2real_ros.perception.registration.shapes import (
    Joint,
    PartSpec,
    PosedShape,
    Shape,
    ShapeSpec,
)

_SPACING = 0.004


class Places:
    def __init__(self, places: Mapping[str, Place]) -> None:
        self._places = {plain(name): place for name, place in places.items()}
        self._shapes = {name: _shape(name, place) for name, place in self._places.items()}

    @property
    def names(self) -> list[str]:
        return list(self._places)

    def resolve(self, phrase: str) -> set[str]:
        """Those that a name or synonym stands for, which may be none."""
        called = {n: map(plain, [n, *place.synonyms]) for n, place in self._places.items()}
        return {name for name, words in called.items() if plain(phrase) in words}

    def cover(self, point: Array) -> bool:
        return any(place.covers(point, place.wall) for place in self._places.values())

    def expected(self, surface: float) -> list[PosedShape]:
        """Where the cell's file says that they stand."""
        return [
            PosedShape(
                shape,
                np.array([*self._places[name].center, surface]),
                self._places[name].yaw,
                dict.fromkeys(shape.spec.joints, 0.0),
            )
            for name, shape in self._shapes.items()
        ]


def _shape(name: str, place: Place) -> Shape:
    """Its parts have the names that memories look for in taught shapes."""
    link = DRAWER if place.kind == "drawer" else BODY
    middle = (0, 0, place.level + place.depth / 2)
    room = PartSpec(center=middle, size=(*place.size, place.depth), link=link)
    parts = {{"bin": "inside", "surface": "top", "drawer": "drawer"}[place.kind]: room}
    joints = {}
    if place.kind == "drawer":
        joints[link] = Joint(kind="slide", axis=(1, 0, 0), travel=place.travel)
        center, size = place.handle
        parts["drawer handle"] = PartSpec(center=center, size=size, facing=(1, 0, 0), link=link)
    flat = [Slab((0, 0, 0), (*place.size, 0))]
    points = {link: _points(slabs or flat) for link, slabs in place.slabs().items()}
    return Shape(name, ShapeSpec(surfaces="", fixed=True, joints=joints, parts=parts), points)


def _points(slabs: list[Slab]) -> Array:
    """On their faces, but for undersides, which would be taken for what things rest on."""
    kept = []
    for center, size in np.array(slabs):
        points = box_faces(low := center - size / 2, center + size / 2, _SPACING)
        kept.append(points[points[:, 2] > low[2] + 1e-6] if size[2] else points)
    return np.unique(np.vstack(kept), axis=0)
