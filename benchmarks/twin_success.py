"""The default memory on the UR5e twin, against the Panda in plain simulation. It resumes."""

import argparse
import json
from collections import Counter
from pathlib import Path
from statistics import median

from common import save
from success import FAMILIES, figures, run

from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.ros.bringup.settings import Settings

TASKS = (9, 36, 73, 80, 46, 51, 55, 60, 10, 41, 34, 40, 2, 16, 18, 27, 0, 7, 20, 33)
STATES = (30, 31)
RIGS = {
    "plain": Rig(Settings()),
    "twin": Rig(Settings(robot="ur5e"), "twin"),
    "twin_scene_camera": Rig(Settings(robot="ur5e", cameras="scene"), "twin"),
    "twin_wrist_camera": Rig(Settings(robot="ur5e", cameras="wrist"), "twin"),
}


def main() -> None:
    assert all(set(tasks) & set(TASKS) for tasks in FAMILIES.values())
    episodes = [Episode(f"libero_90:{task}", state) for task in TASKS for state in STATES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rigs", nargs="+", choices=RIGS, default=list(RIGS))
    results = json.loads((Path(__file__).parent / "results/twin_success.json").read_text())
    for name in parser.parse_args().rigs:
        setting, records = run(RIGS[name], episodes)
        results[name] = setting | figures(records)
        results[name]["errors"] = Counter(r.error for r in records if not r.success)
        results[name]["median_wall_seconds"] = median(r.wall_seconds for r in records)
        save("twin_success", results)


if __name__ == "__main__":
    main()
