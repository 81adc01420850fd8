"""Where parts go in a place: pockets, pegs and grids, and the solids that make them."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from skill2real_ros.config.units import Metres, between
from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import Schema
from skill2real_ros.core.geometry import Triple, from_offset
from skill2real_ros.core.names import plain
from skill2real_ros.core.types import Box, Seat, Vec3

Rest = Literal["right way up", "upside down", "upright", "lying"]
_Across = Annotated[float, between(0.004, 0.5, "m")]
_Many = Annotated[int, Field(ge=1, le=12)]
_SIDES = 24  # of the polygon around a round pocket
_TINY = 1e-9


class Slab(NamedTuple):
    center: Triple
    size: Triple
    yaw: float = 0.0
    is_round: bool = False  # an upright cylinder

    @property
    def pose(self) -> Array:
        return from_offset(self.center, [0, 0, self.yaw])


class Pocket(Schema):
    at: tuple[Metres, Metres] = (0.0, 0.0)
    """Its middle, in the place's frame."""
    size: tuple[_Across, _Across] | None = None
    """Along the place's x and y. Give this or `diameter`."""
    diameter: _Across | None = None
    """Of a round one."""
    part: str = ""
    """The only part that belongs in it. Without this, it takes whichever fits it best."""

    @model_validator(mode="after")
    def _is_one_shape(self) -> Self:
        if bool(self.size) == bool(self.diameter):
            raise ValueError("give one of size and diameter")
        return self

    @property
    def extents(self) -> Array:
        return np.array(self.size or [self.diameter] * 2)


class Peg(Schema):
    at: tuple[Metres, Metres] = (0.0, 0.0)
    """Its middle, in the place's frame."""
    diameter: _Across
    """It takes one part, whose bore is a little wider."""
    height: Annotated[float, between(0.004, 0.2, "m")]
    """Above the surface."""
    part: str = ""
    """The only part that belongs on it."""

    @property
    def extents(self) -> Array:
        return np.array([self.diameter] * 2)

    def slab(self, floor: float) -> Slab:
        size = (self.diameter, self.diameter, self.height)
        return Slab((*self.at, floor + self.height / 2), size, is_round=True)


class Grid(Schema):
    rows: _Many
    """Cells along the place's x."""
    columns: _Many
    """Cells along its y."""
    layers: _Many = 1
    """Parts on each cell, one on another."""
    pitch: tuple[_Across, _Across] | None = None
    """From one cell's middle to the next, along x and y. Without it, the cells fill the place."""

    def cells(self, size: tuple[float, float]) -> list[Pocket]:
        counts = np.array([self.rows, self.columns])
        pitch = np.array(self.pitch) if self.pitch else size / counts
        middles = ((index - (counts - 1) / 2) * pitch for index in np.ndindex(*counts))
        return [Pocket.model_construct(at=tuple(at), size=tuple(pitch)) for at in middles]


def clash(seats: Sequence[Pocket | Peg], size: tuple[float, float]) -> str:
    """Why a place of some size cannot have these, if so."""
    for own in seats:
        if (2 * np.abs(own.at) + own.extents > np.add(size, _TINY)).any():
            where = "the seat at ({:.4g}, {:.4g})".format(*own.at)
            return f"{where} reaches beyond `size`; seats are placed from the place's own middle"
    for a, b in combinations(seats, 2):
        if (2 * np.abs(np.subtract(a.at, b.at)) < a.extents + b.extents - _TINY).all():
            return "the seats at ({:.4g}, {:.4g}) and ({:.4g}, {:.4g}) overlap".format(*a.at, *b.at)
    return ""


def seat_at(
    kind: Any, own: Pocket | Peg, low: float, high: float, pose: str, layers: int = 1
) -> Seat:
    x, y = own.extents.tolist()
    middle = Vec3(float(own.at[0]), float(own.at[1]), (low + high) / 2)
    box = Box(middle, max(x, y), min(x, y), -np.pi / 2 if y > x else 0.0, low, high)
    return Seat(kind, box, bool(own.diameter), layers, plain(own.part), pose)


def plate(
    size: tuple[float, float], pockets: Sequence[Pocket], low: float, high: float
) -> list[Slab]:
    """Boxes that fill a rectangle, but for its pockets."""
    half, z, height = np.divide(size, 2), (low + high) / 2, high - low
    holes = [(own.at - own.extents / 2, own.at + own.extents / 2) for own in pockets]
    edges = {round(float(corner[1]), 7) for hole in holes for corner in hole}
    slabs = []
    for near, far in pairwise(sorted({-half[1], half[1], *edges})):
        y = (near + far) / 2
        ends = sorted(x for a, b in holes if a[1] < y < b[1] for x in (a[0], b[0]))
        for start, end in np.reshape([-half[0], *ends, half[0]], (-1, 2)):
            if end - start > _TINY:
                slabs.append(Slab(((start + end) / 2, y, z), (end - start, far - near, height)))
    for own in pockets:  # the corners of the square around a round one
        for step in range(_SIDES if own.diameter else 0):
            angle, radius = 2 * np.pi * step / _SIDES, own.extents[0] / 2
            if step % (_SIDES // 4):
                way = np.array([np.cos(angle), np.sin(angle)])
                reach = radius / np.abs(way).max()
                x, y = own.at + way * (radius + reach) / 2
                chord = 2.4 * reach * np.tan(np.pi / _SIDES)
                slabs.append(Slab((x, y, z), (reach - radius, chord, height), angle))
    return slabs
