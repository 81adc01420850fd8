"""Episodes on the in-process driver, spread over local worker processes."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from typing import Self

from skill2real_ros.api.robot import DrivenRobot
from skill2real_ros.config import Cell
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.evaluation.episode import Actor, Job, Rollout, act_directly
from skill2real_ros.evaluation.stage import Stage
from skill2real_ros.executor.executor import OnStep
from skill2real_ros.memory.memory import Memory
from skill2real_ros.processes import SINGLE_THREADED
from skill2real_ros.sim.simulator import Simulator

EPISODE_DEADLINE = 1800.0  # wall seconds

Cells = Cell | Callable[[str], Cell]  # one for all scenes, or each scene's own


class InProcessBench:
    """A simulator for each cell, in this process. Scenes load slowly, so keep tasks in order."""

    def __init__(self, cells: Cells, on_step: OnStep = lambda _: None) -> None:
        self._cells = cells
        self._on_step = on_step
        self._stages: dict[str, Stage] = {}

    def run(self, jobs: Sequence[Job], actor: Actor = act_directly) -> Iterator[Rollout]:
        for job in jobs:
            cell = cell_for(self._cells, job)
            if (key := cell.model_dump_json()) not in self._stages:
                simulator = Simulator.of(cell, job.episode.scene)
                self._stages[key] = Stage(simulator, DrivenRobot(simulator, cell), self._on_step)
            yield self._stages[key].play(job, actor)

    def close(self) -> None:
        for stage in self._stages.values():
            stage.close()


class PoolBench:
    """Worker processes, each with an `InProcessBench`. Results do not depend on their number."""

    def __init__(self, cells: Cells, workers: int) -> None:
        os.environ.update(SINGLE_THREADED)
        self._cells = cells
        self._others = set(multiprocessing.active_children())
        context = multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(workers, context, _start_worker)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error is not None:  # do not wait for episodes in progress
            for worker in set(multiprocessing.active_children()) - self._others:
                worker.kill()
        self._pool.shutdown(cancel_futures=True)

    def run(self, jobs: Sequence[Job], actor: Actor = act_directly) -> Iterator[Rollout]:
        lean = [Job(Memory(memory.files), episode) for memory, episode in jobs]  # with no ledger
        futures = []
        try:
            for job in lean:
                cell = cell_for(self._cells, job).model_dump_json()
                futures.append(self._pool.submit(work, cell, job, actor))
            for future in futures:
                yield future.result(EPISODE_DEADLINE)
        except (BrokenProcessPool, TimeoutError) as error:
            raise Skill2RealError(
                ErrorCode.UNAVAILABLE, "a worker died or hung; each needs about 2.5 GB of memory"
            ) from error
        finally:
            for future in futures:
                future.cancel()


def cell_for(cells: Cells, job: Job) -> Cell:
    return cells(job.episode.scene) if callable(cells) else cells


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # LIBERO prints

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


@cache
def _bench(cell: str) -> InProcessBench:
    return InProcessBench(Cell.model_validate_json(cell))


def work(cell: str, job: Job, actor: Actor) -> Rollout:
    [rollout] = _bench(cell).run([job], actor)
    return rollout
