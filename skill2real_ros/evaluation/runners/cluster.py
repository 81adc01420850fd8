"""Episodes on a Ray cluster. Ray is imported, and reaches for the network, only if asked for."""

import logging
import math
import socket
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any

import ray

from skill2real_ros import __version__
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.processes import WORKER_BYTES
from skill2real_ros.evaluation.episode import Actor, Job, Rollout, act_directly
from skill2real_ros.evaluation.runners.local import (
    EPISODE_DEADLINE,
    Cells,
    cell_for,
    without_ledger,
    work,
)
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.sim.simulator import mujoco_version
from skill2real_ros.suites.registry import load_task

_CONNECTING = 10.0  # seconds
_RECOUNT = 5.0  # after which it looks for nodes that have joined
_BATCH = 5  # episodes of one scene that a worker takes at once
_AHEAD = 4 * _BATCH  # episodes for each worker, by which they may run ahead of the one that is due
_TRIES = 5  # of one episode


@dataclass
class _Batch:
    owed: list[int]  # jobs of one scene, by number
    tries: int = 0  # that the first of them has lost
    deadline: float = math.inf  # of that one


class RayBench:
    """It sends a worker one batch at a time, so no episode spends its deadline in a queue.

    Ray's own retry would repeat a dead node's finished episodes, so the rest are sent again here.
    """

    def __init__(self, cells: Cells, address: str) -> None:
        self._cells = cells
        _require_listening(address)
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
            raise _unavailable(f"cannot join Ray at {address}: {error}") from None
        if not _workers():
            self.close()
            raise _unavailable(f"Ray at {address} has no core with {WORKER_BYTES / 1e9:g} GB")
        self._play = ray.remote(num_cpus=1, memory=int(WORKER_BYTES), max_retries=0)(_play)

    def run(self, jobs: Sequence[Job], actor: Actor = act_directly) -> Iterator[Rollout]:
        if actor is not act_directly:
            raise invalid("a model's calls are counted on one machine, so it cannot act on Ray")
        waiting, versions = list(_batches(jobs, max(1, _workers()))), cache(_versions)
        running: dict[Any, _Batch] = {}  # by the stream of its rollouts
        ended: dict[int, Rollout] = {}

        def start(due: int) -> None:
            workers = max(1, _workers())  # with none, another node has until the deadline to join
            while waiting and len(running) < workers:
                if waiting[0].owed[0] >= due + _AHEAD * workers:
                    return
                batch = waiting.pop(0)
                lean = [without_ledger(jobs[number]) for number in batch.owed]
                cell, scene = cell_for(self._cells, lean[0]), lean[0].episode.scene
                facts = cell.catalogue, scene, versions(cell.catalogue, scene)
                batch.deadline = time.monotonic() + EPISODE_DEADLINE
                running[self._play.remote(cell.model_dump_json(), lean, *facts)] = batch

        def collect(stream: Any) -> None:
            batch = running[stream]
            try:
                ended[batch.owed[0]] = ray.get(next(stream), timeout=EPISODE_DEADLINE)
            except ray.exceptions.RayTaskError as error:
                raise error.cause from None
            except ray.exceptions.RayError as error:  # its worker or its node has died
                batch.tries += 1
                if batch.tries == _TRIES:
                    raise _unavailable(f"Ray lost an episode {_TRIES} times: {error}") from None
                ray.cancel(stream, force=True)
                waiting.append(running.pop(stream))
                waiting.sort(key=lambda own: own.owed)
                return
            del batch.owed[0]
            batch.tries, batch.deadline = 0, time.monotonic() + EPISODE_DEADLINE
            if not batch.owed:
                del running[stream]

        try:
            for due in range(len(jobs)):
                while due not in ended:
                    start(due)
                    if (stream := _next_ready(running)) is not None:
                        collect(stream)
                yield ended.pop(due)
        finally:
            for stream in running:
                ray.cancel(stream, force=True)

    def close(self) -> None:
        ray.shutdown()


def _workers() -> int:
    """That the living nodes have room for."""
    rooms = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    return sum(int(min(own.get("CPU", 0), own.get("memory", 0) / WORKER_BYTES)) for own in rooms)


def _batches(jobs: Sequence[Job], workers: int) -> Iterator[_Batch]:
    size = max(1, min(_BATCH, math.ceil(len(jobs) / workers / 2)))
    for _, group in groupby(range(len(jobs)), lambda number: jobs[number].episode.scene):
        numbers = list(group)
        yield from (_Batch(numbers[start : start + size]) for start in range(0, len(numbers), size))


def _next_ready(running: Mapping[Any, _Batch]) -> Any:
    """A stream that has something to say, or None after a while."""
    left = min(batch.deadline for batch in running.values()) - time.monotonic()
    ready, _ = ray.wait(list(running), timeout=min(max(left, 0.1), _RECOUNT))
    if not ready and left < 0:
        raise _unavailable(f"an episode on Ray did not end within {EPISODE_DEADLINE:.0f} s")
    return ready[0] if ready else None


def _play(
    cell: str, jobs: list[Job], catalogue: str, scene: str, wanted: dict[str, str]
) -> Iterator[Rollout]:
    for name, own in _versions(catalogue, scene).items():
        if own != wanted[name]:
            raise _unavailable(f"the node {socket.gethostname()} has another {name} than this one")
    for job in jobs:
        yield work(cell, job, act_directly)


def _versions(catalogue: str, scene: str) -> dict[str, str]:
    """Of what an episode depends on and is not sent."""
    return {
        "release": __version__,
        "MuJoCo": mujoco_version(),
        "catalogue": load_catalogue(catalogue).sha256,
        "task": load_task(scene).sha256,
    }


def _require_listening(address: str) -> None:
    """Ray itself would go on trying for minutes."""
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or int(port) > 65535:
        raise invalid(f"--ray takes the head's HOST:PORT, such as 127.0.0.1:6379, not {address!r}")
    try:
        socket.create_connection((host.strip("[]"), int(port)), _CONNECTING).close()
    except OSError as error:
        raise _unavailable(f"no Ray head answers at {address}: {error}") from None


def _unavailable(why: str) -> Skill2RealError:
    return Skill2RealError(ErrorCode.UNAVAILABLE, why)
