"""What the launch files ask of a mock `launch`. test_launch.py needs the real one."""

import re
import runpy
import sys
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from helpers import ROOT, refused

from skill2real_ros.core.errors import ErrorCode

LAUNCHING = "skill2real_ros.ros.bringup.launching"
MOCKED = """ament_index_python ament_index_python.packages launch launch.actions
    launch.launch_context launch.launch_description launch.launch_description_sources launch_ros
    launch_ros.actions launch_ros.parameter_descriptions""".split()
ROBOTS_SIDE = ["robot_api", "skill_executor"]


@pytest.fixture
def launch(monkeypatch):
    ros = MagicMock()
    for name in MOCKED:
        monkeypatch.setitem(sys.modules, name, ros)
    ros.get_package_share_directory = lambda package: f"/share/{package}"
    ros.ParameterValue = lambda value, value_type: value

    def start(name, **given):
        runpy.run_path(ROOT / f"launch/{name}.launch.py")["generate_launch_description"]()
        declared = {c.args[0]: c.kwargs for c in ros.DeclareLaunchArgument.call_args_list}
        assert all(argument["description"] for argument in declared.values())
        assert given.keys() <= declared.keys()
        words = {key: argument["default_value"] for key, argument in declared.items()} | given
        ros.OpaqueFunction.call_args.kwargs["function"](
            SimpleNamespace(launch_configurations=words)
        )
        return ros, {call.kwargs["executable"]: call.kwargs for call in ros.Node.call_args_list}

    yield start
    sys.modules.pop(LAUNCHING, None)


@pytest.mark.parametrize(
    ("name", "executables"),
    [
        ("sim", ["sim_driver", *ROBOTS_SIDE]),
        ("train", ["sim_driver", *ROBOTS_SIDE, "pvg_trainer"]),
        ("twin", ["twin_driver", "watchdog", *ROBOTS_SIDE]),
        ("hardware", ["watchdog", *ROBOTS_SIDE]),
    ],
)
def test_each_starts_installed_nodes_with_its_arguments(launch, name, executables):
    _, nodes = launch(name, cell="example", namespace="/mine")
    installed = re.search(r"foreach\(node (.*)\)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert list(nodes) == executables and set(nodes) <= set(installed.split())
    for executable, node in nodes.items():
        assert node["namespace"] == "/mine" and find_spec(f"skill2real_ros.nodes.{executable}")
    [parameters] = nodes["robot_api"]["parameters"]
    assert (parameters["cell"], parameters["speed"]) == (
        "example",
        0.25 if name == "hardware" else 1,
    )


def test_hardware_includes_the_vendors_drivers_after_steps_that_exist(launch):
    ros, nodes = launch("hardware", cell="example", robot_ip="127.0.0.2", rviz="true")
    arm, _camera = ros.IncludeLaunchDescription.call_args_list
    assert ("robot_ip", "127.0.0.2") in arm.kwargs["launch_arguments"]
    assert {"spawner", "rviz2"} <= nodes.keys()
    steps = [call.kwargs["cmd"] for call in ros.ExecuteProcess.call_args_list]
    assert len(steps) == 2 and all(find_spec(command[2]) for command in steps)


def test_rviz_gets_the_cells_configuration_and_not_opencvs_qt(launch, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("QT_QPA_PLATFORM_PLUGIN_PATH", "/site-packages/cv2/qt/plugins")
    _, nodes = launch("sim", scene="robosuite:pot_lift", rviz="true")
    option, file = nodes["rviz2"]["arguments"]
    assert option == "-d" and "right/robot_description" in Path(file).read_text()
    assert nodes["rviz2"]["additional_env"]["QT_QPA_PLATFORM_PLUGIN_PATH"] == ""


def test_hardware_starts_nothing_without_a_cell(launch):
    with refused(ErrorCode.INVALID_ARGUMENT, "name your cell's file"):
        launch("hardware")
