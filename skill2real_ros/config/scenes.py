"""What the robot's side may know of the shipped suites: which cell each task is set in."""

from pathlib import Path

from skill2real_ros.config.job import job_file, read_job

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
    if path := job_file(scene.strip().rpartition(":")[0]):
        return read_job(path).cell
    return ROBOSUITE.get(robosuite_task(scene) or "", "libero")
