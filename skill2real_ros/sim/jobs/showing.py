"""Lessons on a job's parts, shown one at a time to the cameras of its simulated cell."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np

from skill2real_ros.config.job import JobTask
from skill2real_ros.perception.teaching.lesson import Lesson
from skill2real_ros.robot.teaching import show
from skill2real_ros.sim.jobs.episodes import Works
from skill2real_ros.sim.jobs.scene import right_of
from skill2real_ros.sim.machines import simulated
from skill2real_ros.sim.simulator import Simulator
from skill2real_ros.sim.tasks import Task

# Shares of the area for scattering, and a turn from being upright to the first camera.
_POSES = ((0.5, 0.5, 0.0), (0.25, 0.2, 2.3), (0.8, 0.8, 4.0), (0.3, 0.75, 1.2), (0.75, 0.25, 5.3))
_SETTLE = 0.3  # seconds


def lessons(works: Works, names: Sequence[str]) -> Iterator[Lesson]:
    area, (x, y, _) = works.job.scatter, right_of(works)
    with closing(Simulator.of(simulated(works.cell), "bench:empty")) as simulator:
        for name in names:
            simulator.begin(_alone(works, name), 0)
            views, pose = [], simulator.scene.data.joint("piece0").qpos
            for *shares, turn in _POSES:
                pose[:2] = area.low + np.subtract(area.high, area.low) * shares
                half = (np.arctan2(y, x) + turn) / 2
                pose[3:] = np.cos(half), 0, 0, np.sin(half)
                simulator.pass_time(_SETTLE)
                views.append(show(simulator, works.cell, (pose[0], pose[1])))
            yield Lesson(name, views, works.job.parts[name].synonyms)


def _alone(works: Works, part: str) -> Task:
    tasks = {"shown": JobTask(instruction=part, parts={part: 1})}
    own = replace(works, job=works.job.model_copy(update={"tasks": tasks}))
    return Task(f"{works.path}:shown", works.path, "", part, f"shown {part}", None, works=own)
