"""Faults at random moments of real tasks on the twin, and one stack's resources over hours.

    python benchmarks/endurance.py --faults 1000 --minutes 120

Most faults strike the first stack, which is never restarted, so one run gives both figures.
A later run adds to the trials of one that was cut short. Resources are those of the longest.
"""

import argparse
import json
import math
import random
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from common import FIRST_SEED, FIRST_STATE, folder, save
from endurance_shift import Shift
from endurance_verdicts import KILL, course, misses, tally

from skill2real_ros.core.files import find, sha256
from skill2real_ros.core.outputs import write_whole
from skill2real_ros.evaluation.runners.over_ros import private_stack
from skill2real_ros.memory.store import load_memory
from skill2real_ros.ros.bringup.settings import Settings


class Post(NamedTuple):
    scene: str
    robot: str
    share: float  # of the faults
    states: range
    first: tuple[str, ...] = ()  # faults and targets that only this one has, or has in its own way


class Quota(NamedTuple):
    faults: int
    minutes: float  # the least, on end
    at_most: float  # minutes, in this run


class Run(NamedTuple):
    trials: list[dict[str, Any]]
    shifts: list[dict[str, Any]]  # one for each time that the stack was started


SEEDS, STATES = range(FIRST_SEED, FIRST_SEED + 50), range(FIRST_STATE, FIRST_STATE + 10)
POSTS = {
    "jaws": Post("tabletop:sort", "", 0.92, SEEDS),
    "cup": Post("shop_suction:one", "", 0.04, SEEDS, ("vacuum", "cell/signals")),
    "franka": Post("libero_90:46", "fr3", 0.04, STATES, (KILL, "protective_stop")),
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


def read(path: Path) -> list[dict[str, Any]]:
    """A journal, which loses a last line that was cut short."""
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    write_whole(path, "".join(f"{line}\n" for line in lines).encode())
    return list(map(json.loads, lines))


def append(path: Path, entry: dict[str, Any]) -> None:
    with path.open("a") as journal:
        print(json.dumps(entry), file=journal)


def serve(post: Post, settings: Settings, only: list[str], quota: Quota, key: str) -> Run:
    """What the journals lack of the quota, on one stack."""
    trials_at, shifts_at = folder() / f"{key}.jsonl", folder() / f"{key}.shifts.jsonl"
    trials, shifts = read(trials_at), read(shifts_at)
    done, states = tally(trials)["faults"], islice(cycle(post.states), len(trials), None)
    minutes = 0 if any(own["minutes"] >= quota.minutes for own in shifts) else quota.minutes
    if shifts and not (quota.at_most and (minutes or done < quota.faults)):
        return Run(trials, shifts)
    cell, seed = settings.load_cell(), f"{post.scene} {len(trials)}"
    with (
        private_stack(settings) as (stack, node),
        closing(Shift(stack, node, cell, post.scene, partial(next, states), seed)) as shift,
    ):
        kinds = shift.kinds(kills=KILL in post.first)
        chosen = [kind for kind in kinds if not only or ":".join(kind) in only]
        if not chosen:
            raise SystemExit(f"--only takes some of {' '.join(map(':'.join, kinds))}")
        try:
            for number, kind in enumerate(islice(order(chosen, post), done, quota.faults)):
                if shift.minutes >= quota.at_most:
                    break
                due = minutes * number / (quota.faults - done)  # so that the load is even
                shift.work(lambda: shift.minutes >= due, False)  # noqa: B023
                while True:
                    trials.append(trial := shift.trial(*kind))
                    append(trials_at, trial)
                    print(f"{shift.minutes:.2f}", *misses(trial), *trial.values(), flush=True)
                    if trial["ending"] != "starved":
                        break
                    if tally(trials)["starved"] > 5 + _MOST_STARVED * len(trials):
                        raise SystemExit("this computer is too busy; lengthen --watchdog")
            if minutes:
                shift.work(lambda: shift.minutes >= min(minutes, quota.at_most), False)
        finally:
            append(shifts_at, shift.record() | {"kinds": kinds})
    return Run(trials, read(shifts_at))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=50)
    parser.add_argument("--minutes", type=float, default=0, help="The least for the first stack")
    parser.add_argument(
        "--at-most", type=float, default=math.inf, metavar="MINUTES",
        help="Begin no trial after so long, shared as the faults are, and store what there is",
    )  # fmt: skip
    parser.add_argument("--stacks", nargs="+", choices=POSTS, default=list(POSTS))
    parser.add_argument("--only", nargs="+", default=[], metavar="TARGET:FAULT")
    parser.add_argument("--memory", default="default")
    parser.add_argument(
        "--watchdog", nargs=3, type=float, metavar=("SENSORS", "CAMERAS", "NODES"),
        help="Seconds, in place of the cells' own, for a busy computer",
    )  # fmt: skip
    given = parser.parse_args()
    if min(given.faults, given.minutes, given.at_most) < 0:
        parser.error("--faults, --minutes and --at-most cannot be negative")
    memory, runs = load_memory(given.memory).sha256, {}
    for name in given.stacks:
        post, minutes = POSTS[name], 0 if runs else given.minutes
        share = post.share / sum(POSTS[own].share for own in given.stacks)
        quota = Quota(round(given.faults * share), minutes, given.at_most * share)
        key = sha256(repr((name, given.watchdog, given.only, memory)))[:12]
        settings = settings_of(post, given.watchdog, given.memory)
        runs[name] = serve(post, settings, given.only, quota, key)
    save("endurance", summary(runs) | {"memory_sha256": memory, "first_seed": FIRST_SEED})


def summary(runs: dict[str, Run]) -> dict[str, Any]:
    trials = [trial | {"stack": name} for name, run in runs.items() for trial in run.trials]
    kinds = sorted({(trial["kind"], trial["fault"]) for trial in trials})
    samples = max(next(iter(runs.values())).shifts, key=lambda own: own["minutes"])["samples"]
    return tally(trials) | {
        "kinds": {
            " ".join(kind): tally([t for t in trials if (t["kind"], t["fault"]) == kind])
            for kind in kinds
        },
        "misses": [{"misses": misses(trial)} | trial for trial in trials if misses(trial)],
        "stacks": {name: account(POSTS[name], run) for name, run in runs.items()},
        "resources": course(samples) if samples else {},
    }


def account(post: Post, run: Run) -> dict[str, Any]:
    def total(key: str) -> Counter[str]:
        return sum((Counter(own[key]) for own in run.shifts), Counter())

    tried, last = {(trial["kind"], trial["fault"]) for trial in run.trials}, run.shifts[-1]
    return {
        "scene": post.scene,
        "faults": tally(run.trials)["faults"],
        "minutes": [round(own["minutes"], 1) for own in run.shifts],
        "untried": [" ".join(kind) for kind in last["kinds"] if tuple(kind) not in tried],
        "tasks_with_no_fault": total("tasks"),
        "their_troubles": dict(total("troubles").most_common(10)),
        "watchdog": last["watchdog"],
    }


if __name__ == "__main__":
    main()
