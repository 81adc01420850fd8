"""Motions that round their corners, with a guard for each leg and the jaws moving on the way."""

from itertools import product

import numpy as np
import pytest
from helpers import BASKET, refused
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import CubicHermiteSpline

from skill2real_ros.api import ErrorCode, Leg, Pose, Quaternion, Vec3
from skill2real_ros.core.geometry import rigid
from skill2real_ros.core.hull import Hull
from skill2real_ros.executor.signatures import paced
from skill2real_ros.motion.blending import Stretch, blended, roomy_in
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.contact import landing
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.motion.planner import plan_line
from skill2real_ros.motion.space import Space
from skill2real_ros.robot.driven import DrivenRobot

HIGH = Pose(Vec3(0.45, -0.03, 0.3), Quaternion(1, 0, 0, 0))
ASIDE = HIGH.at(Vec3(0.45, -0.25, 0.3))
LEGS = [Leg(ASIDE), Leg(ASIDE.raised(-0.08), True, 0.5)]


@pytest.fixture(scope="module")
def kinematics(simulator, cell):
    return Kinematics(simulator.description(), cell)


@pytest.fixture
def ready(simulator, robot):
    simulator.reset(BASKET, 0)
    return robot


@given(st.integers(0, 2**32 - 1).map(np.random.default_rng), st.floats(0.1, 1), st.integers(2, 4))
def test_a_blended_motion_keeps_to_the_limits(kinematics, cell, rng, speed, count):
    limits, size = cell.profile.limits, rng.choice([0.02, 0.3])
    vias = kinematics.home + np.cumsum(rng.uniform(-size, size, (count + 1, 7)), axis=0)
    stretches = [Stretch(vias[n : n + 2], speed) for n in range(count)]
    path = blended(stretches, kinematics, limits, lambda *_: True).trajectory
    followed = CubicHermiteSpline(path.times, path.positions, path.velocities)
    times = np.linspace(0, path.duration, 300)
    tool = np.array([kinematics.pose(joints)[:3, 3] for joints in followed(times)])
    pace = np.linalg.norm(np.diff(tool, axis=0), axis=1).max() / times[1]

    assert np.allclose(path.positions[[0, -1]], vias[[0, -1]])
    assert not path.velocities[[0, -1]].any()
    assert (np.abs(followed(times, 1)) <= speed * np.array(limits.joint_speeds)).all()
    assert np.abs(followed(times, 2)).max() <= 1.1 * limits.joint_acceleration
    accelerations = np.diff(path.velocities, axis=0) / np.diff(path.times)[:, None]
    middles = (path.times[1:] + path.times[:-1]) / 2
    jerks = np.diff(accelerations, axis=0) / np.diff(middles)[:, None]
    assert np.abs(jerks).max() <= 1.05 * limits.joint_jerk
    assert pace <= 1.02 * speed * limits.tool_speed


def test_a_corner_is_rounded_only_where_there_is_room(kinematics, cell):
    home, body = kinematics.home, Body(kinematics)
    corner = home + np.eye(7)[3] * 0.5
    stretches = [Stretch(np.array(leg), 1.0) for leg in ([home, corner], [corner, corner])]
    stretches[1].joints[1, 0] += 0.6

    def timed(points):
        space = Space(kinematics, body, cell.workspace, 0.0, -1.0, np.reshape(points, (-1, 3)))
        return blended(stretches, kinematics, cell.profile.limits, roomy_in(space)).trajectory

    def nearest(path):
        return path.positions[np.abs(path.positions - corner).max(axis=1).argmin()]

    free = timed([])
    assert np.abs(nearest(free) - corner).max() > 0.005
    cramped = timed(kinematics.pose(nearest(free), "")[:3, 3] + [0, 0, 0.02])
    assert np.allclose(nearest(cramped), corner) and cramped.duration > free.duration + 0.1


