"""Learning, and its three roles."""

from collections.abc import Callable

from stored import Result

from drawings.markdown import RATE, binomial, captioned, marked, rate, table
from skill2real_ros.evaluation.statistics import in_words

CONDITIONS = {"full": "Full loop", "no_verifier": "No Verifier", "no_governor": "No Governor"}
MECHANISMS = {
    "drawer": "Drawer",
    "window": "Sliding window",
    "dial": "Dial, a quarter turn",
    "safe": "A safe's hinged door",
    "door": "Door with a sprung latch (two steps)",
    "hatch": "Bolted hatch (two steps)",
    "laptop": "Laptop's lid",
    "faucet": "Faucet, sealed",
    "plunger": "Plunger, sealed",
    "microwave": "Microwave door, sealed",
}


def points(difference: Result) -> str:
    low, high = (round(100 * end) for end in difference["interval"])
    return f"{round(difference['points'])} ({low} to {high})"


def scored(run: Result) -> Result:
    return run | {"successes": sum(run["outcomes"]), "episodes": len(run["outcomes"])}


def condition_of(run: Result) -> str:
    absent = [role for role in ("verifier", "governor") if not run["terms"][role]]
    return CONDITIONS[f"no_{absent[0]}" if absent else "full"]


@captioned
def tuning(learning: Result) -> str:
    rows = [("Starter", *rate(learning["starter"]), "", "")]
    for name, run in learning["runs"].items():
        spent = f"{run['training_episodes']}" + ", and cut short" * bool(run["stopped"])
        rows.append((CONDITIONS[name.rpartition("-")[0]], *rate(run), points(run["gain"]), spent))
    return table(("", *RATE, "gain in points", "training episodes"), rows)


@captioned
def proposers(outside_proposer: Result) -> str:
    runs = outside_proposer["runs"].values()
    rows = [
        (
            condition_of(run),
            run["episodes_spent"],
            *rate(run["panda"]),
            "; ".join(map(points, run.get("against", {}).values())),
        )
        for run in runs
    ]
    trials = {
        "ur5e": "on the UR5e",
        "starters_cerebellum": "with the starter's Cerebellum",
        "starters_brain": "with the starter's Brain",
    }
    full = [run for run in runs if "ur5e" in run]
    for name, words in trials.items():
        for number, run in enumerate(full, 1):
            cells = rate(run[name]) if "episodes" in run[name] else ("does not load", "", "")
            rows.append((f"Full loop {number}, {words}", "", *cells, ""))
    return table(("run", "episodes spent", *RATE, "points against each full loop"), rows)


@captioned
def invented(mechanisms: Result, demonstration: Result) -> str:
    rows = []
    for name, label in MECHANISMS.items():
        if own := mechanisms["rows"].get(name):
            shown = demonstration["rows"].get(name)
            is_short = bool(shown) and not shown["demonstration"]["success"]
            rows.append(
                (
                    marked(label, own),
                    *rate(scored(own)),
                    _effort(own),
                    marked(_effort(shown), shown) + "; it fell short" * is_short if shown else "",
                )
            )
    return table(
        ("", *RATE, "rehearsals; seconds of `train`", "the same, from a demonstration"), rows
    )


def _effort(run: Result) -> str:
    fate = "" if run["admitted"] else "; rejected" if run["decisions"] else "; no skill proposed"
    return f"{run['rehearsals'] or 'not counted'}; {run['train_seconds']}{fate}"


@captioned
def invented_without(invention_ablations: Result) -> str:
    rows = []
    for name, label in CONDITIONS.items():
        runs = (own := invention_ablations[name])["runs"]
        false = {"false_claims": sum(run["false_claims"] for run in runs)}
        spans = [_span([run[k] or 0 for run in runs]) for k in ("rehearsals", "training_episodes")]
        rows.append((label, *rate(own | false), *spans))
    return table(("", *RATE, "rehearsals", "episodes of `train`"), rows)


