"""A job with one more task: the things where a camera saw them, and what was asked of the robot."""

import json
import math
import os
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count, product
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
from pydantic import TypeAdapter
from scipy.spatial.transform import Rotation

from skill2real_ros.config.job import JobTask
from skill2real_ros.core import yaml_values
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.geometry import to_matrix
from skill2real_ros.core.names import plain
from skill2real_ros.core.types import Box, ObjectPose
from skill2real_ros.perception.recognition.recognizer import Recognizer
from skill2real_ros.perception.survey import Survey
from skill2real_ros.suites.jobs.schema import goals_of, job_schema
from skill2real_ros.suites.jobs.solids import Solid
from skill2real_ros.suites.jobs.workcell import Workcell

_JITTER = [0.004, 0.05]  # about what perception may be off by
_LEVEL = math.cos(0.15)  # a part that is tilted by less lies as it is modelled
_RAISED = 0.006  # metres, below which it lies on the table
_SIDES = (0.003, 0.5)  # of a part
_MOST_WAYS = 50_000


@dataclass
class Found:
    placed: list[dict[str, Any]] = field(default_factory=list)  # as a task has them
    boxes: dict[str, dict[str, Any]] = field(default_factory=dict)  # for what the job lacks
    notes: list[str] = field(default_factory=list)

    @property
    def kinds(self) -> Counter[str]:
        return Counter(own["name"] for own in self.placed)


def found_in(survey: Survey, recognizer: Recognizer, workcell: Workcell) -> Found:
    found, cell = Found(), workcell.cell
    for thing, instance in zip(survey.detections, survey.instances, strict=True):
        name, box, region = thing.name, thing.box, survey.scene.regions[thing.region]
        above = box.bottom - survey.scene.surface
        if name in workcell.mechanisms and instance.placed:
            found.placed.append(_pose(name, instance.placed.origin, instance.placed.yaw))
        elif name in workcell.solids and region.part:
            pose = recognizer.parts.pose(region.part[1], name, cell.profile.base_frame)
            found.placed.append(_part(name, pose, workcell.solids[name], survey.scene.surface))
        elif name not in cell.places and name not in workcell.mechanisms:
            taken = {*workcell.solids, *found.boxes}
            stranger = next(n for n in (f"stranger {k}" for k in count(1)) if n not in taken)
            found.boxes[stranger] = _box(box, np.median(region.colors, axis=0) / 255)
            found.placed.append(_pose(stranger, [box.center.x, box.center.y], box.yaw, above))
            what = f"the {name}" if name else "something that was not recognised"
            where = f"({box.center.x:.2f}, {box.center.y:.2f})"
            found.notes.append(f"{what} at {where} became a box, {stranger}")
    for name in workcell.mechanisms.keys() - found.kinds.keys():
        found.notes.append(f"the {name} was not seen, so it stands where the job has it")
    return found


def goals_for(
    instruction: str, kinds: Counter[str], workcell: Workcell, task: str = ""
) -> dict[str, Any]:
    """Those of the job's task that says the same, with its draws as the words and things have them.

    The robot's own reading would not do, since that may be what went wrong.
    """
    tasks = {task: workcell.job.tasks[task]} if task else workcell.job.tasks
    ways = {
        json.dumps(goals, sort_keys=True): goals
        for own in tasks.values()
        for goals in _readings(own, instruction, kinds, is_chosen=bool(task))
    }
    if len(ways) == 1:
        return next(iter(ways.values()))
    seen = ", ".join(sorted(kinds)) or "nothing"
    among = f"the task {task}" if task else "the job's tasks"
    why = f"'{instruction}' fits {among} in {len(ways) or 'no'} ways, with what was seen ({seen})"
    raise invalid(f"{why}; name a task with --task, or say what was to happen with --goal")


