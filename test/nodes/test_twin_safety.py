"""The hardware code path against the UR5e twin, when things go wrong."""

import math
import os
import signal
from dataclasses import replace

import pytest
from helpers import refused, skill2real, wait_until
from twin import ACROSS, UP, cell_file, in_thread, running_twin

from skill2real_ros.api import Quaternion, Vec3
from skill2real_ros.core.cancellation import cancellable
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.ros.drivers.checkup import Checkup
from skill2real_ros.ros.drivers.live import LiveDriver
from skill2real_ros.ros.interfaces.robot import RobotProxy
from skill2real_ros.ros.session import open_node


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with running_twin(cell_file(tmp_path_factory.mktemp("twin")), robot="ur5e") as twin:
        yield twin


@pytest.fixture
def twin(shared):
    shared.restore()
    return shared


def test_a_cancelled_move_is_at_rest_before_it_says_so(twin):
    start, _ = twin.joints()
    with (
        refused(ErrorCode.CANCELLED),
        cancellable(lambda: abs(twin.joints()[0] - start).max() > 0.03),
    ):
        twin.moved(ACROSS, speed=0.04)
    twin.assert_stopped_short()
    assert twin.moved(UP).outcome == "arrived"


def test_only_a_first_reading_waits_out_a_stream_that_pauses(twin):
    brisk = twin.cell.watchdog.model_copy(update={"sensors": 0.2})
    with open_node("starting", twin.node.get_namespace()) as node:
        driver = LiveDriver(node, twin.cell.model_copy(update={"watchdog": brisk}))
        driver.description()
        twin.fault("wrench", "drop")
        twin.let_pass(0.5)
        first = in_thread(driver.read)
        with pytest.raises(TimeoutError):
            first.result(1.5)
        twin.fault()
        first.result(60)
        twin.fault("wrench", "drop")
        twin.let_pass(0.5)
        with refused(ErrorCode.STALE_SENSOR, "for 1.2 s"):
            driver.read()


def test_a_stop_latches_and_keeps_what_is_held(twin):
    can = twin.robot.locate("alphabet soup")
    grasp = twin.robot.grasps(can.region)[0].pose
    twin.robot.move_to(grasp.at(grasp.position + UP * 2))
    twin.robot.move_to(grasp, straight=True)
    assert twin.robot.grip(0).outcome == "contact"
    width = twin.moved(UP * 3).state.jaw_width
    motion, namespace = twin.under_way(speed=0.02), twin.node.get_namespace()
    twin.operator.stop()
    with refused(ErrorCode.STOPPED):
        motion.result(30)
    twin.assert_stopped_short()
    with refused(ErrorCode.STOPPED, "resume"):
        twin.robot.grip(0.08)
    assert twin.skills.run_task("put the ketchup in the basket").error == ErrorCode.STOPPED
    status, result, _ = skill2real("robot", "resume", "--namespace", namespace)
    assert status == 0, result
    assert twin.moved(UP).state.jaw_width == pytest.approx(width, abs=0.003) and width > 0.02


@pytest.mark.parametrize(
    ("target", "fault", "amount", "code", "named"),
    [
        ("scene", "freeze", 0, ErrorCode.STALE_SENSOR, "cameras/scene"),
        ("wrench", "freeze", 0, ErrorCode.STALE_SENSOR, "wrench"),
        ("joints", "drop", 0, ErrorCode.STALE_SENSOR, "joint_states"),
        ("arm", "abort", 0, ErrorCode.DRIVER_FAULT, "deactivate"),
        ("arm", "protective_stop", 0, ErrorCode.PROTECTIVE_STOP, "protective stop.*pendant"),
        ("arm", "program_stop", 0, ErrorCode.PROTECTIVE_STOP, "not running.*pendant"),
        ("arm", "push", 200, ErrorCode.LIMIT_EXCEEDED, "the wrist felt"),
    ],
)
def test_a_fault_stops_the_arm_until_it_is_mended_and_resumed(
    twin, target, fault, amount, code, named
):
    motion = twin.under_way(speed=0.02)
    twin.fault(target, fault, amount)
    with refused(code, named):
        motion.result(60)
    is_active = fault not in ("abort", "program_stop")  # an inactive controller sends no state
    held = is_active and twin.commanded()
    if code in (ErrorCode.STALE_SENSOR, ErrorCode.PROTECTIVE_STOP):
        with refused(ErrorCode.STOPPED, named):
            twin.operator.resume()
    twin.fault()
    if fault == "push":  # the arm springs back to where it is held
        twin.let_pass(1.0)
    twin.assert_stopped_short()
    assert not held or twin.commanded() == held, "the trajectory ran on after the fault"
    with refused(ErrorCode.STOPPED, code.label):
        twin.moved(UP)
    twin.operator.resume(30)
    assert twin.moved(UP).outcome == "arrived"


def test_a_controller_that_hangs_and_one_that_rejects_give_different_errors(twin):
    twin.fault("arm", "hang")
    with refused(ErrorCode.MOTION_TIMEOUT, "has stood"):
        twin.moved(UP)
    twin.fault("arm", "reject")
    twin.operator.resume(30)
    with refused(ErrorCode.GOAL_REJECTED, "scaled_joint_trajectory_controller"):
        twin.moved(UP)
    twin.fault("gripper", "reject")
    twin.operator.resume(30)
    with refused(ErrorCode.GOAL_REJECTED, "robotiq_gripper_controller"):
        twin.robot.grip(0)


