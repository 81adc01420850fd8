"""How often the Verifier names the cause that was planted."""

from collections import Counter
from functools import partial

import typer
from common import SMOKE, kept, save
from planted_faults import FAULTS, Fault
from scipy.stats import binomtest

from skill2real_ros.evaluation.causes import diagnose
from skill2real_ros.evaluation.episode import Bench
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.ros.bringup.settings import Settings

JOINT_TASKS = (0, 1, 7, 11, 20, 21, 28, 33, 39)


def cause_of(bench: Bench, limit: float, fault: Fault, task: int, state: int) -> str:
    """Empty if the fault did no harm."""
    [rollout] = bench.run([fault.job(task, state)])
    found = diagnose(rollout.outcome, rollout.evidence, limit)
    print(task, state, fault.cause, "->", found, rollout.record.message, flush=True)
    return (found.beneath or found.cause) if found else ""


def main(states: int = 1) -> None:
    """The rules were written on state 0, so this begins at 10."""
    cases = [(task, 10 + n, f) for f in FAULTS for task in f.tasks for n in range(states)]
    cases = sorted(cases, key=lambda case: case[0])[: 1 if SMOKE else None]
    rig, rows = Rig(Settings()), []
    limit = rig.cell().max_force
    with rig.bench() as bench:
        for task, state, fault in cases:
            case = fault, task, state
            if named := kept(case, partial(cause_of, bench, limit, *case)):
                rows.append((task in JOINT_TASKS, fault.cause, named))
    right = sum(planted == named for _, planted, named in rows)
    interval = binomtest(right, len(rows)).proportion_ci()
    at_joints = [planted == named for at_joint, planted, named in rows if at_joint]
    mistakes = Counter(f"{planted} as {named}" for _, planted, named in rows if planted != named)
    result = {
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
