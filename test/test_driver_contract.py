"""What every driver must do."""

import numpy as np
import pytest
from helpers import BASKET, refused

from skill2real_ros.driver import Trajectory
from skill2real_ros.errors import ErrorCode
from skill2real_ros.motion.kinematics import Kinematics


@pytest.fixture(autouse=True)
def episode(rig):
    rig.world.reset(BASKET, 0, 0, 0)


def turn_base(reading, angle, seconds):
    positions = np.array([reading.joints, reading.joints + angle * np.eye(7)[0]])
    return Trajectory(np.array([0.0, seconds]), positions, np.zeros_like(positions))


def test_time_passes_only_while_waiting(driver):
    start = driver.read()
    driver.follow(turn_base(start, 0.2, 0.5))
    driver.capture("scene")
    assert driver.read().time == start.time
    assert np.array_equal(driver.read().joints, start.joints)
    assert driver.wait(0.1).time == pytest.approx(start.time + 0.1)


def test_follows_replaces_and_cancels(driver):
    start = driver.read()
    driver.follow(turn_base(start, 0.2, 0.5))
    assert driver.wait(0.8).joints[0] == pytest.approx(start.joints[0] + 0.2, abs=0.005)

    driver.follow(turn_base(driver.read(), 1.0, 5.0))
    midway = driver.wait(0.5)
    driver.follow(turn_base(midway, -0.2, 0.5))
    back = driver.wait(0.8)
    assert back.joints[0] == pytest.approx(midway.joints[0] - 0.2, abs=0.005)

    driver.follow(turn_base(back, 1.0, 5.0))
    cancelled_at = driver.wait(1.0)
    driver.cancel()
    rest = driver.wait(1.0)
    assert rest.joints[0] == pytest.approx(cancelled_at.joints[0], abs=0.005)
    assert np.abs(rest.velocities).max() < 0.01


def test_cancel_after_the_end_stops_pressing(driver, cell):
    kinematics = Kinematics(driver.description(), cell)
    start = driver.read().joints
    positions, pose = [start], kinematics.pose(start)
    for height in (0.032, 0.0248):  # slowly, and only so deep as the force limit allows
        pose[2, 3] = height
        positions.append(kinematics.solve(pose, positions[-1]))
    positions = np.array(positions)
    driver.follow(Trajectory(np.array([0.0, 2.0, 4.5]), positions, np.zeros_like(positions)))
    pressing = np.linalg.norm(driver.wait(5.0).wrench[:3])
    driver.cancel()
    assert pressing > 30
    assert np.linalg.norm(driver.wait(0.5).wrench[:3]) < 15


def test_jaws_reach_a_width(driver, cell):
    driver.grip(0.03)
    assert driver.wait(1.0).jaw_width == pytest.approx(0.03, abs=cell.profile.gripper.tolerance)


def test_the_wrist_feels_the_weight_of_the_hand(driver, cell):
    reading = driver.read()
    sensor = Kinematics(driver.description(), cell).pose(reading.joints, cell.profile.wrench_frame)
    weight = [0, 0, -9.81 * cell.profile.hand_mass]
    assert sensor[:3, :3] @ reading.wrench[:3] == pytest.approx(weight, abs=0.1)


def test_cameras_agree_on_the_table_after_a_move(driver, cell):
    driver.capture("wrist")
    driver.follow(turn_base(driver.read(), -0.3, 0.6))
    driver.wait(0.8)
    heights = [np.nanmedian(driver.capture(name).points()[200:300, :, 2]) for name in cell.cameras]
    assert np.ptp(heights) < 0.001


def test_a_new_episode_gives_new_images(rig, driver):
    first = driver.capture("scene")
    rig.world.reset(BASKET, 1, 0, 0)
    assert not np.array_equal(driver.capture("scene").color, first.color)


def test_the_time_limit_is_an_error(rig, driver):
    rig.world.reset(BASKET, 0, 0, 0.5)
    driver.wait(0.4)
    with refused(ErrorCode.TIME_LIMIT):
        driver.wait(0.2)
