"""From a mechanism's model to a frozen skill, with no code written: `teach`, `train` and `eval`.

    uv pip install --no-deps --target MODELS metaworld==3.1.1 gymnasium-robotics==1.4.2
    python benchmarks/mechanisms.py MODELS OUT [NAME ...] [--train "OPTIONS"]

The models are other people's, apart from the hatch, and are used unchanged from where they lie.
The list was fixed before the search was written, and `sealed` ones first ran when it was final.
"""

import argparse
import json
import math
import shlex
import shutil
import subprocess
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from skill2real_ros.suites.jobs.fixtures import read_mechanism

EXAMPLE = Path(__file__).parents[1] / "examples" / "mechanism"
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


def skill2real(*words: object) -> tuple[Any, float]:
    began = time.monotonic()
    command = ["skill2real", *map(str, words), "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=3600, check=True)
    return json.loads(done.stdout), round(time.monotonic() - began)


def measure(job: Path, options: list[str], states: str) -> dict[str, Any]:
    folder, suite = job.parent, ("--suite", job, "--workers", 1)
    _, teaching = skill2real("teach", "--job", job, "--catalogue", folder / "taught", "--replace")
    trained, training = skill2real("train", *suite, "--out", folder / "run", *options)
    result = {"teach_seconds": teaching, "train_seconds": training, "admitted": trained["admitted"]}
    if trained["admitted"]:
        scored = "--memory", trained["memory"], "--states", states, "--out", folder / "scored"
        skill2real("eval", *suite, *scored)
        lines = (folder / "scored" / "episodes.jsonl").read_text().splitlines()
        records = list(map(json.loads, lines))
        result |= {
            "episodes": len(records),
            "successes": sum(r["success"] for r in records),
            "done": sum(r["claimed"] for r in records),
            "false_done": sum(r["claimed"] and not r["success"] for r in records),
        }
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("names", nargs="*", default=list(MECHANISMS))
    parser.add_argument("--train", default="", help="further options of `train`")
    parser.add_argument("--states", default="1000-1009")
    given = parser.parse_args()
    for name in given.names:
        job = write_job(name, given.models.resolve(), given.out.resolve() / name)
        result = measure(job, shlex.split(given.train), given.states)
        (job.parent / "result.json").write_text(json.dumps(result))
        print(name, result, flush=True)


if __name__ == "__main__":
    main()
