"""The calls on signals, and zones, with a scripted machine in the simulator."""

from contextlib import closing
from unittest.mock import Mock

import pytest
from helpers import memory_of, refused, wait_until
from tending import BEFORE_THE_MILL, FOLDER, IN_THE_MILL, OPEN, RUN_MILL, SHUT, at
from twin import in_thread

from skill2real_ros.api import ErrorCode, Skill2RealError, Vec3
from skill2real_ros.config import load_cell
from skill2real_ros.core.cancellation import cancellable
from skill2real_ros.evaluation.causes import diagnose
from skill2real_ros.executor.executor import Executor
from skill2real_ros.motion.interlock import Caution
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.skill import FakeRobot, SkillFailed, UnknownName
from skill2real_ros.suites.simulator import SuiteSimulator

CELL = load_cell(FOLDER / "cell.yaml")


@pytest.fixture(scope="module")
def shared():
    with closing(SuiteSimulator.of(CELL, SHUT)) as simulator:
        yield simulator


@pytest.fixture
def world(shared):
    shared.reset(SHUT, 0)
    return shared


@pytest.fixture
def arm(world):
    return DrivenRobot(world, CELL)


def each_tick(monkeypatch, world, call):
    wait = world.wait
    monkeypatch.setattr(world, "wait", lambda seconds: (call(), wait(seconds))[1])


def go_stale(world, monkeypatch):
    def signal(name):
        raise Skill2RealError(ErrorCode.STALE_SENSOR, f"{name} is unknown")

    monkeypatch.setattr(world, "signal", signal)


def shut_the_door(world, _):
    world.set_signal("door_open", False)


def test_the_manuals_skill_runs_a_cycle_or_says_that_it_did_not(world, arm):
    with Executor(memory_of(run_mill=RUN_MILL)) as executor:
        outcome = executor.run_skill(arm, "run_mill", "")
        evidence = world.finish()[0]
        assert outcome.verdict == "done" and diagnose(outcome, evidence, 120) is None
        assert evidence.seconds == pytest.approx(3, abs=0.1)
        assert outcome.steps[-1].result == "busy is off"
        world.reset(OPEN, 0)
        outcome = executor.run_skill(arm, "run_mill", "")
    assert "did not start" in outcome.message and not arm.read_signal("start")
    assert diagnose(outcome, world.finish()[0], 120).cause == "not_signalled"


def test_the_verifier_names_a_wait_that_ran_out(world, arm):
    code = "def idle() -> None:\n    robot.wait_signal('busy', True, 0.5)\n"
    with Executor(memory_of(idle=code)) as executor:
        outcome = executor.run_skill(arm, "idle", "")
    evidence = world.finish()[0]
    assert outcome.error == ErrorCode.SIGNAL_TIMEOUT and evidence.seconds == pytest.approx(0.5)
    assert diagnose(outcome, evidence, 120).cause == "no_answer"


def test_the_manuals_skill_runs_on_a_fake_robot():
    exec(RUN_MILL, skill := {})
    with FakeRobot() as fake:
        with pytest.raises(UnknownName):
            skill["run_mill"]()
        fake.signals = {"start": False, "busy": False}
        with pytest.raises(SkillFailed):
            skill["run_mill"]()
        assert fake.called("pulse_signal")[-1]["until"] == "busy" and not fake.signals["start"]


def test_wrong_calls_are_refused_and_switch_nothing(world, arm):
    assert arm.signals() == [*CELL.inputs, *CELL.outputs]
    with refused(ErrorCode.UNKNOWN_SIGNAL, "Did you mean 'start'"):
        arm.set_signal("Start", True)
    with refused(ErrorCode.INVALID_ARGUMENT, "is an input"):
        arm.set_signal("door_open", True)
    with refused(ErrorCode.INVALID_ARGUMENT, "cannot be read back"):
        arm.read_signal("lamp")
    for timeout in (-1, 601, float("nan"), float("inf")):
        with refused(ErrorCode.INVALID_ARGUMENT, "timeout"):
            arm.wait_signal("busy", False, timeout)
    bare = CELL.model_copy(update={"inputs": {}, "outputs": {}, "zones": {}})
    with refused(ErrorCode.NOT_FITTED):
        DrivenRobot(world, bare).read_signal("busy")
    assert not any(map(world.signal, CELL.signals))


def test_an_output_is_set_only_as_the_mode_and_a_stop_allow(world, arm):
    with refused(ErrorCode.PLAN_ONLY, "switch start on"):
        DrivenRobot(world, CELL, Caution(mode="plan")).set_signal("start", True)
    arm.stop()
    with refused(ErrorCode.STOPPED):
        arm.set_signal("start", True)
    asking = DrivenRobot(world, CELL, Caution(mode="confirm"))
    setting = in_thread(asking.set_signal, "start", True)
    wait_until(lambda: asking.interlock.question)
    assert not arm.read_signal("start")
    assert asking.interlock.confirm() == "switch start on"
    assert setting.result(30).value and arm.read_signal("start")


def test_a_cancel_a_stop_and_a_stale_input_each_end_a_wait(world, arm, monkeypatch):
    with refused(ErrorCode.CANCELLED), cancellable(lambda: world.elapsed > 0.2):
        arm.wait_signal("busy", True, 60)
    with monkeypatch.context() as patch, refused(ErrorCode.STOPPED):
        each_tick(patch, world, arm.stop)
        arm.wait_signal("busy", True, 60)
    arm.resume()
    each_tick(monkeypatch, world, lambda: go_stale(world, monkeypatch))
    with refused(ErrorCode.STALE_SENSOR):
        arm.wait_signal("busy", True, 60)
    assert world.elapsed < 0.5


