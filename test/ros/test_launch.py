"""The launch files, under launch_pytest and `ros2 launch`. `colcon test` runs these."""

import subprocess

import pytest
from helpers import BASKET, ROOT, background, wait_until
from test_stack import INSTRUCTION, example, press_ctrl_c
from twin import UP, Twin, cell_file

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.memory.store import load_memory
from skill2real_ros.ros.bringup.settings import ARGUMENTS, Settings
from skill2real_ros.ros.bringup.stack import client_node

launch_pytest = pytest.importorskip(
    "launch_pytest",
    reason="needs a ROS 2 install: `ros2 launch` is on neither PyPI nor conda-forge",
)
launch = pytest.importorskip("launch")
pytestmark = pytest.mark.end_to_end
NAMESPACE = "/launched"


def ros2_launch(name, *arguments):
    return ["ros2", "launch", str(ROOT / "launch" / f"{name}.launch.py"), *arguments]


@launch_pytest.fixture
def twin_launch(tmp_path):
    source = launch.launch_description_sources.AnyLaunchDescriptionSource(
        str(ROOT / "launch/twin.launch.py")
    )
    arguments = {"cell": cell_file(tmp_path), "robot": "ur5e", "namespace": NAMESPACE}
    include = launch.actions.IncludeLaunchDescription(source, launch_arguments=arguments.items())
    return launch.LaunchDescription([include, launch_pytest.actions.ReadyToTest()])


@pytest.mark.launch(fixture=twin_launch)
def test_the_twin_launches_in_a_namespace_and_does_a_task(tmp_path):
    with client_node(NAMESPACE) as node:
        twin = Twin(node, Settings(robot="ur5e"))
        wait_until(twin.skills.ready, 300)
        twin.operator.resume(60)
        assert twin.moved(UP).outcome == "arrived"
        assert twin.skills.run_task("put the alphabet soup in the basket").error == ErrorCode.NONE
        assert twin.world.finish()[0].success


def test_sim_starts_the_same_nodes_as_up(tmp_path):
    with background(ros2_launch("sim", "scene:=libero_90:48"), tmp_path / "log") as launched:
        wait_until(lambda: "skill_executor]: ready" in (tmp_path / "log").read_text(), 300)
        assert example(INSTRUCTION).returncode == 0
        assert press_ctrl_c(launched) == 0
    assert (tmp_path / "log").read_text().count("finished cleanly") == len(Settings().nodes())


def test_hardware_includes_the_profiles_driver_and_keeps_its_own_arguments_from_it(tmp_path):
    """The vendor here is a launch file that starts the twin's driver."""
    (tmp_path / "vendor.launch.py").write_text(
        "from launch import LaunchDescription as L, actions as a, substitutions as s\n"
        "from launch_ros.actions import Node\n"
        "def generate_launch_description():\n"
        "    c = s.LaunchConfiguration\n"
        "    return L([a.DeclareLaunchArgument('speed', default_value='own'),\n"
        "      a.LogInfo(msg=['vendor ', c('address'), ' ', c('speed')]),\n"
        "      Node(package='skill2real_ros', executable='twin_driver',\n"
        "           parameters=[{'robot': 'ur5e', 'cameras': 'scene'}])])\n"
    )
    profile = (ROOT / "config/robots/ur5e.yaml").read_text().partition("\ndriver:")[0]
    driver = (
        f"driver: {{launch: {tmp_path}/vendor.launch.py, arguments: {{address: '{{robot_ip}}'}}}}"
    )
    (tmp_path / "arm.yaml").write_text(f"{profile}\n{driver}\n")
    lens = (ROOT / "config/cameras/realsense.yaml").read_text().partition("\ndriver:")[0]
    (tmp_path / "lens.yaml").write_text(lens)
    cell, log = (
        cell_file(tmp_path, robot="arm.yaml", cameras={"scene": {"model": "lens.yaml"}}),
        tmp_path / "log",
    )
    with background(
        ros2_launch("hardware", f"cell:={cell}", "robot_ip:=127.0.0.2"), log
    ) as launched:
        wait_until(lambda: "skill_executor]: ready" in log.read_text(), 300)
        assert "vendor 127.0.0.2 own" in log.read_text()
        with client_node("/") as node:
            twin = Twin(node, Settings(cell=cell))
            twin.operator.resume(60)
            assert twin.moved(UP).outcome == "arrived"
        assert press_ctrl_c(launched) == 0
    assert log.read_text().count("finished cleanly") == 4


def test_train_runs_a_configuration(tmp_path):
    plan = f"format_version: 1\nscenes: ['{BASKET}']\ncerebellum_rounds: 1\nbrain_rounds: 0\n"
    (tmp_path / "plan.yaml").write_text(plan + "rollouts: 1\nvideos: 0\ncurve_states: []\n")
    command = ros2_launch("train", f"config:={tmp_path}/plan.yaml", f"out:={tmp_path}/run")
    with background(command, tmp_path / "log") as launched:
        wait_until(lambda: "the frozen memory is" in (tmp_path / "log").read_text(), 300)
        assert press_ctrl_c(launched) == 0
    assert load_memory(tmp_path / "run" / "memory").frozen


@pytest.mark.parametrize("name", ARGUMENTS)
def test_arguments_are_described(name):
    shown = subprocess.run(
        ros2_launch(name, "--show-args"), capture_output=True, text=True, timeout=120
    ).stdout
    assert all(f"'{argument}':" in shown for argument in ARGUMENTS[name])
    assert "no description given" not in shown
