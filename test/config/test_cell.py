"""Cell files, and what follows from them before any node starts."""

import numpy as np
import pytest
import yaml
from helpers import ROOT, refused, skill2real
from hypothesis import given
from hypothesis import strategies as st

from skill2real_ros.config import load_cell
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.memory.store import load_memory, save_memory
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.bringup.vendors import vendor_includes


def example(folder, **changes):
    cell = yaml.safe_load((ROOT / "config/cells/example.yaml").read_text()) | changes
    (folder / "cell.yaml").write_text(yaml.safe_dump(cell))
    return str(folder / "cell.yaml")


def includes(cell, **settings):
    parsed = Settings.parse({"target": "hardware", "cell": cell} | settings)
    return vendor_includes(parsed, lambda package: f"/share/{package}")


def test_a_cell_overrides_its_profile(tmp_path):
    home = [0.1, -1.5, 1.5, -1.5, -1.5, 0.0]
    profile = load_cell(
        example(tmp_path, home=home, payload=0.3, tool_offset={"xyz": [0, 0, 0.2]})
    ).profile
    assert (profile.home, profile.hand_mass, profile.tool_offset.xyz) == (home, 0.3, (0, 0, 0.2))


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"home": [0, -90, 90, -90, -90, 0]}, "home"),
        ({"home": [0.0] * 7}, "7 joints, not 6"),
        ({"tool_offset": {"xyz": [0, 0, 161]}}, "tool_offset"),
        ({"workspace": {"low": [0.8, 0, 0], "high": [0.2, 1, 1]}}, "low must be below high"),
        ({"kinematics": "absent.yaml"}, "absent.yaml"),
        ({"robot": "ur10"}, "ur5e"),
    ],
)
def test_a_slip_in_a_cell_is_named(tmp_path, changes, named):
    with refused(ErrorCode.INVALID_FILE, named):
        load_cell(example(tmp_path, **changes))


@given(st.sampled_from(["panda", "fr3", "ur5e"]), st.floats(0, 1))
def test_jaw_width_survives_the_vendors_units(robot, share):
    gripper = load_cell("libero", robot).profile.gripper
    first = dict([next(iter(gripper.positions(share * gripper.max_width).items()))])
    assert np.isclose(gripper.width(first), share * gripper.max_width)


def test_the_vendors_drivers_get_the_cells_values(tmp_path):
    (tmp_path / "factory.yaml").touch()
    cameras = {"scene": {"serial": "0123"}, "own": {"color_topic": "elsewhere/image"}}
    cell = example(
        tmp_path,
        kinematics="factory.yaml",
        cameras=cameras,
        driver_arguments={"headless_mode": True},
    )
    arm, camera = includes(cell, robot_ip="127.0.0.2")
    assert arm.launch == "/share/ur_robot_driver/launch/ur_control.launch.py"
    wanted = {"robot_ip": "127.0.0.2", "use_mock_hardware": "false", "headless_mode": "true"}
    wanted |= {"kinematics_params_file": str(tmp_path / "factory.yaml")}
    assert wanted.items() <= arm.arguments.items()
    assert (ROOT / arm.spawner[-1].removeprefix("/share/skill2real_ros/")).is_file()
    assert (camera.arguments["camera_name"], camera.arguments["serial_no"]) == ("scene", "_0123")

    assert includes(cell) == []
    assert "kinematics_params_file" not in includes("example", use_mock_hardware=True)[0].arguments
    assert (
        includes("example", robot="fr3", use_mock_hardware=True)[0].arguments["use_fake_hardware"]
        == "true"
    )


def test_cameras_that_could_be_swapped_are_refused(tmp_path):
    with refused(ErrorCode.INVALID_FILE, "a serial each"):
        includes(
            example(tmp_path, cameras={"scene": {"serial": "1"}, "wrist": {}}),
            use_mock_hardware=True,
        )


def test_hardware_takes_only_a_cell_a_frozen_memory_and_no_model(tmp_path):
    save_memory(load_memory("starter").fork("test"), tmp_path / "open")
    for options, named in [
        ([], "example.yaml"),
        (["--cell", "example", "--memory", tmp_path / "open"], "not frozen"),
        (["--cell", "example", "--executor", "model"], "takes no --executor"),
        (["--cell", "example", "--speed", "25"], "speed"),
    ]:
        status, result, _ = skill2real("up", "hardware", *options)
        assert status == 2 and named in result["message"], result
