"""Signals through the nodes: on each kind of wire against the twin, and in lockstep."""

import pytest
import yaml
from helpers import refused, wait_until
from tending import BEFORE_THE_MILL, FOLDER, IN_THE_MILL, OPEN, SHUT, edited
from twin import MAX_AGE, PATIENT, in_thread, running_twin

from skill2real_ros.api import ErrorCode, Skill2RealError
from skill2real_ros.evaluation.runners.over_ros import RemoteWorld, private_stack
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.clients import Service
from skill2real_ros.ros.drivers.checkup import Checkup
from skill2real_ros.ros.interfaces.robot import RobotProxy
from skill2real_ros.ros.session import open_node
from skill2real_ros.srv import SimSignal


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    cell = yaml.safe_load((FOLDER / "cell.yaml").read_text())
    patient = {
        side: {name: wire | {"max_age": MAX_AGE} for name, wire in cell[side].items()}
        for side in ("inputs", "outputs")
    }
    path = edited(tmp_path_factory.mktemp("tending"), "cell.yaml", watchdog=PATIENT, **patient)
    with running_twin(str(path), scene=SHUT) as twin:
        twin.signal = Service(twin.node, SimSignal, "sim/signal")
        yield twin


@pytest.fixture
def twin(shared):
    shared.restore(SHUT)
    wait_until(lambda: not any(is_stale(shared.robot, name) for name in shared.cell.inputs))
    return shared


def is_stale(robot, name):
    try:
        robot.read_signal(name)
    except Skill2RealError as error:
        assert error.code == ErrorCode.STALE_SENSOR
        return True
    return False


def run_a_cycle(robot):
    """When the part was seen to be clamped, the start to be on, and the cycle to be over."""
    robot.set_signal("lamp", True)
    robot.set_signal("clamp", True)
    clamped = robot.wait_signal("clamped", True, 20)
    started = robot.set_signal("start", True)
    robot.wait_signal("busy", True, 20)
    robot.set_signal("start", False)
    return clamped.time, started.time, robot.wait_signal("busy", False, 60).time


def test_a_cycle_runs_on_every_kind_of_wire(twin):
    clamped, _, ended = run_a_cycle(twin.robot)
    assert ended - clamped > 2
    assert twin.signal.call(SimSignal.Request(name="lamp")).value
    assert twin.world.finish(False, False)[0].success
    with refused(ErrorCode.SIGNAL_TIMEOUT):
        twin.robot.wait_signal("door_open", True, 0.2)
    with open_node("doctor", twin.node.get_namespace()) as node:
        checks = Checkup(node, twin.cell).checks()
        assert [checks[f"signal {name}"][0]() for name in ("clamped", "busy")] == ["on", "off"]


def test_a_stop_ends_a_wait_and_leaves_the_outputs(twin):
    twin.robot.set_signal("clamp", True)
    wait = in_thread(twin.robot.wait_signal, "busy", True, 300)
    with pytest.raises(TimeoutError):
        wait.result(1)
    twin.operator.stop()
    with refused(ErrorCode.STOPPED):
        wait.result(30)
    assert twin.robot.read_signal("clamp")


def test_a_stop_ends_a_pulse_though_the_arm_has_a_fault(twin):
    pulse = in_thread(twin.robot.pulse_signal, "start", 300)
    wait_until(lambda: twin.robot.read_signal("start"))
    twin.fault("arm", "protective_stop")
    with pytest.raises(TimeoutError):  # by now the driver has heard of it
        pulse.result(1)
    twin.operator.stop()
    with refused(ErrorCode.STOPPED):
        pulse.result(30)
    assert not twin.signal.call(SimSignal.Request(name="start")).value


def test_signals_that_fall_silent_stop_the_arm_short_of_the_zone(twin):
    twin.restore(OPEN)
    twin.robot.wait_signal("door_open", True, 20)
    twin.robot.move_to(BEFORE_THE_MILL)
    motion = in_thread(twin.robot.move_to, IN_THE_MILL, straight=True, speed=0.02)
    wait_until(lambda: motion.done() or twin.robot.state().tool.position.y > 0.005)
    twin.fault("cell/signals", "drop")
    with refused(ErrorCode.ZONE_CLOSED, "has been silent"):
        motion.result(60)
    twin.assert_stopped_short()
    with refused(ErrorCode.STOPPED):
        twin.robot.home()
    wait_until(lambda: all(is_stale(twin.robot, name) for name in twin.cell.inputs))
    twin.operator.resume(30)
    with refused(ErrorCode.STALE_SENSOR):
        twin.robot.set_signal("start", True)
    assert not twin.signal.call(SimSignal.Request(name="start")).value


@pytest.mark.end_to_end
def test_a_cycle_takes_simulated_time_in_lockstep():
    with private_stack(Settings(cell=str(FOLDER / "cell.yaml"), scene=SHUT)) as (_, node):
        proxy, world = RobotProxy(node), RemoteWorld(node)
        proxy.wait_until_ready()
        _, started, ended = run_a_cycle(proxy.robot)
        assert ended - started == pytest.approx(3, abs=0.1)
        assert world.finish(False, False)[0].success
