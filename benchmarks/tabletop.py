"""Users' own parts: the tabletop suite on the twin, and work on sets in lockstep."""

import argparse
import shutil
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import episodes
import yaml
from common import SMOKE, folder, save

from skill2real_ros.config import load_cell
from skill2real_ros.config.job import COLORS
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.core.files import find
from skill2real_ros.evaluation.episode import Rollout
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.perception.teaching.lesson import teach
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.suites.jobs.teaching import lessons
from skill2real_ros.suites.jobs.workcell import load_workcell
from skill2real_ros.suites.registry import find_suite

CUBES = (8, 10, 12, 15, 20)  # millimetres


def measure(rig: Rig, scene: str, count: int) -> dict[str, Any]:
    chosen = episodes.seeded(scene, episodes.seeds(count))
    return episodes.measure(rig, chosen, partial(ends, rig=rig))


def ends(rollout: Rollout, rig: Rig) -> Counter[str]:
    """By the simulator's truth, of each part that should have moved, or that did."""
    places, counts = rig.cell(rollout.episode.scene).places.values(), Counter[str]()
    for goal in rollout.evidence.goals:
        position = rollout.evidence.moments[-1].bodies[goal.subject].position
        in_a_bin = any(place.kind == "bin" and place.covers(position) for place in places)
        if not goal.holds:
            counts["in a wrong bin" if in_a_bin else "left or lost"] += 1
        elif goal.predicate != "stays":
            counts["right"] += 1
    return counts


def suite(name: str, rig: Rig, count: int) -> dict[str, Any]:
    tasks = [task for task in find_suite(name).task_names() if task != "twelve"]  # cycle_time.py's
    return {task: measure(rig, f"{name}:{task}", count) for task in tasks[: 1 if SMOKE else None]}


def twin(count: int) -> dict[str, Any]:
    return suite("tabletop", Rig(Settings(), "twin"), count)


def drills(count: int) -> dict[str, Any]:
    return suite("tabletop_drills", Rig(Settings()), count)


def smallest(count: int) -> dict[str, Any]:
    """Cubes of each size, three at a time, taught and sorted in the tabletop cell."""
    workcell, results = load_workcell(_cube_job(folder(), CUBES)), {}
    for size in CUBES[-1:] if SMOKE else CUBES:
        name = f"cube {size}"
        try:
            if name not in load_catalogue(load_cell(workcell.job.cell).catalogue).items:
                teach(folder() / "parts", next(lessons(workcell, [name])))
        except Skill2RealError as error:
            results[name] = {"cannot be taught": error.message}
            continue
        results[name] = measure(Rig(Settings()), f"{workcell.path}:size{size}", count)
    return results


def _cube_job(out: Path, sizes: Sequence[int]) -> Path:
    if not (out / "parts").exists():
        shutil.copytree(find("empty", "catalogue", "catalogues"), out / "parts")
    cell = yaml.safe_load(find("tabletop", "cell", "config/cells", ".yaml").read_text())
    job = yaml.safe_load(find("tabletop", "job", "config/jobs", ".yaml").read_text())
    job["cell"], cell["catalogue"] = "cell.yaml", "parts"
    job["parts"] = {
        f"cube {size}": {"box": [size] * 3, "units": "mm", "color": color, "mass": 0.005}
        for size, color in zip(sizes, list(COLORS)[3:], strict=False)
    }
    job["tasks"] = {
        f"size{size}": {
            "instruction": "put all the parts in the left bin",
            "parts": {f"cube {size}": 3},
            "goals": {f"cube {size}": "left bin"},
        }
        for size in sizes
    }
    for name, content in {"cell": cell, "job": job}.items():
        (out / f"{name}.yaml").write_text(yaml.safe_dump(content, sort_keys=False))
    return out / "job.yaml"


def main() -> None:
    parts = {part.__name__: part for part in (twin, drills, smallest)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seeds", type=int, default=1, choices=range(1, 51), metavar="1-50")
    arguments = parser.parse_args()
    save(f"tabletop_{arguments.part}", parts[arguments.part](arguments.seeds))


if __name__ == "__main__":
    main()
