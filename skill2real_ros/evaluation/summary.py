"""The figures of a run, with what is needed to judge and repeat them."""

import os
import platform
import shlex
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import binomtest

from skill2real_ros import __version__
from skill2real_ros.api.checks import invalid
from skill2real_ros.evaluation.episode import EpisodeRecord, Rollout
from skill2real_ros.files import sha256_of_files
from skill2real_ros.sim.tasks import Task, mujoco_version
from skill2real_ros.suites import short_name

_LIBERO_HORIZON = 30.0  # simulated seconds


def interval_over_tasks(groups: Sequence[Sequence[float]]) -> list[float]:
    """A 95% interval of the mean. Whole tasks are resampled, since their episodes are alike."""
    sums, sizes = np.array([(sum(group), len(group)) for group in groups]).T
    picks = np.random.default_rng(0).integers(len(groups), size=(10_000, len(groups)))
    means = sums[picks].sum(axis=1) / sizes[picks].sum(axis=1)
    return np.percentile(means, [2.5, 97.5]).round(3).tolist()


def summarize(records: Sequence[EpisodeRecord], tasks: Sequence[Task]) -> dict[str, Any]:
    by_scene: dict[str, list[EpisodeRecord]] = defaultdict(list)
    for record in records:
        by_scene[record.scene].append(record)
    wins = [record for record in records if record.success]
    exact = binomtest(len(wins), len(records)).proportion_ci()
    return {
        "format_version": 1,
        "episodes": len(records),
        "successes": len(wins),
        "interval": interval_over_tasks([[r.success for r in rs] for rs in by_scene.values()]),
        # The bootstrap has no width with one task or no failure; this one assumes independence.
        "binomial_interval": [round(exact.low, 3), round(exact.high, 3)],
        "successes_within_30_s": sum(r.sim_seconds <= _LIBERO_HORIZON for r in wins),
        "false_claims": sum(record.claimed and not record.success for record in records),
        "errors": dict(Counter(record.error for record in records if not record.claimed)),
        "causes": dict(Counter(r.diagnosis.cause for r in records if r.diagnosis).most_common()),
        "sim_seconds": round(sum(record.sim_seconds for record in records), 2),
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


def hardware() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.machine()}, {os.cpu_count()} cores"


class ResultFolder:
    """Holds episodes.jsonl, written as episodes end, any videos, and then summary.json."""

    def __init__(self, path: Path) -> None:
        self.summary = path / "summary.json"
        self._episodes = path / "episodes.jsonl"
        if self._episodes.exists():
            raise invalid(f"{path} holds the results of an earlier run; choose another folder")
        path.mkdir(parents=True, exist_ok=True)
        self.videos: list[Path] = []

    def add(self, rollout: Rollout) -> None:
        record = rollout.record
        with self._episodes.open("a", encoding="utf-8") as file:
            file.write(record.model_dump_json() + "\n")
        if rollout.video:
            name = f"{short_name(record.scene)}-state-{record.state}.mp4"
            self.videos.append(self._episodes.with_name(name).resolve())
            self.videos[-1].write_bytes(rollout.video)
