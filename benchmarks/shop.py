"""The shop's jobs with the default memory, through the depth camera's noise. It resumes."""

import argparse
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from calvin import episodes as calvin_episodes
from common import save
from heaps import SCANS, picks, scanned_job
from jobs import measure, seeded

from skill2real_ros.evaluation.episode import Rollout
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.ros.bringup.settings import Settings

Row = Callable[[Rig, range, argparse.Namespace], dict[str, Any]]
ROWS: dict[str, Row] = {}


def row(function: Row) -> Row:
    ROWS[function.__name__] = function
    return function


def goals_met(rollout: Rollout) -> Counter[str]:
    """By the simulator's truth."""
    return Counter("met" if goal.holds else "unmet" for goal in rollout.evidence.goals)


@row
def heaps(rig: Rig, seeds: range, _: argparse.Namespace) -> dict[str, Any]:
    return measure(rig, seeded("shop:heap", seeds), picks)


@row
def scanned_heaps(rig: Rig, seeds: range, arguments: argparse.Namespace) -> dict[str, Any]:
    if not arguments.scans:
        raise SystemExit("give the folder of YCB's scans with --scans")
    job = scanned_job(Path("runs/scanned_heaps"), arguments.scans, list(SCANS))
    return measure(rig, seeded(f"{job}:heap", seeds), picks)


@row
def kits(rig: Rig, seeds: range, _: argparse.Namespace) -> dict[str, Any]:
    return measure(rig, seeded("shop:kit", seeds), goals_met)


@row
def pallet(rig: Rig, seeds: range, _: argparse.Namespace) -> dict[str, Any]:
    return measure(rig, seeded("shop_pallet:full", seeds), goals_met)


@row
def calvin(rig: Rig, seeds: range, arguments: argparse.Namespace) -> dict[str, Any]:
    """`--episodes` does not apply: it takes each sentence once, on one of 50 seeds."""
    if not arguments.sentences:
        raise SystemExit("give CALVIN's sentences with --sentences")
    seeds = range(seeds.start, seeds.start + 50)
    every = list(calvin_episodes(arguments.sentences, seeds, is_work=seeds.start < 500))

    def by_task(rollout: Rollout) -> Counter[str]:
        task = rollout.record.scene.partition(":")[2]
        is_carried = task == "push" and "take" in rollout.outcome.functions
        how = "carried " * is_carried + ("met" if rollout.evidence.success else "unmet")
        return Counter([f"{task} {how}"])

    result = measure(rig, every[:: arguments.every], by_task)
    for task in result["tasks"]:
        del task["instruction"]  # the sentences are not ours to ship
    return result


def cycles(rollout: Rollout) -> Counter[str]:
    """An episode that goes wrong loses the cycle that it was in, or else its last."""
    done = sum(
        goal.count
        for goal in rollout.outcome.goals
        if goal.relation == "tended" and goal.verdict == "done"
    )
    lost = not (rollout.record.success and rollout.record.claimed)
    return Counter(cycles_done=done - (lost and not rollout.outcome.remaining), cycles_lost=lost)


@row
def tending(rig: Rig, seeds: range, _: argparse.Namespace) -> dict[str, Any]:
    """Of ten episodes, one has five cycles on end, and two have a blank that lies upside down."""
    tasks = {0: "five", 3: "upside_down", 7: "upside_down"}
    scenes = {seed: f"shop_mill:{tasks.get(seed % 10, 'tend')}" for seed in seeds}
    return measure(rig, [seeded(scenes[s], range(s, s + 1))[0] for s in seeds], cycles)


@row
def tending_on_the_twin(rig: Rig, seeds: range, _: argparse.Namespace) -> dict[str, Any]:
    return measure(replace(rig, via="twin", workers=1), seeded("shop_mill:tend", seeds), cycles)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("row", choices=ROWS)
    parser.add_argument("--episodes", type=int, default=10, choices=range(1, 51), metavar="1-50")
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--memory", default="default")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--sentences", type=Path, help="For calvin: a TSV of text and task")
    parser.add_argument("--every", type=int, default=1, help="For calvin: take every Nth sentence")
    parser.add_argument("--scans", type=Path, help="For scanned_heaps: has NAME/textured.obj")
    arguments = parser.parse_args()
    rig = Rig(Settings(memory=arguments.memory), workers=arguments.workers)
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.episodes)
    save(f"shop_{arguments.row}", ROWS[arguments.row](rig, seeds, arguments))


if __name__ == "__main__":
    main()
