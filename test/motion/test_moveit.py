"""Our side of MoveIt, against a mock that only ever proposes the direct path."""

import json
from contextlib import closing
from importlib.util import find_spec
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from helpers import BASKET, ROOT, refused

from skill2real_ros.api import ErrorCode, Vec3
from skill2real_ros.config import Bounds
from skill2real_ros.core.cancellation import cancellable
from skill2real_ros.core.geometry import to_array
from skill2real_ros.motion.moveit import MoveItPlanner
from skill2real_ros.robot.driven import DrivenRobot


@pytest.fixture
def mock(simulator, cell, tmp_path, monkeypatch):
    script = tmp_path / "script"
    script.touch()
    monkeypatch.setenv("MOCK_MOVEIT", str(script))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "test/motion/mock_moveit"), prepend=":")
    simulator.reset(BASKET, 0)
    with closing(MoveItPlanner(simulator.description(), cell)) as planner:
        yield SimpleNamespace(
            planner=planner,
            robot=DrivenRobot(simulator, cell, plan_path=planner),
            behave=script.write_text,
            hangs=lambda: script.read_text() == "hanging",
            told=lambda: json.loads(script.with_suffix(".json").read_text()),
        )


def test_it_is_told_the_scene_and_the_held_thing_and_needs_no_clock(mock):
    robot = mock.robot
    can, basket = robot.locate("alphabet soup"), robot.locate("basket")
    grasp = robot.grasps(can.region)[0].pose
    assert robot.move_to(grasp.raised(0.15)).outcome == "arrived"
    told = mock.told()
    assert np.linalg.norm(told["boxes"] - to_array(basket.box.center), axis=1).min() < 0.1
    assert told["held"] is None and "use_sim_time" not in told["parameters"]
    assert all(topic.startswith("~/") for topic in told["topics"])

    robot.move_to(grasp, straight=True)
    robot.grip(0)
    robot.move_to(grasp.raised(0.2), straight=True)
    robot.move_to(grasp.raised(0.25))
    assert sorted(mock.told()["held"]) == pytest.approx([0.06, 0.06, 0.08], abs=0.025)
    robot.grip(0.08)
    robot.move_to(grasp.raised(0.3))
    assert mock.told()["held"] is None


def test_a_path_that_touches_something_is_not_run(mock, simulator, cell):
    wall = Bounds(low=(0.3, 0.18, 0.1), high=(0.6, 0.19, 0.3))
    robot = DrivenRobot(
        simulator, cell.model_copy(update={"obstacles": {"wall": wall}}), plan_path=mock.planner
    )
    before = robot.state()
    with refused(ErrorCode.NO_PATH, "would touch"):
        robot.move_to(before.tool.at(before.tool.position + Vec3(0, 0.4, 0)))
    assert robot.state().joints == before.joints


def test_it_outlives_a_failure_a_crash_and_a_cancel_and_leaves_no_process(mock):
    target, workers = mock.robot.state().tool.raised(0.05), set()
    for behaviour, code in {
        "fail": ErrorCode.NO_PATH,
        "crash": ErrorCode.UNAVAILABLE,
        "hang": ErrorCode.CANCELLED,
    }.items():
        mock.behave(behaviour)
        with refused(code), cancellable(mock.hangs):
            mock.robot.move_to(target)
        workers.add(mock.told()["pid"])
    mock.behave("")
    assert mock.robot.move_to(target).outcome == "arrived"
    mock.planner.close()
    assert not any(map(psutil.pid_exists, {*workers, mock.told()["pid"]}))


def test_its_absence_is_named(simulator, cell, tmp_path, monkeypatch):
    (tmp_path / "moveit.py").write_text("raise ModuleNotFoundError('hidden by the test')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    with refused(ErrorCode.UNAVAILABLE, "install moveit_py"):
        MoveItPlanner(simulator.description(), cell)


@pytest.mark.skipif(not find_spec("moveit"), reason="needs moveit_py, from a ROS 2 install")
def test_the_real_one_plans(simulator, cell):
    simulator.reset(BASKET, 0)
    with closing(MoveItPlanner(simulator.description(), cell)) as planner:
        robot = DrivenRobot(simulator, cell, plan_path=planner)
        assert robot.move_to(robot.state().tool.raised(0.1)).outcome == "arrived"
