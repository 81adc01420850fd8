"""The calls that feel, on robosuite's table, with real contacts."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import refused

from skill2real_ros.api import ErrorCode, Vec3
from skill2real_ros.config import load_cell
from skill2real_ros.config.randomization import Conditions
from skill2real_ros.executor.executor import Executor
from skill2real_ros.memory.store import load_memory
from skill2real_ros.motion.interlock import Caution
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.suites.simulator import SuiteSimulator

DOWN = Vec3(0, 0, -1)
WIPE, NUT, STACK = "robosuite:spill_wipe", "robosuite:nut_assembly", "robosuite:cube_stack"
TABLE = -0.012  # of the wiping task


def rig_of(name, scene):
    cell = load_cell(name)
    simulator = SuiteSimulator.of(cell, scene)
    return cell, simulator, DrivenRobot(simulator, cell)


@pytest.fixture(scope="module")
def pad():
    return rig_of("robosuite_wiper", WIPE)


@pytest.fixture(scope="module")
def jaws():
    return rig_of("robosuite", STACK)


def over_the_table(pad, height):
    _, simulator, robot = pad
    simulator.reset(WIPE, 0)
    pose = robot.home().state.tool.at(Vec3(0.45, -0.1, TABLE + height))
    robot.move_to(pose, straight=True)
    return simulator, robot, pose


def test_a_probe_finds_the_surface_whatever_the_cameras_read(pad):
    _, simulator, robot = pad
    simulator.reset(WIPE, 0, conditions=Conditions(depth_offset=0.005))
    robot.move_to(robot.home().state.tool.at(Vec3(0.45, -0.1, TABLE + 0.03)))
    assert robot.probe(DOWN, 0.01).outcome == "arrived"
    touch = robot.probe(DOWN, 0.05)
    assert touch.outcome == "contact"
    assert touch.state.tool.position.z == pytest.approx(TABLE, abs=0.0015)


@pytest.mark.parametrize("slope", [0.0, 0.015, -0.015])
def test_pressing_keeps_its_force_though_the_path_is_not_level(pad, slope, monkeypatch):
    simulator, robot, start = over_the_table(pad, 0.01)
    felt, wait = [], simulator.wait
    monkeypatch.setattr(simulator, "wait", lambda s: (felt.append(robot.state()), wait(s))[1])
    end = start.at(start.position + Vec3(0, 0.2, slope))
    motion = robot.press_along([end], DOWN, force=12.0, speed=0.1)
    assert motion.outcome == "arrived"
    assert motion.state.tool.position.y == pytest.approx(0.1, abs=0.003)
    forces = [state.force.z for state in felt if abs(state.tool.position.y) < 0.07]
    assert len(forces) > 30 and np.abs(np.subtract(forces, 12)).max() < 6


def test_pressing_on_nothing_is_blocked_within_its_reach(pad):
    _, robot, start = over_the_table(pad, 0.08)
    motion = robot.press_along([start.at(start.position + Vec3(0, 0.1, 0))], DOWN)
    assert motion.outcome == "blocked"
    assert (motion.state.tool.position - start.position).norm() < 0.035


def test_marks_are_where_the_dirt_is(pad):
    _, simulator, robot = pad
    simulator.reset(WIPE, 3)
    robot.home()
    seen = np.array([[p.x, p.y] for m in robot.marks() for p in robot.footprint(m.region, 0.005)])
    bodies = [simulator.scene.data.body(f"contact{n}_main").xpos for n in range(100)]
    dirt = np.array([(simulator.base_from_world @ [*at, 1])[:2] for at in bodies])
    gaps = np.linalg.norm(seen[:, None] - dirt, axis=2)
    assert gaps.min(axis=0).max() < 0.006 and gaps.min(axis=1).max() < 0.025


@pytest.mark.parametrize(("radius", "outcome"), [(0.012, "arrived"), (0.001, "blocked")])
def test_a_search_finds_the_way_onto_a_peg_that_a_straight_push_misses(jaws, radius, outcome):
    _, simulator, robot = jaws
    simulator.reset(NUT, 2)
    astray = """
from skill2real_ros.skill import Vec3

def slide_down(above: Pose, height: float) -> None:
    robot.move_to(above.at(above.position + Vec3(0.0, 0.011, 0.03)))
    robot.move_to(above.at(above.position + Vec3(0.0, 0.011, 0.0)), straight=True, speed=0.3)
