"""What `search` makes of the starter, with and without the Verifier and the Governor.

Rollouts are kept on disk and shared between runs, which saves time and changes no result or count.
"""

import json
import pickle
import time
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer
from common import FIRST_STATE, save
from common import folder as own_folder

from skill2real_ros.core.files import sha256
from skill2real_ros.core.outputs import write_whole
from skill2real_ros.evaluation.episode import Actor, Bench, Episode, Job, Rollout, act_directly
from skill2real_ros.evaluation.evaluate import Rig, judged
from skill2real_ros.evaluation.statistics import bootstrap_over_tasks, interval_over_tasks, rounded
from skill2real_ros.learning.loop import train
from skill2real_ros.learning.run_folder import RunFolder
from skill2real_ros.learning.training_config import Plan, load_plan
from skill2real_ros.memory.store import load_memory
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.ros.bringup.settings import Settings

CONDITIONS = {"full": {}, "no_governor": {"governor": "none"}, "no_verifier": {"verifier": "none"}}
STATES = range(FIRST_STATE, FIRST_STATE + 5)


@dataclass
class SharedBench:
    bench: Bench
    folder: Path

    def run(self, jobs: Sequence[Job], actor: Actor = act_directly) -> Iterator[Rollout]:
        paths = [self.folder / sha256(f"{job.memory.sha256}{job.episode}")[:24] for job in jobs]
        kept = [path.exists() for path in paths]
        fresh = self.bench.run([job for job, old in zip(jobs, kept, strict=True) if not old], actor)
        for path, old in zip(paths, kept, strict=True):
            if not old:
                write_whole(path, zlib.compress(pickle.dumps(next(fresh)), 1))
            yield pickle.loads(zlib.decompress(path.read_bytes()))


def outcomes(bench: Bench, plan: Plan, memory: str | Path) -> dict[str, Any]:
    """For each task, whether each unseen state succeeded; and the false claims."""
    loaded, limit = load_memory(memory), Rig(Settings()).cell().max_force
    jobs = [Job(loaded, Episode(scene, state)) for scene in plan.scenes for state in STATES]
    records = [judged(own, limit) for own in bench.run(jobs)]
    return {
        "by_task": [[int(r.success) for r in records if r.scene == s] for s in plan.scenes],
        "false_claims": sum(record.claimed and not record.success for record in records),
    }


def figure(by_task: Sequence[Sequence[int]]) -> dict[str, Any]:
    return {
        "successes": sum(map(sum, by_task)),
        "episodes": sum(map(len, by_task)),
        "interval": rounded(interval_over_tasks(by_task)),
    }


def difference(after: list[list[int]], before: list[list[int]]) -> dict[str, Any]:
    gains = [[a - b for a, b in zip(x, y, strict=True)] for x, y in zip(after, before, strict=True)]
    points = 100 * sum(map(sum, gains)) / sum(map(len, gains))
    return {"points": round(points, 1), "interval": rounded(bootstrap_over_tasks(gains))}


def run(bench: Bench, rig: Rig, name: str, seed: int, out: Path) -> None:
    plan = load_plan("benchmark", CONDITIONS[name] | {"seed": seed})
    folder, began = out / f"{name}-{seed}", time.monotonic()
    result = train(
        bench, rig.cell(), plan, folder, True, lambda p: p.event and print(p, flush=True)
    )
    minutes = (time.monotonic() - began) / 60
    decisions = [r for r in load_memory(result.memory).records if r.author == "search"]
    curve = [
        {"rounds": point.rounds, "training_episodes": point.episodes}
        | figure([[r.success for r in point.results if r.episode.scene == s] for s in plan.scenes])
        for point in RunFolder(folder).curve.read()
    ]
    summary = {
        "memory_sha256": result.memory_sha256,
        "training_episodes": result.episodes,
        "stopped": result.stopped,
        "minutes": round(minutes, 1),
        "workers": rig.workers,
        "decisions": [f"{r.event}: {r.summary} ({r.reason})" for r in decisions],
        "curve": curve,
        **outcomes(bench, plan, result.memory),
    }
    write_whole(out / f"{name}-{seed}.json", json.dumps(summary).encode())


def main(
    conditions: Annotated[list[str] | None, typer.Argument()] = None,
    seeds: int = 1,
) -> None:
    plan, rig, out = load_plan("benchmark"), Rig(Settings()), own_folder()
    with rig.bench() as inner:
        bench = SharedBench(inner, out / "rollouts")
        for seed in range(seeds):
            for name in conditions or CONDITIONS:
                if not (out / f"{name}-{seed}.json").exists():
                    run(bench, rig, name, seed, out)
        start = outcomes(bench, plan, plan.memory)
    starter = start["by_task"]
    runs = {path.stem: json.loads(path.read_text()) for path in sorted(out.glob("*.json"))}
    for name, summary in runs.items():
        summary |= figure(summary["by_task"]) | {"gain": difference(summary["by_task"], starter)}
        if (full := runs.get(f"full-{name.rpartition('-')[2]}")) and full is not summary:
            summary["against_full"] = difference(summary["by_task"], full["by_task"])
    facts = {
        "scenes": plan.scenes,
        "states": list(STATES),
        "catalogue_sha256": load_catalogue(rig.cell().catalogue).sha256,
    }
    start["memory_sha256"] = load_memory(plan.memory).sha256
    save("learning", facts | {"starter": start | figure(starter), "runs": runs})


if __name__ == "__main__":
    typer.run(main)
