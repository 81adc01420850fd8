"""A job's file, whose tasks have one key for each kind of goal."""

import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

from pydantic import Field, TypeAdapter, create_model

from skill2real_ros.config.job import MAX_TASKS, Job, JobTask, Word, cell_beside
from skill2real_ros.core.files import read_yaml
from skill2real_ros.suites.jobs.goals.counts import Counts
from skill2real_ros.suites.jobs.goals.displacements import Raised, Shifted, Turned
from skill2real_ros.suites.jobs.goals.goal import JobGoal
from skill2real_ros.suites.jobs.goals.in_hand import InHand
from skill2real_ros.suites.jobs.goals.in_place import InPlace
from skill2real_ros.suites.jobs.goals.in_row import InRow
from skill2real_ros.suites.jobs.goals.joints import Joints
from skill2real_ros.suites.jobs.goals.poses import Poses, Seated
from skill2real_ros.suites.jobs.goals.presses import Presses
from skill2real_ros.suites.jobs.goals.signals import Signals
from skill2real_ros.suites.jobs.goals.stacks import OnTable, Towers
from skill2real_ros.suites.jobs.goals.sums import Sums
from skill2real_ros.suites.jobs.goals.unmoved import Unmoved

GOALS: list[type[JobGoal]] = [
    InPlace,
    InRow,
    Counts,
    Poses,
    Seated,
    Sums,
    Joints,
    InHand,
    Unmoved,
    Signals,
    Shifted,
    Turned,
    Raised,
    Towers,
    OnTable,
    Presses,
]


def job_schema() -> type[Job]:
    return _with_goals(tuple(GOALS))


def read_job(path: Path) -> Job:
    """With its cell, meshes and models found beside it."""
    job = read_yaml(job_schema(), path)
    parts = {
        name: part.model_copy(update={"mesh": part.mesh and str(path.parent / part.mesh)})
        for name, part in job.parts.items()
    }
    fixtures = {
        name: own.model_copy(update={"model": str(path.parent / own.model)})
        for name, own in job.fixtures.items()
    }
    cell = cell_beside(path, job.cell)
    return job.model_copy(update={"parts": parts, "fixtures": fixtures, "cell": cell})


def goals_of(task: JobTask, say: Callable[[str], str] = str) -> dict[str, JobGoal]:
    """By key, with `say` applied to each word in them."""

    def said(value: Any) -> Any:
        if isinstance(value, dict):
            return {said(key): said(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return list(map(said, value))
        return say(value) if isinstance(value, str) else value

    given = task.model_dump()
    return {
        kind.key: kind(TypeAdapter(kind.schema).validate_python(said(given[kind.key])))
        for kind in GOALS
        if given.get(kind.key)
    }


@cache
def _with_goals(kinds: tuple[type[JobGoal], ...]) -> type[Job]:
    keys: dict[str, Any] = {}
    for kind in kinds:
        bare = get_args(kind.schema)[0] if get_origin(kind.schema) is Annotated else kind.schema
        empty: Any = get_origin(bare)
        keys[kind.key] = kind.schema, Field(default_factory=empty, description=inspect.getdoc(kind))
    task: Any = create_model("JobTask", __base__=JobTask, __doc__=JobTask.__doc__, **keys)
    about = Job.model_fields["tasks"].description
    tasks = dict[Word, task], Field(min_length=1, max_length=MAX_TASKS, description=about)
    return create_model("Job", __base__=Job, __doc__=Job.__doc__, tasks=tasks)
