"""Lessons on a job's fixtures, and on its parts, shown one at a time to its simulated cameras."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.config.job import JobTask
from skill2real_ros.config.randomization import PLAIN
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.perception.teaching.lesson import Lesson, View
from skill2real_ros.robot.teaching import show
from skill2real_ros.sim.robots.model import BASE_HEIGHT
from skill2real_ros.sim.robots.registry import simulated
from skill2real_ros.sim.simulator import Simulator
from skill2real_ros.suites.jobs.scanning import fixture_lesson
from skill2real_ros.suites.jobs.scene import WorkcellTask
from skill2real_ros.suites.jobs.stable_poses import stable_poses, surface_of
from skill2real_ros.suites.jobs.workcell import Workcell

# Shares of the area for scattering, and a turn from being upright to the first camera.
_POSES = ((0.5, 0.5, 0.0), (0.25, 0.2, 2.3), (0.8, 0.8, 4.0), (0.3, 0.75, 1.2), (0.75, 0.25, 5.3))
_SETTLE = 0.3  # seconds


def lessons(workcell: Workcell, names: Sequence[str]) -> Iterator[Lesson]:
    """Each part is shown in every way that it can lie."""
    cell = simulated(workcell.cell)
    for name in names:
        if name in workcell.mechanisms:
            yield fixture_lesson(name, workcell.job.fixtures[name], workcell.mechanisms[name])
            continue
        solid, views = workcell.solids[name], []
        surface, task = surface_of(solid), _alone(workcell, name)
        with closing(
            Simulator(cell.profile, task, 0, cell.second_arm, cell.mounts, cell.max_force)
        ) as simulator:
            simulator.conditions = PLAIN  # noisy looks match exact templates best
            modelled, *others = stable_poses(solid, surface)
            shown = [*product([modelled], _POSES)]
            shown += product(others, _POSES[1 : 3 if len(others) < 4 else 2])
            for number, (tilt, pose) in enumerate(shown, 1):
                try:
                    views.append(_view(simulator, workcell, name, tilt, pose))
                except Skill2RealError:  # on its edge, it may be too thin to see
                    if number == len(shown) and not views:
                        raise
        yield Lesson(name, views, solid.model.synonyms, surface, solid.model)


def _view(
    simulator: Simulator, workcell: Workcell, name: str, tilt: Rotation, pose: Sequence[float]
) -> View:
    area, (x, y, _), (*shares, turn) = workcell.job.scatter, workcell.right, pose
    spot = area.low + np.subtract(area.high, area.low) * shares
    rotation = Rotation.from_euler("z", np.arctan2(y, x) + turn) * tilt
    corners = rotation.apply(np.array(workcell.solids[name].mesh.vertices))
    low, high = corners.min(axis=0), corners.max(axis=0)
    joint = simulator.scene.data.joint("piece0")
    joint.qpos[:3] = *spot - (low + high)[:2] / 2, BASE_HEIGHT + workcell.cell.table - low[2]
    joint.qpos[3:], joint.qvel[:] = np.roll(rotation.as_quat(), 1), 0
    simulator.pass_time(_SETTLE)
    return show(simulator, workcell.cell, (spot[0], spot[1]))


def _alone(workcell: Workcell, name: str) -> WorkcellTask:
    """A part, with nothing else on the table."""
    job = workcell.job
    tasks = {"shown": JobTask(instruction=name, parts={name: 1})}
    own = replace(workcell, job=job.model_copy(update={"tasks": tasks, "fixtures": {}}))
    return WorkcellTask.of(own, "shown", f"{workcell.path}:shown")
