"""Two arms and touch, through the nodes: in lockstep, and on the twin."""

import pytest
import yaml
from helpers import ROOT, refused, wait_until
from twin import PATIENT, in_thread, running_twin

from skill2real_ros.api import ErrorCode, Vec3
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.evaluation.evaluate import Rig, evaluate
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.drivers.sensors import Sensors
from skill2real_ros.ros.session import open_node
from skill2real_ros.ros.visualization.page.site import operator_page

POT = "robosuite:pot_lift"


@pytest.fixture(scope="module")
def twin(tmp_path_factory):
    cell = yaml.safe_load((ROOT / "config/cells/robosuite_pair.yaml").read_text())
    path = tmp_path_factory.mktemp("pair") / "cell.yaml"
    path.write_text(yaml.safe_dump(cell | {"watchdog": PATIENT, "cameras": {"scene": {}}}))
    with running_twin(str(path), scene=POT) as twin:
        yield twin


@pytest.mark.end_to_end
def test_two_arms_over_ros_do_what_they_do_in_process():
    records, settings = [], Settings(memory="robosuite")
    for via in ("direct", "ros"):
        evaluate(Rig(settings, via), [Episode(POT, 1)], on_record=records.append)
    direct, over_ros = records
    assert direct.success and over_ros.success
    assert [step.call for step in direct.steps] == [step.call for step in over_ros.steps]
    assert over_ros.sim_seconds == pytest.approx(direct.sim_seconds, abs=0.1)


def test_the_second_arm_has_its_own_topics_and_frames(twin):
    topics = dict(twin.node.get_topic_names_and_types())
    for name in ("joint_states", "robot_description", "force_torque_sensor_broadcaster/wrench"):
        assert twin.node.resolve_topic_name(f"right/{name}") in topics
    with open_node("frames", twin.node.get_namespace()) as node:
        sensors = Sensors(node, twin.cell, reliable=False)
        seen = sensors._wait(lambda: sensors.base_from("right/tool", 0), 60)[:3, 3]
    assert seen == pytest.approx(
        [*vars(twin.robot.state("right").tool.position).values()], abs=2e-3
    )


def test_the_operators_page_draws_each_arm_where_it_is(twin):
    with operator_page(twin.node.get_namespace(), control=False) as page:
        wait_until(lambda: page.scene.refresh() or all(page.read("state")["poses"]))
        drawn = zip(page.read("state")["poses"], page.read("arms")["hulls"], strict=True)
    for arm, (poses, hulls) in zip(("left", "right"), drawn, strict=True):
        tool = twin.robot.state(arm).tool.position
        assert len(poses) == len(hulls)
        assert min((Vec3(*pose[3::4]) - tool).norm() for pose in poses) < 0.1


@pytest.mark.parametrize("cause", ["stop", "fault"])
def test_a_stop_or_a_fault_of_one_arm_halts_both(twin, cause):
    twin.restore(POT)
    starts = {arm: twin.robot.state(arm).tool for arm in ("left", "right")}
    motion = in_thread(twin.robot.move_both, *(p.raised(0.2) for p in starts.values()), 0.03)

    def has_risen(arm):
        return twin.robot.state(arm).tool.position.z > starts[arm].position.z + 0.003

    wait_until(lambda: motion.done() or all(map(has_risen, starts)))
    twin.operator.stop() if cause == "stop" else twin.fault("right/arm", "abort")
    with refused(ErrorCode.STOPPED if cause == "stop" else ErrorCode.DRIVER_FAULT):
        motion.result(60)
    ends = {arm: twin.robot.state(arm) for arm in starts}
    twin.let_pass(0.4)
    for arm, end in ends.items():
        assert (twin.robot.state(arm).tool.position - end.tool.position).norm() < 0.002


def test_touch_runs_on_the_hardwares_path(twin):
    robot, down = twin.robot, Vec3(0, 0, -1)
    twin.restore(POT)
    start = robot.state("right").tool.at(Vec3(0.8, -0.3, -0.09))
    robot.move_to(start, arm="right")
    touch = robot.probe(down, 0.03, arm="right")
    assert touch.outcome == "contact"
    assert touch.state.tool.position.z == pytest.approx(
        -0.103, abs=0.003
    )  # fingertips on the table
    robot.move_to(touch.state.tool.raised(0.005), straight=True, arm="right")
    end = start.at(Vec3(0.8, -0.27, touch.state.tool.position.z + 0.005))
    motion = robot.press_along([end], down, force=12.0, speed=0.05, arm="right")
    assert motion.outcome == "arrived"
    assert motion.state.tool.position.y == pytest.approx(-0.27, abs=0.006)
    assert motion.state.tool.position.z < touch.state.tool.position.z + 0.002
