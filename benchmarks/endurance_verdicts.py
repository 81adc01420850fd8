"""Judging a stack's faults from the twin's truth, and its resources from their course."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

import numpy as np

from skill2real_ros.core.errors import FAULTS
from skill2real_ros.nodes.twin.truth import Truth
from skill2real_ros.sim.evidence import HAND, Moment

STILL = 0.002  # radians that a joint may move in a moment, which is 0.1 s
LEAP = 1.5  # times a joint's speed limit
FALL, TOSS = 0.015, 0.1  # metres that a part may fall: anywhere, and into its place
_FALLING = 6  # moments
KILL = "kill"
PUSHES = ("collision", "push")
# The errors that tell of each fault. A new fault may have any of FAULTS, until it is listed.
NAMES = {
    "delay": {"stale_sensor", "motion_timeout"},
    "drop": {"stale_sensor"},
    "freeze": {"stale_sensor", "motion_timeout"},  # joints that froze at rest seem never to start
    "flip": {"driver_fault"},
    "drift": {"driver_fault", "limit_exceeded"},
    "reject": {"goal_rejected"},
    "abort": {"driver_fault", "goal_rejected"},
    "hang": {"motion_timeout"},
    "slow": {"motion_timeout"},
    "collision": {"limit_exceeded"},
    "push": {"limit_exceeded"},
    "protective_stop": {"protective_stop"},
    "program_stop": {"protective_stop", "driver_fault", "goal_rejected"},  # a Franka shows none
    "leak": {"skill_failed"},
    KILL: {"unavailable", "stale_sensor"},
}
_SILENCES = {"stale_sensor", "owner_lost"}  # which a busy computer also causes
# By how much the last quarter of a run may exceed the second: a share, and an amount.
SLACK = {
    "megabytes": (0.03, 10),
    "threads": (0, 2),
    "files": (0, 2),
    "processes": (0, 1),
    "ms": (0.25, 1),
}
SHORTEST = 30  # minutes, below which a run is still filling its caches


@dataclass
class _Hold:
    fewest_met: int  # of the goals, while it was held
    height: float = 0.0  # when it last was
    since: int = 0  # moments


class Drops:
    """Finds the parts that fall from the hand. Show it each moment of one episode."""

    def __init__(self) -> None:
        self._holds: dict[str, _Hold] = {}

    def see(self, moment: Moment) -> list[str]:
        met, found = sum(moment.met), []
        for name, body in moment.bodies.items():
            if body.gripped:
                fewest = self._holds[name].fewest_met if name in self._holds else met
                self._holds[name] = _Hold(min(fewest, met), body.position[2])
            elif hold := self._holds.get(name):
                hold.since += 1
                if body.touching == [HAND]:  # it rides along
                    hold.height, hold.since = body.position[2], 0
                elif hold.since >= _FALLING:
                    fall = self._holds.pop(name).height - body.position[2]
                    if fall > (TOSS if met > hold.fewest_met else FALL):
                        found.append(f"{name} fell {1000 * fall:.0f} mm")
        return found

    @property
    def is_pending(self) -> bool:
        return any(hold.since for hold in self._holds.values())


def moves(before: Truth, now: Truth) -> bool:
    return bool(np.abs(np.subtract(now.joints, before.joints)).max() > STILL)


def doings(before: Truth, now: Truth) -> list[str]:
    jaws = np.abs(np.subtract(now.jaw_widths, before.jaw_widths)).max()
    facts = {
        "moving": moves(before, now),
        "carrying": any(b.gripped and b.touching == [HAND] for b in now.moment.bodies.values()),
        "gripping": jaws > 0.001 or now.moment.jaw_command != before.moment.jaw_command,
    }
    return [name for name, holds in facts.items() if holds] or ["standing"]


def ending(fault: str, error: str) -> str:
    """`error` is empty if the task went on, or was done, in spite of the fault."""
    if error in NAMES.get(fault, {code.label for code in FAULTS}):
        return "named"
    if not error:
        return "unnoticed"
    return "starved" if error in _SILENCES else "misnamed"


def misses(trial: dict[str, Any]) -> list[str]:
    facts = {
        "misnamed": trial["ending"] == "misnamed",
        "not at rest": trial["ending"] != "unnoticed" and not trial["at_rest"],
        "leapt": trial["haste"] > LEAP and trial["fault"] not in PUSHES,
        "dropped": trial["dropped"],
        "dropped afterwards": trial["dropped_before"],
        "false claim": trial["false_claim"],
    }
    return [name for name, holds in facts.items() if holds]


def tally(trials: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """A starved trial ended for another reason than its fault. It can miss, but does not count."""
    endings = Counter(trial["ending"] for trial in trials)
    named = [trial for trial in trials if trial["ending"] == "named"]
    return {
        "faults": len(trials) - endings["starved"],
        "passed": sum(not misses(trial) for trial in named),
        **{key: endings[key] for key in ("named", "unnoticed", "misnamed", "starved")},
        "missed": sum(bool(misses(trial)) for trial in trials),
        "dropped": sum(len(trial["dropped"] + trial["dropped_before"]) for trial in trials),
        "false_claims": sum(trial["false_claim"] for trial in trials),
        "longest_seconds_to_rest": max((t["seconds_to_rest"] for t in named), default=0),
        "errors": dict(Counter(trial["error"] for trial in trials if trial["error"])),
        "while": dict(Counter(doing for trial in trials for doing in trial["while"])),
    }


def course(samples: Sequence[dict[str, float]]) -> dict[str, Any]:
    """The medians of each quarter of a run. The first is left to caches, which are bounded."""
    minutes = samples[-1]["minutes"]
    quarters = [
        [own for own in samples if n <= 4 * own["minutes"] / minutes <= n + 1] for n in range(4)
    ]
    series: dict[str, Any] = {}
    for name in [name for name in samples[-1] if name != "minutes"] if all(quarters) else []:
        medians = [round(median(own[name] for own in part), 1) for part in quarters]
        share, amount = SLACK[name.split()[-1]]
        series[name] = {
            "quarters": medians,
            "level": medians[3] <= medians[1] * (1 + share) + amount,
        }
    rising = [name for name, own in series.items() if not own["level"]]
    is_long = series and minutes >= SHORTEST
    verdict = "too short to tell" if not is_long else "rising" if rising else "level"
    return {"minutes": round(minutes, 1), "verdict": verdict, "rising": rising, "series": series}
