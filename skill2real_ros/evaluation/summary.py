"""The figures of a run, with what is needed to judge and repeat them."""

import os
import platform
import shlex
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

from skill2real_ros import __version__
from skill2real_ros.core.files import sha256_of_files
from skill2real_ros.core.verdicts import Verdict
from skill2real_ros.evaluation.episode import EpisodeRecord
from skill2real_ros.evaluation.statistics import exact_interval, interval_over_tasks, rounded
from skill2real_ros.sim.scene import Task
from skill2real_ros.sim.simulator import mujoco_version

_LIBERO_HORIZON = 30.0  # simulated seconds


def summarize(records: Sequence[EpisodeRecord], tasks: Sequence[Task]) -> dict[str, Any]:
    by_scene: dict[str, list[EpisodeRecord]] = defaultdict(list)
    for record in records:
        by_scene[record.scene].append(record)
    wins = [record for record in records if record.success]
    done = sum(record.claimed for record in wins)
    outcomes = [[record.success for record in group] for group in by_scene.values()]
    return {
        "format_version": 1,
        "episodes": len(records),
        "successes": len(wins),
        "interval": rounded(interval_over_tasks(outcomes)),
        "binomial_interval": rounded(exact_interval(len(wins), len(records))),
        "successes_within_30_s": sum(r.sim_seconds <= _LIBERO_HORIZON for r in wins),
        "false_claims": sum(record.claimed and not record.success for record in records),
        "verdicts": {name: sum(r.verdict == name for r in records) for name in get_args(Verdict)},
        "successes_reported_done": done,
        "share_reported_done": round(done / len(wins), 4) if wins else None,
        "errors": dict(Counter(record.error for record in records if not record.claimed)),
        "causes": dict(Counter(r.diagnosis.cause for r in records if r.diagnosis).most_common()),
        "sim_seconds": round(sum(record.sim_seconds for record in records), 2),
        "seconds_by_phase": seconds_by_phase(records),
        "tasks": [
            {
                "scene": scene,
                "instruction": group[0].instruction,
                "episodes": len(group),
                "successes": sum(record.success for record in group),
            }
            for scene, group in by_scene.items()
        ],
        "tasks_sha256": sha256_of_files({task.path.name: task.sha256 for task in tasks}),
        "host_version": __version__,
        "mujoco_version": mujoco_version(),
        "command": shlex.join([Path(sys.argv[0]).name, *sys.argv[1:]]),
        "hardware": hardware(),
    }


def seconds_by_phase(records: Sequence[EpisodeRecord]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for phase in (phase for record in records for phase in record.phases):
        totals[phase.name] += phase.seconds
    return {name: round(seconds, 2) for name, seconds in totals.items()}


def hardware() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.machine()}, {os.cpu_count()} cores"
