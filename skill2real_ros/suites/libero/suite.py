"""LIBERO's suites and BDDL files. Broken tasks are refused before any episode runs."""

import contextlib
import io
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from bddl.parsing import scan_tokens
from libero.libero import benchmark, get_libero_path

from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import invalid_file, read_text, sha256
from skill2real_ros.suites.libero.scene import LiberoTask
from skill2real_ros.suites.suite import Suite

TRAINING = "libero_90"  # the one suite that is for training
# In these suites the file name is the instruction: some of their `:language` fields are wrong.
# Everywhere else the name may be stale and the field is right.
_NAMED_SUITES = ("libero_90", "libero_10", "libero_goal", "libero_object", "libero_spatial")
_GOAL_SECTIONS = (":goal", ":language", ":obj_of_interest")


class LiberoSuite(Suite):
    names = _NAMED_SUITES

    @classmethod
    def answers_to(cls, name: str) -> bool:
        return name.lower() in suite_names()

    def load(self, task: str) -> LiberoTask:
        name, index = self.name.lower(), self.task_number(task, self.size())
        own = _benchmark(name).get_task(index)
        path = Path(get_libero_path("bddl_files"), own.problem_folder, own.bddl_file)
        states = Path(get_libero_path("init_states"), own.problem_folder, own.init_states_file)
        instruction = own.language if name in _NAMED_SUITES else ""
        return parse_task(
            f"{name}:{index}", path, read_text(path), Path(f"{states}.npz"), instruction
        )

    def size(self) -> int:
        return _benchmark(self.name.lower()).get_num_tasks()

    def for_training(self) -> Suite:
        return LiberoSuite(TRAINING)


def task_files(suite: str) -> list[Path]:
    folder = get_libero_path("bddl_files")
    return [Path(folder, task.problem_folder, task.bddl_file) for task in _benchmark(suite).tasks]


def suite_names() -> list[str]:
    return list(benchmark.get_benchmark_dict())


def read_task(file: str) -> LiberoTask:
    """A BDDL file with its states, if any, in `NAME.npz` beside it."""
    path = Path(file).expanduser().resolve()
    states = path.with_suffix(".npz")
    return parse_task(str(path), path, read_text(path), states if states.exists() else None)


def sections_of(bddl: str) -> dict[str, list[Any]]:
    """Nested lists of lower-case words, by each section's first."""
    return {group[0]: group[1:] for group in scan_tokens(string=bddl)[1:]}


@cache
def _benchmark(name: str) -> Any:
    with contextlib.redirect_stdout(io.StringIO()):
        return benchmark.get_benchmark_dict()[name]()


def parse_task(
    scene: str, path: Path, bddl: str, states_path: Path | None = None, instruction: str = ""
) -> LiberoTask:
    try:
        sections = sections_of(bddl)
        instruction = instruction or " ".join(sections.get(":language", ()))
    except Exception as error:  # the parser raises nothing narrower
        raise invalid_file(path, f"not valid BDDL: {error}") from None
    if not sections.get(":goal") or not instruction:
        raise invalid_file(path, "a task needs a (:goal ...) and a (:language ...) section")
    layout = sha256(repr([part for part in sections.items() if part[0] not in _GOAL_SECTIONS]))
    states = _read_states(states_path) if states_path else None
    return LiberoTask(scene, path, bddl, instruction, layout, states=states)


def _read_states(path: Path) -> Array:
    try:
        with np.load(path) as archive:
            states = archive["states"]
    except (OSError, EOFError, KeyError, ValueError, BadZipFile) as error:
        raise invalid_file(path, f"cannot read an array named 'states': {error}") from None
    if states.ndim != 2 or not states.size:
        raise invalid_file(path, "holds no initial states")
    return states
