"""`init`: the files of a new cell."""

import json
import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from skill2real_ros.cli import options
from skill2real_ros.cli.output import reporting
from skill2real_ros.config.cell import CellFile
from skill2real_ros.config.json_schema import STAMP, json_schema
from skill2real_ros.config.profile import CameraProfile, Profile
from skill2real_ros.config.starter import CATALOGUE, CELL, JOB, SCHEMAS, Mounting, starter_files
from skill2real_ros.core.files import Schema
from skill2real_ros.core.outputs import require_file, require_folder, write_file


def init(
    folder: Annotated[Path, Argument(help="Where to write; it is made if need be")] = Path(),
    robot: Annotated[str, Option(help="ur5e, ur5e_suction, fr3, panda or a file")] = "ur5e",
    camera: Annotated[str, Option(help="realsense, or a camera profile's file")] = "realsense",
    mount: Annotated[Mounting, Option(help="Where the camera is; both makes two")] = "fixed",
    schemas: Annotated[
        bool, Option("--schemas", help="Write only the schemas, as after an upgrade")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Write a cell, a job and a catalogue to start from. It replaces none of your files."""
    with reporting(as_json) as output:
        root, steps = require_folder(folder), []
        files = {f"{SCHEMAS}/{name}.json": text for name, text in _schemas().items()}
        if not schemas:
            own, profile = starter_files(root, robot, camera, mount)
            files, steps = own | files, _next_steps(root, profile)
        for name in files:  # so that a clash leaves nothing half done
            require_file(root / name, _is_schema)
        for name, text in files.items():
            write_file(root / name, text.encode(), _is_schema)
        output.result = {"folder": str(root), "files": list(files), "next": steps}
        output.say("\n  ".join([f"Wrote, in {root}:", *files]))
        if steps:
            output.say("\n  ".join(["Next:", *steps]))


def _schemas() -> dict[str, str]:
    from skill2real_ros.suites.jobs.schema import job_schema

    kinds: dict[str, type[Schema]] = {
        "cell": CellFile,
        "job": job_schema(),
        "robot": Profile,
        "camera": CameraProfile,
    }
    return {n: json.dumps(json_schema(kind, n), indent=1) + "\n" for n, kind in kinds.items()}


def _is_schema(head: bytes) -> bool:
    return head.startswith(b"{") and STAMP.encode() in head[:200]


def _next_steps(root: Path, profile: Profile) -> list[str]:
    steps = [] if root == Path.cwd().resolve() else [f"cd {shlex.quote(str(root))}"]
    if not (profile.simulated_as or profile.model):
        return [*steps, f"skill2real up hardware --cell {CELL} --mode plan"]
    return [
        *steps,
        f"skill2real teach --job {JOB} --catalogue {CATALOGUE}",
        f"skill2real run --scene {JOB}:sort --out first_run",
    ]
