"""Episodes on a Ray cluster. Ray is imported, and reaches for the network, only if asked for."""

import logging
import math
import socket
from collections.abc import Iterator, Sequence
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
_BATCH = 5  # episodes of one scene that a worker takes at once
_RETRIES = 5


class RayBench:
    """A batch whose node dies is run again elsewhere. Each has one result, so none counts twice."""

    def __init__(self, cells: Cells, address: str) -> None:
        self._cells = cells
        _require_listening(address)
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
            raise _unavailable(f"cannot join Ray at {address}: {error}") from None
        resources = ray.cluster_resources()
        self._workers = int(min(resources.get("CPU", 0), resources.get("memory", 0) / WORKER_BYTES))
        if not self._workers:
            self.close()
            raise _unavailable(f"Ray at {address} has no core with 2.5 GB of memory")
        self._play = ray.remote(num_cpus=1, memory=int(WORKER_BYTES), max_retries=_RETRIES)(_play)

    def run(self, jobs: Sequence[Job], actor: Actor = act_directly) -> Iterator[Rollout]:
        if actor is not act_directly:
            raise invalid("a model's calls are counted on one machine, so it cannot act on Ray")
        size = max(1, min(_BATCH, math.ceil(len(jobs) / self._workers / 2)))
        pending: list[Any] = []
        try:
            for scene, group in groupby(jobs, lambda job: job.episode.scene):
                lean = list(map(without_ledger, group))
                cell = cell_for(self._cells, lean[0])
                facts = cell.catalogue, scene, _versions(cell.catalogue, scene)
                pending += [
                    self._play.remote(cell.model_dump_json(), lean[start : start + size], *facts)
                    for start in range(0, len(lean), size)
                ]
            while pending:
                yield from _as_they_end(pending[0])
                del pending[0]
        except ray.exceptions.RayTaskError as error:
            raise error.cause from None
        except ray.exceptions.RayError as error:
            raise _unavailable(f"Ray gave up on an episode: {error}") from None
        finally:
            for batch in pending:
                ray.cancel(batch, force=True)

    def close(self) -> None:
        ray.shutdown()


def _as_they_end(batch: Any) -> Iterator[Rollout]:
    """Each episode of a batch has a deadline of its own."""
    while ray.wait([batch], timeout=EPISODE_DEADLINE)[0]:
        if (episode := next(batch, None)) is None:
            return
        yield ray.get(episode, timeout=EPISODE_DEADLINE)
    raise _unavailable(f"an episode on Ray did not end within {EPISODE_DEADLINE:.0f} s")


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
