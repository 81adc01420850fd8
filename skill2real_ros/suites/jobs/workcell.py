"""From a job's task and a seed to one episode: what is said, what lies where, and what must."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from skill2real_ros.config import Cell, Place, load_cell
from skill2real_ros.config.job import GAP, MAX_PARTS, TIME_LIMIT, Job, JobTask
from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.files import invalid_file, sha256
from skill2real_ros.core.geometry import from_offset
from skill2real_ros.core.names import plain
from skill2real_ros.suites.jobs.arranging import Arranger, Piece, Stand
from skill2real_ros.suites.jobs.draws import drawn, meanings, require_drawable
from skill2real_ros.suites.jobs.fixtures import Mechanism, read_mechanism
from skill2real_ros.suites.jobs.goals.goal import JobGoal
from skill2real_ros.suites.jobs.goals.joints import Joints
from skill2real_ros.suites.jobs.goals.signals import Signals
from skill2real_ros.suites.jobs.placing import jittered, placed_pieces, placed_stands
from skill2real_ros.suites.jobs.schema import goals_of, read_job
from skill2real_ros.suites.jobs.seating import is_snug, seated, turned
from skill2real_ros.suites.jobs.solids import Solid, solid_of
from skill2real_ros.suites.jobs.wiring import require_wired

_MISPLACED = 0.003  # metres by which a place may be off along x and y
_JAW_PLAY = 0.004
_UNGRASPED = ("unmoved", "shifted")  # goals whose parts may be wider than the jaws
# Stored runs hold a job's hash, so any other key of a part counts only where it is used.
_HASHED = {"box", "cylinder", "units", "color", "label", "mass", "synonyms", "taught"}
_INVALID = ErrorCode.INVALID_FILE


@dataclass(frozen=True)
class Layout:
    instruction: str
    places: dict[str, Place]  # as they really stand
    pieces: list[Piece]
    goals: dict[str, JobGoal]  # by key
    stands: dict[str, Stand]
    heaps: list[str]  # the places into which parts are poured
    moved_after: float | None = None


@dataclass(frozen=True, eq=False)
class Workcell:
    """A job with everything that it names read and checked."""

    path: Path
    job: Job
    cell: Cell
    solids: dict[str, Solid]
    mechanisms: dict[str, Mechanism]

    @property
    def joints(self) -> dict[str, tuple[float, float]]:
        """The range of each, by FIXTURE/JOINT."""
        drawers = {n: p for n, p in self.cell.places.items() if p.kind == "drawer"}
        return {f"{name}/slide": (0.0, place.travel) for name, place in drawers.items()} | {
            f"{name}/{joint}": ends
            for name, mechanism in self.mechanisms.items()
            for joint, ends in mechanism.joints.items()
        }

    def sha256(self, task: str) -> str:
        """Of what the files say, wherever they are.

        Stored runs hold it. So a task that the first release could read keeps its hash when its
        job gains tasks with later keys, and parts for those alone.
        """
        job = self.job
        tasks = {
            n: t for n, t in job.tasks.items() if not t.later_keys or job.tasks[task].later_keys
        }
        left_out = _kinds_in(job.tasks.values()) - _kinds_in(tasks.values())
        solids = {name: solid for name, solid in self.solids.items() if name not in left_out}
        parts = {
            name: solid.model.model_dump(include=_HASHED)
            | solid.model.model_dump(exclude={"mesh"}, exclude_defaults=True)
            for name, solid in solids.items()
        }
        meshes = [sha256(solid.mesh.vertices.round(6).tobytes()) for solid in solids.values()]
        later: list[object] = [job.time_limit] if job.time_limit != TIME_LIMIT else []
        later += [*job.machine.items(), *self.cell.zones.items()]
        fixtures = [
            (name, own.model_dump(exclude={"model"}), self.mechanisms[name].sha256)
            for name, own in job.fixtures.items()
        ]
        return sha256(
            repr((job.scatter, tasks, parts, meshes, self.cell.places, *later, *fixtures))
        )

    def arranger(self, stands: Mapping[str, Stand], random: np.random.Generator) -> Arranger:
        return Arranger(self.path, self.job, self.cell, self.solids, [*stands.values()], random)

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
        stands = {name: self._stand(name, random) for name in self.job.fixtures}
        own = jittered(own, random if state or placement else None)
        stands = placed_stands(own, stands)
        arranger = self.arranger(stands, random)
        kinds = [say(kind) for kind in Counter(own.parts).elements()]
        random.shuffle(kinds)
        pieces = arranger.heaped(kinds) if own.piled else arranger.scattered(kinds, own)
        starts = {say(kind): rest for kind, rest in own.starts.items()}
        if not own.piled:
            pieces = [turned(p, self.solids[p.kind], starts.get(p.kind)) for p in pieces]
        # A drawer starts shut, so nothing can be poured into it.
        heaps = [n for n in map(say, own.inside) if own.piled and places[n].kind != "drawer"]
        heaps = [name for name in heaps if not places[name].has_seats]
        for name, parts in ((say(name), parts) for name, parts in own.inside.items()):
            kinds, place = [say(kind) for kind in Counter(parts).elements()], places[name]
            if name in heaps:
                pieces += arranger.poured(kinds, name, place)
            elif place.has_seats or is_snug(place, kinds, self.solids):
                pieces += seated(kinds, place, self.cell.table, self.solids, starts, self.path)
            else:
                stowed = arranger.stowed(kinds, name, place)
                pieces += [turned(p, self.solids[p.kind], starts.get(p.kind)) for p in stowed]
        for stack in own.stacked:
            pieces += arranger.stacked([*map(say, stack)], pieces)
        for name, row in own.lined_up.items():
            pieces += arranger.lined_up([*map(say, row)], say(name), places[say(name)], self.right)
        pieces += placed_pieces(own, arranger)
        goals = goals_of(own, say)
        for goal in goals.values():
            if flaw := goal.flaw(self.job, [piece.kind for piece in pieces]):
                raise invalid_file(f"{self.path}: tasks.{task}", flaw)
        return Layout(say(own.instruction), places, pieces, goals, stands, heaps, own.moved_after)

    def _stand(self, name: str, random: np.random.Generator) -> Stand:
        own = self.job.fixtures[name]
        *shift, turn = random.uniform(-1, 1, 3) * np.take(own.scatter, [0, 0, 1])
        position = np.array([*np.add(own.at, shift), self.cell.table])
        return Stand(self.mechanisms[name], position, own.yaw + turn)


def load_workcell(path: Path) -> Workcell:
    job = read_job(path)
    solids = {name: solid_of(name, model, path) for name, model in job.parts.items()}
    mechanisms = {name: read_mechanism(Path(own.model)) for name, own in job.fixtures.items()}
    workcell = Workcell(path, job, load_cell(job.cell), solids, mechanisms)
    workspace = workcell.cell.workspace
    for x, y in (job.scatter.low, job.scatter.high):
        if workspace.excess([x, y, workcell.cell.table]):
            raise invalid_file(path, "`scatter` and the cell's `table` must lie in its workspace")
    taken = [*map(plain, job.parts), *map(plain, workcell.cell.places)]
    for name, own in job.fixtures.items():
        if plain(name) in taken or not plain(name):
            raise invalid_file(path, f"the fixture {name!r} needs a name of its own")
        if workspace.excess([*own.at, workcell.cell.table]):
            raise invalid_file(path, f"the {name} stands outside the cell's workspace")
        taken.append(plain(name))
    require_wired(path, job, workcell.cell, workcell.joints)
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
    present, goals = _present(task), goals_of(task).values()
    for own in task.placed:
        if own.name not in (known := [*workcell.solids, *workcell.mechanisms]):
            raise invalid_file(source, unknown_name(_INVALID, "thing", own.name, known).message)
        if workcell.cell.workspace.excess([*own.at, workcell.cell.table]):
            raise invalid_file(source, f"the {own.name} is placed outside the cell's workspace")
    if placed := Counter(own.name for own in task.placed if own.name in workcell.solids):
        if present:
            raise invalid_file(source, "if one part is `placed`, all must be")
        present = placed
    wanted = [kind for goal in goals for kind in goal.parts()]
    places = [place for goal in goals for place in goal.places()]
    require([*present, *wanted, *task.starts], "part", workcell.solids)
    require([*task.inside, *task.lined_up, *places], "place", workcell.cell.places)
    joints = [goal for goal in goals if isinstance(goal, Joints)]
    signals = [name for goal in goals if isinstance(goal, Signals) for name in goal.value]
    require(signals, "signal", workcell.cell.signals)
    if not (present or joints or signals or places) or present.total() > MAX_PARTS:
        why = f"a task has 1 to {MAX_PARTS} parts, unless it works a joint, a signal or a button"
        raise invalid_file(source, why)
    for goal in joints:
        require(goal.value, "joint", workcell.joints)
        each = {n: own for text, own in goal.value.items() for n in meanings(text, task, source)}
        if misfit := Joints(each).misfit(workcell.joints):
            raise invalid_file(source, misfit)
    for kind in (kind for goal in goals for kind in _lacking(goal.parts(), present, task, source)):
        raise invalid_file(source, f"{kind} has a goal, but too few are among its parts")
    for place in task.inside.keys() & task.lined_up.keys():
        raise invalid_file(source, f"give the {place} only one of `inside` and `lined_up`")
    jaws = workcell.cell.profile.gripper.max_width
    moved = [kind for goal in goals if goal.key not in _UNGRASPED for kind in goal.parts()]
    for kind in (kind for text in moved for kind in meanings(text, task, source)):
        if jaws and (width := workcell.solids[kind].width) > jaws - _JAW_PLAY:
            sizes = f"{1000 * width:.0f} mm at its narrowest; the jaws open {1000 * jaws:.0f} mm"
            raise invalid_file(source, f"the {kind} is too wide for the gripper: {sizes}")


def _lacking(wanted: list[str], present: Counter[str], task: JobTask, source: str) -> list[str]:
    """A drawn kind is there if all that it may stand for are."""
    lacking = Counter(wanted) - present
    return [
        text
        for text in lacking
        if any(present[kind] < wanted.count(text) for kind in meanings(text, task, source))
    ]


def _present(task: JobTask) -> Counter[str]:
    present = Counter(task.parts) + sum(map(Counter, task.inside.values()), Counter[str]())
    present.update(kind for row in task.lined_up.values() for kind in row if kind != GAP)
    present.update(kind for stack in task.stacked for kind in stack)
    return present


def _kinds_in(tasks: Iterable[JobTask]) -> set[str]:
    tasks = list(tasks)
    kinds = {kind for own in tasks for text in _present(own) for kind in meanings(text, own, "")}
    return kinds | {thing.name for own in tasks for thing in own.placed}


def _random(task: str, state: int, placement: int) -> np.random.Generator:
    return np.random.default_rng([int(sha256(task)[:8], 16), state, placement])


def _misplaced(place: Place, random: np.random.Generator) -> Place:
    center = place.center + random.uniform(-_MISPLACED, _MISPLACED, 2)
    return place.model_copy(update={"center": tuple(center.tolist())})
