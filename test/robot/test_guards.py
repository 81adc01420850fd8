"""What keeps the arm from striking things: checked lines, force limits and the force sensor."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import BASKET, refused

from skill2real_ros.api import ErrorCode, Pose, Quaternion, Vec3
from skill2real_ros.config import Bounds
from skill2real_ros.motion.arm import at_rest
from skill2real_ros.motion.interlock import Caution
from skill2real_ros.robot.driven import DrivenRobot

DOWN = Vec3(0, 0, -1)
OVER_THE_TABLE = Pose(Vec3(0.45, -0.03, 0.07), Quaternion(1, 0, 0, 0))
IN_THE_TABLE = OVER_THE_TABLE.raised(-0.1)


@pytest.fixture(autouse=True)
def _reset(simulator):
    simulator.reset(BASKET, 0)


def peak(simulator):
    return simulator.finish()[0].peak_force


def without_sensor(cell, **limits):
    limits = cell.profile.limits.model_copy(update=limits)
    profile = cell.profile.model_copy(update={"wrench_topic": "", "limits": limits})
    return cell.model_copy(update={"profile": profile})


def misread(monkeypatch, simulator, change):
    read = simulator.read
    monkeypatch.setattr(simulator, "read", lambda: replace(r := read(), wrench=change(r.wrench)))


def test_a_line_into_the_table_or_through_a_thing_is_refused(simulator, robot):
    can = robot.locate("alphabet soup").box
    beside = OVER_THE_TABLE.at(can.center.with_z(can.top - 0.02) + Vec3(0, -0.1, 0))
    beyond = beside.at(beside.position + Vec3(0, 0.2, 0))
    robot.grip(0.0)
    before = robot.state()
    with refused(ErrorCode.NO_PATH, "work surface"):
        robot.move_to(IN_THE_TABLE, straight=True)
    with refused(ErrorCode.NO_PATH, "something that was seen"):
        robot.move_along([beside.raised(0.1), beside, beyond])
    assert robot.state() == before
    assert robot.move_along([beside.raised(0.1), beyond.raised(0.1)]).outcome == "arrived"


def test_a_line_is_checked_even_if_nobody_has_looked(robot):
    with refused(ErrorCode.NO_PATH, "work surface"):
        robot.move_to(IN_THE_TABLE, straight=True)


@pytest.mark.parametrize("limit", [30.0, 120.0])
def test_moves_that_are_meant_to_touch_stay_within_the_cells_limit(simulator, cell, limit):
    robot = DrivenRobot(simulator, cell.model_copy(update={"max_force": limit}))
    assert robot.arms()[0].max_force == limit
    assert robot.move_to(OVER_THE_TABLE).outcome == "arrived"
    assert robot.move_to(IN_THE_TABLE, straight=True, max_force=10.0).outcome == "contact"
    assert robot.move_to(OVER_THE_TABLE, straight=True).outcome == "arrived"
    assert robot.move_until(DOWN, 0.1, speed=1.0).outcome == "contact"
    assert robot.home().outcome == "arrived"
    assert peak(simulator) < limit


def test_a_simulated_motion_ends_at_the_force_limit(simulator, robot, monkeypatch):
    start = robot.state().tool
    wait = simulator.wait
    monkeypatch.setattr(simulator, "wait", lambda s: (simulator.push([0, 150, 0]), wait(s))[1])
    with refused(ErrorCode.LIMIT_EXCEEDED, "max_force is 120"):
        robot.move_to(start.raised(0.1))
    assert simulator.servos.finished and at_rest(simulator.read())


def test_the_hands_own_weight_is_no_load(simulator):
    simulator.wait(0.1)
    assert peak(simulator) < 0.5


def test_a_peak_between_two_readings_is_not_missed(simulator, monkeypatch):
    monkeypatch.setattr(simulator, "_max_force", 120.0)
    simulator.reset(BASKET, 0)
    simulator.push([0, 200, 0])
    simulator.pass_time(0.012)
    simulator.push([0, 0, 0])
    with refused(ErrorCode.LIMIT_EXCEEDED, "max_force is 120"):
        simulator.wait(0.02)
    assert np.linalg.norm(simulator.wait(0.02).wrench[:3]) < 60


def test_a_motion_that_needs_the_elbow_outside_is_refused(simulator, cell):
    wall_behind = Bounds(low=(-0.14, -0.5, -0.08), high=(0.98, 0.5, 0.9))
    near = OVER_THE_TABLE.at(Vec3(0.27, 0.0, 0.45))
    assert DrivenRobot(simulator, cell).reachable(near)
    robot = DrivenRobot(simulator, cell.model_copy(update={"workspace": wall_behind}))
    for straight in (False, True):
        with refused(ErrorCode.UNREACHABLE, "elbow"):
            robot.move_to(near, straight)


def test_with_no_sensor_a_guard_goes_by_the_following_error(simulator, cell):
    robot = DrivenRobot(simulator, without_sensor(cell))
    robot.move_to(OVER_THE_TABLE)
    assert robot.move_to(OVER_THE_TABLE.raised(-0.02), True, max_force=15.0).outcome == "arrived"
    assert robot.move_to(IN_THE_TABLE, straight=True, max_force=25.0).outcome == "contact"
    assert peak(simulator) < cell.max_force


def test_with_no_sensor_a_limit_that_cannot_be_kept_is_refused(simulator, cell):
    with refused(ErrorCode.NOT_FITTED, "guard under 13 N"):
        DrivenRobot(simulator, without_sensor(cell)).move_to(OVER_THE_TABLE, max_force=5.0)
    numb = without_sensor(cell, joint_stiffness=0.0)
    with refused(ErrorCode.NOT_FITTED, "joint_stiffness"):
        DrivenRobot(simulator, numb).move_to(OVER_THE_TABLE, max_force=25.0)
    for protective_force in (0.0, 150.0):
        own = numb.model_copy(update={"protective_force": protective_force})
        with refused(ErrorCode.INVALID_FILE, "max_force cannot be kept"):
            DrivenRobot(simulator, own, Caution(live=True))
    limited = numb.model_copy(update={"protective_force": 100.0})
    assert not DrivenRobot(simulator, limited, Caution(live=True)).arms()[0].has_wrench


@pytest.mark.parametrize("call", ["move_until", "probe", "insert", "press_along"])
def test_a_wrench_of_the_wrong_sign_is_found_at_the_first_touch(simulator, cell, monkeypatch, call):
    misread(monkeypatch, simulator, np.negative)
    robot, near = DrivenRobot(simulator, cell), OVER_THE_TABLE.raised(-0.035)
    robot.move_to(near)
    along = [near.at(near.position + Vec3(0, 0.05, 0))]
    with refused(ErrorCode.DRIVER_FAULT, "wrench_sign to -1"):
        getattr(robot, call)(*((along, DOWN) if call == "press_along" else (DOWN, 0.05)))
    assert peak(simulator) < cell.max_force


def test_a_drifting_zero_is_taken_anew_and_a_leap_is_a_fault(simulator, cell, monkeypatch):
    drift = np.zeros(6)
    misread(monkeypatch, simulator, lambda wrench: wrench + drift)
    robot = DrivenRobot(simulator, cell, Caution(live=True))
    start = robot.state().tool
    for step in range(1, 6):
        drift[2] = 10.0 * step
        motion = robot.move_to(start.raised(0.01 * step))
        assert motion.outcome == "arrived" and motion.state.force.norm() < 1
    drift[2] += 25
    with refused(ErrorCode.DRIVER_FAULT, "zero has moved by 25 N"):
        robot.move_to(start)
    with refused(ErrorCode.STOPPED):
        robot.move_to(start)
    robot.resume()
    assert robot.move_to(start).state.force.norm() < 1


def test_a_hand_that_catches_in_a_drag_does_not_blame_the_sign(simulator, cell, monkeypatch):
    robot, near = DrivenRobot(simulator, cell), OVER_THE_TABLE.raised(-0.035)
    robot.move_to(near)
    read, snagged = simulator.read, []
    tool, free = robot._arms[0].kinematics.pose, read().wrench

    def snag(wrench):
        """Part of the way along, something pulls the hand on toward the table."""
        if len(snagged) < 6 and tool(read().joints)[1, 3] > near.position.y + 0.02:
            snagged.append(wrench)
            return 2 * free - wrench
        return wrench

    misread(monkeypatch, simulator, snag)
    along = [near.at(near.position + Vec3(0, 0.05, 0))]
    assert robot.press_along(along, DOWN, 10.0).outcome == "arrived" and len(snagged) == 6


def test_a_steered_motion_stops_before_the_arm_touches_itself(simulator, cell, monkeypatch):
    robot = DrivenRobot(simulator, cell)
    robot.move_to(OVER_THE_TABLE)
    arm, limit = robot._arms[0], OVER_THE_TABLE.position.y + 0.02
    monkeypatch.setattr(
        type(arm.body), "touches_itself", lambda _, at, __: arm.kinematics.pose(at)[1, 3] > limit
    )
    motion = robot.follow(Vec3(0, 0.08, 0), Vec3(0, 0, 0))
    assert motion.outcome == "blocked" and motion.state.tool.position.y < limit + 0.003
