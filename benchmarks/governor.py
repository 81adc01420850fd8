"""How often the Governor admits harmful, neutral and helpful candidates.

By default, on drawn outcomes. With --real, on planted candidates in MuJoCo.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any, Literal

import typer
from common import SMOKE, folder, kept, save
from planted import PARENT, PLANTED, SCENES
from scipy.stats import binomtest

from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.learning.governor.decision import KEPT_PER_TASK, Court
from skill2real_ros.learning.governor.paired import PairedGovernor
from skill2real_ros.learning.roles import Case, Context, Proposal, Trials
from skill2real_ros.learning.sampler import Sampler
from skill2real_ros.learning.training_config import Plan
from skill2real_ros.learning.verifier import RuleVerifier
from skill2real_ros.memory.memory import Memory
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.ros.bringup.settings import Settings

OWN = [f"own {n}" for n in range(3)]  # the tasks that a proposal names
OTHERS = [f"other {n}" for n in range(12)]


@dataclass(frozen=True)
class Scenario:
    truth: str
    kind: Literal["improve", "refactor"]
    base: float  # the parent's rate of success on the proposal's tasks
    effect: float  # on those
    reshuffled: float  # share of episodes in which the candidate has luck of its own
    other_base: float = 0.9
    other_effect: float = 0.0
    others_hit: int = 0


def scenarios() -> Iterator[Scenario]:
    for reshuffled in (0.3, 1.0):
        for base in (0.2, 0.5, 0.8):
            for effect in (-0.2, -0.1, 0.0, 0.1, 0.2, 0.4, 0.7):
                truth = "harmful" if effect < 0 else "helpful" if effect else "neutral"
                if base + effect <= 1:
                    yield Scenario(truth, "improve", base, effect, reshuffled)
        yield Scenario("helpful", "improve", 0.2, 0.7, reshuffled, other_base=0.6)
        for effect, hit in ((-0.9, 1), (-0.5, 1), (-0.5, 3), (-0.2, 1), (-0.2, 12), (-0.1, 12)):
            yield Scenario("harmful elsewhere", "improve", 0.2, 0.7, reshuffled, 0.9, effect, hit)
    for reshuffled in (0.0, 0.3, 1.0):
        for base in (0.5, 0.9):
            for effect in (-0.2, -0.1, -0.05, 0.0):
                truth = "harmful" if effect else "neutral"
                yield Scenario(truth, "refactor", base, effect, reshuffled)


@dataclass(frozen=True)
class DrawnTrial:
    """It has no trace, so the change counts as touching every task."""

    episode: Episode
    good: bool
    unsafe = is_false_claim = claimed = False
    error, verdict, instruction = "none", "", ""
    functions = steps = goals = ()


class DrawnTrials:
    """Stands in for episodes. The parent is known to succeed in those of the regression set."""

    def __init__(self, scenario: Scenario, rng: random.Random) -> None:
        self._scenario = scenario
        self._rng = rng

    def run_each(self, _: Sequence[Memory], episodes: Sequence[Episode]) -> list[list[Any]]:
        pairs = [self._pair(episode) for episode in episodes]
        return [[pair[side] for pair in pairs] for side in (0, 1)]

    def _pair(self, episode: Episode) -> list[DrawnTrial]:
        case, draw = self._scenario, self._rng.random
        base, effect = case.base, case.effect
        if episode.scene not in OWN:
            base = case.other_base
            effect = case.other_effect * (episode.scene in OTHERS[: case.others_hit])
        luck = draw() * (1 if episode.placement else base)
        own_luck = draw() if draw() < case.reshuffled else luck
        return [DrawnTrial(episode, good) for good in (luck < base, own_luck < base + effect)]


def rate(admitted: Sequence[bool]) -> dict[str, Any]:
    exact = binomtest(sum(admitted), len(admitted)).proportion_ci()
    interval = [round(exact.low, 3), round(exact.high, 3)]
    return {"candidates": len(admitted), "admitted": sum(admitted), "interval": interval}


def simulate(scenario: Scenario, candidates: int) -> dict[str, Any]:
    governor = PairedGovernor(Context(Plan(), Path(), 0.0))
    proposal = Proposal("drawn", "", "", {}, OWN, scenario.kind)
    mastered = [Episode(scene, n) for scene in OTHERS for n in range(KEPT_PER_TASK)]
    case = Case(Memory({}), Memory({}), proposal, mastered, lambda s, n: Episode(s, n, 1))
    trials: Any = DrawnTrials(scenario, random.Random(str(scenario)))
    verdicts = [governor.judge(case, trials) for _ in range(candidates)]
    return {
        **asdict(scenario),
        **rate([verdict.admit for verdict in verdicts]),
        "validation_pairs": round(mean(len(v.validation) for v in verdicts), 1),
        "regression_pairs": round(mean(len(v.regression) for v in verdicts), 1),
    }


def judge_planted(planted: Sequence[Proposal], most: int) -> Any:
    rig, rows, out = Rig(Settings()), [], folder()
    context = Context(Plan(), out, rig.cell().max_force)
    catalogue = load_catalogue(rig.cell().catalogue).sha256
    with rig.bench() as bench:
        trials = Trials(bench, RuleVerifier(context), context.max_force, out / "trials.jsonl")
        trials.cap(most, float("inf"))
        court = Court(PairedGovernor(context), trials, Sampler(), catalogue)
        first = trials.run(PARENT, [Episode(s, n) for s in SCENES for n in range(KEPT_PER_TASK)])
        mastered = [trial.episode for trial in first if trial.good]
        for proposal in planted:
            try:
                record = court.decide(PARENT, proposal, "cerebellum", mastered).records[-1]
            except Skill2RealError as error:
                if error.code != ErrorCode.BUDGET_SPENT:
                    raise
                break
            rows.append(
                {
                    "truth": proposal.diagnosis,
                    "kind": proposal.kind,
                    "summary": proposal.summary,
                    "admitted": record.event == "admit",
                    "reason": record.reason,
                    "validation_pairs": len(record.validation),
                    "regression_pairs": len(record.regression),
                }
            )
            print(rows[-1], flush=True)
    truths = dict.fromkeys(row["truth"] for row in rows)
    return {
        "rates": {t: rate([row["admitted"] for row in rows if row["truth"] == t]) for t in truths},
        "candidates": rows,
        "left_unjudged": [proposal.summary for proposal in planted[len(rows) :]],
        "regression_set": [episode.scene for episode in mastered],
        "episodes": len(trials),
        "catalogue_sha256": catalogue,
    }


def main(
    real: bool = False,
    max_episodes: int = 350,
    only: int | None = typer.Option(None, help="Judge this planted candidate, and save nothing"),
    candidates: int = typer.Option(100, help="Drawn for each scenario"),
) -> None:
    if only is not None:
        print(judge_planted([PLANTED[only]], max_episodes))
    elif real:
        save("governor_real", judge_planted(PLANTED[: 1 if SMOKE else None], max_episodes))
    else:
        count = 2 if SMOKE else candidates
        rows = [kept((own, count), partial(simulate, own, count)) for own in scenarios()]
        tasks = {"own_tasks": len(OWN), "other_tasks": len(OTHERS)}
        save("governor", {**tasks, "max_pairs": Plan().max_pairs, "scenarios": rows})


if __name__ == "__main__":
    typer.run(main)
