"""From a job's task and a seed to one episode: what is said, what lies where, and what must."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.spatial import ConvexHull

from skill2real_ros.config import Cell, Place, load_cell
from skill2real_ros.config.job import GAP, MAX_PARTS, Job, JobTask
from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.files import invalid_file, sha256
from skill2real_ros.core.geometry import from_offset, transform
from skill2real_ros.suites.jobs.draws import drawn, meanings, require_drawable
from skill2real_ros.suites.jobs.goals.goal import JobGoal
from skill2real_ros.suites.jobs.schema import goals_of, read_job
from skill2real_ros.suites.jobs.solids import Solid, solid_of

_GAP = 0.01  # metres between the circles around scattered parts, at least
_MISPLACED = 0.003  # by which a place may be off along x and y
_JAW_PLAY = 0.004
_ROW_GAP, _ROW_PLAY, _ROW_TURN = 0.02, 0.002, 0.06  # the last in radians
_TRIES = 200
# Stored runs hold a job's hash, so any other key of a part counts only where it is used.
_HASHED = {"box", "cylinder", "units", "color", "label", "mass", "synonyms", "taught"}
_INVALID = ErrorCode.INVALID_FILE


@dataclass(frozen=True)
class Piece:
    kind: str
    position: Array  # in the base frame, of the middle of its underside
    yaw: float


@dataclass(frozen=True)
class Layout:
    instruction: str
    places: dict[str, Place]  # as they really stand
    pieces: list[Piece]
    goals: dict[str, JobGoal]  # by key
    moved_after: float | None = None


@dataclass(frozen=True, eq=False)
class Workcell:
    """A job with everything that it names read and checked."""

    path: Path
    job: Job
    cell: Cell
    solids: dict[str, Solid]

    @property
    def sha256(self) -> str:
        """Of what the files say, wherever they are."""
        parts = {
            name: solid.model.model_dump(include=_HASHED)
            | solid.model.model_dump(exclude={"mesh"}, exclude_defaults=True)
            for name, solid in self.solids.items()
        }
        meshes = [sha256(solid.mesh.vertices.round(6).tobytes()) for solid in self.solids.values()]
        return sha256(repr((self.job.scatter, self.job.tasks, parts, meshes, self.cell.places)))

    @property
    def right(self) -> Array:
        """As the first camera sees it. The simulator's own face the arm."""
        mount, profile = next(iter(self.cell.cameras.values())).mount, self.cell.profile
        if not mount or mount.link == profile.tool_frame:
            return np.array([0.0, 1.0, 0.0])
        right = from_offset(mount.xyz, mount.rpy)[:3, 0] * [1, 1, 0]
        return right / np.linalg.norm(right) * (1 if mount.link == profile.base_frame else -1)

    def instruction(self, task: str, state: int, placement: int) -> str:
        own = self.job.tasks[task]
        return drawn(own, _random(task, state, placement))(own.instruction)

    def layout(self, task: str, state: int, placement: int) -> Layout:
        own, random = self.job.tasks[task], _random(task, state, placement)
        say = drawn(own, random)
        places = {name: _misplaced(place, random) for name, place in self.cell.places.items()}
        kinds = [say(kind) for kind in Counter(own.parts).elements()]
        random.shuffle(kinds)
        pieces = self._heaped(kinds, random) if own.piled else self._scattered(kinds, own, random)
        for name, parts in own.inside.items():
            kinds = [say(kind) for kind in Counter(parts).elements()]
            pieces += self._stowed(kinds, say(name), places[say(name)], random)
        for name, row in own.lined_up.items():
            pieces += self._lined_up(list(map(say, row)), say(name), places[say(name)], random)
        goals = goals_of(own, say)
        for goal in goals.values():
            if flaw := goal.flaw(self.job, [piece.kind for piece in pieces]):
                raise invalid_file(f"{self.path}: tasks.{task}", flaw)
        return Layout(say(own.instruction), places, pieces, goals, own.moved_after)

    def free_spot(
        self, radius: float, taken: Sequence[Piece], random: np.random.Generator
    ) -> Array:
        """In the area for scattering, or else an empty array."""
        area = self.job.scatter
        for x, y in random.uniform(area.low, area.high, (_TRIES, 2)):
            spot = np.array([x, y, self.cell.table])
            walls = (p.covers(spot, radius + p.wall + _GAP) for p in self.cell.places.values())
            if self._room(spot, taken) > radius + _GAP and not any(walls):
                return spot
        return np.empty(0)

    def _room(self, spot: Array, taken: Sequence[Piece]) -> float:
        gaps = (np.hypot(*(p.position - spot)[:2]) - self.solids[p.kind].radius for p in taken)
        return float(min(gaps, default=np.inf))

    def _scattered(
        self, kinds: list[str], task: JobTask, random: np.random.Generator
    ) -> list[Piece]:
        for _ in range(_TRIES // 10):
            pieces: list[Piece] = []
            for index, kind in enumerate(kinds):
                yaw, radius = random.uniform(-np.pi, np.pi), self.solids[kind].radius
                if task.touching and index % 2:
                    piece = self._against(pieces[-1], Piece(kind, pieces[-1].position, yaw), random)
                    if self._room(piece.position, pieces[:-1]) > radius + _GAP:
                        pieces.append(piece)
                elif len(spot := self.free_spot(radius, pieces, random)):
                    pieces.append(Piece(kind, spot, yaw))
                if len(pieces) <= index:
                    break
            if len(pieces) == len(kinds):
                return pieces
        raise invalid_file(self.path, f"{len(kinds)} parts do not fit in `scatter`; enlarge it")

    def _against(self, fixed: Piece, loose: Piece, random: np.random.Generator) -> Piece:
        """Slid until their outlines meet, face to face half of the time."""
        way = fixed.yaw + np.pi / 2 * random.integers(4)
        loose = replace(loose, yaw=fixed.yaw) if random.random() < 0.5 else loose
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

    def _heaped(self, kinds: list[str], random: np.random.Generator) -> list[Piece]:
        middle = np.mean([self.job.scatter.low, self.job.scatter.high], axis=0)
        heights = np.cumsum([0, *(self.solids[kind].size[2] + 0.002 for kind in kinds)])
        return [
            Piece(kind, np.array([*middle + random.normal(0, 0.015, 2), self.cell.table + z]), yaw)
            for kind, z, yaw in zip(kinds, heights, random.uniform(-3, 3, len(kinds)), strict=False)
        ]

    def _lined_up(
        self, row: list[str], name: str, place: Place, random: np.random.Generator
    ) -> list[Piece]:
        """As a person lays them: a little uneven, and not quite in the middle."""
        right, pose = self.right, place.pose(self.cell.table)
        size = max((self.solids[kind].size[0] for kind in row if kind != GAP), default=0.0)
        room = (place.size / np.maximum(np.abs(right @ pose[:3, :2]), 1e-9)).min() - size - _GAP
        steps = np.arange(len(row)) - (len(row) - 1) / 2
        pitch = min(size + _ROW_GAP, room / max(1, len(row) - 1))
        if len(row) > 1 and pitch < size + _GAP:
            raise invalid_file(self.path, f"a row of {len(row)} does not fit in the {name}")
        shift = random.uniform(-0.5, 0.5) * max(0.0, room - pitch * (len(row) - 1))
        middle = transform(pose, np.array([0, 0, place.level])) + right * shift
        return [
            Piece(
                kind,
                middle + right * pitch * step + [*random.uniform(-_ROW_PLAY, _ROW_PLAY, 2), 0],
                np.arctan2(right[1], right[0]) + random.uniform(-_ROW_TURN, _ROW_TURN),
            )
            for kind, step in zip(row, steps, strict=True)
            if kind != GAP
        ]

    def _stowed(
        self, kinds: list[str], name: str, place: Place, random: np.random.Generator
    ) -> list[Piece]:
        """In a drawer, toward its front: the back of one that is open is still under its case."""
        for _ in range(_TRIES):
            pieces: list[Piece] = []
            for kind in kinds:
                radius = self.solids[kind].radius
                high = np.maximum(0, np.divide(place.size, 2) - radius - _GAP / 2)
                low = -high * [0.3 if place.kind == "drawer" else 1, 1]
                local = np.array([*random.uniform(low, high), place.level])
                spot = transform(place.pose(self.cell.table), local)
                if self._room(spot, pieces) > radius + _GAP:
                    pieces.append(Piece(kind, spot, random.uniform(-np.pi, np.pi)))
            if len(pieces) == len(kinds):
                return pieces
        raise invalid_file(self.path, f"{len(kinds)} parts do not fit side by side in the {name}")


def load_workcell(path: Path) -> Workcell:
    job = read_job(path)
    solids = {name: solid_of(name, model, path) for name, model in job.parts.items()}
    workcell = Workcell(path, job, load_cell(job.cell), solids)
    workspace = workcell.cell.workspace
    for x, y in (job.scatter.low, job.scatter.high):
        if workspace.excess([x, y, workcell.cell.table]):
            raise invalid_file(path, "`scatter` and the cell's `table` must lie in its workspace")
    for name, task in job.tasks.items():
        _check(workcell, f"{path}: tasks.{name}", task)
        if task.lined_up or not all(goal.parts() for goal in goals_of(task).values()):
            workcell.layout(name, 0, 0)  # these can be checked only once they are drawn
    return workcell


def _check(workcell: Workcell, source: str, task: JobTask) -> None:
    """Whatever is drawn."""

    def require(texts: Collection[str], kind: str, known: Collection[str]) -> None:
        for name in (
            name for text in texts for name in meanings(text, task, source) if name not in known
        ):
            raise invalid_file(source, unknown_name(_INVALID, kind, name, known).message)

    next(meanings(task.instruction, task, source))
    require_drawable(task, source)
    present = Counter(task.parts) + sum(map(Counter, task.inside.values()), Counter[str]())
    present.update(kind for row in task.lined_up.values() for kind in row if kind != GAP)
    goals = goals_of(task).values()
    wanted = [kind for goal in goals for kind in goal.parts()]
    places = [place for goal in goals for place in goal.places()]
    require([*present, *wanted], "part", workcell.solids)
    require([*task.inside, *task.lined_up, *places], "place", workcell.cell.places)
    if not 0 < present.total() <= MAX_PARTS:
        raise invalid_file(source, f"a task has 1 to {MAX_PARTS} parts")
    for kind in (kind for goal in goals for kind in Counter(goal.parts()) - present):
        raise invalid_file(source, f"{kind} has a goal, but too few are in `parts` or `inside`")
    for place in task.inside.keys() & task.lined_up.keys():
        raise invalid_file(source, f"give the {place} only one of `inside` and `lined_up`")
    jaws = workcell.cell.profile.gripper.max_width
    for kind in (kind for text in wanted for kind in meanings(text, task, source)):
        if (width := workcell.solids[kind].width) > jaws - _JAW_PLAY:
            sizes = f"{1000 * width:.0f} mm at its narrowest; the jaws open {1000 * jaws:.0f} mm"
            raise invalid_file(source, f"the {kind} is too wide for the gripper: {sizes}")


def _random(task: str, state: int, placement: int) -> np.random.Generator:
    return np.random.default_rng([int(sha256(task)[:8], 16), state, placement])


def _misplaced(place: Place, random: np.random.Generator) -> Place:
    center = place.center + random.uniform(-_MISPLACED, _MISPLACED, 2)
    return place.model_copy(update={"center": tuple(center.tolist())})
