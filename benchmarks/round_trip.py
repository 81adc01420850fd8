"""A failure on the twin, recorded, recreated, trained on, and tried on the twin again.

The scene is staged: a block stands beside a clip, where the starter would put a finger.
"""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import typer
import yaml
from common import folder, fresh, kept, save
from twin_recording import PATIENT, recording, skill2real, twin

from skill2real_ros.core.files import share_dir
from skill2real_ros.evaluation.runners.over_ros import RemoteWorld
from skill2real_ros.memory.store import load_memory
from skill2real_ros.ros.interfaces.skills import SkillsClient

INSTRUCTION = "put the clip in the tray"
STAGED = [
    {"name": "clip", "at": [0.52, -0.05], "yaw": 0.3},
    {"name": "large block", "at": [0.5096, -0.0166], "yaw": 0.3},
    {"name": "nut", "at": [0.6, 0.12], "yaw": 0.0},
]


def stage(out: Path) -> str:
    """The scene that the twin shows. Nothing after the first run may read it."""
    config = share_dir() / "config"
    cell, job = (
        yaml.safe_load((config / kind / "tabletop.yaml").read_text()) for kind in ("cells", "jobs")
    )
    task = {"instruction": INSTRUCTION, "placed": STAGED, "goals": {"clip": "tray"}}
    parts = {own["name"]: job["parts"][own["name"]] for own in STAGED}
    parts["nut"]["mesh"] = str(config / "jobs" / parts["nut"]["mesh"])
    job |= {"cell": "cell.yaml", "parts": parts, "tasks": {"staged": task}}
    out.mkdir(parents=True, exist_ok=True)
    (out / "cell.yaml").write_text(yaml.safe_dump(cell | {"watchdog": PATIENT}, sort_keys=False))
    (out / "staged.yaml").write_text(yaml.safe_dump(job))
    return f"{out / 'staged.yaml'}:staged"


def on_the_twin(scene: str, memory: str, bag: Path | None = None) -> dict[str, Any]:
    with twin(scene, 0, memory) as node:
        with recording(node, bag) if bag else nullcontext():
            outcome = SkillsClient(node).run_task(INSTRUCTION)
        success = RemoteWorld(node).finish()[0].success
    return {"success": success, "verdict": outcome.verdict, "message": outcome.message}


def main() -> None:
    out = folder()
    scene, job, learned = stage(out), out / "recreated.yaml", str(out / "run" / "memory")
    task = ["--suite", job, "--tasks", "recorded", "--workers", 1]
    brief = "--cerebellum-rounds 1 --brain-rounds 0 --rollouts 1 --keep none --curve-states none"

    def recreate() -> dict[str, Any]:
        placed = skill2real("recreate", out / "bag", "--job", "tabletop", "--out", job)["placed"]
        true = {own["name"]: own["at"] for own in STAGED}
        real = [own for own in placed if own["name"] in true]
        gaps = {own["name"]: np.subtract(own["at"], true[own["name"]]) for own in real}
        off = {name: round(1000 * np.hypot(*gap), 1) for name, gap in gaps.items()}
        return {"mm_off": off, "staged": len(STAGED), "invented": len(placed) - len(real)}

    def attempt() -> dict[str, Any]:
        found = skill2real("attempt", "--memory", "starter", *task, "--states", "0")
        causes = {own["cause"]: own["count"] for own in found["causes"]}
        return {"episodes": found["episodes"], "successes": found["successes"], "causes": causes}

    def train() -> dict[str, Any]:
        options = ["--memory", "starter", *task, *brief.split(), "--videos", 0]
        options += ["--regression-pairs", 0]
        result = skill2real("train", *options, "--out", out / "run", "--resume")
        own = [r for r in load_memory(learned).records if r.author == "search"]
        decisions = [f"{r.event}: {r.summary} ({r.reason})" for r in own]
        return {"episodes": result["episodes"], "decisions": decisions}

    stages: dict[str, Callable[[], dict[str, Any]]] = {
        "before": lambda: on_the_twin(scene, "starter", fresh(out / "bag")),
        "recreated": recreate,
        "attempt": attempt,
        "training": train,
        "after": lambda: on_the_twin(scene, learned),
    }
    save("round_trip", {name: kept(name, run) for name, run in stages.items()})


if __name__ == "__main__":
    typer.run(main)