def test_a_pulse_lasts_its_time_or_until_it_is_answered(world, arm):
    assert arm.pulse_signal("start", 0.5).time == pytest.approx(arm.state().time)
    assert world.elapsed == pytest.approx(0.5, abs=0.05) and not world.signal("start")
    world.reset(SHUT, 0)
    assert not arm.pulse_signal("start", 5, until="busy").value
    assert world.elapsed < 0.5 and world.signal("busy")
    with refused(ErrorCode.SIGNAL_TIMEOUT, "door_open has not changed"):
        arm.pulse_signal("clamp", 0.2, False, until="door_open")
    assert world.signal("clamp")


def test_a_pulse_ends_however_its_call_does(world, arm, monkeypatch):
    with refused(ErrorCode.CANCELLED), cancellable(lambda: world.signal("start")):
        arm.pulse_signal("start", 60)
    assert not world.signal("start")
    with monkeypatch.context() as patch, refused(ErrorCode.STOPPED):
        each_tick(patch, world, arm.stop)
        arm.pulse_signal("start", 60)
    assert not world.signal("start")
    arm.resume()
    with monkeypatch.context() as patch, refused(ErrorCode.STALE_SENSOR):
        each_tick(patch, world, lambda: go_stale(world, patch))
        arm.pulse_signal("start", 60, until="door_open")
    assert not world.signal("start") and world.scene.machine.rises["start"] == 3


def test_an_output_that_does_not_follow_is_a_fault(world, arm, monkeypatch):
    monkeypatch.setattr(world, "set_signal", lambda *_: None)
    with refused(ErrorCode.DRIVER_FAULT, "pin 0 of the UR has not followed"):
        arm.set_signal("start", True)


def test_the_path_after_a_wait_is_planned_on_a_new_look(world, arm, monkeypatch):
    arm.observe()
    monkeypatch.setattr(world, "capture", capture := Mock(wraps=world.capture))
    arm.move_to(BEFORE_THE_MILL)
    arm.wait_signal("busy", False, 1)
    assert not capture.called
    arm.home()
    assert capture.called


def test_a_closed_zone_refuses_paths_and_lines_until_it_opens(world, arm, monkeypatch):
    arm.move_to(BEFORE_THE_MILL)
    before = arm.state().joints
    for options in ({}, {"straight": True}, {"straight": True, "max_force": 20.0}):
        with refused(ErrorCode.NO_PATH, r"closed mill zone \(door_open is off"):
            arm.move_to(IN_THE_MILL, **options)
    world.set_signal("door_open", True)
    with monkeypatch.context() as patch, refused(ErrorCode.NO_PATH, "is unknown"):
        go_stale(world, patch)
        arm.move_to(IN_THE_MILL, straight=True)
    assert arm.state().joints == before
    assert arm.move_to(IN_THE_MILL, straight=True).outcome == "arrived"


def test_a_path_goes_around_a_closed_zone_and_through_an_open_one(world, monkeypatch):
    wall = CELL.zones["mill"].model_copy(update={"low": (0.5, -0.02, 0), "high": (0.7, 0.02, 0.25)})
    arm, heights = DrivenRobot(world, CELL.model_copy(update={"zones": {"wall": wall}})), []
    world.set_signal("door_open", True)
    arm.move_to(at(0.6, -0.2, 0.15))

    def note():
        if abs((tool := arm.state().tool.position).y) < 0.02:
            heights.append(tool.z)

    each_tick(monkeypatch, world, note)
    arm.move_to(at(0.6, 0.2, 0.15))
    assert max(heights) < 0.2
    heights.clear()
    world.set_signal("door_open", False)
    assert arm.move_to(at(0.6, -0.2, 0.15)).outcome == "arrived"
    assert min(heights) > 0.25


@pytest.mark.parametrize("close", [shut_the_door, go_stale])
def test_a_zone_that_closes_stops_only_a_motion_that_would_meet_it(world, arm, monkeypatch, close):
    def moving_as_it_closes(pose):
        world.set_signal("door_open", True)
        due = world.elapsed + 0.3
        with monkeypatch.context() as patch:
            each_tick(patch, world, lambda: world.elapsed > due and close(world, patch))
            return arm.move_to(pose, straight=True, speed=0.3)

    assert moving_as_it_closes(BEFORE_THE_MILL).outcome == "arrived"
    with refused(ErrorCode.ZONE_CLOSED, "mill zone closed"):
        moving_as_it_closes(IN_THE_MILL)
    assert 0 < arm.state().tool.position.y < 0.1 and abs(world.read().velocities).max() < 0.02


def test_an_arm_in_a_zone_that_closes_stops_and_may_only_leave(world, arm, monkeypatch):
    world.set_signal("door_open", True)
    arm.move_to(IN_THE_MILL)
    with monkeypatch.context() as patch, refused(ErrorCode.ZONE_CLOSED):
        each_tick(patch, world, lambda: shut_the_door(world, patch))
        arm.insert(Vec3(0, 0, -1), 0.03)
    with refused(ErrorCode.NO_PATH, "only move right out"):
        arm.move_to(IN_THE_MILL.raised(-0.03), straight=True)
    with refused(ErrorCode.NO_PATH, "only move right out"):
        arm.move_along([BEFORE_THE_MILL, IN_THE_MILL, BEFORE_THE_MILL])
    assert arm.home().outcome == "arrived"
