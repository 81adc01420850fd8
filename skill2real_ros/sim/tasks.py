"""Tasks: finding them, and refusing broken ones before any episode runs."""

import contextlib
import io
import warnings
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import BadZipFile

import numpy as np
from bddl.parsing import scan_tokens
from libero.libero import benchmark, get_libero_path

from skill2real_ros.config.job import job_file, read_job
from skill2real_ros.config.scenes import ROBOSUITE, robosuite_task
from skill2real_ros.core.checks import check_range
from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, Skill2RealError, unknown_name
from skill2real_ros.core.files import invalid_file, read_text, sha256
from skill2real_ros.sim.robosuite_tasks import SPECS, Spec

if TYPE_CHECKING:
    from skill2real_ros.sim.jobs.episodes import Works

# In these suites the file name is the instruction: some of their `:language` fields are wrong.
# Everywhere else the name may be stale and the field is right.
_NAMED_SUITES = ("libero_90", "libero_10", "libero_goal", "libero_object", "libero_spatial")
# A task of these is drawn from its number. The values are the fewest and most goals.
GENERATED = {"drill": (1, 1), "practice": (2, 3)}
BENCHES = ("empty", "board_in_hand", "board_on_table")
MAX_SEED = 10**9 - 1
_GENERATED_SIZE = 200
_GOAL_SECTIONS = (":goal", ":language", ":obj_of_interest")


@dataclass(frozen=True)
class Task:
    scene: str  # what `load_task` takes
    path: Path
    bddl: str
    instruction: str
    layout: str  # equal for tasks that differ only in their goal
    states: Array | None = field(repr=False)  # None: placements are sampled, seeded by the index
    spec: Spec | None = None  # of a task that is robosuite's; its `bddl` only describes it
    bench: str = ""  # which, of a scene that has no task
    works: "Works | None" = None  # of a job's task, whose instruction may be drawn

    @property
    def training_states(self) -> range:
        return range(500) if self.spec or self.works else range(20)

    @property
    def validation_states(self) -> range:
        return range(500, 1000) if self.spec or self.works else range(20, 30)

    @property
    def sha256(self) -> str:
        stored = b"" if self.states is None else self.states.tobytes()
        return sha256(self.bddl.encode() + stored)

    @property
    def name(self) -> str:
        return self.scene.rpartition(":")[2]

    def instruction_in(self, state: int, placement: int = 0) -> str:
        return (
            self.works.instruction(self.name, state, placement) if self.works else self.instruction
        )

    def require_state(self, index: int) -> None:
        check_range("a state", index, 0, 2**32 - 1)
        if self.states is not None and not 0 <= index < len(self.states):
            raise Skill2RealError(
                ErrorCode.INVALID_ARGUMENT,
                f"{self.scene} has states 0-{len(self.states) - 1}, not {index}",
            )


def suite_size(suite: str) -> int:
    """Of a generated suite, how many tasks are taken if none is named."""
    if names := task_names(suite):
        return len(names)
    return _GENERATED_SIZE if suite.lower() in GENERATED else _suite(suite).get_num_tasks()


def task_names(suite: str) -> list[str]:
    """In order, of a suite whose tasks have names as well as numbers."""
    if path := job_file(suite):
        return list(read_job(path).tasks)
    return list(ROBOSUITE) if suite.lower() == "robosuite" else []


def task_files(suite: str) -> list[Path]:
    folder = get_libero_path("bddl_files")
    return [Path(folder, task.problem_folder, task.bddl_file) for task in _suite(suite).tasks]


def suite_names() -> list[str]:
    return list(benchmark.get_benchmark_dict())


