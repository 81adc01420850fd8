"""From a mechanism's model to a frozen skill, with no code written: `teach`, `train` and `eval`.

    uv pip install --no-deps --target MODELS metaworld==3.1.1 gymnasium-robotics==1.4.2
    python benchmarks/mechanisms.py MODELS [NAME ...]

The models are other people's, apart from the hatch, and are used unchanged from where they lie.
The list was fixed before the search was written, and it was never debugged on `sealed` ones.
"""

import argparse
import io
import json
import math
import re
import shutil
import sys
import time
from collections import Counter
from contextlib import redirect_stdout, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import yaml
from common import FIRST_SEED, SMOKE, fresh, kept, save_rows
from common import folder as own_folder

from skill2real_ros.cli import app
from skill2real_ros.memory.store import load_memory
from skill2real_ros.suites.jobs.fixtures import read_mechanism

EXAMPLE = Path(__file__).parents[1] / "examples" / "mechanism"
QUICK = "--rollouts 1 --curve-states none --videos 0"  # none of these bears on what is written
MINUTES = 5  # for each mechanism
FACING = -math.pi / 2  # their fronts are at -y


class Entry(NamedTuple):
    source: str
    model: str
    instruction: str
    goal: tuple[float, float]  # of its first joint
    start: float = 0.0
    front: float = 0.5  # metres from the robot's base to its nearest point
    yaw: float = FACING
    sealed: bool = False


MECHANISMS = {
    "drawer": Entry("metaworld", "drawer", "pull the drawer out", (-0.16, -0.11), front=0.55),
    "window": Entry("metaworld", "window_horiz", "slide the window open", (0.14, 0.2), front=0.6),
    "dial": Entry("metaworld", "dial", "give the dial a quarter turn", (1.3, 1.85)),
    "safe": Entry("metaworld", "doorlockB", "open the safe", (-1.5, -1.0), front=0.58),
    "laptop": Entry("metaworld", "laptop", "close the laptop", (1.45, 1.57), front=0.45),
    "door": Entry("robosuite", "door_lock", "open the door", (0.3, 0.4), front=0.62, yaw=0.0),
    "hatch": Entry("example", "hatch", "slide the hatch open", (0.08, 0.12), yaw=0.0),
    "faucet": Entry("metaworld", "faucet", "turn on the faucet", (1.0, 1.57), sealed=True),
    "plunger": Entry(
        "metaworld", "handle_press", "press the plunger down", (-0.1, -0.08), sealed=True
    ),
    "microwave": Entry(
        "kitchen", "microwave", "open the microwave", (-1.0, -0.6), front=0.6, sealed=True
    ),
}


def model_text(entry: Entry, models: Path, lift: float) -> str:
    """An MJCF that only includes the source's own files, and stands them on the table."""
    if entry.source == "metaworld":
        folder = models / "metaworld/assets/objects/assets"
        stem = {"window_horiz": "window", "doorlockB": "doorlock"}.get(entry.model, entry.model)
        assets, chain = folder / f"{stem}_dependencies.xml", folder / f"{entry.model}.xml"
        meshes = textures = folder.parent
    else:
        folder = models / "gymnasium_robotics/envs/assets/kitchen_franka/kitchen_assets/item_assets"
        assets, chain = (folder / f"{entry.model}_{part}.xml" for part in ("asset", "chain"))
        meshes, textures = folder, folder.parent / "textures"
    return f"""<mujoco><include file="{assets}"/>
<compiler meshdir="{meshes}" texturedir="{textures}"/>
<worldbody><body pos="0 0 {lift}"><include file="{chain}"/></body></worldbody></mujoco>"""


def write_model(entry: Entry, models: Path, path: Path) -> None:
    if entry.source == "example":
        shutil.copy(EXAMPLE / "hatch.xml", path)
        return
    for again in (False, True):
        lift = 0.0
        if again:
            mechanism = read_mechanism(path)
            lift = round(-mechanism.corners(mechanism.model.qpos0)[:, 2].min(), 4)
        if entry.source == "robosuite":
            package = find_spec("robosuite")
            assert package and package.origin
            folder = Path(package.origin).parent / "models/assets/objects"
            text = (folder / f"{entry.model}.xml").read_text()
            text = text.replace("<body>", f'<body pos="0 0 {lift}">', 1).replace(
                "<asset>", f'<compiler angle="radian" texturedir="{folder}"/><asset>', 1
            )
        else:
            text = model_text(entry, models, lift)
        path.write_text(text)


