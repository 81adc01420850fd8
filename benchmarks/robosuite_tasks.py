"""The robosuite memory on seeds 1000-1049, and its contact tasks with and without the wrench."""

import argparse
from statistics import mean, median
from typing import Any

import yaml
from common import save
from success import KEPT, figures, run

from skill2real_ros.config.randomization import Conditions
from skill2real_ros.config.scenes import ROBOSUITE
from skill2real_ros.core.files import find
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.ros.bringup.settings import Settings

SEEDS = range(1000, 1050)
CONTACT = ("nut_assembly", "spill_wipe")
DEPTH_ERROR = 0.005  # every camera reads too far on even seeds, and too near on odd ones


def seven(workers: int) -> dict[str, Any]:
    rig, records = Rig(Settings(memory="robosuite"), workers=workers), []
    for task in ROBOSUITE:
        setting, own = run(rig, [Episode(f"robosuite:{task}", seed) for seed in SEEDS])
        records += own
    seconds = {
        task: median(r.sim_seconds for r in records if r.scene.endswith(task)) for task in ROBOSUITE
    }
    return setting | {"median_sim_seconds": seconds, "all": figures(records)}


def touch(workers: int) -> dict[str, Any]:
    results = {}
    for task in CONTACT:
        episodes = [
            Episode(
                f"robosuite:{task}", s, conditions=Conditions(depth_offset=DEPTH_ERROR * (-1) ** s)
            )
            for s in SEEDS
        ]
        for name, cell in {"with": ROBOSUITE[task], "without": _numb(ROBOSUITE[task])}.items():
            rig = Rig(Settings(memory="robosuite", cell=cell), workers=workers)
            setting, records = run(rig, episodes)
            results[f"{task} {name} the wrench"] = (
                setting
                | figures(records)
                | {
                    "mean_sim_seconds": round(mean(r.sim_seconds for r in records), 1),
                    "median_peak_force": median(r.peak_force for r in records),
                    "greatest_peak_force": max(r.peak_force for r in records),
                }
            )
    return results


def _numb(cell: str) -> str:
    content = yaml.safe_load(find(cell, "cell", "config/cells", ".yaml").read_text())
    path = KEPT / f"{cell}_without_wrench.yaml"
    path.write_text(yaml.safe_dump(content | {"wrench": False}, sort_keys=False))
    return str(path)


def main() -> None:
    parts = {part.__name__: part for part in (seven, touch)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    save(f"robosuite_{arguments.part}", parts[arguments.part](arguments.workers))


if __name__ == "__main__":
    main()
