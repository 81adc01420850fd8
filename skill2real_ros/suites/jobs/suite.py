"""A job, shipped or a user's YAML file, as a suite."""

from pathlib import Path

from skill2real_ros.config.job import job_file
from skill2real_ros.core.files import invalid_file
from skill2real_ros.sim.scene import Task
from skill2real_ros.suites.jobs.schema import GOALS, goals_of, read_job
from skill2real_ros.suites.suite import Suite


class JobSuite(Suite):
    names = ("tabletop",)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._path = job_file(name) or Path(name)

    @classmethod
    def answers_to(cls, name: str) -> bool:
        return job_file(name) is not None

    def load(self, task: str) -> Task:
        from skill2real_ros.suites.jobs.scene import WorkcellTask  # slow to import
        from skill2real_ros.suites.jobs.workcell import load_workcell

        workcell, name = load_workcell(self._path), self.task_name(task)
        if all(goal.is_empty() for goal in goals_of(workcell.job.tasks[name]).values()):
            keys = ", ".join(kind.key for kind in GOALS)
            why = f"it has no goal, so that doing nothing would succeed; give one of {keys}"
            raise invalid_file(f"{self._path}: tasks.{name}", why)
        suite = self.name.lower() if self.name.isidentifier() else self._path
        return WorkcellTask.of(workcell, name, f"{suite}:{name}")

    def task_names(self) -> list[str]:
        return list(read_job(self._path).tasks)
