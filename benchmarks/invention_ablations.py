"""The search that writes skills, with and without the Verifier and the Governor.

MODELS is as for `mechanisms.py`. The Governor has no part in a search, so runs that differ only in
it share theirs, and their seconds do not compare.
"""

import pickle
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import typer
from common import FIRST_SEED, folder, fresh, kept, save
from learning import CONDITIONS, difference, figure
from mechanisms import QUICK, score, teach, train, write_job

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


def run(job: Path, condition: str, seed: int) -> dict[str, Any]:
    out = fresh(job.with_name(f"{condition}-{seed}"))
    ablated = [word for role, own in CONDITIONS[condition].items() for word in (f"--{role}", own)]
    verifier, config = CONDITIONS[condition].get("verifier", "rules"), job.with_name("plan.yaml")
    config.write_text(f"rehearsals: {REHEARSALS}")
    with shared(job.with_name(f"search-{verifier}-{seed}")):
        trained = train(job, out, "--seed", seed, "--config", config, *ablated, *OPTIONS.split())
    sha256 = load_memory(out / "memory").sha256  # equal memories have equal episodes
    scored = kept(sha256, partial(score, job, out / "memory", FIRST_SEED + 10, 5))
    return trained | {"memory_sha256": sha256} | scored


def main(models: Path, name: str = "faucet", seeds: int = 5) -> None:
    teach(job := write_job(name, models.resolve(), folder() / name))
    runs: dict[str, list[dict[str, Any]]] = {condition: [] for condition in CONDITIONS}
    for seed in range(seeds):
        for condition, own in runs.items():
            own.append(kept((name, condition, seed), partial(run, job, condition, seed)))
    # The episodes of one run are alike, so runs are what the intervals resample.
    outcomes = {condition: [each["outcomes"] for each in own] for condition, own in runs.items()}
    results = {
        key: figure(own) | {"against_full": difference(own, outcomes["full"]), "runs": runs[key]}
        for key, own in outcomes.items()
    }
    given = {"mechanism": name, "train": OPTIONS, "rehearsals": REHEARSALS}
    save("invention_ablations", given | results)


if __name__ == "__main__":
    typer.run(main)
