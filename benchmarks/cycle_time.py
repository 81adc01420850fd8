"""Picks an hour, with the time by phase, and how CPU time grows with the parts. It resumes."""

import argparse
import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any, Literal

import episodes
import yaml
from common import folder, save_rows

from skill2real_ros.core.files import find
from skill2real_ros.evaluation.episode import EpisodeRecord, Rollout
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.evaluation.summary import seconds_by_phase
from skill2real_ros.ros.bringup.settings import Settings

Via = Literal["direct", "twin"]
ROWS: dict[str, tuple[str, Via]] = {
    "six": ("tabletop:sort", "direct"),
    "twelve": ("tabletop_drills:twelve", "direct"),
    "forty": ("", "direct"),
    "heap": ("shop:heap", "direct"),
    "six_on_the_twin": ("tabletop:sort", "twin"),
    "twelve_on_the_twin": ("tabletop_drills:twelve", "twin"),
    "heap_on_the_twin": ("shop:heap", "twin"),
}
LONG = ("forty", "heap")  # rows that take a quarter of the seeds


def forty(folder: Path) -> str:
    """As `twelve`, of the three smallest kinds, strewn over all the free table."""
    source = find("tabletop_drills", "job", "config/jobs", ".yaml")
    job = yaml.safe_load(source.read_text())
    kinds, task = ["spacer", "clip", "small block"], job["tasks"]["twelve"]
    task["draw"] |= dict.fromkeys("abc", kinds)
    job["parts"] = {kind: job["parts"][kind] for kind in kinds}
    job["tasks"] = {"forty": task | {"parts": {"$a": 20, "$b": 13, "$c": 7}}}
    job |= {"time_limit": 600, "scatter": {"low": [0.4, -0.21], "high": [0.74, 0.21]}}
    (path := folder / "forty.yaml").write_text(yaml.safe_dump(job, sort_keys=False))
    return f"{path}:forty"


def delivered(rollout: Rollout) -> Counter[str]:
    """By the simulator's truth."""
    goals = [goal for goal in rollout.evidence.goals if goal.predicate != "stays"]
    return Counter("delivered" if goal.holds else "not delivered" for goal in goals)


def rates(records: Sequence[EpisodeRecord], parts: Counter[str]) -> dict[str, Any]:
    """Over whole tasks, failures too, from the instruction to the verdict."""
    phases, picks = seconds_by_phase(records), max(1, parts["delivered"])
    return {
        "episodes": len(records),
        "successes": sum(record.success for record in records),
        "false_claims": sum(record.claimed and not record.success for record in records),
        "greatest_peak_force": max(record.peak_force for record in records),
        "picks_an_hour": round(3600 * parts["delivered"] / sum(phases.values())),
        "seconds_a_pick": {name: round(seconds / picks, 2) for name, seconds in phases.items()},
        "cpu_seconds": round(mean(record.cpu_seconds for record in records), 1),
    }


def measure(name: str, memory: str, count: int) -> dict[str, Any]:
    scene, via = ROWS[name]
    rig = Rig(Settings(memory=memory), via, 1)
    count = math.ceil(count / 4) if name.startswith(LONG) else count
    chosen = episodes.seeded(scene or forty(folder()), episodes.seeds(count))
    setting, records = episodes.run(rig, chosen, tally=delivered)
    return setting | rates(records, setting["parts"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="+", choices=ROWS)
    parser.add_argument("--seeds", type=int, default=1, choices=range(1, 51), metavar="1-50")
    parser.add_argument("--memory", default="default")
    arguments = parser.parse_args()
    rows = {name: measure(name, arguments.memory, arguments.seeds) for name in arguments.rows}
    for name in {"twelve", "forty"} & rows.keys() if "six" in rows else ():
        rows[name]["cpu_ratio"] = round(rows[name]["cpu_seconds"] / rows["six"]["cpu_seconds"], 2)
    save_rows("cycle_time", rows)


if __name__ == "__main__":
    main()