def test_travel_ends_where_its_moves_would_and_sooner(rig):
    robot, seconds = rig.robot, []
    for is_one in (True, False):
        rig.world.reset(BASKET, 0)
        start = robot.state().time
        if is_one:
            motion = robot.travel(LEGS, 0.03)
        else:
            robot.grip(0.03)
            motion = [robot.move_to(leg.pose, leg.straight, leg.speed) for leg in LEGS][-1]
        assert motion.outcome == "arrived"
        assert (motion.state.tool.position - LEGS[-1].pose.position).norm() < 0.003
        assert motion.state.jaw_width == pytest.approx(0.03, abs=0.003)
        seconds.append(motion.state.time - start)
    assert seconds[0] < seconds[1] - 0.3  # simulated


def test_if_any_leg_is_refused_nothing_moves(ready):
    before = ready.state()
    with refused(ErrorCode.NO_PATH, "work surface"):
        ready.travel([Leg(HIGH), Leg(HIGH.raised(-0.33), True)], 0.02)
    with refused(ErrorCode.INVALID_ARGUMENT, "legs"):
        ready.travel([])
    with refused(ErrorCode.INVALID_ARGUMENT, "speed"):
        ready.travel([Leg(HIGH), Leg(ASIDE, speed=2.0)])
    with refused(ErrorCode.INVALID_ARGUMENT, "width"):
        ready.travel(LEGS, float("nan"))
    assert ready.state() == before


def test_each_leg_has_its_own_guard(simulator, ready, monkeypatch):
    follow = simulator.follow
    monkeypatch.setattr(
        simulator, "follow", lambda path: (simulator.push(np.array([15.0, 0, 0])), follow(path))
    )
    motion = ready.travel([Leg(ASIDE, max_force=40.0), Leg(ASIDE.raised(-0.1), True, 0.5, 8.0)])
    assert motion.outcome == "contact"
    assert (motion.state.tool.position - ASIDE.position).norm() < 0.1  # where the corner begins
    assert motion.state.tool.position.z > ASIDE.position.z - 0.02


def test_the_arm_waits_for_jaws_that_are_late(simulator, cell, monkeypatch):
    simulator.reset(BASKET, 0)
    robot, grip, wait, lowest = DrivenRobot(simulator, cell), simulator.grip, simulator.wait, []
    far = ASIDE.at(ASIDE.position + Vec3(0, -0.05, 0))
    robot.move_to(HIGH.at(Vec3(0.45, 0.2, 0.3)))
    pending = []

    def wait_with_late_jaws(seconds):
        if pending and np.abs(simulator.read().velocities).max() < 0.01 and len(lowest) > 20:
            grip(pending.pop())
        if pending:
            lowest.append(robot.state().tool.position.z)
        return wait(seconds)

    monkeypatch.setattr(simulator, "grip", pending.append)
    monkeypatch.setattr(simulator, "wait", wait_with_late_jaws)
    motion = robot.travel([Leg(far), Leg(far.raised(-0.08), True, 0.5)], 0.06)
    assert min(lowest) > far.position.z - 0.02
    assert motion.outcome == "arrived" and motion.state.jaw_width == pytest.approx(0.06, abs=0.003)
    assert motion.state.tool.position.z == pytest.approx(far.position.z - 0.08, abs=0.003)


def test_a_task_that_is_to_go_slowly_slows_every_leg():
    assert [leg.speed for leg in paced("travel", [LEGS], {}, 0.5)["legs"]] == [0.5, 0.25]


@pytest.mark.parametrize(("aside", "is_near"), [(0.012, True), (0.017, True), (0.03, False)])
def test_a_load_that_may_land_on_something_crawls_to_the_end(kinematics, cell, aside, is_near):
    start = kinematics.pose(kinematics.home)
    top = start[:3, 3] + [aside, 0, -0.05]
    space = Space(kinematics, Body(kinematics), cell.workspace, 0.02, -1.0, top[None])
    line = plan_line(space, kinematics.home, rigid(np.eye(3), [0, 0, -0.1]) @ start)
    cube = Hull(np.array(list(product((-0.012, 0.012), repeat=3))))
    near = landing(space, cube, [line])
    assert not near[0] and near[3:].all() == near.any() == is_near
