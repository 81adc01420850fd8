"""`up hardware`, attached to a driver that was started apart from it."""

import secrets
import sys

import pytest
from helpers import COMMAND, ROOT, background, refused, wait_until
from rclpy.action import get_action_server_names_and_types_by_node
from test_stack import press_ctrl_c
from twin import UP, Twin, cell_file, in_thread

from skill2real_ros.api import Vec3
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.bringup.stack import client_node

pytestmark = pytest.mark.end_to_end
NODES = ("watchdog", "robot_api", "skill_executor")
EXPECTED = {"robot", "skills", *NODES}


@pytest.fixture(scope="module")
def arm(tmp_path_factory):
    """The twin's driver alone stands in for the vendors'."""
    folder, namespace = tmp_path_factory.mktemp("arm"), f"/arm_{secrets.token_hex(4)}"
    cell = cell_file(folder, robot="ur5e")
    command = [sys.executable, "-m", "skill2real_ros.nodes", "twin_driver", "--ros-args"]
    command += ["-r", f"__ns:={namespace}", "-p", f"cell:={cell}"]
    with background(command, folder / "log"), client_node(namespace) as node:
        wait_until(lambda: "ready" in (folder / "log").read_text(), 300)
        yield Twin(node, Settings(cell=cell))


def up_hardware(arm, log, cell, *options):
    where = ["--namespace", arm.node.get_namespace()]
    return background([*COMMAND, "up", "hardware", "--cell", cell, *where, *options], log)


def offered(node):
    """The first word of each service and action of the stack's nodes that are known so far."""
    where = node.get_namespace()
    return {
        name.removeprefix(f"{where}/").partition("/")[0]
        for other, namespace in node.get_node_names_and_namespaces()
        if other in NODES and namespace == where
        for name, _ in node.get_service_names_and_types_by_node(other, where)
        + get_action_server_names_and_types_by_node(node, other, where)
    }


def test_a_first_run_is_slow_confirmed_and_offers_no_way_to_send_code(arm, tmp_path):
    log = tmp_path / "log"
    with up_hardware(arm, log, arm.settings.cell) as up:
        wait_until(lambda: "ready:" in log.read_text(), 300)
        assert "25% speed" in log.read_text()
        arm.operator.resume(60)
        with refused(ErrorCode.NOT_CONFIRMED, "no motion is waiting"):
            arm.operator.confirm()
        start, _ = arm.joints()
        motion = in_thread(arm.moved, Vec3(0, 0.25, 0))
        wait_until(lambda: "awaits robot/confirm: move to" in log.read_text())
        assert abs(arm.joints()[0] - start).max() < 0.002
        began = arm.robot.state().time
        assert arm.operator.confirm().startswith("move to")
        assert motion.result(60).state.time - began > 0.25 / (0.25 * 0.5)

        told = tmp_path / "told"
        task = ["run", "put the ketchup in the basket", "--namespace", arm.node.get_namespace()]
        with background([*COMMAND, *task], told) as run:
            wait_until(lambda: "Awaits confirmation" in told.read_text() or run.poll() is not None)
            assert "Awaits confirmation: move" in told.read_text()
            assert f"`skill2real robot confirm --namespace {task[-1]}`" in told.read_text()
            arm.operator.stop()
            arm.operator.resume(60)
            assert run.wait(60) == 1 and "Robot: stopped" in told.read_text()

        wait_until(lambda: offered(arm.node) >= EXPECTED)  # the graph arrives piece by piece
        assert offered(arm.node) == EXPECTED
        assert press_ctrl_c(up) == 0
    assert "Traceback" not in log.read_text()


def test_an_absent_gripper_controller_is_named_and_skills_are_refused(arm, tmp_path):
    profile = (ROOT / "config/robots/ur5e.yaml").read_text()
    (tmp_path / "arm.yaml").write_text(profile.replace("action: robotiq_", "action: inactive_"))
    log = tmp_path / "log"
    with up_hardware(arm, log, cell_file(tmp_path, robot="arm.yaml"), "--mode", "run") as up:
        wait_until(lambda: "ready:" in log.read_text(), 300)
        wait_until(lambda: "inactive_gripper_controller" in log.read_text())
        outcome = arm.skills.run_task("put the ketchup in the basket")
        assert outcome.error == ErrorCode.DRIVER_FAULT and not outcome.steps
        with refused(ErrorCode.DRIVER_FAULT, "inactive_gripper_controller"):
            arm.moved(UP)
        assert press_ctrl_c(up) == 0
