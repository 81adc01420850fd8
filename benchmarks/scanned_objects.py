"""Scanned YCB objects, asked for by name among others in the tabletop cell, taught or not.

FOLDER holds NAME/textured.obj, as `ycb/` of elpis-lab/YCB_Dataset does. The names are
model-labelled. In alphabetical order, they go by turns to the half for tuning and that to report.
"""

import argparse
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np
import yaml
from common import HALF, SMOKE, save

from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.core.files import share_dir
from skill2real_ros.perception.teaching.lesson import teach
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.suites.jobs.teaching import lessons
from skill2real_ros.suites.jobs.workcell import load_workcell
from skill2real_ros.suites.simulator import SuiteSimulator

PLAIN = """apple banana baseball bowl cracker_box golf_ball lemon mug mustard_bottle orange padlock
peach pear plum power_drill rubiks_cube scissors sponge strawberry sugar_box tennis_ball
tomato_soup_can tuna_fish_can wood_block"""
NAMES = {folder: folder.replace("_", " ") for folder in PLAIN.split()} | {
    "adjustable_wrench": "wrench",
    "c_lego_duplo": "toy brick",
    "f_cups": "plastic cup",
    "gelatin_box": "jello box",
    "large_clamp": "clamp",
    "large_marker": "marker",
    "master_chef_can": "coffee can",
    "phillips_screwdriver": "screwdriver",
    "potted_meat_can": "spam can",
    "spoon": "spoon",
}
TOGETHER = 4  # objects on the table


def half(which: str) -> list[str]:
    return sorted(NAMES)[which == "report" :: 2][: 2 if SMOKE else None]


def write_job(folder: Path, scans: Path, objects: list[str], rounds: int) -> Path:
    """In each round, every object lies on one table."""
    parts = {NAMES[own]: {"mesh": str(scans.resolve() / own / "textured.obj")} for own in objects}
    random, tables = np.random.default_rng(0), []
    for _ in range(rounds):
        tables += np.array_split(random.permutation(list(parts)), -(-len(parts) // TOGETHER))
    tasks = {
        f"table{n}": {"instruction": "look", "parts": dict.fromkeys(table, 1), "unmoved": table}
        for n, table in enumerate(own.tolist() for own in tables)
    }
    scatter = {"low": [0.36, -0.2], "high": [0.68, 0.2]}
    cell = yaml.safe_load((share_dir() / "config/cells/tabletop.yaml").read_text())
    cell |= {"places": {}, "catalogue": "empty"}
    (folder / "cell.yaml").write_text(yaml.safe_dump(cell, sort_keys=False))
    job = {"format_version": 1, "cell": "cell.yaml", "scatter": scatter, "parts": parts}
    (path := folder / "job.yaml").write_text(yaml.safe_dump(job | {"tasks": tasks}))
    return path


def ask(robot: DrivenRobot, world: SuiteSimulator, names: list[str]) -> Counter[str]:
    scene, counts = world.scene, Counter[str]()
    there = {scene.category(thing): scene.things[thing] for thing in scene.movable}
    for name in names:
        try:
            center = robot.locate(name).box.center
        except Skill2RealError:
            counts["present, not found" if name in there else "absent, refused"] += 1
            continue
        if name not in there:
            counts["absent, another taken"] += 1
            continue
        gaps = {
            n: np.hypot(*scene.data.xipos[b, :2] - [center.x, center.y]) for n, b in there.items()
        }
        is_nearest = min(gaps, key=gaps.__getitem__) == name
        counts["present, found" if is_nearest else "present, another taken"] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=["tune", "report"], default=HALF)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--catalogue", type=Path, help="where they are taught, unless they were")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        job = write_job(Path(scratch), options.folder, half(options.half), options.rounds)
        workcell, taught = load_workcell(job), options.catalogue or Path(scratch) / "parts"
        names = list(workcell.job.parts)
        if not taught.exists():
            for lesson in lessons(workcell, names):
                teach(taught, lesson)
        totals = {"taught": Counter[str](), "untaught": Counter[str]()}
        for task in workcell.job.tasks:
            with closing(SuiteSimulator.of(workcell.cell, f"{job}:{task}", 0)) as world:
                world.pass_time(0.3)
                for kind, catalogue in zip(totals, (str(taught.resolve()), "empty"), strict=True):
                    cell = workcell.cell.model_copy(update={"catalogue": catalogue})
                    totals[kind] += ask(DrivenRobot(world, cell), world, names)
    print(totals)
    if options.half == HALF:
        save("scanned_objects", {"half": options.half, "objects": len(names), **totals})


if __name__ == "__main__":
    main()
