"""The search that writes skills, with and without the Verifier and the Governor, over five seeds.

MODELS is as for `mechanisms.py`. A second call goes on where the first stopped. The Governor has no
part in a search, so runs that differ only in it share theirs, and their seconds do not compare.
"""

import pickle
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import typer
from common import save
from learning import CONDITIONS, difference, figure
from mechanisms import QUICK, fresh, kept, score, setting, teach, train, write_job

from skill2real_ros.learning.invention.inventor import Inventor
from skill2real_ros.memory.store import load_memory

# With no Governor a run does not end early, so all have the one round in which a skill is written.
OPTIONS = f"{QUICK} --cerebellum-rounds 1 --brain-rounds 1"
REHEARSALS = 100  # for each search; with the Verifier, most mechanisms need fewer


def shared(stem: Path) -> Any:
    """Keeps what each search proposes, in files whose names begin with `stem`."""
    invent = Inventor._invent

    def once(
        self: Any, memory: Any, layer: Any, name: str, trial: Any, tries: int, *rest: Any
    ) -> Any:
        file = stem.with_name(f"{stem.name}-{memory.sha256[:12]}-{layer}-{tries}.pickle")
        if not file.exists():
            file.write_bytes(pickle.dumps(invent(self, memory, layer, name, trial, tries, *rest)))
        return pickle.loads(file.read_bytes())

    return patch.object(Inventor, "_invent", once)


def run(job: Path, condition: str, seed: int, states: str) -> dict[str, Any]:
    out = fresh(job.with_name(f"{condition}-{seed}"))
    ablated = [word for role, own in CONDITIONS[condition].items() for word in (f"--{role}", own)]
    verifier, config = CONDITIONS[condition].get("verifier", "rules"), job.with_name("plan.yaml")
    config.write_text(f"rehearsals: {REHEARSALS}")
    with shared(job.with_name(f"search-{verifier}-{seed}")):
        trained = train(job, out, "--seed", seed, "--config", config, *ablated, *OPTIONS.split())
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
    given = {"mechanism": name, "train": OPTIONS, "rehearsals": REHEARSALS, "states": states}
    save("invention_ablations", given | setting() | results)


if __name__ == "__main__":
    typer.run(main)
