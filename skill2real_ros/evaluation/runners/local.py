"""Episodes on the in-process driver, spread over local worker processes."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from typing import Self

from skill2real_ros.config import Cell
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.processes import SINGLE_THREADED, WORKER_BYTES
from skill2real_ros.evaluation.episode import Actor, Job, Rollout, act_directly
from skill2real_ros.evaluation.runners.worker import Worker
from skill2real_ros.evaluation.stage import Stage
from skill2real_ros.executor.user import NOBODY, User
from skill2real_ros.memory.memory import Memory
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.robot.sights import Onlooker
from skill2real_ros.suites.registry import load_task
from skill2real_ros.suites.simulator import SuiteSimulator

EPISODE_DEADLINE = 1800.0  # wall seconds
_AHEAD = 12  # episodes for each worker, by which they may run ahead of the one that is due

Cells = Cell | Callable[[str], Cell]  # one for all scenes, or each scene's own


class InProcessBench:
    """A simulator for each cell, in this process. Scenes load slowly, so keep tasks in order."""

    def __init__(self, cells: Cells, user: User = NOBODY) -> None:
        self._cells = cells
        self._user = user
        self._stages: dict[str, Stage] = {}
        self._resources = ExitStack()

    def run(self, jobs: Sequence[Job], actor: Actor = act_directly) -> Iterator[Rollout]:
        for job in jobs:
            cell = cell_for(self._cells, job)
            if (key := cell.model_dump_json()) not in self._stages:
                simulator = SuiteSimulator.of(cell, job.episode.scene)
                self._resources.callback(simulator.close)
                display = Onlooker(self._user.on_sight) if self._user.on_sight else None
                robot = DrivenRobot(simulator, cell, display=display)
                self._stages[key] = Stage(simulator, robot, self._user)
                self._resources.callback(self._stages[key].close)
            rollout = self._stages[key].play(job, actor)
            evidence = rollout.evidence.model_copy(update={"max_force": cell.max_force})
            yield replace(rollout, evidence=evidence)

    def close(self) -> None:
        self._stages.clear()
        self._resources.close()


class PoolBench:
    """Worker processes, each with an `InProcessBench`. Results do not depend on their number."""

    def __init__(self, cells: Cells, workers: int) -> None:
        os.environ.update(SINGLE_THREADED)
        self._cells = cells
        self._workers = [Worker() for _ in range(workers)]
        self._layouts = [""] * workers  # of the scene that each had last

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error is not None:  # do not wait for episodes in progress
            for worker in self._workers:
                worker.kill()
        for worker in self._workers:
            worker.close()

    def run(self, jobs: Sequence[Job], actor: Actor = act_directly) -> Iterator[Rollout]:
        layout = cache(lambda scene: load_task(scene).layout)
        started: dict[int, Future[Rollout]] = {}  # by job, until its rollout is handed on
        busy: dict[int, Future[Rollout]] = {}  # by worker

        def start(worker: int, due: int) -> None:
            near = range(due, min(len(jobs), due + _AHEAD * len(self._workers)))
            if waiting := {n: layout(jobs[n].episode.scene) for n in near if n not in started}:
                job = jobs[index := choose(waiting, self._layouts[worker], self._layouts)]
                self._layouts[worker] = waiting[index]
                cell = cell_for(self._cells, job).model_dump_json()
                future = self._workers[worker].submit(work, cell, without_ledger(job), actor)
                started[index] = busy[worker] = future

        try:
            for due in range(len(jobs)):
                while True:
                    busy = {worker: future for worker, future in busy.items() if not future.done()}
                    for worker in set(range(len(self._workers))) - busy.keys():
                        start(worker, due)
                    if due in started and started[due].done():
                        break
                    if not wait(busy.values(), EPISODE_DEADLINE, FIRST_COMPLETED).done:
                        raise TimeoutError
                yield started.pop(due).result()
        except (BrokenExecutor, TimeoutError) as error:
            raise Skill2RealError(
                ErrorCode.UNAVAILABLE,
                f"a worker died or hung; each needs about {WORKER_BYTES / 1e9:g} GB of memory",
            ) from error


def choose(waiting: Mapping[int, str], loaded: str, taken: Sequence[str]) -> int:
    """The first job in a worker's own scene, or else in one that no other has had to load."""
    return min(waiting, key=lambda n: (waiting[n] != loaded, waiting[n] in taken, n))


def without_ledger(job: Job) -> Job:
    return Job(Memory(job.memory.files), job.episode)


def cell_for(cells: Cells, job: Job) -> Cell:
    return cells(job.episode.scene) if callable(cells) else cells


@cache
def _bench(cell: str) -> InProcessBench:
    return InProcessBench(Cell.model_validate_json(cell))


def work(cell: str, job: Job, actor: Actor) -> Rollout:
    [rollout] = _bench(cell).run([job], actor)
    return rollout
