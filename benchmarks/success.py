"""The default memory on LIBERO-90: every task briefly, and baskets and trays at length."""

from collections import defaultdict
from statistics import median

import typer
from common import SCENES, measure, save

from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.evaluation.summary import summarize
from skill2real_ros.nodes.table import Settings
from skill2real_ros.sim.tasks import load_task

EVERY_TASK = [f"libero_90:{task}" for task in range(90)]
FEW_STATES, STATES = range(30, 33), range(30, 40)


def main(workers: int = 2) -> None:
    episodes = [
        Episode(scene, state)
        for scene in EVERY_TASK
        for state in (STATES if scene in SCENES else FEW_STATES)
    ]
    run, records = measure(Rig(Settings(), workers=workers), episodes)
    groups = defaultdict(list)
    for record in records:
        groups["libero_90"] += [record] * (record.state in FEW_STATES)
        groups["baskets_and_trays"] += [record] * (record.scene in SCENES)
    result = {key: run[key] for key in ("memory_sha256", "catalogue_sha256")}
    for name, group in groups.items():
        tasks = list(map(load_task, dict.fromkeys(record.scene for record in group)))
        middle = median(record.sim_seconds for record in group)
        result[name] = summarize(group, tasks) | {"median_sim_seconds": middle}
    save("success", result)


if __name__ == "__main__":
    typer.run(main)
