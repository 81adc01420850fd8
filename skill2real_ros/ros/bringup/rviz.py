"""The shipped RViz configuration, fitted to a cell: its arms, cameras, frame and size."""

import copy
import math
import struct
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
import yaml

from skill2real_ros.config import Cell
from skill2real_ros.core.files import sha256
from skill2real_ros.core.outputs import write_whole
from skill2real_ros.core.share import share_dir

_DISTANCE = 1.25  # of the eye, in diagonals of the box around the workspace and the bases
_SIDE = 300  # pixels across the panels on the left and on the right


def configuration_file(cell: Cell) -> Path:
    """In the user's cache. What the user saves there from RViz is kept for the next launch."""
    text = yaml.safe_dump(configuration(cell), sort_keys=False).encode()
    path = platformdirs.user_cache_path("skill2real") / "rviz" / f"{sha256(text)[:8]}.rviz"
    if not path.exists():
        write_whole(path, text)
    return path


def configuration(cell: Cell) -> dict[str, Any]:
    whole: dict[str, Any] = yaml.safe_load((share_dir() / "config/skill2real.rviz").read_text())
    manager, displays = whole["Visualization Manager"], []
    panels: list[dict[str, Any]] = []
    for display in manager["Displays"]:
        kind = display["Class"].partition("/")[2]
        if kind == "RobotModel":
            displays += [_robot(display, arm) for arm in cell.arms]
        elif kind == "Grid":  # under the table, which may be lower than the base
            displays.append(display | {"Offset": {"X": 0.5, "Y": 0.0, "Z": cell.workspace.low[2]}})
        elif kind != "Image":
            displays.append(display)
        elif not panels:
            panels = [_camera(display, n, c.color_topic) for n, c in cell.cameras.items()]
            displays += panels
    manager["Displays"] = displays
    manager["Global Options"]["Fixed Frame"] = cell.profile.base_frame
    manager["Views"]["Current"] |= _view(cell)
    whole["Window Geometry"]["QMainWindow State"] = _docks([panel["Name"] for panel in panels])
    return whole


def _robot(model: Mapping[str, Any], arm: Cell) -> dict[str, Any]:
    display = copy.deepcopy(dict(model))
    display["Description Topic"]["Value"] = arm.own("robot_description")
    return display | {"Name": f"Robot {arm.arm}".strip(), "TF Prefix": arm.namespace}


def _camera(model: Mapping[str, Any], name: str, topic: str) -> dict[str, Any]:
    return {**model, "Name": f"Camera {name}", "Topic": model["Topic"] | {"Value": topic}}


def _view(cell: Cell) -> dict[str, Any]:
    """From the front. Two arms are seen side by side, with the first on the left."""
    points = np.array([cell.workspace.low, cell.workspace.high, *(a.base.xyz for a in cell.arms)])
    low, high = points.min(axis=0), points.max(axis=0)
    view = {
        "Distance": round(_DISTANCE * float(np.linalg.norm(high - low)), 2),
        "Focal Point": dict(zip("XYZ", ((low + high) / 2).round(2).tolist(), strict=True)),
    }
    if other := cell.second_arm:
        x, y, _ = other.base.xyz
        view["Yaw"] = round(math.atan2(-x, y) % math.tau, 2)
    return view


def _docks(cameras: list[str]) -> str:
    """As QMainWindow::saveState writes it: the list on the left and the cameras on the right.

    Without it, RViz stacks them all on the left, and each image is a sliver.
    """
    state = struct.pack(">iiBi", 0xFF, 0, 0xFD, 2)  # marker, version, marker, count of areas
    for area, names in enumerate((["Displays"], cameras)):
        state += struct.pack(">iiiBBi", area, _SIDE, 0, 0xFC, 2, len(names))  # 2: vertically
        for name in names:
            state += b"\xfb" + _qstring(name)
            state += struct.pack(">Biiii", 1, 0, _SIDE, 0, 0xFFFFFF)  # shown; place, size, limits
    state += struct.pack(">6i", 0, 0, 4, 4, 8, 8)  # the middle's size, and who has each corner
    state += struct.pack(">Biii", 0xFC, 1, 2, 1) + _qstring("Tools")  # or it covers the menus
    return (state + struct.pack(">B4i", 1, 0, -1, 0, 0)).hex()


def _qstring(text: str) -> bytes:
    letters = text.encode("utf-16-be")
    return struct.pack(">I", len(letters)) + letters
