"""What the vendors' launch files are told of a cell."""

import yaml
from helpers import ROOT, refused

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.bringup.vendors import vendor_includes


def example(folder, **changes):
    cell = yaml.safe_load((ROOT / "config/cells/example.yaml").read_text()) | changes
    (folder / "cell.yaml").write_text(yaml.safe_dump(cell))
    return str(folder / "cell.yaml")


def includes(cell, **settings):
    parsed = Settings.parse({"target": "hardware", "cell": cell} | settings)
    return vendor_includes(parsed, lambda package: f"/share/{package}")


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
