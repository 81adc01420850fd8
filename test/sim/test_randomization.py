"""What randomised conditions do to the simulator."""

import json

import numpy as np
import pytest
from helpers import BASKET, in_process

from skill2real_ros.config.randomization import Conditions, load_randomization
from skill2real_ros.core.driver import Trajectory
from skill2real_ros.core.geometry import separation

SHIPPED = load_randomization("randomization")


def test_an_evaluation_records_each_draw(tmp_path):
    words = ["--tasks", 46, "--states", 0, "--randomize", "randomization", "--out", tmp_path]
    status, result, _ = in_process("eval", *words)
    record = json.loads((tmp_path / "episodes.jsonl").read_text())
    assert (status, result["successes"]) == (0, 1) and result["randomization"]["ranges"]["light"]
    assert Conditions(**record["conditions"]) == SHIPPED.draw("evaluation", BASKET, 0, 0)


def look(simulator, conditions):
    simulator.reset(BASKET, 0, conditions=conditions)
    return simulator.capture("scene")


def test_each_condition_shows_and_none_outlasts_its_episode(simulator):
    plain, model = look(simulator, None), simulator.scene.model
    fields = ("geom_friction", "geom_solref", "body_mass", "dof_frictionloss")
    before = {field: getattr(model, field).copy() for field in fields}
    for name, value in {
        **{"light": 0.5, "light_color": 0.3, "texture": 0.5, "tint": 0.3, "noise": 0.02},
        **{"blur": 1.0, "exposure": 1.2, "jpeg_quality": 40},
    }.items():
        frame = look(simulator, Conditions(**{name: value}))
        assert np.abs(frame.color.astype(int) - plain.color).max() > 8, name
        np.testing.assert_array_equal(frame.depth, plain.depth)

    frame = look(simulator, Conditions(depth_holes=0.2, camera_shift=0.01, camera_turn=0.02))
    assert np.isnan(frame.depth).mean() == pytest.approx(0.2, abs=0.02)
    assert separation(frame.base_from_camera, plain.base_from_camera) == pytest.approx(
        (0.01, 0.02), abs=1e-3
    )
    look(simulator, Conditions(friction=0.5, restitution=0.2, mass=1.1, joint_friction=1))
    assert not any(np.array_equal(getattr(model, f), before[f]) for f in fields)
    np.testing.assert_array_equal(look(simulator, None).color, plain.color)


def test_a_delay_is_how_late_the_arm_moves(simulator):
    def halfway(delay):
        simulator.reset(BASKET, 0, conditions=Conditions(delay=delay))
        ends = simulator.read().joints + np.outer([0, 0.2], np.eye(7)[0])
        simulator.follow(Trajectory(np.array([0.0, 1.0]), ends, np.zeros_like(ends)))
        return simulator.wait(0.5).joints[0] - ends[0, 0]

    assert (halfway(0) - halfway(0.025)) / 0.3 == pytest.approx(0.025, abs=0.001)  # at 0.3 rad/s