"""
    memory = load_memory("robosuite").fork("test")
    code = memory.files["cerebellum/fit_over.py"].partition("def slide_down")[0] + astray
    with Executor(memory.with_files({"cerebellum/fit_over.py": code})) as executor:
        assert not executor.run_task(robot, "put the square nut over the square peg").error
    before = robot.state().tool.position
    motion = robot.insert(DOWN, 0.03, force=3.0, radius=radius)
    moved = motion.state.tool.position - before
    assert motion.outcome == outcome
    assert moved.y < -0.003 and moved.z < -0.027 if outcome == "arrived" else moved.z > -0.015


def test_slip_is_told_from_the_jaws_and_from_the_load(jaws):
    _, simulator, robot = jaws
    simulator.reset(STACK, 0)
    robot.grip(0.08)
    assert robot.slip().status == "empty"
    with Executor(load_memory("robosuite")) as executor:
        assert not executor.run_task(robot, "lift the green cube").error
    held = robot.slip()
    assert held.status == "firm" and held.load == pytest.approx(1.23, abs=0.1)

    data, cube = simulator.scene.data, simulator.scene.things["green_cube"]
    data.xfrc_applied[cube, 2] = held.load  # as if it had caught on something
    simulator.wait(0.2)
    assert robot.slip().status == "slipped" and abs(robot.slip().jaw_change) < 0.001
    data.xfrc_applied[cube, 2] = -300
    simulator.pass_time(0.1)
    data.xfrc_applied[cube, 2] = 0
    simulator.pass_time(0.8)
    assert robot.slip().status == "lost"


def test_a_stack_is_two_things_that_split_leaves_whole(jaws):
    _, simulator, robot = jaws
    simulator.reset("robosuite:cube_restack", 1)
    red, green = sorted(robot.objects(), key=lambda thing: thing.box.length)
    assert robot.appearance(green.region).colors[0] == "green"
    assert (green.box.top - green.box.bottom, red.box.top - red.box.bottom) == pytest.approx(
        (0.05, 0.04), abs=0.008
    )
    assert robot.split(green.region) == [green]


def test_what_an_arm_lacks_is_refused_before_any_motion(pad, tmp_path):
    cell, simulator, robot = pad
    numb = cell.model_copy(update={"profile": cell.profile.model_copy(update={"wrench_topic": ""})})
    numb, pose, before = DrivenRobot(simulator, numb), robot.state().tool, simulator.time
    assert [(arm.has_jaws, arm.has_wrench) for arm in numb.arms()] == [(False, False)]
    for call, arguments in {
        "move_until": (DOWN, 0.1),
        "probe": (DOWN, 0.1),
        "insert": (DOWN, 0.1),
        "press_along": ([pose], DOWN),
    }.items():
        with refused(ErrorCode.NOT_FITTED, f"{call} needs a force sensor"):
            getattr(numb, call)(*arguments)
    with refused(ErrorCode.NOT_FITTED, "no gripper"):
        robot.grip(0.0)
    with refused(ErrorCode.UNKNOWN_ARM, "two arms"):
        robot.move_both(pose, pose)
    with refused(ErrorCode.PLAN_ONLY, "press with 10 N"):
        DrivenRobot(simulator, cell, Caution(mode="plan")).press_along([pose], DOWN)
    assert simulator.time == before and simulator.servos.finished


def test_pressing_follows_a_speed_slider(pad, monkeypatch):
    """Touch replaces its trajectory every 30 ms, and must still be slowed as the controller is."""
    _, simulator, robot = pad
    simulator.reset(WIPE, 0)
    read, follow = simulator.read, simulator.follow
    start = robot.home().state.tool.at(Vec3(0.45, -0.1, TABLE + 0.01))
    speeds = {}
    for pace in (1.0, 0.2):
        robot.move_to(start, straight=True)
        seen = []

        def slowed(own, pace=pace, seen=seen):
            seen.append(robot.state())
            follow(replace(own, times=own.times / pace, velocities=own.velocities * pace))

        with monkeypatch.context() as patch:
            patch.setattr(simulator, "follow", slowed)
            patch.setattr(simulator, "read", lambda pace=pace: replace(read(), pace=pace))
            end = start.at(start.position + Vec3(0, 0.06, 0))
            assert robot.press_along([end], Vec3(0, 0, -1), 12.0, 0.1).outcome == "arrived"
        midway = [state for state in seen if -0.085 < state.tool.position.y < -0.055]
        assert np.abs([state.force.z - 12 for state in midway]).max() < 6
        track = np.transpose([(state.time, state.tool.position.y) for state in midway])
        speeds[pace] = np.polyfit(*track, 1)[0]
    assert speeds[0.2] / speeds[1.0] == pytest.approx(0.2, abs=0.04)
