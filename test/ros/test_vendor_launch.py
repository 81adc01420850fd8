"""What the hardware launch file starts, and the steps that it waits for."""

import secrets
from xml.etree.ElementTree import parse

import pytest
import yaml
from helpers import ROOT, refused, wait_until
from std_msgs.msg import Bool
from twin import in_thread

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.ros.bringup import prelude
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.bringup.stack import client_node
from skill2real_ros.ros.bringup.vendors import vendor_includes
from skill2real_ros.ros.drivers.sensors import LATCHED
from skill2real_ros.ros.interfaces.operator import Operator


def includes(**settings):
    given = {"target": "hardware", "cell": "example", "robot_ip": "127.0.0.2"} | settings
    return vendor_includes(Settings.parse(given), lambda package: f"/share/{package}")


@pytest.fixture
def node():
    with client_node(f"/launch_{secrets.token_hex(4)}") as node:
        yield node


def test_only_run_starts_a_robotiq_unannounced(tmp_path):
    plan, default, run = (includes(**mode)[0] for mode in ({"mode": "plan"}, {}, {"mode": "run"}))
    assert plan.arguments["mock_sensor_commands"] == "true"
    assert plan.arguments["use_mock_hardware"] == "false" and not plan.before_launch
    assert default.before_launch[0] == "confirm" and default.arguments == run.arguments
    assert not run.before_launch and not includes(robot="fr3")[0].before_launch
    assert not includes(use_mock_hardware=True)[0].before_launch

    profile = (ROOT / "config/robots/ur5e.yaml").read_text()
    (tmp_path / "own.yaml").write_text(profile.replace("ur_robotiq.urdf", "own.urdf"))
    with refused(ErrorCode.INVALID_ARGUMENT, "opens and closes its jaws"):
        includes(robot=str(tmp_path / "own.yaml"), mode="plan")


def test_the_robotiqs_controller_claims_its_force_which_the_mock_has_too():
    files = ROOT / "config/drivers"
    controller = yaml.safe_load((files / "robotiq_controllers.yaml").read_text())
    claimed = controller["robotiq_gripper_controller"]["ros__parameters"]["max_effort_interface"]
    assert claimed == "robotiq_85_left_knuckle_joint/set_gripper_max_effort"
    joint = parse(files / "ur_robotiq.urdf.xacro").find(".//ros2_control/joint")
    assert claimed in [f"{joint.get('name')}/{own.get('name')}" for own in joint]


@pytest.mark.parametrize(("distro", "prefix"), [("jazzy", "FASTRTPS"), ("kilted", "FASTDDS")])
def test_a_cameras_driver_gets_the_transport_for_images(distro, prefix, monkeypatch):
    variable = f"{prefix}_DEFAULT_PROFILES_FILE"
    monkeypatch.setenv("ROS_DISTRO", distro)
    monkeypatch.delenv(variable, raising=False)
    assert includes()[1].environment == {variable: str(ROOT / "config/fastdds.xml")}
    monkeypatch.setenv(variable, "own.xml")
    assert includes()[1].environment == {variable: "own.xml"}


def test_the_grippers_start_waits_for_the_operator(node, monkeypatch):
    _, motion = includes()[0].before_launch
    step = in_thread(prelude.confirm, node, motion)
    assert "opens and closes" in Operator(node).confirm()
    step.result(30)
    monkeypatch.setattr(prelude, "CONFIRM_SECONDS", 0.1)
    with refused(ErrorCode.NOT_CONFIRMED):
        prelude.confirm(node, motion)


def test_a_urs_gripper_is_spawned_once_its_program_runs(node):
    name, topic = includes()[0].before_spawner
    publisher = node.create_publisher(Bool, topic, LATCHED)
    publisher.publish(Bool(data=False))
    step = in_thread(getattr(prelude, name), node, topic)
    wait_until(publisher.get_subscription_count)
    with pytest.raises(TimeoutError):
        step.result(0.2)
    publisher.publish(Bool(data=True))
    step.result(30)


def test_an_fr3s_reflexes_follow_the_cell_before_its_controller_starts(node):
    from franka_msgs.srv import SetForceTorqueCollisionBehavior

    asked = []

    def serve(request, response):
        asked.append(request)
        response.success, response.error = len(asked) == 1, "not in this mode"
        return response

    service = "service_server/set_force_torque_collision_behavior"
    node.create_service(SetForceTorqueCollisionBehavior, service, serve)
    name, limit = includes(robot="fr3")[0].before_spawner
    getattr(prelude, name)(node, limit)
    assert list(asked[0].upper_force_thresholds_nominal[:3]) == [120.0] * 3
    with refused(ErrorCode.DRIVER_FAULT, "not in this mode"):
        prelude.reflexes(node, limit)


def test_hardware_asks_before_each_motion_until_a_mode_is_given():
    modes = [Settings.parse({"target": target}).mode for target in ("sim", "twin", "hardware")]
    assert modes == ["run", "run", "confirm"]
    assert Settings.parse({"target": "hardware", "mode": "run"}).mode == "run"
