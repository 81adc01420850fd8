"""Lessons on a job's parts, shown one at a time to the cameras of its simulated cell."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np

from skill2real_ros.config.job import JobTask
from skill2real_ros.perception.teaching.lesson import Lesson
from skill2real_ros.robot.teaching import show
from skill2real_ros.sim.robots.registry import simulated
from skill2real_ros.sim.simulator import Simulator
from skill2real_ros.suites.jobs.scene import WorkcellTask
from skill2real_ros.suites.jobs.workcell import Workcell

# Shares of the area for scattering, and a turn from being upright to the first camera.
_POSES = ((0.5, 0.5, 0.0), (0.25, 0.2, 2.3), (0.8, 0.8, 4.0), (0.3, 0.75, 1.2), (0.75, 0.25, 5.3))
_SETTLE = 0.3  # seconds


def lessons(workcell: Workcell, names: Sequence[str]) -> Iterator[Lesson]:
    area, (x, y, _) = workcell.job.scatter, workcell.right
    cell = simulated(workcell.cell)
    for name in names:
        task = _alone(workcell, name)
        with closing(
            Simulator(cell.profile, task, 0, cell.second_arm, cell.mounts, cell.max_force)
        ) as simulator:
            views, pose = [], simulator.scene.data.joint("piece0").qpos
            for *shares, turn in _POSES:
                pose[:2] = area.low + np.subtract(area.high, area.low) * shares
                half = (np.arctan2(y, x) + turn) / 2
                pose[3:] = np.cos(half), 0, 0, np.sin(half)
                simulator.pass_time(_SETTLE)
                views.append(show(simulator, workcell.cell, (pose[0], pose[1])))
        yield Lesson(name, views, workcell.job.parts[name].synonyms)


def _alone(workcell: Workcell, part: str) -> WorkcellTask:
    tasks = {"shown": JobTask(instruction=part, parts={part: 1})}
    own = replace(workcell, job=workcell.job.model_copy(update={"tasks": tasks}))
    return WorkcellTask.of(own, "shown", f"{workcell.path}:shown")
