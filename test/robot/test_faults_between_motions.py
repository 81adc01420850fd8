"""Faults that could end in a dropped part, or go unnamed, though no motion fails."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import BASKET, refused

from skill2real_ros.api import ErrorCode, Pose, Quaternion, Vec3
from skill2real_ros.core.cancellation import cancellable
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.motion.interlock import Caution
from skill2real_ros.nodes.sentry import Sentry
from skill2real_ros.robot.driven import DrivenRobot

DOWN = Vec3(0, 0, -1)


@pytest.fixture
def robot(simulator, cell):
    simulator.reset(BASKET, 0)
    return DrivenRobot(simulator, cell, Caution(live=True))


def break_off(robot, simulator, width):
    began = simulator.time
    with refused(ErrorCode.CANCELLED), cancellable(lambda: simulator.time > began):
        robot.grip(width)
    robot.resume()


def test_a_grip_that_was_broken_off_is_known_by_what_the_jaws_then_did(simulator, robot):
    grasp = robot.grasps(robot.locate("alphabet soup").region)[0].pose
    robot.move_to(grasp.raised(0.1))
    robot.move_to(grasp, straight=True)
    break_off(robot, simulator, 0.0)
    assert robot.slip().status == "firm"
    assert robot.vision.held(robot._arms[0], simulator.read())
    break_off(robot, simulator, 0.08)
    assert robot.slip().status == "empty"


@pytest.mark.parametrize("gap", [0.0, 0.45])
def test_a_zero_that_runs_away_is_no_touch_and_a_soft_thing_is(simulator, robot, monkeypatch, gap):
    robot.move_to(start := Pose(Vec3(0.45, -0.03, 0.15), Quaternion(1, 0, 0, 0)))
    read, tool = simulator.read, robot._arms[0].kinematics.pose

    def press(newtons):
        def misread():
            now = read()
            turn = tool(now.joints, simulator._profiles[0].wrench_frame)[:3, :3]
            return replace(now, wrench=now.wrench + np.append(turn[2] * newtons(now), np.zeros(3)))

        monkeypatch.setattr(simulator, "read", misread)

    press(lambda now: 100 * max(0, start.position.z - tool(now.joints)[2, 3]))  # foam
    assert robot.move_until(DOWN, 0.1, force=4).outcome == "contact"
    began = simulator.time
    press(lambda now: 10 * (now.time - began))
    wait, gaps = simulator.wait, [gap, 0.0]  # in the readings, just after the motion begins
    monkeypatch.setattr(simulator, "wait", lambda tick: wait(tick + (gaps.pop() if gaps else 0)))
    with refused(ErrorCode.DRIVER_FAULT, "grows by 1[01] N a second"):
        robot.move_until(DOWN, 0.08, force=4, speed=0.05)


def test_a_blow_or_a_protective_stop_ends_the_task_of_an_arm_that_stands(simulator, robot):
    stops, faults, owner = [], [Skill2RealError(ErrorCode.STALE_SENSOR, "")], ["task"]
    sentry = Sentry(robot, lambda: faults, lambda: owner[0], lambda cause: stops.append(cause.code))

    def push(newtons):
        simulator.push([0, 0, newtons])
        simulator.pass_time(0.2)
        sentry.look()

    push(0)
    push(80)
    assert not stops
    push(160)
    assert stops == [ErrorCode.LIMIT_EXCEEDED]
    owner[0] = "a task that leads back from the overload"
    push(160)
    faults.append(Skill2RealError(ErrorCode.PROTECTIVE_STOP, ""))
    push(0)
    owner[0] = ""
    push(0)
    assert stops[1:] == [ErrorCode.PROTECTIVE_STOP]


def test_a_stream_that_stays_late_ends_the_task_and_a_pause_does_not(robot):
    stops, faults, now = [], [Skill2RealError(ErrorCode.STALE_SENSOR, "it is late")], [0.0]
    sentry = Sentry(robot, lambda: faults, lambda: "task", stops.append, lambda: now[0])

    def watch(*gaps):
        for gap in gaps:
            now[0] += gap
            sentry.look()

    watch(60, *[0.25] * 12)
    late = faults.pop()
    watch(0.25)
    faults.append(late)
    watch(*[0.25] * 20)
    assert not stops
    watch(0.25)
    assert stops == [late]
