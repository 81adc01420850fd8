"""Episodes under the protocol. Each is kept as it ends, so a stopped run goes on where it was."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean, median
from typing import Any

from common import FIRST_SEED, SMOKE, folder

from skill2real_ros.config.randomization import load_randomization
from skill2real_ros.core.files import sha256
from skill2real_ros.core.outputs import write_whole
from skill2real_ros.evaluation.episode import Episode, EpisodeRecord, Job, Rollout
from skill2real_ros.evaluation.evaluate import Rig, judged
from skill2real_ros.evaluation.summary import summarize
from skill2real_ros.memory.store import load_memory
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.suites.registry import load_task

Tally = Callable[[Rollout], Counter[str]]  # what one episode adds to a result's `parts`
# Of a held-out episode, nothing is kept or shown that tells what the task was, or how it went.
_UNTOLD: dict[str, Any] = {"instruction": "", "message": "", "diagnosis": None} | {
    field: [] for field in ("fates", "goals", "remaining", "in_hand", "candidates", "answers")
}


def seeds(count: int) -> range:
    return range(FIRST_SEED, FIRST_SEED + count)


def seeded(scene: str, numbers: Sequence[int]) -> list[Episode]:
    return [Episode(scene, seed, time_limit=load_task(scene).time_limit) for seed in numbers]


def run(
    rig: Rig,
    episodes: Sequence[Episode],
    tally: Tally | None = None,
    held_out: bool = False,
) -> tuple[dict[str, Any], list[EpisodeRecord]]:
    """What they ran with, and their records."""
    memory, randomization = (
        load_memory(rig.settings.memory),
        load_randomization(rig.settings.randomize),
    )
    episodes = [own.under(randomization, "evaluation") for own in episodes[: 1 if SMOKE else None]]
    cell = rig.cell(episodes[0].scene)
    setting: dict[str, Any] = {
        "memory_sha256": memory.sha256,
        "catalogue_sha256": load_catalogue(cell.catalogue).sha256,
        "cameras": list(cell.cameras),
    }
    given = setting, rig.via, rig.settings, cell.model_dump_json(), _name(tally)
    paths = [_path((given, load_task(own.scene).sha256, own)) for own in episodes]
    waiting = {path: own for path, own in zip(paths, episodes, strict=True) if not path.exists()}
    with rig.bench() as bench:
        rollouts = bench.run([Job(memory, episode) for episode in waiting.values()])
        for number, (path, rollout) in enumerate(zip(waiting, rollouts, strict=True), 1):
            record = judged(rollout, rig.cell(rollout.episode.scene).max_force)
            record = record.model_copy(update={"steps": []} | (_UNTOLD if held_out else {}))
            parts = tally(rollout) if tally else {}
            row = {"record": record.model_dump(mode="json"), "parts": parts}
            write_whole(path, json.dumps(row).encode())
            told = [] if held_out else [record.scene, record.state, record.success, record.message]
            print(f"{len(paths) - len(waiting) + number} of {len(paths)}", *told, flush=True)
    rows = [json.loads(path.read_text()) for path in paths]
    if tally:
        setting["parts"] = sum((Counter(row["parts"]) for row in rows), Counter())
    return setting, [EpisodeRecord.model_validate(row["record"]) for row in rows]


def _name(tally: Tally | None) -> str:
    """An episode is shared only by benchmarks that count the same of it."""
    return getattr(getattr(tally, "func", tally), "__name__", "")


def _path(key: object) -> Path:
    """Benchmarks share the episodes that they have in common."""
    name = f"{sha256(repr(key))[:24]}.episode"
    return next(folder().parent.glob(f"*/{name}"), folder() / name)


def figures(records: Sequence[EpisodeRecord]) -> dict[str, Any]:
    tasks = list(map(load_task, dict.fromkeys(record.scene for record in records)))
    wins = [record for record in records if record.success] or records
    return summarize(records, tasks) | {
        "median_sim_seconds": round(median(r.sim_seconds for r in records), 2),
        "median_wall_seconds": round(median(r.wall_seconds for r in records), 2),
        "mean_sim_seconds_of_successes": round(mean(r.sim_seconds for r in wins), 1),
        "mean_cpu_seconds_of_successes": round(mean(r.cpu_seconds for r in wins), 1),
        "median_peak_force": round(median(r.peak_force for r in records), 1),
        "greatest_peak_force": max(r.peak_force for r in records),
    }


def measure(rig: Rig, episodes: Sequence[Episode], tally: Tally | None = None) -> dict[str, Any]:
    setting, records = run(rig, episodes, tally=tally)
    return setting | figures(records)
