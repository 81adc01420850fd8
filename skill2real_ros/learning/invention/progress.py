"""The Verifier's measure of progress: the one number of simulator truth that the search gets."""

from typing import TypeGuard

import numpy as np

from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.sim.scene import SimScene, Task
from skill2real_ros.suites.jobs.goals.joints import Joints
from skill2real_ros.suites.jobs.scene import JobScene, WorkcellTask
from skill2real_ros.suites.jobs.schema import goals_of

_OTHER_JOINT = 0.3  # what it is worth to move one with no goal through its range: it may be a latch


def works_only_fixtures(task: Task) -> TypeGuard[WorkcellTask]:
    """Whether all of a task's goals are for joints of its job's fixtures."""
    if not isinstance(task, WorkcellTask):
        return False
    job = task.workcell.job
    goals = [goal for goal in goals_of(job.tasks[task.name]).values() if not goal.is_empty()]
    return bool(goals) and all(
        isinstance(goal, Joints)
        and all(n.rpartition("/")[0] in job.fixtures for n, own in goal.value.items() if own.goal)
        for goal in goals
    )


def spread_out(task: Task, episodes: list[Episode], most: int) -> list[Episode]:
    """That whose fixtures stand most as usual, and then each that is least like those before."""
    assert isinstance(task, WorkcellTask)
    layouts = [task.workcell.layout(task.name, own.state, own.placement) for own in episodes]
    poses = np.array([[[*s.position, s.yaw] for s in own.stands.values()] for own in layouts])
    poses = ((poses - poses.mean(axis=0)) / (poses.std(axis=0) + 1e-6)).reshape(len(poses), -1)
    chosen = [int(np.linalg.norm(poses, axis=1).argmin())]
    while len(chosen) < min(most, len(episodes)):
        gaps = np.linalg.norm(poses[:, None] - poses[chosen], axis=2).min(axis=1)
        gaps[chosen] = -1
        chosen.append(int(gaps.argmax()))
    return [episodes[index] for index in chosen]


def progress(task: Task, scene: SimScene) -> float:
    """From 0 at the start to 1 with each joint in the middle of its goal, or at a stop in it."""
    assert isinstance(task, WorkcellTask) and isinstance(scene, JobScene)
    wanted = goals_of(task.workcell.job.tasks[task.name])[Joints.key].value
    gains, others = [], 0.0
    for name, (least, most) in task.workcell.joints.items():
        start, now = scene.travel(name)
        if name in wanted and wanted[name].goal:
            low, high = wanted[name].goal
            aim = least if low <= least else most if high >= most else (low + high) / 2
            gains.append((abs(aim - start) - abs(aim - now)) / max(abs(aim - start), high - low))
        else:
            others += min(1.0, abs(now - start) / min(max(most - start, start - least), np.pi))
    gain = float(np.mean(gains))
    return gain + _OTHER_JOINT * others * (1 - np.clip(gain, 0, 1))
