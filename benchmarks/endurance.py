"""Faults at random moments of real tasks on the twin, and one stack's resources over hours.

    python benchmarks/endurance.py --faults 1000 --minutes 120

Most faults strike the first stack, which is never restarted, so one run gives both figures.
A run that was cut short keeps its trials, but that stack's minutes begin again.
"""

import argparse
import json
import random
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from typing import Any, NamedTuple

import yaml
from common import FIRST_SEED, FIRST_STATE, folder, kept, save
from endurance_shift import Shift
from endurance_verdicts import KILL, course, misses, tally

from skill2real_ros.core.files import find, sha256
from skill2real_ros.evaluation.runners.over_ros import private_stack
from skill2real_ros.memory.store import load_memory
from skill2real_ros.ros.bringup.settings import Settings


class Post(NamedTuple):
    scene: str
    robot: str
    share: float  # of the faults
    states: range
    first: tuple[str, ...] = ()  # faults and targets that only this one has, or has in its own way


SEEDS, STATES = range(FIRST_SEED, FIRST_SEED + 50), range(FIRST_STATE, FIRST_STATE + 10)
POSTS = {
    "jaws": Post("tabletop:sort", "", 0.85, SEEDS),
    "cup": Post("shop_suction:one", "", 0.07, SEEDS, ("vacuum", "cell/signals")),
    "franka": Post("libero_90:46", "fr3", 0.08, STATES, (KILL, "protective_stop")),
}
_MOST_STARVED = 0.5  # share of the trials


def settings_of(post: Post, watchdog: list[float] | None, memory: str) -> Settings:
    settings = Settings(target="twin", robot=post.robot, memory=memory).for_scene(post.scene)
    if not watchdog:
        return settings
    cell = yaml.safe_load(find(settings.cell, "cell", "config/cells", ".yaml").read_text())
    cell["watchdog"] = dict(zip(("sensors", "cameras", "nodes"), watchdog, strict=True))
    (path := folder() / f"{settings.cell}.yaml").write_text(yaml.safe_dump(cell, sort_keys=False))
    return replace(settings, cell=str(path))


def order(kinds: list[tuple[str, str]], post: Post) -> Iterator[tuple[str, str]]:
    """Rounds of every kind, in which the post's own come first and last."""
    draw, own = random.Random(0), [kind for kind in kinds if set(kind) & set(post.first)]
    for part in cycle([own, [kind for kind in kinds if kind not in own], own]):
        yield from draw.sample(part, len(part))


def serve(
    post: Post, settings: Settings, only: list[str], faults: int, minutes: float, key: str
) -> dict[str, Any]:
    path = folder() / f"{key}.jsonl"
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    path.write_text("".join(f"{line}\n" for line in lines))  # without one that was cut short
    trials = list(map(json.loads, lines))
    done, states = tally(trials)["faults"], islice(cycle(post.states), len(trials), None)
    with private_stack(settings) as (stack, node), path.open("a") as journal:
        cell, seed = settings.load_cell(), f"{post.scene} {len(trials)}"
        with closing(Shift(stack, node, cell, post.scene, partial(next, states), seed)) as shift:
            kinds = shift.kinds(kills=KILL in post.first)
            chosen = [kind for kind in kinds if not only or ":".join(kind) in only]
            if not chosen:
                raise SystemExit(f"--only takes some of {' '.join(map(':'.join, kinds))}")
            for number, kind in enumerate(islice(order(chosen, post), done, faults)):
                due = minutes * number / (faults - done)  # so that the load is even
                shift.work(lambda: shift.minutes >= due, False)  # noqa: B023
                while True:
                    trials.append(trial := shift.trial(*kind))
                    print(json.dumps(trial), file=journal, flush=True)
                    print(f"{shift.minutes:.2f}", *misses(trial), *trial.values(), flush=True)
                    if trial["ending"] != "starved":
                        break
                    if tally(trials)["starved"] > 5 + _MOST_STARVED * len(trials):
                        raise SystemExit("this computer is too busy; lengthen --watchdog")
            if minutes:
                shift.work(lambda: shift.minutes >= minutes, False)
    return {
        "trials": trials,
        "untried": [
            " ".join(k) for k in kinds if k not in {(t["kind"], t["fault"]) for t in trials}
        ],
        "tasks_with_no_fault": shift.tasks,
        "their_troubles": dict(shift.troubles.most_common(10)),
        "watchdog": cell.watchdog.model_dump(),
        "samples": shift.samples,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=50)
    parser.add_argument("--minutes", type=float, default=0, help="The least for the first stack")
    parser.add_argument("--stacks", nargs="+", choices=POSTS, default=list(POSTS))
    parser.add_argument("--only", nargs="+", default=[], metavar="TARGET:FAULT")
    parser.add_argument("--memory", default="default")
    parser.add_argument(
        "--watchdog", nargs=3, type=float, metavar=("SENSORS", "CAMERAS", "NODES"),
        help="Seconds, in place of the cells' own, for a busy computer",
    )  # fmt: skip
    given = parser.parse_args()
    if given.faults < 0 or given.minutes < 0:
        parser.error("--faults and --minutes cannot be negative")
    memory, runs = load_memory(given.memory).sha256, {}
    for name in given.stacks:
        post, minutes = POSTS[name], 0 if runs else given.minutes
        faults = round(given.faults * post.share / sum(POSTS[own].share for own in given.stacks))
        key = sha256(repr((post, given.watchdog, given.only, memory)))[:12]
        settings = settings_of(post, given.watchdog, given.memory)
        work = partial(serve, post, settings, given.only, faults, minutes, key)
        runs[name] = kept((key, faults, minutes), work)
    save("endurance", summary(runs) | {"memory_sha256": memory, "first_seed": FIRST_SEED})


def summary(runs: dict[str, dict[str, Any]]) -> dict[str, Any]:
    trials = [trial | {"stack": name} for name, run in runs.items() for trial in run["trials"]]
    kinds = sorted({(trial["kind"], trial["fault"]) for trial in trials})
    samples = next(iter(runs.values()))["samples"]
    return tally(trials) | {
        "kinds": {
            " ".join(kind): tally([t for t in trials if (t["kind"], t["fault"]) == kind])
            for kind in kinds
        },
        "misses": [{"misses": misses(trial)} | trial for trial in trials if misses(trial)],
        "stacks": {
            name: {"scene": POSTS[name].scene, "faults": tally(run["trials"])["faults"]}
            | {key: own for key, own in run.items() if key not in ("trials", "samples")}
            for name, run in runs.items()
        },
        "resources": course(samples) if samples else {},
    }


if __name__ == "__main__":
    main()
