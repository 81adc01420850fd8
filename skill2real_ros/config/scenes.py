"""What the robot's side may know of the shipped suites: which cell each task is set in."""

from pathlib import Path

from skill2real_ros.config.job import job_cell, job_file
from skill2real_ros.core.files import share_dir

# In the order of their numbers.
ROBOSUITE = {
    "cube_lift": "robosuite",
    "cube_stack": "robosuite",
    "cube_restack": "robosuite",
    "nut_assembly": "robosuite",
    "spill_wipe": "robosuite_wiper",
    "pot_lift": "robosuite_pair",
    "handover": "robosuite_pair_apart",
}


def robosuite_task(scene: str) -> str | None:
    """The name of the task that `robosuite:NUMBER` or `robosuite:NAME` stands for."""
    suite, _, task = scene.strip().lower().partition(":")
    names = {str(n): name for n, name in enumerate(ROBOSUITE)} | {name: name for name in ROBOSUITE}
    return names.get(task) if suite == "robosuite" else None


def short_name(scene: str) -> str:
    """For a file: of a suite's task, of a job's, or of a task file."""
    suite, colon, task = scene.rpartition(":")
    return f"{Path(suite).stem}-{task}" if colon and "/" not in task else Path(scene).stem


def own_cell(scene: str) -> str:
    """A job's own, a robosuite task's, the shipped cell of its suite's name, or else LIBERO's."""
    suite = scene.strip().rpartition(":")[0]
    if path := job_file(suite):
        return job_cell(path)
    if task := robosuite_task(scene):
        return ROBOSUITE[task]
    shipped = share_dir() / "config" / "cells" / f"{suite.lower()}.yaml"
    return suite.lower() if suite.isidentifier() and shipped.is_file() else "libero"
