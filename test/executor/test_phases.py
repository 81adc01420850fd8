"""A task's time by phase."""

import pytest
from helpers import BASKET

from skill2real_ros.api import ErrorCode
from skill2real_ros.executor.remembering import remembering
from skill2real_ros.executor.timing import timed
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.skill import FakeRobot
from skill2real_ros.skill import robot as faked

DONE = Outcome(ErrorCode.NONE, "", [])


def test_each_kind_of_work_counts_for_its_own_phase(rig):
    rig.world.reset(BASKET, 0)
    rig.robot.grip(0.05)  # which is no part of the task
    times = []

    def task(robot):
        start = robot.state()
        moved = robot.move_to(start.tool.raised(0.05))  # it has to look first
        times.extend([start.time, moved.state.time, robot.grip(0.02).state.time])
        return DONE

    seconds = {phase.name: phase.seconds for phase in timed(rig.robot, task).phases}
    assert list(seconds) == ["moving", "gripping", "waiting", "looking", "planning", "deciding"]
    assert seconds["moving"] == pytest.approx(times[1] - times[0], abs=0.002)
    assert seconds["gripping"] == pytest.approx(times[2] - times[1], abs=0.002)
    assert seconds["waiting"] == 0 and seconds["looking"] > 0 and seconds["planning"] > 0


def test_a_robot_that_keeps_no_totals_gives_no_phases():
    assert timed(FakeRobot(), lambda _: DONE).phases == []


def test_only_lasting_answers_are_remembered():
    with FakeRobot() as fake:
        robot = remembering(faked)
        for _ in range(2):
            robot.arms(), robot.objects()
    assert [call.name for call in fake.calls] == ["arms", "objects", "objects"]
