"""Where parts start: scattered, touching, on a heap, in a row, or side by side in a place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from skill2real_ros.config import Cell, Place
from skill2real_ros.config.job import GAP, Job, JobTask
from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import invalid_file
from skill2real_ros.core.geometry import from_offset, transform
from skill2real_ros.suites.jobs.fixtures import Mechanism
from skill2real_ros.suites.jobs.solids import Solid

_GAP = 0.01  # metres between the circles around scattered parts, at least
_ROW_GAP, _ROW_PLAY, _ROW_TURN = 0.02, 0.002, 0.06  # the last in radians
_TRIES = 200
_SPOTS = 12  # of which a part that joins a heap takes the lowest


@dataclass(frozen=True)
class Piece:
    kind: str
    position: Array  # in the base frame, of the middle of its underside
    yaw: float
    tumble: Rotation | None = None  # in place of the yaw
    is_poured: bool = True  # if it has a tumble


@dataclass(frozen=True)
class Stand:
    """A fixture, as it really stands."""

    mechanism: Mechanism
    position: Array
    yaw: float

    def covers(self, point: Array, margin: float) -> bool:
        """With room for whatever in it moves."""
        local = Rotation.from_euler("z", -self.yaw).apply(point - self.position)[:2]
        low, high = self.mechanism.swept[:, :2]
        return bool(np.linalg.norm(local - local.clip(low, high)) < margin)


@dataclass(frozen=True)
class Arranger:
    path: Path
    job: Job
    cell: Cell
    solids: Mapping[str, Solid]
    stands: Sequence[Stand]
    random: np.random.Generator

    def free_spot(self, radius: float, taken: Sequence[Piece]) -> Array:
        """In the area for scattering, or else an empty array."""
        area = self.job.scatter
        for x, y in self.random.uniform(area.low, area.high, (_TRIES, 2)):
            spot = np.array([x, y, self.cell.table])
            walls = (p.covers(spot, radius + p.wall + _GAP) for p in self.cell.places.values())
            fixtures = (stand.covers(spot, radius + _GAP) for stand in self.stands)
            if self._room(spot, taken) > radius + _GAP and not any(walls) and not any(fixtures):
                return spot
        return np.empty(0)

    def _room(self, spot: Array, taken: Sequence[Piece]) -> float:
        gaps = (np.hypot(*(p.position - spot)[:2]) - self.solids[p.kind].radius for p in taken)
        return float(min(gaps, default=np.inf))

    def scattered(self, kinds: list[str], task: JobTask) -> list[Piece]:
        for _ in range(_TRIES // 10):
            pieces: list[Piece] = []
            for index, kind in enumerate(kinds):
                yaw, radius = self.random.uniform(-np.pi, np.pi), self.solids[kind].radius
                if task.touching and index % 2:
                    piece = self._against(pieces[-1], Piece(kind, pieces[-1].position, yaw))
                    if self._room(piece.position, pieces[:-1]) > radius + _GAP:
                        pieces.append(piece)
                elif len(spot := self.free_spot(radius, pieces)):
                    pieces.append(Piece(kind, spot, yaw))
                if len(pieces) <= index:
                    break
            if len(pieces) == len(kinds):
                return pieces
        raise invalid_file(self.path, f"{len(kinds)} parts do not fit in `scatter`; enlarge it")

    def _against(self, fixed: Piece, loose: Piece) -> Piece:
        """Slid until their outlines meet, face to face half of the time."""
        way = fixed.yaw + np.pi / 2 * self.random.integers(4)
        loose = replace(loose, yaw=fixed.yaw) if self.random.random() < 0.5 else loose
        direction = np.array([np.cos(way), np.sin(way), 0])
        a, b = (self._outline(piece) for piece in (fixed, loose))
        faces = ConvexHull((a[:, None] - b).reshape(-1, 2)).equations
        ahead = faces[:, :2] @ direction[:2] > 1e-9
        distance = (-faces[ahead, 2] / (faces[ahead, :2] @ direction[:2])).min()
        return replace(loose, position=fixed.position + direction * (distance + 2e-4))

    def _outline(self, piece: Piece) -> Array:
        corners = self.solids[piece.kind].mesh.convex_hull.vertices
        flat = transform(from_offset([0, 0, 0], [0, 0, piece.yaw]), corners)[:, :2]
        return flat[ConvexHull(flat).vertices]

    def stacked(self, kinds: list[str], taken: Sequence[Piece]) -> list[Piece]:
        spot = self.free_spot(max(self.solids[kind].radius for kind in kinds), taken)
        if not len(spot):
            raise invalid_file(self.path, "the stacks do not fit in `scatter`; enlarge it")
        heights = np.cumsum([0, *(self.solids[kind].size[2] for kind in kinds[:-1])])
        yaws = self.random.uniform(-np.pi, np.pi) + self.random.normal(0, _ROW_TURN, len(kinds))
        return [
            Piece(kind, spot + np.array([0, 0, z]), yaw)
            for kind, z, yaw in zip(kinds, heights, yaws, strict=True)
        ]

    def heaped(self, kinds: list[str]) -> list[Piece]:
        middle = np.mean([self.job.scatter.low, self.job.scatter.high], axis=0)
        heights = np.cumsum([0, *(self.solids[kind].size[2] + 0.002 for kind in kinds)])
        return [
            Piece(
                kind,
                np.array([*middle + self.random.normal(0, 0.015, 2), self.cell.table + z]),
                yaw,
            )
            for kind, z, yaw in zip(
                kinds, heights, self.random.uniform(-3, 3, len(kinds)), strict=False
            )
        ]

    def lined_up(self, row: list[str], name: str, place: Place, right: Array) -> list[Piece]:
        """As a person lays them: a little uneven, and not quite in the middle."""
        pose = place.pose(self.cell.table)
        size = max((self.solids[kind].size[0] for kind in row if kind != GAP), default=0.0)
        room = (place.size / np.maximum(np.abs(right @ pose[:3, :2]), 1e-9)).min() - size - _GAP
        steps = np.arange(len(row)) - (len(row) - 1) / 2
        pitch = min(size + _ROW_GAP, room / max(1, len(row) - 1))
        if len(row) > 1 and pitch < size + _GAP:
            raise invalid_file(self.path, f"a row of {len(row)} does not fit in the {name}")
        shift = self.random.uniform(-0.5, 0.5) * max(0.0, room - pitch * (len(row) - 1))
        middle = transform(pose, np.array([0, 0, place.level])) + right * shift
        return [
            Piece(
                kind,
                middle + right * pitch * step + [*self.random.uniform(-_ROW_PLAY, _ROW_PLAY, 2), 0],
                np.arctan2(right[1], right[0]) + self.random.uniform(-_ROW_TURN, _ROW_TURN),
            )
            for kind, step in zip(row, steps, strict=True)
            if kind != GAP
        ]

    def stowed(self, kinds: list[str], name: str, place: Place) -> list[Piece]:
        """In a drawer, toward its front: the back of one that is open is still under its case."""
        for _ in range(_TRIES):
            pieces: list[Piece] = []
            for kind in kinds:
                radius = self.solids[kind].radius
                high = np.maximum(0, np.divide(place.size, 2) - radius - _GAP / 2)
                low = -high * [0.3 if place.kind == "drawer" else 1, 1]
                local = np.array([*self.random.uniform(low, high), place.level])
                spot = transform(place.pose(self.cell.table), local)
                if self._room(spot, pieces) > radius + _GAP:
                    pieces.append(Piece(kind, spot, self.random.uniform(-np.pi, np.pi)))
            if len(pieces) == len(kinds):
                return pieces
        raise invalid_file(self.path, f"{len(kinds)} parts do not fit side by side in the {name}")

    def poured(self, kinds: list[str], name: str, place: Place) -> list[Piece]:
        """Any way up and clear of one another, above the place into which they are to fall."""
        pieces, middles, radii = [], np.empty((0, 3)), np.empty(0)
        for kind in map(str, self.random.permutation(kinds)):
            solid = self.solids[kind]
            middle = np.array([0, 0, solid.size[2] / 2])
            radius = np.linalg.norm(solid.mesh.vertices - middle, axis=1).max() + 0.001
            tumble, room = self._tumbled(solid, name, place)
            spots = self.random.uniform(room[0], room[1], (_SPOTS, 2))
            gaps = (radius + radii) ** 2 - np.square(spots[:, None] - middles[:, :2]).sum(axis=2)
            rests = np.where(gaps > 0, middles[:, 2] + np.sqrt(np.abs(gaps)), 0.0)
            heights = rests.max(axis=1, initial=place.level + radius)
            spot = np.array([*spots[heights.argmin()], heights.min()])
            middles, radii = np.vstack([middles, spot]), np.append(radii, radius)
            position = transform(place.pose(self.cell.table), spot - tumble.apply(middle))
            pieces.append(Piece(kind, position, 0.0, Rotation.from_euler("z", place.yaw) * tumble))
        return pieces

    def _tumbled(self, solid: Solid, name: str, place: Place) -> tuple[Rotation, Array]:
        """A way to lie in which it passes between the walls, and the bounds of its middle."""
        corners = solid.mesh.convex_hull.vertices - [0, 0, solid.size[2] / 2]
        half = np.divide(place.size, 2) - _GAP / 4
        for tumble in [*Rotation.from_quat(self.random.normal(size=(20, 4))), Rotation.identity()]:
            flat = tumble.apply(corners)[:, :2]
            room = np.array([-half - flat.min(axis=0), half - flat.max(axis=0)])
            if (room[0] < room[1]).all():
                return tumble, room
        raise invalid_file(self.path, f"a part of the heap is too large for the {name}")
