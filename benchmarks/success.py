"""The default memory on LIBERO-90, on unseen practice tasks, and on LIBERO-Pro Long.

Finished episodes are kept under runs/, so a run that is stopped goes on where it was.
"""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from common import SCENES, save

from skill2real_ros.core.files import sha256
from skill2real_ros.evaluation.episode import Episode, EpisodeRecord
from skill2real_ros.evaluation.evaluate import Rig, evaluate
from skill2real_ros.evaluation.summary import summarize
from skill2real_ros.memory.store import load_memory, save_memory
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.suites.registry import find_suite, load_task

KEPT = Path("runs/success")
FAMILIES = {
    "plate": [9, 12, 13, 14, 30, 36, 65, 66, 67, 68, 71, 72],
    "caddy": [73, 74, 75, 77, 78, 79, 80, 81, 82, 83],
    "basket": list(range(46, 55)),
    "tray": list(range(55, 63)),
    "cabinet top": [10, 15, 25, 31, 41, 43, 87],
    "beside": [34, 37, 69, 70, 76, 84, 85],
    "shelf": [40, 42, 86, 88, 89],
    "open drawer": [2, 24, 26, 29, 32],
    "stack": [16, 17, 63, 64],
    "stove": [18, 19, 38],
    "rack": [27],
    "drawer": [0, 1, 3, 4, 5, 6, 7, 8, 11, 22, 23, 28],
    "knob": [20, 21, 39, 44, 45],
    "door": [33, 35],
}
SEEN = [Episode(f"libero_90:{task}", state) for task in range(90) for state in range(30, 40)]
UNSEEN_SEEDS = range(1_000_000, 1_000_200)
PRO_LONG = ("libero_10_swap", "libero_10_task")
TOTALS = ("episodes", "successes", "interval", "successes_within_30_s", "false_claims")


def run(
    rig: Rig, episodes: Sequence[Episode], after_each: Callable[[], None] = lambda: None
) -> tuple[dict[str, Any], list[EpisodeRecord]]:
    cell = rig.cell(episodes[0].scene)
    setting = {
        "memory_sha256": load_memory(rig.settings.memory).sha256,
        "catalogue_sha256": load_catalogue(cell.catalogue).sha256,
        "cameras": list(cell.cameras),
    }
    path = KEPT / f"{sha256(repr((setting, rig.via, rig.settings, episodes)))[:16]}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    records = [EpisodeRecord.model_validate_json(line) for line in path.read_text().splitlines()]

    def keep(record: EpisodeRecord) -> None:
        records.append(record.model_copy(update={"steps": []}))
        with path.open("a") as file:
            file.write(records[-1].model_dump_json() + "\n")
        after_each()
        print(f"\r{len(records)} of {len(episodes)} episodes ", end="", flush=True)

    if waiting := episodes[len(records) :]:
        evaluate(rig, waiting, on_record=keep)
    return setting, records


def figures(records: Sequence[EpisodeRecord]) -> dict[str, Any]:
    tasks = list(map(load_task, dict.fromkeys(record.scene for record in records)))
    return summarize(records, tasks) | {
        "median_sim_seconds": median(record.sim_seconds for record in records),
        "doubted_successes": sum(record.success and not record.claimed for record in records),
    }


def totals(records: Sequence[EpisodeRecord]) -> dict[str, Any]:
    whole = figures(records)
    return {key: whole[key] for key in TOTALS}


def libero_90(workers: int) -> dict[str, Any]:
    return by_family(*run(Rig(Settings(), workers=workers), SEEN))


def by_family(setting: dict[str, Any], records: Sequence[EpisodeRecord]) -> dict[str, Any]:
    groups = {name: [f"libero_90:{task}" for task in tasks] for name, tasks in FAMILIES.items()}
    families = {n: totals([r for r in records if r.scene in own]) for n, own in groups.items()}
    baskets = totals([record for record in records if record.scene in SCENES])
    return setting | {"families": families, "baskets_and_trays": baskets, "all": figures(records)}


def practice(workers: int) -> dict[str, Any]:
    episodes = [Episode(f"practice:{seed}", 0) for seed in UNSEEN_SEEDS]
    setting, records = run(Rig(Settings(), workers=workers), episodes)
    return setting | {"all": figures(records)}


def pro_long(workers: int) -> dict[str, Any]:
    return _held_out({"final": Settings()}, workers)


def pro_long_ablations(workers: int) -> dict[str, Any]:
    variants = {
        "before_practice": Settings(memory=before_practice()),
        "final_without_overhead": Settings(cameras="scene,wrist"),
    }
    return _held_out(variants, workers)


def _held_out(variants: dict[str, Settings], workers: int) -> dict[str, Any]:
    """Nothing finer than a suite's total leaves here."""
    scenes = [f"{suite}:{task}" for suite in PRO_LONG for task in range(find_suite(suite).size())]
    episodes = [Episode(scene, state) for scene in scenes for state in range(10)]
    results = {}
    for name, settings in variants.items():
        setting, records = run(Rig(settings, workers=workers), episodes)
        whole = figures(records)
        results[name] = setting | totals(records)
        results[name] |= {key: whole[key] for key in ("tasks_sha256", "mujoco_version", "hardware")}
        results[name] |= {s: totals([r for r in records if s in r.scene]) for s in PRO_LONG}
    return results


def before_practice() -> str:
    """The default memory, rolled back until no change was validated on a generated task."""
    memory, folder = load_memory("default").fork("benchmark"), KEPT / "before_practice"
    while any(not p.scene.startswith("libero_90:") for r in memory.standing for p in r.validation):
        memory = memory.rollback("benchmark")
    if not folder.exists():
        save_memory(memory.freeze("benchmark"), folder)
    return str(folder)


def main() -> None:
    parts = {part.__name__: part for part in (libero_90, practice, pro_long, pro_long_ablations)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    save(arguments.part, parts[arguments.part](arguments.workers))


if __name__ == "__main__":
    main()
