"""Success rates on LIBERO-90, practice tasks and robosuite: plain, randomised and on the twin."""

import argparse
from collections.abc import Sequence
from typing import Any

import yaml
from common import FIRST_STATE, SMOKE, folder, save
from episodes import figures, measure, run, seeds

from skill2real_ros.config.randomization import Conditions, load_randomization
from skill2real_ros.config.scenes import ROBOSUITE
from skill2real_ros.core.files import dump_yaml, find
from skill2real_ros.evaluation.episode import Episode, EpisodeRecord
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.ros.bringup.settings import Settings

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
TWIN_TASKS = (9, 36, 73, 80, 46, 51, 55, 60, 10, 41, 34, 40, 2, 16, 18, 27, 0, 7, 20, 33)
FIRST_PRACTICE = 0 if SMOKE else 1_000_000
DEPTH_ERROR = 0.005  # every camera reads too far on even seeds, and too near on odd ones
TOTALS = ("episodes", "successes", "interval", "successes_within_30_s", "false_claims")


def of_libero(tasks: Sequence[int], states: int, every: int = 1) -> list[Episode]:
    numbers = range(FIRST_STATE, FIRST_STATE + states)
    chosen = tasks[(every - 1) // 2 :: every]
    return [Episode(f"libero_90:{task}", state) for task in chosen for state in numbers]


def totals(records: Sequence[EpisodeRecord]) -> dict[str, Any]:
    whole = figures(records)
    return {key: whole[key] for key in TOTALS}


def libero_90(states: int, every: int) -> dict[str, Any]:
    setting, records = run(Rig(Settings()), of_libero(range(90), states, every))
    groups = {
        name: [record for record in records if int(record.scene.partition(":")[2]) in tasks]
        for name, tasks in FAMILIES.items()
    }
    return setting | figures(records) | {"families": {n: totals(g) for n, g in groups.items() if g}}


def practice(_states: int, every: int) -> dict[str, Any]:
    tasks = range(FIRST_PRACTICE, FIRST_PRACTICE + 200, every)
    return measure(Rig(Settings()), [Episode(f"practice:{seed}", 0) for seed in tasks])


def robustness(states: int, every: int) -> dict[str, Any]:
    conditions = {"plain": Settings(), "shipped": _randomized("shipped")}
    return _under(conditions, of_libero(range(90), states, every))


def robustness_hard(states: int, every: int) -> dict[str, Any]:
    conditions = {
        "camera_8_mm": _randomized("camera_8_mm", camera_shift=(0.008, 0.008)),
        "other_looks": _randomized("other_looks", texture=(0.7, 1.0), light_color=(0.15, 0.3)),
        "wrist_alone": Settings(cameras="wrist"),
    }
    return _under(conditions, of_libero(range(90), states, every))


def _under(conditions: dict[str, Settings], episodes: list[Episode]) -> dict[str, Any]:
    return {name: measure(Rig(settings), episodes) for name, settings in conditions.items()}


def _randomized(name: str, **changes: tuple[float, float]) -> Settings:
    shipped = load_randomization("randomization")
    assert shipped
    path = folder() / f"{name}.yaml"
    path.write_text(dump_yaml(shipped.model_copy(update={"ranges": shipped.ranges | changes})))
    return Settings(randomize=str(path))


def twin_success(states: int, every: int) -> dict[str, Any]:
    rigs = {"plain": Rig(Settings()), "twin": Rig(Settings(robot="ur5e"), "twin")}
    return {name: measure(rig, of_libero(TWIN_TASKS, states, every)) for name, rig in rigs.items()}


def robosuite_seven(states: int, _every: int) -> dict[str, Any]:
    episodes = [Episode(f"robosuite:{task}", seed) for task in ROBOSUITE for seed in seeds(states)]
    return measure(Rig(Settings(memory="robosuite")), episodes)


def robosuite_touch(states: int, _every: int) -> dict[str, Any]:
    results = {}
    for task in ("nut_assembly", "spill_wipe"):
        errors = {n: Conditions(depth_offset=DEPTH_ERROR * (-1) ** n) for n in seeds(states)}
        episodes = [Episode(f"robosuite:{task}", n, conditions=own) for n, own in errors.items()]
        for name, cell in {"with": ROBOSUITE[task], "without": _numb(ROBOSUITE[task])}.items():
            rig = Rig(Settings(memory="robosuite", cell=cell))
            results[f"{task} {name} the wrench"] = measure(rig, episodes)
    return results


def _numb(cell: str) -> str:
    content = yaml.safe_load(find(cell, "cell", "config/cells", ".yaml").read_text())
    path = folder() / f"{cell}_without_wrench.yaml"
    path.write_text(yaml.safe_dump(content | {"wrench": False}, sort_keys=False))
    return str(path)


def main() -> None:
    libero = libero_90, practice, robustness, robustness_hard, twin_success
    parts = {part.__name__: part for part in (*libero, robosuite_seven, robosuite_touch)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--states", type=int, default=1, help="Of each task")
    parser.add_argument("--every", type=int, default=1, help="Take every Nth task")
    given = parser.parse_args()
    most = 50 if given.part.startswith("robosuite") else 10
    if not (1 <= given.states <= most and 1 <= given.every <= 20):
        parser.error(f"give 1 to {most} --states, as the rest are reserved, and --every 1 to 20")
    save(given.part, parts[given.part](given.states, given.every))


if __name__ == "__main__":
    main()
