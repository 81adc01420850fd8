"""The search that writes skills, with and without the Verifier and the Governor, over five seeds.

MODELS is as for `mechanisms.py`. A second call goes on where the first stopped.
"""

from functools import partial
from pathlib import Path
from typing import Any

import typer
from common import save
from learning import CONDITIONS, difference, figure
from mechanisms import QUICK, fresh, kept, score, setting, teach, train, write_job

from skill2real_ros.memory.store import load_memory

# With no Governor a run does not end early, so all have the one round in which a skill is written.
OPTIONS = f"{QUICK} --cerebellum-rounds 1 --brain-rounds 1"


def run(job: Path, condition: str, seed: int, states: str) -> dict[str, Any]:
    out = fresh(job.with_name(f"{condition}-{seed}"))
    ablated = [word for role, own in CONDITIONS[condition].items() for word in (f"--{role}", own)]
    trained = train(job, out, "--seed", seed, *ablated, *OPTIONS.split())
    sha256 = load_memory(out / "memory").sha256  # equal memories have equal episodes
    scored = kept(job.with_name(f"{sha256}.json"), partial(score, job, out / "memory", states))
    return trained | {"memory_sha256": sha256} | scored


def main(models: Path, out: Path, name: str, seeds: int = 5, states: str = "1010-1014") -> None:
    teach(job := write_job(name, models.resolve(), out.resolve()))
    runs: dict[str, list[dict[str, Any]]] = {condition: [] for condition in CONDITIONS}
    for seed in range(seeds):
        for condition, own in runs.items():
            file = job.with_name(f"{condition}-{seed}.json")
            own.append(kept(file, partial(run, job, condition, seed, states)))
    # The episodes of one run are alike, so runs are what the intervals resample.
    outcomes = {condition: [each["outcomes"] for each in own] for condition, own in runs.items()}
    results = {
        key: figure(own) | {"against_full": difference(own, outcomes["full"]), "runs": runs[key]}
        for key, own in outcomes.items()
    }
    given = {"mechanism": name, "train": OPTIONS, "states": states}
    save("invention_ablations", given | setting() | results)


if __name__ == "__main__":
    typer.run(main)
