"""Our side of MoveIt, against a stand-in. Where moveit_py is installed, many run against it too."""

import json
import re
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from helpers import BASKET, ROOT, refused

from skill2real_ros.api import ErrorCode, Vec3
from skill2real_ros.config import Bounds
from skill2real_ros.config.residual import Residual
from skill2real_ros.core.cancellation import cancellable
from skill2real_ros.core.geometry import from_offset, rigid, to_array
from skill2real_ros.core.hull import Hull
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.motion.moveit import MoveItPlanner
from skill2real_ros.motion.space import Space
from skill2real_ros.robot.driven import DrivenRobot

ABSENT = pytest.mark.skipif(not find_spec("moveit"), reason="needs moveit_py, from a ROS 2 install")
ASIDE = rigid(np.eye(3), [0, 0.4, 0])
NOTHING = np.empty((0, 3))


def stand_in(folder, patch):
    (script := folder / "script").touch()
    patch.setenv("MOCK_MOVEIT", str(script))
    patch.setenv("PYTHONPATH", str(ROOT / "test/motion/mock_moveit"), prepend=":")
    return script


@pytest.fixture(scope="module", params=["stand-in", pytest.param("real", marks=ABSENT)])
def start(request, tmp_path_factory):
    """Starts a MoveIt, and gives it with the empty space around its robot."""

    @contextmanager
    def started(urdf, cell):
        notes, kinematics = [], Kinematics(urdf, cell.corrected())
        with pytest.MonkeyPatch.context() as patch:
            if request.param == "stand-in":
                stand_in(tmp_path_factory.mktemp("moveit"), patch)
            planner = MoveItPlanner(urdf, cell, notes.append)
        with closing(planner):
            space = Space(kinematics, Body(kinematics), cell.workspace, 0.08, 0.0, NOTHING)
            yield SimpleNamespace(plan=planner, space=space, notes=notes, home=kinematics.home)

    return started


@pytest.fixture(scope="module")
def either(start, simulator, cell):
    with start(simulator.description(), cell) as moveit:
        yield moveit


def aside(moveit):
    kinematics = moveit.space.kinematics
    return kinematics.solve(ASIDE @ kinematics.pose(moveit.home), moveit.home)


def with_wall(moveit):
    """Across the way from home to `aside`, and a little higher than the fingertips."""
    x, y, z = moveit.space.kinematics.pose(moveit.home)[:3, 3]
    points = product(np.arange(-0.15, 0.15, 0.021), [0.2], np.arange(0.03, -0.1, -0.021))
    return replace(moveit.space, obstacles=np.add(list(points), [x, y, z]))


def room(space, legs):
    return min(space.clearance(q) for leg in legs for q in np.linspace(leg[0], leg[-1], 30))


