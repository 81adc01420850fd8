"""Helpers for the heaps of `shop.py`: counting picks, and a job of scanned YCB objects."""

import math
from collections import Counter
from pathlib import Path

import yaml

from skill2real_ros.core.files import share_dir
from skill2real_ros.evaluation.episode import Rollout
from skill2real_ros.sim.evidence import Moment

_FAR = 0.1  # metres; a neighbour is never knocked as far

# Each has a side that 85 mm jaws can span. The masses are rough, in kilograms.
SCANS = {
    "banana": 0.07,
    "c_lego_duplo": 0.02,
    "foam_brick": 0.03,
    "gelatin_box": 0.1,
    "golf_ball": 0.05,
    "large_marker": 0.02,
    "lemon": 0.03,
    "medium_clamp": 0.06,
    "padlock": 0.2,
    "pear": 0.05,
    "phillips_screwdriver": 0.1,
    "plum": 0.03,
    "rubiks_cube": 0.09,
    "strawberry": 0.02,
    "tomato_soup_can": 0.35,
}


def picks(rollout: Rollout) -> Counter[str]:
    """A pick is tried once the hand sets out. It succeeds if it truly carries one part away."""
    counts = Counter("cleared" if goal.holds else "left" for goal in rollout.evidence.goals)
    steps, has_set_out, since = rollout.record.steps, False, 0.0
    for step in steps:
        match step.skill, step.call:
            case "fish", "contents":
                has_set_out = False
            case "fish", "move_to" | "travel" if not has_set_out:
                counts["picks tried"] += 1
                has_set_out, since = True, step.time
            case "fish", "press_along":
                counts.update({"drags": 1, "picks tried": -1})
            case "tip_in", "grip" if since < rollout.evidence.moments[0].time - 1:
                counts["picks delivered before the evidence begins"] += 1
            case "tip_in", "grip":
                carried = _carried(rollout.evidence.moments, since, step.time)
                counts["picks that succeeded"] += carried == 1
                counts["picks that took several"] += carried > 1
    return counts


def _carried(moments: list[Moment], start: float, end: float) -> int:
    first, last = (min(moments, key=lambda m: abs(m.time - time)).bodies for time in (start, end))
    return sum(math.dist(first[n].position[:2], last[n].position[:2]) > _FAR for n in first)


def scanned_job(folder: Path, scans: Path, objects: list[str]) -> Path:
    """Untaught, and poured into a tote. `scans` holds NAME/textured.obj."""
    cell = yaml.safe_load((share_dir() / "config/cells/shop.yaml").read_text())
    tote = {"center": [0.55, -0.2], "size": [0.4, 0.3], "depth": 0.12}
    cell |= {"catalogue": "empty", "places": {"tote": tote, "bin": tote | {"center": [0.55, 0.2]}}}
    parts = {
        name.replace("_", " "): {
            "mesh": str(scans.resolve() / name / "textured.obj"),
            "mass": SCANS[name],
        }
        for name in objects
    }
    task = {
        "instruction": "move everything from the tote to the bin",
        "inside": {"tote": dict.fromkeys(parts, 1)},
        "piled": True,
        "goals": dict.fromkeys(parts, "bin"),
    }
    job = {"format_version": 1, "cell": "cell.yaml", "time_limit": 600, "parts": parts}
    job |= {"scatter": {"low": [0.25, -0.1], "high": [0.3, 0.1]}, "tasks": {"heap": task}}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "cell.yaml").write_text(yaml.safe_dump(cell, sort_keys=False))
    (path := folder / "job.yaml").write_text(yaml.safe_dump(job))
    return path
