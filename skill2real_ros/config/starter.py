"""The first files of a new cell: the cell, a job and an empty catalogue."""

import json
import os
from pathlib import Path
from typing import Literal

import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.config.profile import CameraProfile, Profile
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.files import find, read_yaml, share_dir
from skill2real_ros.core.geometry import from_offset

Mounting = Literal["fixed", "wrist", "both"]
CELL, JOB, CATALOGUE, SCHEMAS = "cell.yaml", "job.yaml", "parts", "schemas"

_TIP_FROM_CAMERA = from_offset([0.07, -0.032, -0.116], [0, 0, np.pi / 2])  # beside the gripper
_CELL = """\
# yaml-language-server: $schema={schemas}/cell.json
# Metres, radians and newtons, in the arm's base frame. The values suit the simulator, so measure
# your own before a real arm runs: docs/how-to/hardware.md says how.
format_version: 1
robot: {robot}
catalogue: {catalogue}  # the folder that `skill2real teach` fills
workspace:  # includes the table's surface, and not the robot's base
  low: [0.2, -0.45, -0.05]
  high: [0.85, 0.45, 0.6]
max_force: 120
cameras:  # `skill2real calibrate` finds each real mount
{cameras}places:
  bin: {{center: [0.52, -0.26], size: [0.2, 0.14], depth: 0.05}}
  tray: {{center: [0.52, 0.26], size: [0.2, 0.14], depth: 0.02}}
"""
_CAMERA = """\
  {name}:
    model: {model}
    serial: ""  # needed if several are plugged in
    mount: {{link: {link}, xyz: {xyz}, rpy: {rpy}}}
"""
_JOB = f"""\
# yaml-language-server: $schema={SCHEMAS}/job.json
# Parts and tasks, from which the simulator builds a copy of the cell.
format_version: 1
cell: {CELL}
scatter: {{low: [0.5, -0.1], high: [0.64, 0.1]}}
parts:  # for one that you have as CAD: {{mesh: bracket.stl, units: mm}}
  block: {{box: [45, 32, 25], units: mm, color: blue}}
  disc: {{cylinder: [40, 20], units: mm, color: yellow}}
tasks:
  sort:
    instruction: put the block in the bin and the disc in the tray
    parts: {{block: 1, disc: 1}}
    goals: {{block: bin, disc: tray}}
"""
_INDEX = "format_version: 1\nsource: Views of objects, named by whoever taught them\nobjects: {}\n"


def starter_files(
    folder: Path, robot: str, camera: str, mounting: Mounting
) -> tuple[dict[str, str], Profile]:
    """By their paths in `folder`, with the arm's profile."""
    arm = find(robot, "robot", "config/robots", ".yaml")
    lens = find(camera, "camera model", "config/cameras", ".yaml")
    profile, _ = read_yaml(Profile, arm), read_yaml(CameraProfile, lens)
    if profile.tool == "pad":
        raise invalid(f"{robot} has no gripper and no suction cup, so it could do no job")
    wrist = from_offset(profile.tool_offset.xyz, profile.tool_offset.rpy) @ _TIP_FROM_CAMERA
    turn = Rotation.from_matrix(wrist[:3, :3]).as_euler("xyz")
    mounts = {
        "fixed": ("scene", profile.base_frame, [0.95, 0.0, 0.75], [-2.65, 0.0, 1.5708]),
        "wrist": ("wrist", profile.tool_frame, _rounded(wrist[:3, 3]), _rounded(turn)),
    }
    cameras = "".join(
        _CAMERA.format(name=name, model=_named(lens, folder), link=_text(link), xyz=xyz, rpy=rpy)
        for kind, (name, link, xyz, rpy) in mounts.items()
        if mounting in (kind, "both")
    )
    cell = _CELL.format(
        schemas=SCHEMAS, robot=_named(arm, folder), catalogue=CATALOGUE, cameras=cameras
    )
    return {CELL: cell, JOB: _JOB, f"{CATALOGUE}/catalogue.yaml": _INDEX}, profile


def _named(file: Path, folder: Path) -> str:
    """A shipped profile by its name, and another by its path from the cell."""
    is_shipped = file.parent.parent == share_dir() / "config"
    return _text(file.stem if is_shipped else os.path.relpath(file, folder))


def _text(words: str) -> str:
    return words if words.isidentifier() else json.dumps(words, ensure_ascii=False)


def _rounded(values: np.ndarray) -> list[float]:
    return (values.round(4) + 0.0).tolist()
