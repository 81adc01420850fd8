"""Finding suites and their tasks by name."""

from pathlib import Path

from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.sim.scene import Task
from skill2real_ros.suites.bench import BenchSuite
from skill2real_ros.suites.jobs.suite import JobSuite
from skill2real_ros.suites.libero.practice.suite import PracticeSuite
from skill2real_ros.suites.libero.suite import TRAINING, LiberoSuite, read_task
from skill2real_ros.suites.robosuite.suite import RobosuiteSuite
from skill2real_ros.suites.suite import Suite

SUITES: list[type[Suite]] = [LiberoSuite, PracticeSuite, RobosuiteSuite, JobSuite, BenchSuite]


def find_suite(name: str) -> Suite:
    for kind in SUITES:
        if kind.answers_to(name):
            return kind(name)
    known = [own for kind in SUITES for own in kind.names]
    raise unknown_name(ErrorCode.INVALID_ARGUMENT, "suite", name, known)


def load_task(scene: str) -> Task:
    """Load `SUITE:TASK`, or a BDDL file."""
    if _is_file(scene):
        return read_task(scene)
    suite, _, task = scene.strip().rpartition(":")
    return find_suite(suite).load(task)


def training_scenes(scene: str) -> list[str]:
    """The tasks that may be run to find what a memory can do in scenes like this."""
    suite = TRAINING if _is_file(scene) else scene.strip().rpartition(":")[0]
    return find_suite(suite).for_training().scenes()


def _is_file(scene: str) -> bool:
    return ":" not in scene or Path(scene).is_file()
