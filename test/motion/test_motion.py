import numpy as np
import pytest
from helpers import BASKET, refused
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import CubicHermiteSpline

from skill2real_ros.api import ErrorCode
from skill2real_ros.core.geometry import separation, transform
from skill2real_ros.motion import planner
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.motion.space import Space
from skill2real_ros.motion.timing import time_legs

seeds = st.integers(0, 2**32 - 1).map(np.random.default_rng)


@pytest.fixture(scope="module")
def kinematics(simulator, cell):
    return Kinematics(simulator.description(), cell)


@pytest.fixture
def space(simulator, kinematics, cell):
    body = Body(kinematics)
    return lambda points: Space(kinematics, body, cell.workspace, 0.08, 0.0, np.array(points))


def test_the_urdf_agrees_with_mujoco(simulator, kinematics):
    for state in range(3):
        simulator.reset(BASKET, state)
        site = simulator.scene.data.site(simulator.scene.tool_site)
        tool = kinematics.pose(simulator.read().joints)
        assert tool[:3, 3] == pytest.approx(
            transform(simulator.base_from_world, site.xpos), abs=1e-4
        )
        fingers = [simulator.scene.data.body(f"gripper0_{s}finger").xpos for s in ("left", "right")]
        closing = simulator.base_from_world[:3, :3] @ (fingers[0] - fingers[1])
        assert abs(tool[:3, 1] @ closing) == pytest.approx(np.linalg.norm(closing), rel=1e-3)


@given(seeds)
def test_inverse_kinematics_recovers_poses_within_the_limits(kinematics, rng):
    posture = np.clip(
        kinematics.home + rng.uniform(-0.8, 0.8, 7), kinematics.lower, kinematics.upper
    )
    target = kinematics.pose(posture)
    joints = next(kinematics.solutions(target, kinematics.home))
    assert max(separation(kinematics.pose(joints), target)) < 1e-3
    assert (kinematics.lower <= joints).all() and (joints <= kinematics.upper).all()


@given(seeds, st.floats(0.1, 1), st.integers(2, 5))
def test_trajectories_keep_to_the_limits(kinematics, cell, rng, speed, waypoints):
    limits = cell.profile.limits
    curve = kinematics.home + np.cumsum(rng.uniform(-0.3, 0.3, (waypoints, 7)), axis=0)
    legs = [curve, np.array([curve[-1], kinematics.home])]
    trajectory = time_legs(legs, kinematics, limits, speed)
    followed = CubicHermiteSpline(trajectory.times, trajectory.positions, trajectory.velocities)
    times = np.linspace(0, trajectory.duration, 300)
    tool = np.array([kinematics.pose(joints)[:3, 3] for joints in followed(times)])

    assert np.allclose(trajectory.positions[[0, -1]], [curve[0], kinematics.home])
    assert not trajectory.velocities[[0, -1]].any()
    assert (np.abs(followed(times, 1)) <= speed * np.array(limits.joint_speeds)).all()
    assert np.abs(followed(times, 2)).max() <= 1.1 * limits.joint_acceleration
    assert (
        np.linalg.norm(np.diff(tool, axis=0), axis=1).max() / times[1]
        <= 1.1 * speed * limits.tool_speed
    )


def test_search_gets_around_a_wall_the_same_way_each_time(space, kinematics):
    wall = space([[x, 0.2, z] for x in np.arange(0.42, 0.9, 0.01) for z in np.arange(0, 0.9, 0.01)])
    target = kinematics.pose(kinematics.home)
    target[:3, 3] = [0.45, 0.4, 0.2]
    goals = planner.solutions(wall, kinematics.home, target)
    legs, again = (planner.plan_path(wall, kinematics.home, goals) for _ in range(2))
    assert len(legs) > 1 and np.array_equal(legs, again)
    assert min(wall.clearance(joints) for a, b in legs for joints in np.linspace(a, b, 200)) > 0


def test_a_sealed_goal_has_no_path(space, kinematics):
    grid = np.arange(-1, 1, 0.04)
    wall = space([[x, 0.2, z] for x in grid for z in grid + 1])
    target = kinematics.pose(kinematics.home)
    target[:3, 3] = [0.45, 0.4, 0.2]
    with refused(ErrorCode.NO_PATH):
        planner.plan_path(wall, kinematics.home, planner.solutions(wall, kinematics.home, target))


def test_a_folded_arm_touches_itself(space, kinematics):
    empty = space(np.empty((0, 3)))
    assert not empty.touches_itself(kinematics.home)
    assert empty.touches_itself(np.array([0, 0.6, 0, -3.0, 0, 0.4, 0.8]))