def write_job(name: str, models: Path, folder: Path) -> Path:
    entry = MECHANISMS[name]
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(EXAMPLE / "cell.yaml", folder)
    write_model(entry, models, folder / "model.xml")
    mechanism = read_mechanism(folder / "model.xml")
    corners = mechanism.corners(mechanism.model.qpos0)
    flat = (corners[:, 0] + 1j * corners[:, 1]) * complex(math.cos(entry.yaw), math.sin(entry.yaw))
    at = entry.front - flat.real.min(), -(flat.imag.min() + flat.imag.max()) / 2
    fixture = {"model": "model.xml", "at": [round(float(x), 3) for x in at], "yaw": entry.yaw}
    joint = f"{name}/{next(iter(mechanism.joints))}"
    travel = {"start": entry.start, "goal": list(entry.goal)}
    job = yaml.safe_load((EXAMPLE / "job.yaml").read_text()) | {
        "fixtures": {name: fixture | {"scatter": [0.04, 0.3]}},
        "tasks": {"work": {"instruction": entry.instruction, "joints": {joint: travel}}},
    }
    (folder / "job.yaml").write_text(yaml.safe_dump(job))
    return folder / "job.yaml"


def skill2real(*words: object) -> dict[str, Any]:
    """In this process, so that the libraries load only once."""
    line = ["skill2real", *map(str, words), "--json"]
    with patch("sys.argv", line), redirect_stdout(io.StringIO()) as out, suppress(SystemExit):
        app.main()
    if "error" in (result := json.loads(out.getvalue())):
        sys.exit(result["message"])
    return dict(result)


def teach(job: Path) -> None:
    skill2real("teach", "--job", job, "--catalogue", job.with_name("taught"), "--replace")


def train(job: Path, out: Path, *options: object) -> dict[str, Any]:
    began = time.monotonic()
    result = skill2real("train", "--suite", job, "--out", out, "--workers", 1, *options)
    records = [own for own in load_memory(result["memory"]).records if own.author == "search"]
    found = [n for own in records if (n := re.search(r"found in (\d+) rehearsals", own.summary))]
    return {
        "train_seconds": round(time.monotonic() - began),
        "rehearsals": sum(int(number[1]) for number in found) or None,
        "training_episodes": result["episodes"],
        "admitted": result["admitted"],
        "decisions": [f"{own.event}: {own.summary}; {own.reason}" for own in records],
    }


def score(job: Path, memory: Path, first: int, count: int) -> dict[str, Any]:
    out, states = (
        fresh(memory.with_name("scored")),
        first if SMOKE else f"{first}-{first + count - 1}",
    )
    where = ["--suite", job, "--states", states, "--workers", 1]
    skill2real("eval", *where, "--memory", memory, "--out", out)
    records = list(map(json.loads, (out / "episodes.jsonl").read_text().splitlines()))
    return {
        "outcomes": [int(record["success"]) for record in records],
        "verdicts": Counter(record["verdict"] for record in records),
        "false_claims": sum(record["claimed"] and not record["success"] for record in records),
    }


def measure(name: str, models: Path) -> dict[str, Any]:
    job, run = write_job(name, models, own_folder() / name), own_folder() / name / "run"
    teach(job)
    options = [*QUICK.split(), "--max-minutes", MINUTES]
    trained = kept((name, "trained"), lambda: train(job, fresh(run), *options))
    hashes = {"memory_sha256": load_memory(run / "memory").sha256}
    return trained | hashes | score(job, run / "memory", FIRST_SEED, 10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path)
    parser.add_argument("names", nargs="*", default=list(MECHANISMS))
    given = parser.parse_args()
    if unknown := set(given.names) - set(MECHANISMS):
        parser.error(f"no mechanism {min(unknown)!r}; there are {', '.join(MECHANISMS)}")
    rows = {own: kept(own, partial(measure, own, given.models.resolve())) for own in given.names}
    save_rows("mechanisms", rows)


if __name__ == "__main__":
    main()
