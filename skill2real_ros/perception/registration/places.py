"""A cell's named places as shapes, which the cameras need only confirm and nudge into place."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from skill2real_ros.config import Place
from skill2real_ros.config.machines import MachineSetup
from skill2real_ros.config.places import BODY, DRAWER
from skill2real_ros.config.seats import Slab
from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import box_faces, in_box, inverse, thin, transform
from skill2real_ros.core.names import plain
from skill2real_ros.perception.registration.rims import Rim
from skill2real_ros.perception.registration.shapes import (
    Joint,
    PartSpec,
    PosedShape,
    Shape,
    ShapeSpec,
)

_SPACING = 0.004
_ROOMY = 0.12
_OVERHANG = 0.025  # of a part, beyond the place in a machine that holds it
_SKIN = 0.0003


class Places:
    def __init__(self, places: Mapping[str, Place], machines: Iterable[MachineSetup] = ()) -> None:
        self._bodies = [machine.body for machine in machines if machine.body]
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

    def machinery(self, points: Array) -> Iterator[Array]:
        """For each machine, which of some points are its own, and not of what lies in a place."""
        for body in self._bodies:
            own = ((points > body.low) & (points < body.high))[:, :2].all(axis=1)
            own &= points[:, 2] < body.high[2] + _OVERHANG
            for place in self._places.values():
                local = transform(inverse(place.pose(0)), points)[:, :2]
                beyond = (np.abs(local) - np.divide(place.size, 2)).max(axis=1)
                over, around = own & (beyond < _OVERHANG), own & (beyond < 2 * _OVERHANG)
                if not _is_roof(points[over, 2], points[around & ~over, 2]):
                    own &= ~over
            yield own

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


def _is_roof(over: Array, around: Array) -> bool:
    """Whether the heights over a place go on all around it, as those of a shut door do."""
    if not len(over) or len(around) < len(over) / 2:
        return False
    return bool(np.ptp(np.percentile(np.append(over, around), [5, 60])) < 0.008)


def _shape(name: str, place: Place) -> Shape:
    """Its parts have the names that memories look for in taught shapes."""
    link = DRAWER if place.kind == "drawer" else BODY
    middle = (0, 0, place.level + place.depth / 2)
    room = PartSpec(center=middle, size=(*place.size, place.depth), link=link)
    parts = {{"bin": "inside", "surface": "top", "drawer": "drawer"}[place.kind]: room}
    joints = {}
    if place.kind == "drawer":
        joints[link] = Joint(kind="slide", axis=(1, 0, 0), travel=place.travel)
        center, size, *_ = place.handle
        parts["drawer handle"] = PartSpec(center=center, size=size, facing=(1, 0, 0), link=link)
    flat = [Slab((0, 0, 0), (*place.size, 0))]
    points = {link: _points(slabs or flat) for link, slabs in place.slabs().items()}
    if place.pockets or place.pegs:
        points[BODY] = _outside(points[BODY], place.slabs()[BODY])
    spec = ShapeSpec(surfaces="", fixed=True, joints=joints, parts=parts)
    is_small = min(place.size) < _ROOMY or place.has_seats  # so that a millimetre matters
    low = place.level if place.depth else 0.0
    rim = Rim.of(place.slabs()[BODY], low, place.rim, place.yaw) if is_small else None
    return Shape(name, spec, points, place.seats(), rim)


def _points(slabs: list[Slab]) -> Array:
    """On their faces, but for undersides, which would be taken for what things rest on."""
    kept = []
    for slab in slabs:
        half = np.divide(slab.size, 2)
        points = box_faces(-half, half, _SPACING)
        points = points[points[:, 2] > 1e-6 - half[2]] if half[2] else points
        if slab.is_round:
            reach = np.linalg.norm(points[:, :2], axis=1, keepdims=True) + 1e-9
            points[:, :2] *= np.abs(points[:, :2]).max(axis=1, keepdims=True) / reach
        kept.append(transform(slab.pose, points).round(9))
    return np.unique(np.vstack(kept), axis=0)


def _outside(points: Array, slabs: list[Slab]) -> Array:
    """Without those on the faces at which slabs meet."""
    steps = np.array([(x, y, 1) for x in (-1, 0, 1) for y in (-1, 0, 1)]) * _SKIN
    beside = (points[:, None] + steps).reshape(-1, 3)
    buried = np.zeros(len(beside), bool)
    for slab in slabs:
        half = np.divide(slab.size, 2) + 1e-6
        buried[in_box(beside, slab.pose, -half, half)[0]] |= not slab.is_round
    return thin(points[~buried.reshape(len(points), -1).all(axis=1)], _SPACING / 2)
