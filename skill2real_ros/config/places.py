"""Named places of a cell: bins, surfaces and drawers, and the boxes that they are made of."""

import math
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from skill2real_ros.config.seats import Grid, Peg, Pocket, Rest, Slab, clash, plate, seat_at
from skill2real_ros.config.units import Metres, Radians, between
from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import Schema
from skill2real_ros.core.geometry import from_offset
from skill2real_ros.core.types import Seat

BODY = "body"  # the link of a shape that has no joint
DRAWER = "drawer"
_Side = Annotated[float, between(0.02, 1.5, "m")]
_Height = Annotated[float, between(0, 1, "m")]
_LATER = ("pockets", "pegs", "grid", "rests")
_PLAY = 0.003  # between a drawer and its case
_BAR = (0.012, 0.09, 0.012)  # of a drawer's handle
_STANDOFF = 0.04  # from its front to the middle of the bar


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
    pockets: list[Pocket] = Field(default_factory=list, max_length=60)
    """They make a bin a solid plate, into which they are cut by its `depth`. A nest has one."""
    pegs: list[Peg] = Field(default_factory=list, max_length=60)
    """They stand on a surface."""
    grid: Grid | None = None
    """The pattern in which a surface or a bin is filled."""
    rests: Rest | None = None
    """How parts are to rest in its pockets, on its pegs or in its grid. The right way up is as a
    part was modelled or first shown."""

    def __repr_args__(self) -> Iterator[tuple[str | None, Any]]:
        """Stored runs hold a hash of its `repr`, so a later key shows only where it is used."""
        return ((key, own) for key, own in super().__repr_args__() if own or key not in _LATER)

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if (self.kind == "surface") != (self.depth == 0):
            raise ValueError("a bin or a drawer has a depth, and a surface has none")
        if self.kind == "drawer" and self.floor < 3 * self.wall + _PLAY:
            raise ValueError("a drawer needs the height of its floor above the table")
        if sum(map(bool, (self.pockets, self.pegs, self.grid))) > 1:
            raise ValueError("give only one of pockets, pegs and grid")
        if (self.pockets and self.kind != "bin") or (self.pegs and self.kind != "surface"):
            raise ValueError("pockets are cut in a bin, and pegs stand on a surface")
        if self.kind == "drawer" and (self.grid or self.rests):
            raise ValueError("a drawer has no `grid` and no `rests`")
        if why := clash(self.pockets or self.pegs or self._cells(), self.size):
            raise ValueError(why)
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
        x, y = np.asarray(point)[:2] - self.center
        cos, sin, (long, wide) = math.cos(self.yaw), math.sin(self.yaw), self.size
        return bool(
            max(abs(cos * x + sin * y) - long / 2, abs(cos * y - sin * x) - wide / 2) < slack
        )

    @property
    def has_seats(self) -> bool:
        return bool(self.pockets or self.pegs or self.grid)

    def seats(self) -> list[Seat]:
        """In its own frame, and in the order in which they are filled."""
        level, pose = self.level, self.rests or ""
        if self.kind == "drawer":
            return []
        if self.pegs:
            return [seat_at("peg", own, level, level + own.height, pose) for own in self.pegs]
        if self.grid:
            layers = self.grid.layers
            return [seat_at("cell", own, level, self.rim, pose, layers) for own in self._cells()]
        if self.pockets:
            return [seat_at("pocket", own, level, self.rim, pose) for own in self.pockets]
        return [seat_at(self.kind, Pocket.model_construct(size=self.size), level, self.rim, pose)]

    def _cells(self) -> list[Pocket]:
        return self.grid.cells(self.size) if self.grid else []

    def slabs(self) -> dict[str, list[Slab]]:
        """By link. A surface that is level with the table has none."""
        (x, y), wall, level, rim = self.size, self.wall, self.level, self.rim
        if self.kind == "surface":
            pegs = [peg.slab(level) for peg in self.pegs]
            return {BODY: [_between(x, y, 0, level), *pegs] if level else pegs}
        if self.pockets:
            x, y = x + 2 * wall, y + 2 * wall
            return {BODY: [_between(x, y, 0, level), *plate((x, y), self.pockets, level, rim)]}
        if self.kind == "bin":
            return {BODY: [_between(x, y, 0, level), *_walls(x, y, wall, 0, rim)]}
        (ahead, _, height), (_, bar, thick), *_ = self.handle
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
