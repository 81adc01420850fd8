"""The live driver against light stand-ins that publish as the vendors' arms do."""

import math
import secrets
import threading
import time
from contextlib import contextmanager
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from helpers import refused, wait_until
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool
from twin import PATIENT

from control_msgs.msg import JointTrajectoryControllerState
from skill2real_ros.config import load_cell
from skill2real_ros.core.driver import Trajectory
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.geometry import from_offset
from skill2real_ros.nodes.sim.sensors import to_header, to_wrench
from skill2real_ros.ros.bringup.stack import client_node
from skill2real_ros.ros.conversions import to_transforms
from skill2real_ros.ros.drivers.live import LiveDriver
from skill2real_ros.ros.drivers.sensors import LATCHED
from tf2_msgs.msg import TFMessage
from ur_dashboard_msgs.msg import RobotMode, SafetyMode

FLANGE = from_offset((0.4, 0.1, 0.3), (3.0, 0.2, 1.0))


@contextmanager
def stand_in(robot, mock=False, period=0.01, watchdog=PATIENT, **first):
    """It streams what its attributes say. A wrench of None is not published."""
    cell = load_cell("example", robot)
    cell = cell.model_copy(update={"watchdog": cell.watchdog.model_copy(update=watchdog)})
    profile, over = cell.profile, threading.Event()
    arm = SimpleNamespace(wrench=np.zeros(6), tcp=np.eye(4), pace=1.0, joints=True, profile=profile)
    vars(arm).update(first)
    frame, fingers = profile.wrench_frame + "_controller" * profile.is_ur, [*profile.gripper.joints]

    with client_node(f"/arm_{secrets.token_hex(4)}") as node:
        publishers = {}

        def send(topic, message, qos=10):
            if topic not in publishers:
                publishers[topic] = node.create_publisher(type(message), topic, qos)
            publishers[topic].publish(message)

        def state(topic, names, now):
            send(topic, JointState(header=to_header(now), name=names, position=[0.0] * len(names)))

        def stream():
            while not over.wait(period):
                now = time.time()
                state(profile.gripper.states_topic or profile.joint_states_topic, fingers[:1], now)
                if arm.joints:
                    state(profile.joint_states_topic, profile.joints, now)
                if arm.wrench is not None:
                    noisy = arm.wrench + 1e-6 * (now % 1)
                    send(profile.wrench_topic, to_wrench(noisy, to_header(now, frame)))
                scaling = JointTrajectoryControllerState(speed_scaling_factor=arm.pace)
                send(profile.controller_state_topic, scaling)
                poses = {("base", "tool0"): FLANGE, ("base", "tool0_controller"): FLANGE @ arm.tcp}
                send("tf", TFMessage(transforms=to_transforms(poses, now)))

        arm.say = lambda name, message: send(profile.status_topic(name), message, LATCHED)
        arm.driver, arm.node = LiveDriver(node, cell, mock), node
        thread = threading.Thread(target=stream)
        thread.start()
        try:
            yield arm
        finally:
            over.set()
            thread.join()


def stop_of(arm):
    stops = [fault for fault in arm.driver.faults() if fault.code == ErrorCode.PROTECTIVE_STOP]
    return stops[0].message if stops else ""


def test_a_ur_is_fit_only_while_its_program_runs_and_nothing_holds_it():
    with stand_in("ur5e") as arm:
        arm.driver.read()
        assert "not running" in stop_of(arm)  # its driver says nothing before the first start
        arm.say("robot_program_running", Bool(data=True))
        for topic, kind, bad, good, named in [
            ("safety_mode", SafetyMode, 3, 1, "protective stop"),
            ("safety_mode", SafetyMode, 5, 2, "safeguard stop"),
            ("safety_mode", SafetyMode, 7, 1, "emergency stop"),
            ("safety_mode", SafetyMode, 9, 1, "safety mode 9"),
            ("robot_mode", RobotMode, 5, 7, "braked"),
        ]:
            arm.say(topic, kind(mode=bad))
            wait_until(lambda named=named: named in stop_of(arm))
            arm.say(topic, kind(mode=good))
            wait_until(lambda: not stop_of(arm))
        arm.pace = 0.0
        wait_until(lambda: "paused" in stop_of(arm))
        arm.pace = 0.3
        wait_until(lambda: arm.driver.read().pace == 0.3)
        assert not stop_of(arm)


def test_a_urs_wrench_is_about_its_flange_whatever_the_pendants_tcp():
    with stand_in("ur5e", period=0.001) as arm:
        arm.wrench = np.array([10.0, 0, 0, 0, 0, 0])
        for turn, expected in [(0, [10, 0, 0, 0, 2, 0]), (math.pi / 2, [0, 10, 0, -2, 0, 0])]:
            arm.tcp = from_offset((0, 0, 0.2), (0, 0, turn))
            wait_until(lambda e=expected: np.allclose(arm.driver.read().wrench, e, atol=1e-3))


@pytest.mark.parametrize(("robot", "wrench"), [("ur5e", np.full(6, np.nan)), ("fr3", None)])
def test_a_mock_needs_no_wrench_and_no_program(robot, wrench):
    with stand_in(robot, mock=True, wrench=wrench) as arm:
        assert not arm.driver.read().wrench.any() and not stop_of(arm)
        assert not any("wrench" in fault.message for fault in arm.driver.faults())


def test_an_fr3s_reflex_is_named_with_every_step_of_its_recovery():
    with stand_in("fr3", watchdog={}, pace=0.0) as arm:  # its controller leaves that field at 0
        arm.driver.read()
        arm.joints, arm.wrench = False, None
        why = wait_until(lambda: stop_of(arm))
        assert "error_recovery" in why and "set_hardware_component_state" in why
        arm.joints, arm.wrench = True, np.zeros(6)
        wait_until(lambda: not stop_of(arm))


def test_a_pause_of_the_computer_is_no_stall_of_the_arm(monkeypatch):
    now = [0.0]
    clock = SimpleNamespace(monotonic=lambda: now[0], time=time.time, sleep=time.sleep)
    monkeypatch.setattr("skill2real_ros.ros.drivers.live.time", clock)
    with stand_in("ur5e", mock=True) as arm:
        driver = arm.driver
        driver.arm, driver._health = Mock(playback=lambda: "running"), Mock(faults=list)
        driver.require_health = Mock()
        path = driver.read().joints + np.array([[0.0], [0.5]])
        driver.follow(Trajectory(np.array([0.0, 1.0]), path, 0 * path))
        for gap in (30.0, *[0.1] * 17):
            now[0] += gap
            assert driver.wait(0.0).playback == "running"
        now[0] += 0.1
        with refused(ErrorCode.MOTION_TIMEOUT, "has stood for 2 s"):
            driver.wait(0.0)
