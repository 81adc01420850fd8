"""The default memory on LIBERO-90, plain and under randomisation. It resumes."""

import argparse
from dataclasses import replace
from typing import Any

from common import save
from success import KEPT, figures, run

from skill2real_ros.config.randomization import load_randomization
from skill2real_ros.core.files import dump_yaml
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.ros.bringup.settings import Settings

# What replaces the shipped ranges, or None for no randomisation; and the states.
CONDITIONS: dict[str, tuple[dict[str, Any] | None, tuple[int, ...]]] = {
    "plain": (None, (30, 31)),
    "shipped": ({}, (30, 31)),
    "camera_8_mm": ({"camera_shift": (0.008, 0.008)}, (30,)),
    "wrist_alone": (None, (30,)),
    "other_looks": ({"texture": (0.7, 1.0), "light_color": (0.15, 0.3)}, (30,)),
}


def randomization_file(name: str, changes: dict[str, Any]) -> str:
    shipped = load_randomization("randomization")
    assert shipped
    path = KEPT / f"{name}.yaml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dump_yaml(shipped.model_copy(update={"ranges": shipped.ranges | changes})))
    return str(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conditions", nargs="+", choices=CONDITIONS)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--every", type=int, default=1, help="take every Nth task")
    arguments = parser.parse_args()
    for name in arguments.conditions:
        changes, states = CONDITIONS[name]
        settings = Settings(randomize="" if changes is None else randomization_file(name, changes))
        if name == "wrist_alone":
            settings = replace(settings, cameras="wrist")
        tasks = range((arguments.every - 1) // 2, 90, arguments.every)
        episodes = [Episode(f"libero_90:{task}", state) for task in tasks for state in states]
        setting, records = run(Rig(settings, workers=arguments.workers), episodes)
        save(f"robustness_{name}", setting | {"changes": changes, "all": figures(records)})


if __name__ == "__main__":
    main()
