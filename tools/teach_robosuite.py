"""Rebuild catalogues/robosuite from renders of robosuite's training seeds."""

from contextlib import closing

from lessons import Lessons
from rich.progress import track

from skill2real_ros.config import load_cell
from skill2real_ros.config.scenes import ROBOSUITE
from skill2real_ros.suites.simulator import SuiteSimulator

TASKS = ("cube_stack", "cube_restack", "nut_assembly", "pot_lift", "handover")
SEEDS = range(12)
MOST_CROPS = 16
SOURCE = (
    "Renders of robosuite (Zhu et al. 2020, MIT licence), seeds 0-11, labelled by the simulator"
)


def names_of(thing: str) -> list[str]:
    """`red_cube` is also a cube."""
    return list(dict.fromkeys([thing.replace("_", " "), thing.rpartition("_")[2]]))


def main() -> None:
    lessons = Lessons()
    for task in track(TASKS, "Looking"):
        cell, scene = load_cell(ROBOSUITE[task]), f"robosuite:{task}"
        stacked = task == "cube_restack"  # which shows a cube with its top hidden
        with closing(SuiteSimulator.of(cell, scene)) as simulator:
            for seed in SEEDS:
                simulator.reset(scene, seed)
                lessons.look(simulator, cell, measure=not stacked, stacked=stacked)
    lessons.save("robosuite", SOURCE, names_of, MOST_CROPS)


if __name__ == "__main__":
    main()
