"""The transfer report: how results on a target stand to those in simulation."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from scipy.stats import binomtest, fisher_exact

from skill2real_ros import __version__
from skill2real_ros.core.files import invalid_file
from skill2real_ros.core.journal import Journal
from skill2real_ros.core.names import plain
from skill2real_ros.evaluation.episode import EpisodeRecord
from skill2real_ros.evaluation.statistics import in_words, rounded
from skill2real_ros.perception.recognition.catalogue import Catalogue
from skill2real_ros.transfer.records import PLAIN, SAFETY_STOPS, TrialRecord, journals, recoveries

Trials = Sequence[TrialRecord]
_ALIKE = 0.1  # rates that are shown to be nearer than this are called alike
_Z = 1.96


def read_trials(folder: Path) -> list[TrialRecord]:
    """From `eval --out`, or from `commission`: those of its latest memory and cell."""
    episodes = Journal(EpisodeRecord, folder / "episodes.jsonl").read()
    trials = [_as_trial(episode) for episode in episodes] or journals(folder)[0].read()
    if not trials:
        raise invalid_file(folder, "holds no trials of `commission` and no episodes of `eval`")
    return [trial for trial in trials if trial.setup == trials[-1].setup]


def compare(simulation: Trials, target: Trials, catalogue: Catalogue) -> dict[str, Any]:
    """Only instructions that both sides were given count."""
    shared = {plain(t.instruction) for t in simulation} & {plain(t.instruction) for t in target}
    if not shared:
        why = "no instruction was given in both; `eval --instruction` sets the simulation's"
        raise invalid_file("the two folders", why)
    left_out = sum(plain(t.instruction) not in shared for t in (*simulation, *target))
    simulation, target = (
        [t for t in side if plain(t.instruction) in shared] for side in (simulation, target)
    )
    objects = {words: _object_of(words, catalogue) for words in shared}

    def by(key: Callable[[TrialRecord], str]) -> dict[str, Any]:
        """A condition that was not simulated is set against all of the simulation."""
        return {
            name: _row(
                [t for t in simulation if key(t) == name] or simulation,
                [t for t in target if key(t) == name],
            )
            for name in sorted(set(map(key, target)))
        }

    return {
        "format_version": 1,
        "all": _row(simulation, target),
        "by_object": by(lambda trial: objects[plain(trial.instruction)]),
        "by_condition": by(lambda trial: trial.condition),
        "left_out": left_out,
    }


def is_report(head: bytes) -> bool:
    return head.startswith(b"<!doctype html>") and all(
        mark in head for mark in (b"<h1>Transfer report</h1>", b"<p>Simulation against the target:")
    )


def render(comparison: dict[str, Any]) -> str:
    loader = PackageLoader(__package__)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    environment.filters |= {"percent": "{:.0%}".format, "in_words": in_words}
    return environment.get_template("transfer.html").render(comparison, version=__version__)


def _row(simulation: Trials, target: Trials) -> dict[str, Any]:
    before, after = _side(simulation), _side(target)
    counts = [[side["successes"], side["trials"] - side["successes"]] for side in (before, after)]
    # Newcombe's interval of the difference, from those of the two rates.
    gap = after["rate"] - before["rate"]
    low = gap - math.hypot(
        after["rate"] - after["interval"][0], before["interval"][1] - before["rate"]
    )
    high = gap + math.hypot(
        after["interval"][1] - after["rate"], before["rate"] - before["interval"][0]
    )
    if fisher_exact(counts).pvalue < 0.05:
        verdict = f"the target does {'better' if gap > 0 else 'worse'}"
    elif max(-low, high) < _ALIKE:
        verdict = f"alike, within {100 * _ALIKE:.0f} points"
    else:
        span = f"{100 * low:+.0f} to {100 * high:+.0f} points"
        verdict = f"too few trials to tell them apart: the target may differ by {span}"
    return {"simulation": before, "target": after, "verdict": verdict} | _ratio(before, after)


def _ratio(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    """Katz's interval, with half a trial added so that it holds at 0 and at 100%."""
    if not before["successes"]:
        return {"ratio": None, "ratio_interval": None}
    halves = [(side["successes"] + 0.5, side["trials"] + 1) for side in (before, after)]
    middle = math.log(halves[1][0] / halves[1][1] / (halves[0][0] / halves[0][1]))
    spread = _Z * math.sqrt(sum(1 / wins - 1 / trials for wins, trials in halves))
    ratio = after["rate"] / before["rate"]
    ends = min(ratio, math.exp(middle - spread)), max(ratio, math.exp(middle + spread))
    return {"ratio": round(ratio, 3), "ratio_interval": [round(end, 3) for end in ends]}


def _side(trials: Trials) -> dict[str, Any]:
    wins = [trial for trial in trials if trial.success and not trial.interventions]
    errors = [trial.tracking_error for trial in trials if trial.tracking_error is not None]
    interval = binomtest(len(wins), len(trials)).proportion_ci(method="wilson")
    return {
        "trials": len(trials),
        "successes": len(wins),
        "rate": len(wins) / len(trials),
        "interval": rounded(interval),
        "median_seconds": median(trial.seconds for trial in wins) if wins else None,
        "tracking_error": median(errors) if errors else None,
        "interventions": sum(trial.interventions for trial in trials),
        "recoveries": sum(trial.recoveries for trial in trials),
        "safety_stops": sum(trial.safety_stop for trial in trials),
    }


def _as_trial(episode: EpisodeRecord) -> TrialRecord:
    return TrialRecord(
        condition="randomised" if episode.conditions else PLAIN,
        instruction=episode.instruction,
        success=episode.success,
        error=episode.error,
        seconds=episode.sim_seconds,
        recoveries=recoveries(episode.steps),
        safety_stop=episode.error in SAFETY_STOPS,
    )


def _object_of(instruction: str, catalogue: Catalogue) -> str:
    """The first that it names."""
    names = {plain(n) for name, item in catalogue.items.items() for n in (name, *item.synonyms)}
    places = {name: f" {instruction} ".find(f" {name} ") for name in names}
    named = [name for name, place in places.items() if place >= 0]
    return min(named, key=lambda name: (places[name], -len(name)), default="other")