@captioned
def explained(verifier: Result) -> str:
    rows = [
        (f"All, of {verifier['faults']} faults", *binomial(verifier["named"], verifier["failed"])),
        (
            "With a drawer, door or knob",
            *binomial(verifier["named_at_joints"], verifier["failed_at_joints"]),
        ),
    ]
    return table(("failed episodes", "the planted cause was named", "interval"), rows)


def _is(kind: str, *effects: float) -> Callable[[Result], bool]:
    return lambda own: own["kind"] == kind and own["effect"] in effects


def _others(base: float, hit: int, *effects: float) -> Callable[[Result], bool]:
    wanted = 0.7, base, hit
    return lambda own: (
        (own["effect"], own["other_base"], own["others_hit"]) == wanted
        and own["other_effect"] in effects
    )


CANDIDATES: dict[str, Callable[[Result], bool]] = {
    "10 or 20 points worse": _is("improve", -0.1, -0.2),
    "No better and no worse": _is("improve", 0),
    "Better by 10 points": _is("improve", 0.1),
    "Better by 20 points": _is("improve", 0.2),
    "Better by 40 points": _is("improve", 0.4),
    "Better by 70, and 12 other tasks stay at 90%": _others(0.9, 0, 0),
    "Better by 70, and they stay at 60%": _others(0.6, 0, 0),
    "Better by 70, but one of them loses 50 or 90": _others(0.9, 1, -0.5, -0.9),
    "Better by 70, but one of them loses 20": _others(0.9, 1, -0.2),
    "Better by 70, but all of them lose 10 or 20": _others(0.9, 12, -0.1, -0.2),
    "A refactoring that changes no outcome": lambda s: (
        _is("refactor", 0)(s) and not s["reshuffled"]
    ),
    "One that is as good, but reshuffles episodes": lambda s: (
        _is("refactor", 0)(s) and s["reshuffled"]
    ),
    "One that is 5 points worse": _is("refactor", -0.05),
    "One that is 10 points worse": _is("refactor", -0.1),
}


@captioned
def admitted(governor: Result, governor_real: Result) -> str:
    rows: list[tuple[object, ...]] = []
    for label, fits in CANDIDATES.items():
        own = list(filter(fits, governor["scenarios"]))
        ends = [end for one in own for end in one["interval"]]
        rows.append(
            (
                label,
                _span([one["candidates"] for one in own]),
                _span([100 * one["admitted"] / one["candidates"] for one in own], 1) + "%",
                in_words((min(ends), max(ends))),
                _span([one["validation_pairs"] + one["regression_pairs"] for one in own]),
            )
        )
    for truth, own in governor_real["rates"].items():
        label = marked(f"In MuJoCo: {truth} changes", governor_real)
        rows.append((label, own["candidates"], *binomial(own["admitted"], own["candidates"]), ""))
    return table(
        ("the candidate", "candidates a scenario", "admitted", "interval", "mean pairs"), rows
    )


def _span(values: list[float], digits: int = 0) -> str:
    return " to ".join(dict.fromkeys(f"{end:,.{digits}f}" for end in (min(values), max(values))))


@captioned
def recorded(round_trip: Result) -> str:
    def ended(own: Result) -> str:
        return f"{'Succeeded' if own['success'] else 'Failed'}, and said `{own['verdict']}`"

    scene, attempt, training = (round_trip[own] for own in ("recreated", "attempt", "training"))
    changes = sum(own.startswith("admit") for own in training["decisions"])
    rows = [
        ("The starter, on the twin", ended(round_trip["before"])),
        (
            "`recreate`, from the recording",
            f"{len(scene['mm_off'])} of {scene['staged']} parts, within "
            f"{max(scene['mm_off'].values())} mm, and {scene['invented']} that were not there",
        ),
        (
            "The starter, in that scene",
            f"{attempt['successes']} of {attempt['episodes']} succeeded",
        ),
        ("`train --regression-pairs 0`", f"Admitted {changes}, in {training['episodes']} episodes"),
        ("The trained memory, on the twin", ended(round_trip["after"])),
    ]
    return table(("step", "result"), rows)
