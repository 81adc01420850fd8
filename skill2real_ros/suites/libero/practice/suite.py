"""The suites whose tasks are drawn from their numbers."""

from pathlib import Path

from skill2real_ros.suites.libero.practice.generate import shipped
from skill2real_ros.suites.libero.scene import LiberoTask
from skill2real_ros.suites.libero.suite import TRAINING, LiberoSuite, parse_task
from skill2real_ros.suites.suite import Suite

_GOALS = {"drill": (1, 1), "practice": (2, 3), "chains": (2, 5)}  # the fewest and most
_SEEDS = 10**9
_SIZE = 200


class PracticeSuite(Suite):
    names = tuple(_GOALS)

    def load(self, task: str) -> LiberoTask:
        name, seed = self.name.lower(), self.task_number(task, _SEEDS)
        scene = f"{name}:{seed}"
        return parse_task(scene, Path(scene), shipped(_GOALS[name], seed, name == "chains"))

    def size(self) -> int:
        return _SIZE

    def for_training(self) -> Suite:
        return LiberoSuite(TRAINING)