def test_doctor_names_an_inactive_controller_although_it_offers_its_action(twin):
    twin.fault("arm", "reject")
    twin.let_pass(0.1)
    with open_node("doctor", twin.node.get_namespace()) as node:
        check, _ = Checkup(node, twin.cell).checks()["controllers"]

        def finding():
            try:
                return check()
            except (LookupError, Skill2RealError) as error:
                return str(error)

        wait_until(lambda: "--activate scaled_joint_trajectory_controller" in finding(), 30)
        twin.fault()
        wait_until(lambda: finding().endswith("gripper_cmd") and "offers" not in finding(), 30)


def test_an_arm_whose_joint_states_froze_at_rest_is_not_sent_back_to_them(twin):
    twin.let_pass(0.5)
    start = twin.commanded()
    twin.fault("joints", "freeze")
    with pytest.raises(Skill2RealError) as caught:
        twin.moved(ACROSS)
    twin.let_pass(0.3)
    assert caught.value.code in (ErrorCode.STALE_SENSOR, ErrorCode.MOTION_TIMEOUT)
    if "never changed" in caught.value.message:  # on a busy computer, it is cancelled on the way
        assert twin.commanded() != pytest.approx(start, abs=0.2)


def test_a_fault_between_two_motions_ends_the_task_under_its_own_name(twin):
    with twin.claim.held():
        twin.fault("arm", "protective_stop")
        assert wait_until(twin.claim.renew).code == ErrorCode.PROTECTIVE_STOP
    twin.fault()
    with refused(ErrorCode.STOPPED, "protective_stop"):
        twin.moved(UP)


def test_a_slowed_motion_arrives_and_one_past_its_deadline_stops_first(twin):
    twin.fault("arm", "slow", 0.3)
    assert twin.moved(UP).outcome == "arrived"
    twin.fault("arm", "slow", 0.02)
    with refused(ErrorCode.MOTION_TIMEOUT):
        twin.moved(UP * -1)
    twin.assert_stopped_short()


def test_a_push_lasts_and_a_collision_ends_by_itself(twin):
    twin.fault("arm", "push", 30)
    twin.let_pass(0.5)
    wait_until(lambda: twin.robot.state().force.norm() > 20)
    twin.fault("arm", "collision", 30)
    wait_until(lambda: twin.robot.state().force.norm() < 10)


def test_bias_does_not_trip_a_small_guard_and_a_small_push_does(twin):
    tool = twin.robot.state().tool
    for pose in (tool, replace(tool, orientation=Quaternion(0.9, 0.0, 0.43589, 0.0))):
        twin.robot.move_to(pose)
        assert twin.robot.move_until(UP, 0.02, force=3, speed=0.05).outcome == "arrived"
        motion = twin.begun(twin.robot.move_until, ACROSS, 0.1, force=3, speed=0.02)
        twin.fault("arm", "push", 5)
        assert motion.result(60).outcome == "contact"
        twin.fault()
        twin.let_pass(0.3)


def test_a_wrench_with_the_wrong_sign_or_a_zero_that_runs_away_is_a_fault(twin):
    motion = twin.begun(twin.robot.move_until, UP * -1, 0.1, force=8, speed=0.02)
    twin.fault("wrench", "flip")
    twin.fault("arm", "push", 20)
    with refused(ErrorCode.DRIVER_FAULT, "sign"):
        motion.result(60)
    twin.restore()
    for fault in ("drift", ""):  # when the fault ends, the zero leaps back
        twin.fault("wrench", fault, 20)
        twin.operator.resume(30)
        wait_until(lambda: twin.robot.state().force.norm() > 20)
        with refused(ErrorCode.DRIVER_FAULT, "zero"):
            twin.robot.move_to(twin.robot.state().tool.raised(0.02))


def test_the_pendants_frame_is_half_a_turn_from_the_base_link(twin):
    tool = twin.robot.state().tool
    turned = tool.turned(math.pi)
    reached = twin.robot.move_to(replace(turned, position=Vec3(-0.4, -0.1, 0.3), frame="base"))
    assert (reached.state.tool.position - Vec3(0.4, 0.1, 0.3)).norm() < 0.005
    with refused(ErrorCode.UNKNOWN_FRAME, "pendant"):
        twin.robot.move_to(replace(tool, frame="pendant"))


def test_motion_has_one_owner(twin):
    other = RobotProxy(twin.node)
    with other.claim.held():
        with refused(ErrorCode.BUSY, "claimed"):
            twin.moved(UP)
        assert twin.skills.run_task("put the ketchup in the basket").error == ErrorCode.BUSY
        assert other.robot.grip(0.05).outcome == "arrived"
    assert twin.moved(UP).outcome == "arrived"


@pytest.mark.last
def test_the_arm_stops_when_the_executor_and_then_robot_api_are_killed(twin):
    in_thread(twin.skills.run_task, "put the ketchup in the basket")
    wait_until(lambda: twin.joints()[1] > 0.1)
    os.kill(twin.processes["skill_executor"].pid, signal.SIGKILL)

    def why_refused():
        try:
            twin.robot.grip(0.08)
        except Exception as error:
            return "owner_lost" in str(error)

    wait_until(why_refused)
    wait_until(lambda: not twin.joints()[1] > 0.02, 5)
    twin.restore()
    start, _ = twin.joints()
    twin.under_way(speed=0.02)
    os.kill(twin.processes["robot_api"].pid, signal.SIGKILL)
    wait_until(lambda: twin.joints()[1] < 0.003, 15)
    assert abs(twin.joints()[0] - start).max() < 0.2  # of the 0.4 rad that the move would take
