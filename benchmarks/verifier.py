"""How often the Verifier names the cause that was planted."""

from collections import Counter

import typer
from common import save
from planted_faults import FAULTS
from scipy.stats import binomtest

from skill2real_ros.cli.options import parse_numbers
from skill2real_ros.evaluation.causes import diagnose
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.ros.bringup.settings import Settings

JOINT_TASKS = (0, 1, 7, 11, 20, 21, 28, 33, 39)


def main(states: str = "10-11", workers: int = 2) -> None:
    """The rules were written on state 0. A fault that did no harm is left out."""
    rig = Rig(Settings(), workers=workers)
    cases = sorted(
        (
            (task, state, f)
            for f in FAULTS
            for task in f.tasks
            for state in parse_numbers(states, "")
        ),
        key=lambda case: case[0],
    )
    rows = []
    with rig.bench() as bench:
        rollouts = bench.run([fault.job(task, state) for task, state, fault in cases])
        for (task, state, fault), rollout in zip(cases, rollouts, strict=True):
            if found := diagnose(rollout.outcome, rollout.evidence, rig.cell().max_force):
                rows.append((task in JOINT_TASKS, fault.cause, found.beneath or found.cause))
            if not found or fault.cause not in (found.cause, found.beneath):
                print(task, state, fault.cause, "->", found, rollout.record.message, flush=True)
    right = sum(planted == named for _, planted, named in rows)
    interval = binomtest(right, len(rows)).proportion_ci()
    at_joints = [planted == named for at_joint, planted, named in rows if at_joint]
    mistakes = Counter(f"{planted} as {named}" for _, planted, named in rows if planted != named)
    result = {
        "states": states,
        "faults": len(FAULTS),
        "causes": len({fault.cause for fault in FAULTS}),
        "episodes": len(cases),
        "failed": len(rows),
        "named": right,
        "interval": [round(interval.low, 3), round(interval.high, 3)],
        "failed_at_joints": len(at_joints),
        "named_at_joints": sum(at_joints),
        "mistakes": dict(mistakes.most_common()),
    }
    save("verifier", result)


if __name__ == "__main__":
    typer.run(main)
