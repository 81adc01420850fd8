"""Episodes of a job, kept under runs/ so that a run that is stopped goes on where it was."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import mean, median
from typing import Any

from success import KEPT, figures

from skill2real_ros.core.files import sha256
from skill2real_ros.evaluation.causes import diagnose
from skill2real_ros.evaluation.episode import Episode, EpisodeRecord, Job, Rollout
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.memory.store import load_memory
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.suites.registry import load_task

Tally = Callable[[Rollout], Counter[str]]


def seeded(scene: str, seeds: range) -> list[Episode]:
    return [Episode(scene, seed, time_limit=load_task(scene).time_limit) for seed in seeds]


def measure(rig: Rig, episodes: Sequence[Episode], tally: Tally) -> dict[str, Any]:
    """`tally` counts what one episode adds to the result's `parts`."""
    cell, memory = rig.cell(episodes[0].scene), load_memory(rig.settings.memory)
    setting = {
        "memory_sha256": memory.sha256,
        "catalogue_sha256": load_catalogue(cell.catalogue).sha256,
    }
    path = KEPT / f"{sha256(repr((setting, rig.via, episodes)))[:16]}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    with rig.bench() as bench:
        waiting = episodes[len(path.read_text().splitlines()) :]
        for rollout in bench.run([Job(memory, episode) for episode in waiting]):
            diagnosis = diagnose(rollout.outcome, rollout.evidence, cell.max_force)
            record = rollout.record.model_copy(update={"steps": [], "diagnosis": diagnosis})
            with path.open("a") as file:
                row = {"record": record.model_dump(mode="json"), "parts": tally(rollout)}
                print(json.dumps(row), file=file)
            print(record.scene, record.state, record.success, record.message, flush=True)
    rows = list(map(json.loads, path.read_text().splitlines()))
    records = [EpisodeRecord.model_validate(row["record"]) for row in rows]
    wins = [record for record in records if record.success] or records
    return (
        setting
        | figures(records)
        | {
            "parts": sum((Counter(row["parts"]) for row in rows), Counter()),
            "mean_sim_seconds_of_successes": round(mean(r.sim_seconds for r in wins), 1),
            "mean_cpu_seconds_of_successes": round(mean(r.cpu_seconds for r in wins), 1),
            "median_wall_seconds": median(r.wall_seconds for r in records),
            "greatest_peak_force": max(r.peak_force for r in records),
        }
    )