def job_text(
    workcell: Workcell, name: str, task: Mapping[str, Any], found: Found, out: Path
) -> str:
    """The job's other tasks stay, so that training guards them."""

    def from_out(path: str) -> str:
        return os.path.relpath(Path(path).resolve(), out.parent)

    job = workcell.job.model_dump(mode="json", exclude_unset=True)
    job["cell"] = from_out(job["cell"]) if Path(job["cell"]).is_file() else job["cell"]
    for part in job["parts"].values():
        part |= {"mesh": from_out(mesh)} if (mesh := part.pop("mesh", "")) else {}
    for fixture in job["fixtures"].values():
        fixture["model"] = from_out(fixture["model"])
    job["parts"] |= found.boxes
    own = {**task, "placed": found.placed, "jitter": _JITTER}
    job["tasks"] = {name: own} | job.pop("tasks")
    return yaml_values.dump({key: value for key, value in job.items() if value}, (job_schema(),))


def _readings(
    task: JobTask, instruction: str, kinds: Counter[str], is_chosen: bool
) -> Iterator[dict[str, Any]]:
    said = [
        draws
        for draws in _draws(task, task.instruction, {})
        if plain(Template(task.instruction).safe_substitute(draws)) == plain(instruction)
    ]
    for known in said or [{}] * is_chosen:
        for draws in _draws(task, json.dumps(_goals(task, {})[0], ensure_ascii=False), known):
            goals, parts = _goals(task, draws)
            if parts <= kinds:
                yield goals


def _draws(task: JobTask, text: str, known: Mapping[str, str]) -> Iterator[dict[str, str]]:
    """Each way to fill in the rest of a text's names."""
    names = [name for name in Template(text).get_identifiers() if name not in known]
    tied = Template(task.such_that).get_identifiers()
    if math.prod(len(task.draw[name]) for name in names) <= _MOST_WAYS:
        for values in product(*(task.draw[name] for name in names)):
            draws = {**known, **dict(zip(names, values, strict=True))}
            if len(free := [v for name, v in draws.items() if name not in tied]) == len(set(free)):
                yield draws


def _goals(task: JobTask, draws: Mapping[str, str]) -> tuple[dict[str, Any], Counter[str]]:
    """As a file has them, and the parts that they need."""
    goals = goals_of(task, lambda text: Template(text).safe_substitute(draws))
    written = {
        key: TypeAdapter(goal.schema).dump_python(goal.value, mode="json", exclude_defaults=True)
        for key, goal in goals.items()
    }
    parts: Counter[str] = Counter()
    for goal in goals.values():
        parts |= Counter(goal.parts())
    return written, parts


def _part(name: str, found: ObjectPose, solid: Solid, table: float) -> dict[str, Any]:
    pose = to_matrix(found.pose)
    corners = solid.mesh.convex_hull.vertices - [0, 0, solid.size[2] / 2]
    above = pose[2, 3] + (corners @ pose[2, :3]).min() - table
    if pose[2, 2] > _LEVEL:
        return _pose(name, pose[:2, 3], math.atan2(pose[1, 0], pose[0, 0]), above)
    with warnings.catch_warnings(action="ignore"):  # on its end, any one split of the turn will do
        roll, pitch, yaw = Rotation.from_matrix(pose[:3, :3]).as_euler("xyz")
    return _pose(name, pose[:2, 3], yaw, above) | {"tilt": _rounded(roll, pitch)}


def _pose(name: str, at: Any, yaw: float, above: float = 0.0) -> dict[str, Any]:
    pose = {
        "name": name,
        "at": _rounded(*at[:2]),
        "yaw": _rounded(math.remainder(yaw, math.tau))[0],
    }
    return pose | ({"above": _rounded(above)[0]} if above > _RAISED else {})


def _box(box: Box, color: Any) -> dict[str, Any]:
    sides = np.clip([box.length, box.width, box.top - box.bottom], *_SIDES)
    return {"box": _rounded(*sides), "color": _rounded(*color), "taught": False}


def _rounded(*numbers: float) -> list[float]:
    return [round(float(number), 4) for number in numbers]
