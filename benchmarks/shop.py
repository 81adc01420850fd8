"""The shop's jobs with the default memory, through the depth camera's noise."""

import argparse
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from calvin import episodes as calvin_episodes
from common import SMOKE, folder, save
from episodes import measure, seeded, seeds
from heaps import SCANS, picks, scanned_job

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
def heaps(rig: Rig, numbers: range, _: argparse.Namespace) -> dict[str, Any]:
    return measure(rig, seeded("shop:heap", numbers), picks)


@row
def scanned_heaps(rig: Rig, numbers: range, arguments: argparse.Namespace) -> dict[str, Any]:
    if not arguments.scans:
        raise SystemExit("give the folder of YCB's scans with --scans")
    job = scanned_job(folder(), arguments.scans, list(SCANS))
    return measure(rig, seeded(f"{job}:heap", numbers), picks)


@row
def kits(rig: Rig, numbers: range, _: argparse.Namespace) -> dict[str, Any]:
    return measure(rig, seeded("shop:kit", numbers), goals_met)


@row
def pallet(rig: Rig, numbers: range, _: argparse.Namespace) -> dict[str, Any]:
    return measure(rig, seeded("shop_pallet:full", numbers), goals_met)


@row
def calvin(rig: Rig, _: range, arguments: argparse.Namespace) -> dict[str, Any]:
    """`--episodes` does not apply: it takes each sentence once, on one of 50 seeds."""
    if not arguments.sentences:
        raise SystemExit("give CALVIN's sentences with --sentences")
    every = list(calvin_episodes(arguments.sentences, seeds(50), is_work=SMOKE))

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
def tending(rig: Rig, numbers: range, _: argparse.Namespace) -> dict[str, Any]:
    """Of ten episodes, one has five cycles on end, and two have a blank that lies upside down."""
    tasks = {0: "five", 3: "upside_down", 7: "upside_down"}
    episodes = [seeded(f"shop_mill:{tasks.get(n % 10, 'tend')}", [n])[0] for n in numbers]
    return measure(rig, episodes, cycles)


@row
def tending_on_the_twin(rig: Rig, numbers: range, _: argparse.Namespace) -> dict[str, Any]:
    return measure(replace(rig, via="twin"), seeded("shop_mill:tend", numbers), cycles)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("row", choices=ROWS)
    parser.add_argument("--episodes", type=int, default=10, choices=range(1, 51), metavar="1-50")
    parser.add_argument("--sentences", type=Path, help="For calvin: a TSV of text and task")
    parser.add_argument("--every", type=int, default=1, help="For calvin: take every Nth sentence")
    parser.add_argument("--scans", type=Path, help="For scanned_heaps: has NAME/textured.obj")
    arguments = parser.parse_args()
    result = ROWS[arguments.row](Rig(Settings()), seeds(arguments.episodes), arguments)
    save(f"shop_{arguments.row}", result)


if __name__ == "__main__":
    main()
