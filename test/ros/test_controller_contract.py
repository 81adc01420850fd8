"""What ros2_control's trajectory controller was seen to do, which the twin's must do too, and
what the live driver makes of it. The arm is jammed at zero, so every trajectory presses."""

import time
from types import SimpleNamespace

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from helpers import wait_until
from test_vendor_arms import stand_in

from control_msgs.action import FollowJointTrajectory
from skill2real_ros.core.driver import MAX_LAG, Trajectory
from skill2real_ros.nodes.sim.controllers import TrajectoryController
from skill2real_ros.ros.clients import wait_for

Result = FollowJointTrajectory.Result


class JammedArm:
    """Its own servos. They leap to a trajectory's last point when its time is up."""

    def __init__(self):
        self.servos, self.joints = self, np.zeros(6)
        self.time = 0.0
        self.cancel()

    def read(self):
        return SimpleNamespace(joints=self.joints)

    def follow(self, trajectory):
        self._last, self._ends = trajectory.positions[-1], self.time + trajectory.duration

    def cancel(self):
        self._last, self._ends = self.joints, self.time

    @property
    def finished(self):
        return self.time >= self._ends

    @property
    def reference(self):
        return self._last if self.finished else self.joints


@pytest.fixture(scope="module")
def shared():
    with stand_in("ur5e", mock=True) as rig:
        rig.arm = JammedArm()
        rig.controller = TrajectoryController(rig.node, rig.arm, rig.profile)
        rig.controller.goal_tolerance = 0.1  # a UR's

        def tick():
            rig.arm.time += 0.01
            rig.controller.update()

        rig.node.create_timer(0.01, tick)
        rig.driver.require_health = lambda: None  # it has no cameras and no watchdog
        rig.driver.read()
        assert rig.driver.arm.action.wait(30)
        yield rig


@pytest.fixture
def rig(shared):
    shared.controller.report_period = 0.05
    return shared


def press(angle, seconds=0.05):
    positions = np.array([np.zeros(6), angle * np.eye(6)[0]])
    return Trajectory(np.array([0.0, seconds]), positions, np.zeros_like(positions))


def let_pass(rig, seconds):
    due = rig.arm.time + seconds
    wait_until(lambda: rig.arm.time > due)


def ending(future):
    answer = wait_for(future, 30, "the controller")
    return answer.status, answer.result.error_code


def test_a_replaced_goal_is_aborted_and_a_cancelled_one_carries_no_error(rig):
    arm = rig.driver.arm
    rig.driver.follow(press(0.05, 500))
    first = arm._result
    rig.driver.follow(press(0.05, 500))
    second = arm._result
    assert ending(first) == (GoalStatus.STATUS_ABORTED, Result.INVALID_GOAL)
    rig.driver.cancel()
    assert ending(second) == (GoalStatus.STATUS_CANCELED, Result.SUCCESSFUL)
    assert arm._result is None, "in the middle of a trajectory, the controller's own hold is enough"


@pytest.mark.parametrize("braked", [False, True], ids=["cancel", "stop"])
def test_a_cancel_between_the_end_and_its_report_stops_the_pressing(rig, braked):
    rig.controller.report_period = 1e6
    rig.driver.follow(press(0.05))
    sent = time.monotonic()
    wait_until(lambda: rig.arm.reference.any() and time.monotonic() > sent + 0.05)
    let_pass(rig, 0.02)
    if braked:
        assert wait_for(rig.driver.arm.brake.apply(), 30, "the controller").goals_canceling
        assert rig.arm.reference.any(), "the controller accepts that cancel, and does not hold"
    rig.driver.cancel()
    let_pass(rig, 0.2)
    assert not rig.arm.reference.any()


def test_only_our_own_tolerances_keep_a_jammed_arm_from_pressing_for_ever(rig):
    arm = rig.driver.arm
    arm.follow(press(0.11))
    let_pass(rig, 0.8)
    assert arm.playback() == "running"
    for angle, playback in [(0.11, "done"), (MAX_LAG + 0.01, "lagging")]:
        rig.driver.follow(press(angle))
        wait_until(lambda: arm.playback() != "running", 30)
        assert arm.playback() == playback
    assert ending(arm._result) == (GoalStatus.STATUS_ABORTED, Result.GOAL_TOLERANCE_VIOLATED)
    assert not rig.arm.reference.any()
