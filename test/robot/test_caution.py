"""Limits and modes below the skills, in lockstep."""

import numpy as np
import pytest
from helpers import BASKET, refused

from skill2real_ros.api import ErrorCode, Vec3
from skill2real_ros.config import Bounds
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory
from skill2real_ros.motion import interlock
from skill2real_ros.motion.interlock import Caution
from skill2real_ros.robot.display import Display
from skill2real_ros.robot.driven import DrivenRobot


@pytest.fixture(autouse=True)
def _reset(simulator):
    simulator.reset(BASKET, 0)


def test_plan_only_shows_a_tasks_first_path_and_moves_nothing(simulator, cell):
    paths, display, before = [], Display(), simulator.read()
    display.paths = paths.extend
    with Executor(load_memory("default")) as executor:
        robot = DrivenRobot(simulator, cell, Caution(mode="plan"), display)
        outcome = executor.run_task(robot, "put the ketchup in the basket")
    assert outcome.error == ErrorCode.PLAN_ONLY and len(paths) == 1
    assert simulator.read().time == before.time and simulator.servos.finished


def test_a_confirmation_is_not_kept_for_a_later_motion(simulator, cell, monkeypatch):
    monkeypatch.setattr(interlock, "CONFIRM_SECONDS", 0.1)
    robot = DrivenRobot(simulator, cell, Caution(mode="confirm"))
    assert not robot.interlock.confirm()
    with refused(ErrorCode.NOT_CONFIRMED, "jaws"):
        robot.grip(0)
    assert simulator.servos.jaw_command == cell.profile.gripper.max_width


def test_a_skill_cannot_ask_for_more_than_the_operators_speed(simulator, cell):
    robot = DrivenRobot(simulator, cell, Caution(speed=0.1))
    start = robot.state()
    end = robot.move_to(start.tool.raised(0.1), speed=1.0).state
    assert 0.1 / (end.time - start.time) < 0.1 * cell.profile.limits.tool_speed


def test_a_fixed_obstacle_is_planned_around_and_never_pushed_into(simulator, cell):
    wall, paths, display = Bounds(low=(0.3, 0.18, 0.1), high=(0.6, 0.19, 0.3)), [], Display()
    display.paths = paths.extend
    robot = DrivenRobot(
        simulator, cell.model_copy(update={"obstacles": {"wall": wall}}), display=display
    )
    tool = robot.state().tool
    beyond = tool.at(tool.position + Vec3(0, 0.4, 0))
    with refused(ErrorCode.NO_PATH, "cell's obstacles"):
        robot.move_to(beyond, straight=True)
    assert robot.move_to(beyond).outcome == "arrived"
    assert min(map(wall.excess, np.vstack(paths))) > 0.015
