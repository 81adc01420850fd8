"""Named places of a cell: bins, surfaces and drawers, and the boxes that they are made of."""

from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from skill2real_ros.config.units import Metres, Radians, between
from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import Schema
from skill2real_ros.core.geometry import Triple, from_offset, inverse, transform

BODY = "body"  # the link of a shape that has no joint
DRAWER = "drawer"
_Side = Annotated[float, between(0.02, 1.5, "m")]
_Height = Annotated[float, between(0, 1, "m")]
_PLAY = 0.003  # between a drawer and its case
_BAR = (0.012, 0.09, 0.012)  # of a drawer's handle
_STANDOFF = 0.04  # from its front to the middle of the bar


class Slab(NamedTuple):
    center: Triple
    size: Triple


class Place(Schema):
    """Its own frame is on the table under its middle. A drawer opens along that frame's x."""

    kind: Literal["bin", "surface", "drawer"] = "bin"
    """A `surface` is a fixture or a drop-off point."""
    center: tuple[Metres, Metres]
    """Its x and y."""
    size: tuple[_Side, _Side]
    """Seen from above, inside the walls."""
    depth: _Height = 0.0
    """From its floor to its rim. A surface has none."""
    floor: _Height = 0.0
    """The floor's height above the table, which a drawer needs."""
    yaw: Radians = 0.0
    """Its turn about z. A drawer opens along its own x."""
    wall: Annotated[float, between(0.002, 0.05, "m")] = 0.004
    """The walls' thickness."""
    synonyms: list[str] = Field(default_factory=list, max_length=20)
    """Other names, which places may share."""

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if (self.kind == "surface") != (self.depth == 0):
            raise ValueError("a bin or a drawer has a depth, and a surface has none")
        if self.kind == "drawer" and self.floor < 3 * self.wall + _PLAY:
            raise ValueError("a drawer needs the height of its floor above the table")
        return self

    @property
    def level(self) -> float:
        """Of what things rest on. A bin's bottom has some thickness."""
        return max(self.floor, 0.002 if self.kind == "bin" else 0.0)

    @property
    def rim(self) -> float:
        return self.level + self.depth

    @property
    def travel(self) -> float:
        return 0.9 * self.size[0]

    @property
    def handle(self) -> Slab:
        return Slab(
            (self.size[0] / 2 + self.wall + _STANDOFF, 0, self.floor + self.depth / 2), _BAR
        )

    def pose(self, table: float) -> Array:
        return from_offset([*self.center, table], [0, 0, self.yaw])

    def covers(self, point: ArrayLike, slack: float = 0.0) -> bool:
        """Seen from above. A drawer counts as shut."""
        local = transform(inverse(self.pose(0)), np.asarray(point))
        return bool((np.abs(local[:2]) < np.divide(self.size, 2) + slack).all())

    def slabs(self) -> dict[str, list[Slab]]:
        """By link. A surface that is level with the table has none."""
        (x, y), wall, level, rim = self.size, self.wall, self.level, self.rim
        if self.kind == "surface":
            return {BODY: [_between(x, y, 0, level)] if level else []}
        if self.kind == "bin":
            return {BODY: [_between(x, y, 0, level), *_walls(x, y, wall, 0, rim)]}
        (ahead, _, height), (_, bar, thick) = self.handle
        posts = [
            Slab(
                (ahead - _STANDOFF / 2, side * (bar - thick) / 2, height), (_STANDOFF, thick, thick)
            )
            for side in (-1, 1)
        ]
        tray = [_between(x, y, level - wall, level), *_walls(x, y, wall, level - wall, rim)]
        x, y, low, high = x + 2 * wall, y + 2 * (wall + _PLAY), level - wall - _PLAY, rim + _PLAY
        case = [_between(x, y, 0, low), _between(x, y, high, high + wall)]
        case += _walls(x + 2 * _PLAY, y, wall, 0, high + wall)[1:]
        return {BODY: case, DRAWER: [*tray, self.handle, *posts]}


def _between(x: float, y: float, low: float, high: float) -> Slab:
    return Slab((0, 0, (low + high) / 2), (x, y, high - low))


def _walls(x: float, y: float, wall: float, low: float, high: float) -> list[Slab]:
    """Around a rectangle, the one at +x first."""
    z, height = (low + high) / 2, high - low
    ends = [Slab((s * (x + wall) / 2, 0, z), (wall, y + 2 * wall, height)) for s in (1, -1)]
    return ends + [Slab((0, s * (y + wall) / 2, z), (x, wall, height)) for s in (1, -1)]