@pytest.fixture
def mock(simulator, cell, tmp_path, monkeypatch):
    script = stand_in(tmp_path, monkeypatch)
    simulator.reset(BASKET, 0)
    notes = []
    with closing(MoveItPlanner(simulator.description(), cell, notes.append)) as planner:
        yield SimpleNamespace(
            notes=notes,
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
    assert np.linalg.norm(told["things"] - to_array(basket.box.center), axis=1).min() < 0.1
    assert told["held"] is None and "use_sim_time" not in told["parameters"]
    assert all(topic.startswith("~/") for topic in told["topics"]) and told["discovery"] == "OFF"

    robot.move_to(grasp, straight=True)
    robot.grip(0)
    robot.move_to(grasp.raised(0.2), straight=True)
    robot.move_to(grasp.raised(0.25))
    size = sorted(np.ptp(mock.told()["held"], axis=0))
    assert size == pytest.approx([0.06, 0.06, 0.08], abs=0.025)
    robot.grip(0.08)
    robot.move_to(grasp.raised(0.3))
    assert mock.told()["held"] is None


def test_a_path_that_touches_something_is_not_run(mock, simulator, cell):
    wall = Bounds(low=(0.3, 0.18, 0.1), high=(0.6, 0.19, 0.3))
    robot = DrivenRobot(
        simulator, cell.model_copy(update={"obstacles": {"wall": wall}}), plan_path=mock.planner
    )
    before = robot.state()
    mock.behave("blind")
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


def test_a_failed_search_is_tried_again_and_then_explained(mock):
    target = mock.robot.state().tool.raised(0.05)
    mock.behave("unlucky")
    assert mock.robot.move_to(target).outcome == "arrived"
    assert mock.notes[-1].startswith("MoveIt: a direct path, in 2 attempts")
    widths = np.ptp(list(mock.told()["ranges"].values()), axis=1)
    assert len(widths) == 7 and (widths < 2).all()  # a search of all postures finds wild detours
    mock.behave("fail")
    with refused(ErrorCode.NO_PATH, "it said: The stand-in gave up"):
        mock.robot.move_to(target.raised(0.05))
    assert mock.notes[-1].startswith("MoveIt: no path")


def test_a_detour_keeps_a_margin_and_has_few_legs(either):
    space = with_wall(either)
    legs = either.plan(space, either.home, [aside(either)])
    assert either.notes[-1].startswith("MoveIt: a detour")
    assert len(legs) <= 6 and room(space, legs) > 0.007


def test_it_avoids_what_is_close_beside_an_end(either):
    """A rail 1 cm from the fingertips, which is across the direct way."""
    x, y, z = either.space.kinematics.pose(either.home)[:3, 3]
    rails = (
        replace(either.space, obstacles=np.linspace([x - 0.02, at, z], [x + 0.02, at, z], 9))
        for at in np.arange(y + 0.05, y + 0.2, 0.002)
    )
    space, goal = next(s for s in rails if s.clearance(either.home) > 0.008), aside(either)
    assert room(space, [[either.home, goal]]) < 0
    assert room(space, either.plan(space, either.home, [goal])) > 0.002


def test_a_held_thing_may_start_on_the_table(either):
    """It is a rod, held aslant, so that a box around it would be far inside the table."""
    kinematics = either.space.kinematics
    tilted = kinematics.pose(either.home) @ from_offset([0, 0, 0], [0, 0.6, 0])
    first = kinematics.solve(tilted, either.home)
    level = np.array(list(product((-0.12, 0.12), (-0.01, 0.01), (-0.05, -0.03))))
    space = replace(either.space, held=Hull(level @ tilted[:3, :3]), surface=tilted[2, 3] - 0.046)
    assert space.clearance(first) < 0
    goal = kinematics.solve(rigid(np.eye(3), [0, 0, 0.1]) @ tilted, first)
    assert either.plan(space, first, [goal])[-1][-1] == pytest.approx(goal)


def test_it_leaves_a_start_that_is_past_a_limit(either):
    first = np.append(either.home[:-1], either.space.kinematics.upper[-1] + 0.01)
    legs = either.plan(either.space, first, [either.home])
    assert legs[0][0] == pytest.approx(first) and legs[-1][-1] == pytest.approx(either.home)


def test_a_load_is_not_swung_about(either):
    """The goal has the elbow far round, and halfway there the hand would be tilted."""
    kinematics, goal = either.space.kinematics, aside(either)
    for _ in range(25):
        goal = kinematics.solve(kinematics.pose(goal), goal + 0.2 * np.eye(len(goal))[2])
    space = replace(either.space, held=Hull(np.array(list(product((-0.01, 0.01), repeat=3)))))

    def tilt(legs):
        postures = np.vstack([np.linspace(leg[0], leg[-1], 9) for leg in legs])
        return max(np.arccos(-kinematics.pose(joints)[2, 2]) for joints in postures)

    assert tilt([[either.home, goal]]) > 0.35
    assert tilt(either.plan(space, either.home, [goal])) < 0.2


def test_it_knows_meshes_by_their_paths_and_the_frame_of_a_residual(
    start, simulator, cell, tmp_path
):
    urdf = simulator.description()
    [folder] = {str(Path(file).parent) for file in re.findall('"file://(.*?)"', urdf)}
    (meshes := tmp_path / "my meshes").symlink_to(folder)
    residual = Residual(format_version=1, offset=(0, 0, -0.03), bound=0.03)
    cell = cell.model_copy(update={"residual": residual})
    with start(urdf.replace(f"file://{folder}", str(meshes)), cell) as moveit:
        space = with_wall(moveit)
        assert room(space, moveit.plan(space, moveit.home, [aside(moveit)])) > 0.007


def test_it_prints_nothing_and_leaves_no_file(start, simulator, cell, tmp_path, monkeypatch, capfd):
    urdf = simulator.description()
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    capfd.readouterr()
    with start(urdf, cell) as moveit:
        moveit.plan(moveit.space, moveit.home, [aside(moveit)])
    assert capfd.readouterr() == ("", "") and not list(tmp_path.iterdir())
