"""LIBERO-Pro Long, which is held out: run it only on a final memory.

Nothing finer than a suite's total leaves here. A run is counted as soon as it begins, in
results/pro_long_runs.json. Going on with one that was stopped is no new run.
"""

import argparse
from collections.abc import Sequence
from typing import Any

import stored
from common import SMOKE, kept, save, stamp
from episodes import figures, run
from success import TOTALS

from skill2real_ros.evaluation.episode import Episode, EpisodeRecord
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.suites.registry import find_suite

SUITES = ("libero_10_swap", "libero_10_task")
STATES = range(10)
LEDGER = "pro_long_runs"


def count_run() -> int:
    """Its place in the ledger."""
    runs, now = (stored.load(LEDGER) or {"runs": []})["runs"], stamp()
    begun = {"host": now["host"], "date": now["date"], "memory_sha256": now["memories"]["default"]}
    stored.write(LEDGER, {"runs": [*runs, begun]})
    return len(runs)


def totals(records: Sequence[EpisodeRecord]) -> dict[str, Any]:
    whole = figures(records)
    return {key: whole[key] for key in (*TOTALS, "verdicts", "tasks_sha256")}


def measure(suites: Sequence[str], states: range) -> None:
    scenes = {s: [f"{s}:{task}" for task in range(find_suite(s).size())] for s in suites}
    episodes = [Episode(scene, n) for own in scenes.values() for scene in own for n in states]
    number = kept("number", count_run)
    setting, records = run(Rig(Settings()), episodes, held_out=True)
    whole, ledger = totals(records), stored.load(LEDGER)
    assert ledger
    ledger["runs"][number] |= {key: whole[key] for key in ("episodes", "successes", "false_claims")}
    stored.write(LEDGER, ledger)
    halves = {s: totals([r for r in records if r.scene in own]) for s, own in scenes.items()}
    save("pro_long", setting | whole | halves)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.parse_args()
    if SMOKE:
        parser.error("it is held out, so it has no smoke run")
    measure(SUITES, STATES)


if __name__ == "__main__":
    main()