def load_task(scene: str) -> Task:
    """Load `SUITE:INDEX`, or a BDDL file with its states, if any, in `NAME.npz` beside it."""
    suite, colon, index = scene.strip().rpartition(":")
    if not colon or Path(scene).is_file():
        path = Path(scene).expanduser().resolve()
        states = path.with_suffix(".npz")
        return _read(str(path), path, states if states.exists() else None, "")
    if suite.lower() == "robosuite":
        return _robosuite(scene)
    if job := job_file(suite):
        return _of_job(suite, job, index)
    if suite.lower() == "bench":
        if index not in BENCHES:
            raise unknown_name(ErrorCode.INVALID_ARGUMENT, "bench", index, BENCHES)
        return Task(
            f"bench:{index}", Path(index), "", "nothing", f"bench:{index}", None, bench=index
        )
    size = MAX_SEED + 1 if suite.lower() in GENERATED else suite_size(suite)
    if not index.isdecimal() or int(index) >= size:
        raise Skill2RealError(
            ErrorCode.INVALID_ARGUMENT, f"{suite} has tasks 0-{size - 1}, not {index!r}"
        )
    if suite.lower() in GENERATED:
        from skill2real_ros.sim.practice.generate import shipped  # which builds on this module

        name = f"{suite.lower()}:{int(index)}"
        return _parse(name, Path(name), shipped(GENERATED[suite.lower()], int(index)), None, "")
    task = _suite(suite).get_task(int(index))
    return _read(
        f"{suite.lower()}:{int(index)}",
        Path(get_libero_path("bddl_files"), task.problem_folder, task.bddl_file),
        Path(get_libero_path("init_states"), task.problem_folder, f"{task.init_states_file}.npz"),
        task.language if suite.lower() in _NAMED_SUITES else "",
    )


def sections_of(bddl: str) -> dict[str, list[Any]]:
    """Nested lists of lower-case words, by each section's first."""
    return {group[0]: group[1:] for group in scan_tokens(string=bddl)[1:]}


def mujoco_version() -> str:
    """The installed version. Warns if scores under it cannot be compared with published ones."""
    version = metadata.version("mujoco")
    if tuple(map(int, version.split(".")[:2])) >= (3, 4):
        warnings.warn(
            f"MuJoCo {version} settles LIBERO's stored states differently from versions below "
            "3.4, so these results are not comparable with published ones",
            stacklevel=2,
        )
    return version


@cache
def _suite(name: str) -> Any:
    suites = benchmark.get_benchmark_dict()
    if name.lower() not in suites:
        common = [suite for suite in suites if suite in _NAMED_SUITES]
        raise unknown_name(
            ErrorCode.INVALID_ARGUMENT,
            "suite",
            name,
            [*common, *GENERATED, "robosuite", "tabletop"],
        )
    with contextlib.redirect_stdout(io.StringIO()):
        return suites[name.lower()]()


def _robosuite(scene: str) -> Task:
    if not (name := robosuite_task(scene)):
        asked, valid = scene.partition(":")[2], [*SPECS, f"0-{len(SPECS) - 1}"]
        raise unknown_name(ErrorCode.INVALID_ARGUMENT, "robosuite task", asked, valid)
    spec, scene = SPECS[name], f"robosuite:{name}"
    return Task(scene, Path(scene), repr(spec), spec.instruction, scene, None, spec)


def _of_job(suite: str, path: Path, asked: str) -> Task:
    from skill2real_ros.sim.jobs.episodes import load_works  # slow to import

    works = load_works(path)
    tasks = works.job.tasks
    names = {str(n): name for n, name in enumerate(tasks)} | {name.lower(): name for name in tasks}
    if not (name := names.get(asked.lower())):
        raise unknown_name(ErrorCode.INVALID_ARGUMENT, f"task of {suite} called", asked, tasks)
    scene, text = f"{suite.lower() if suite.isidentifier() else path}:{name}", works.sha256 + name
    return Task(scene, Path(scene), text, tasks[name].instruction, text, None, works=works)


def _read(scene: str, path: Path, states_path: Path | None, instruction: str) -> Task:
    return _parse(scene, path, read_text(path), states_path, instruction)


def _parse(scene: str, path: Path, bddl: str, states_path: Path | None, instruction: str) -> Task:
    try:
        sections = sections_of(bddl)
        instruction = instruction or " ".join(sections.get(":language", ()))
    except Exception as error:  # the parser raises nothing narrower
        raise invalid_file(path, f"not valid BDDL: {error}") from None
    if not sections.get(":goal") or not instruction:
        raise invalid_file(path, "a task needs a (:goal ...) and a (:language ...) section")
    layout = sha256(repr([part for part in sections.items() if part[0] not in _GOAL_SECTIONS]))
    states = _read_states(states_path) if states_path else None
    return Task(scene, path, bddl, instruction, layout, states)


def _read_states(path: Path) -> Array:
    try:
        with np.load(path) as archive:
            states = archive["states"]
    except (OSError, EOFError, KeyError, ValueError, BadZipFile) as error:
        raise invalid_file(path, f"cannot read an array named 'states': {error}") from None
    if states.ndim != 2 or not states.size:
        raise invalid_file(path, "holds no initial states")
    return states
