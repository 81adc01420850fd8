"""The example of machine tending, and edited copies of it."""

import re
import shutil

import yaml
from helpers import ROOT

from skill2real_ros.api import Pose, Quaternion, Vec3

FOLDER = ROOT / "examples/tending"
SHUT, OPEN = (f"{FOLDER}/job.yaml:{task}" for task in ("cycle", "door_left_open"))
[RUN_MILL] = re.findall("(?s)```python\n(.*?)```", (ROOT / "docs/how-to/signals.md").read_text())


def at(x, y, z):
    return Pose(Vec3(x, y, z), Quaternion(1, 0, 0, 0))


BEFORE_THE_MILL, IN_THE_MILL = at(0.6, 0.0, 0.2), at(0.6, 0.34, 0.2)


def edited(folder, file, **changes):
    shutil.copytree(FOLDER, folder, dirs_exist_ok=True)
    content = yaml.safe_load((folder / file).read_text()) | changes
    (folder / file).write_text(yaml.safe_dump(content, sort_keys=False))
    return folder / file
