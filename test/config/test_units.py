"""A quantity in the wrong unit is refused by name, and a real arm's true values are not."""

import pytest
import yaml
from helpers import ROOT, refused

from skill2real_ros.config import load_cell
from skill2real_ros.core.errors import ErrorCode

_FILES = {"cell": "cells/tabletop", "robot": "robots/ur5e", "camera": "cameras/realsense"}


def changed(folder, changes):
    """The tabletop cell with values replaced, each by a path such as robot.limits.tool_speed."""
    files = {k: yaml.safe_load((ROOT / f"config/{v}.yaml").read_text()) for k, v in _FILES.items()}
    files["cell"]["robot"] = "robot.yaml"
    files["cell"]["cameras"]["scene"]["model"] = "camera.yaml"
    for path, value in changes.items():
        *parents, key = path.split(".")
        owner = files
        for parent in parents:
            owner = owner.setdefault(parent, {})
        owner[key] = value
    for name, content in files.items():
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(content, sort_keys=False))
    return load_cell(folder / "cell.yaml")


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        ("robot.limits.tool_speed", 50, "tool_speed.* 50 must .* mm/s, write 0.05"),
        ("robot.limits.tool_turn_speed", 60, "tool_turn_speed.* 60 must .* degrees/s"),
        ("robot.limits.joint_speeds", [20] * 6, "joint_speeds.* 20 must .* degrees/s"),
        ("robot.limits.joint_acceleration", 80, "joint_acceleration.*degrees/s²"),
        ("robot.limits.compliance", 1, "compliance.*mm/s"),
        ("robot.limits.joint_ranges.elbow_joint", [3, 160], "elbow_joint.* 160 must .*degrees"),
        ("robot.limits.joint_ranges.elbow_joint", [2.8, 0.05], "elbow_joint is reversed"),
        ("robot.gripper.max_width", 85, "max_width.* mm, write 0.085"),
        ("robot.gripper.max_width", 8.5, "max_width.* cm, write 0.085"),
        ("robot.gripper.tolerance", 2, "tolerance.* mm"),
        ("robot.gripper.speed", 100, "speed.* mm/s"),
        ("robot.gripper.joints", {"finger": {"closed": 0, "open": 40}}, "finger.open.* mm"),
        ("robot.gripper.joints", {"finger": {"closed": 0, "open": 0}}, "both 0"),
        ("robot.arrival", [4, 2], "arrival.0.* mm.*arrival.1.* degrees"),
        ("robot.hand_mass", 900, "hand_mass.* grams, write 0.9"),
        ("cell.payload", 900, "payload.* grams"),
        ("cell.tool_offset.xyz", [0, 0, 6.5], "tool_offset.xyz"),
        ("cell.cameras.wrist.mount.xyz", [-3.2, -7, 4.5], "wrist.mount.xyz.* cm, write -0.07"),
        ("cell.cameras.wrist.mount", {"link": "flange", "xyz": [0, 7, 0]}, "wrist.mount.xyz"),
        ("cell.cameras.scene.mount.uncertainty", [2, 0.3], "uncertainty.0.* mm"),
        ("cell.table", -2, "table: .* cm, write -0.02"),
        ("cell.max_force", 120_000, "max_force.* mN"),
        ("cell.watchdog.sensors", 250, "sensors.* ms, write 0.25"),
        ("cell.places.tray.depth", 20, "tray.depth.* mm"),
        ("camera.housing", [9, 2.5, 2.5], "housing.0"),
        ("camera.housing", [-0.1, 0.03, 0.03], "housing.0"),
        ("camera.housing_center", [3.2, 0, -1], "housing_center.0"),
    ],
)
def test_a_wrong_unit_is_refused_with_the_likely_one(tmp_path, path, value, said):
    with refused(ErrorCode.INVALID_FILE, said):
        changed(tmp_path, {path: value})


def test_the_quickest_and_largest_real_values_load(tmp_path):
    true = {
        "robot.limits.joint_speeds": [3.1416] * 3 + [6.2832] * 3,  # a UR3e
        "robot.limits.joint_ranges.wrist_3_joint": [-6.34, 6.34],
        "robot.limits.joint_acceleration": 20,  # a Panda
        "robot.limits.joint_jerk": 10_000,
        "robot.limits.tool_speed": 4,
        "robot.gripper.max_width": 0.16,
        "robot.gripper.force": 235,
        "cell.payload": 35,  # a UR30
        "cell.tool_offset.xyz": [0, 0, 0.6],
        "cell.max_force": 500,
        "cell.cameras.scene.mount.xyz": [2.0, 0, 2.8],
    }
    profile = changed(tmp_path, true).profile
    assert (profile.hand_mass, profile.limits.tool_speed) == (35, 4)
