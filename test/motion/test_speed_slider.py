"""Touch replaces its trajectory every 30 ms, and must still be slowed as the controller is."""

from dataclasses import replace

import numpy as np
import pytest

from skill2real_ros.api import Vec3
from skill2real_ros.config import load_cell
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.sim.simulator import Simulator

TABLE = -0.012


def test_pressing_follows_a_speed_slider(monkeypatch):
    cell = load_cell("robosuite_wiper")
    simulator = Simulator.of(cell, "robosuite:spill_wipe")
    robot, read, follow = DrivenRobot(simulator, cell), simulator.read, simulator.follow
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
        speeds[pace] = np.polyfit(*np.transpose([(s.time, s.tool.position.y) for s in midway]), 1)[
            0
        ]
    assert speeds[0.2] / speeds[1.0] == pytest.approx(0.2, abs=0.04)
