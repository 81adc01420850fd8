"""A whole evaluation: check the input, run the episodes somewhere, and sum them up."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from skill2real_ros.config import Cell
from skill2real_ros.config.randomization import load_randomization
from skill2real_ros.core.processes import cpu_seconds
from skill2real_ros.evaluation.causes import diagnose, forced
from skill2real_ros.evaluation.episode import (
    Bench,
    Episode,
    EpisodeRecord,
    Job,
    Rollout,
    act_directly,
)
from skill2real_ros.evaluation.result_folder import open_results
from skill2real_ros.evaluation.runners.local import InProcessBench, PoolBench
from skill2real_ros.evaluation.summary import summarize
from skill2real_ros.executor.executor import Executor
from skill2real_ros.executor.staged import DECISION, model_actor
from skill2real_ros.executor.user import NOBODY, User
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.memory.store import load_memory
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.sim.robots.registry import simulated
from skill2real_ros.sim.simulator import mujoco_version
from skill2real_ros.suites.registry import load_task


@dataclass(frozen=True)
class Rig:
    """Where and with what episodes run."""

    settings: Settings
    via: Literal["direct", "ros", "twin"] = "direct"
    workers: int = 1
    ray: str = ""  # the address of a cluster, to use in place of `workers`

    def cell(self, scene: str = "") -> Cell:
        """Of a scene, by default the settings' own."""
        return simulated(self.settings.for_scene(scene or self.settings.scene).load_cell())

    @contextmanager
    def bench(self, user: User = NOBODY) -> Iterator[Bench]:
        """Worker processes have no user."""
        if self.via != "direct":
            from skill2real_ros.evaluation.runners.over_ros import PrivateBench

            settings = replace(self.settings, target="twin" if self.via == "twin" else "sim")
            with closing(PrivateBench(settings, user)) as stacks:
                yield stacks
        elif self.ray:
            from skill2real_ros.evaluation.runners.cluster import RayBench

            with closing(RayBench(cache(self.cell), self.ray.strip())) as cluster:
                yield cluster
        elif self.workers == 1:
            with closing(InProcessBench(cache(self.cell), user)) as bench:
                yield bench
        else:
            with PoolBench(cache(self.cell), self.workers) as pool:
                yield pool


def evaluate(
    rig: Rig,
    episodes: Sequence[Episode],
    out: Path | None = None,
    on_record: Callable[[EpisodeRecord], None] = lambda _: None,
    user: User = NOBODY,
) -> dict[str, Any]:
    """Every task is checked first: a broken one ends the run, and is never averaged away."""
    cpu, wall = cpu_seconds(), time.monotonic()
    mujoco_version()
    memory = load_memory(rig.settings.memory)
    Executor(memory).close()
    cell = rig.cell(episodes[0].scene)
    randomization = load_randomization(rig.settings.randomize)
    episodes = [episode.under(randomization, "evaluation") for episode in episodes]
    catalogue = load_catalogue(cell.catalogue)
    tasks = {scene: load_task(scene) for scene in dict.fromkeys(e.scene for e in episodes)}
    for episode in episodes:
        tasks[episode.scene].require_state(episode.state)
    settings, log = rig.settings, CallLog.of_run(rig.settings.out or out)
    actor = model_actor(
        settings.executor, settings.recall, settings.models(), log, settings.max_tokens
    )
    rig = replace(rig, settings=replace(settings, out=str(log.folder.parent)))  # for the nodes
    if actor:
        log.require_own()
    max_force = {scene: rig.cell(scene).max_force for scene in tasks}

    records = []
    with open_results(out, episodes) if out else nullcontext() as folder:
        with rig.bench(user) as bench:
            jobs = [Job(memory, episode) for episode in episodes]
            for rollout in bench.run(jobs, actor or act_directly):
                records.append(judged(rollout, max_force[rollout.episode.scene]))
                if folder:
                    folder.add(records[-1], rollout.video)
                on_record(records[-1])
        cpu -= sum(record.cpu_seconds for record in records) if rig.ray else 0  # spent elsewhere
        summary = summarize(records, list(tasks.values())) | {
            "cpu_seconds": round(cpu_seconds() - cpu, 2),
            "wall_seconds": round(time.monotonic() - wall, 2),
            "memory_sha256": memory.sha256,
            "catalogue_sha256": catalogue.sha256,
            "cameras": list(cell.cameras),
            "via": rig.via,
            "robot": cell.robot,
            "executor": settings.executor if actor else "direct",
        }
        if randomization:
            summary["randomization"] = randomization.model_dump(mode="json")
        if actor:
            summary |= {
                "models": sorted({call.model for call in log.read()}),
                "recall": settings.recall,
                "model_episodes": sum(any(s.call == DECISION for s in r.steps) for r in records),
                "model_usage": asdict(log.usage()),
            }
        if folder:
            folder.finish(summary)
            summary |= {"report": str(folder.summary), "videos": list(map(str, folder.videos))}
    return summary


def judged(rollout: Rollout, max_force: float) -> EpisodeRecord:
    """Past the force limit it is no success, even if nothing stopped the robot."""
    facts = rollout.outcome, rollout.evidence, max_force
    success = rollout.record.success and not forced(*facts)
    return rollout.record.model_copy(update={"success": success, "diagnosis": diagnose(*facts)})
