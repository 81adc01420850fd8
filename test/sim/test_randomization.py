"""Randomisation: its file, its draws, what they do to the simulator, and what perception mends."""

import json

import numpy as np
import pytest
from helpers import BASKET, refused, skill2real
from hypothesis import given
from hypothesis import strategies as st
from toy import CARTON, MEMORY, ToyBench, Verifier

from skill2real_ros.config.randomization import Conditions, load_randomization
from skill2real_ros.core.driver import Trajectory
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.geometry import separation
from skill2real_ros.learning.governor.decision import Court
from skill2real_ros.learning.governor.paired import PairedGovernor
from skill2real_ros.learning.roles import Context, Proposal, Trials
from skill2real_ros.learning.sampler import Sampler
from skill2real_ros.learning.training_config import Plan
from skill2real_ros.perception.preprocessing import Conditioner, smoothed

SHIPPED = load_randomization("randomization")
THINGS = {"alphabet soup", "cream cheese", "ketchup", "tomato sauce", "basket"}


def written(tmp_path, ranges):
    path = tmp_path / "ranges.yaml"
    path.write_bytes(f"\ufeffformat_version: 1\nranges:\n{ranges}".replace("\n", "\r\n").encode())
    return path


def test_keys_may_be_typed_in_any_case_and_order(tmp_path):
    clean = load_randomization(written(tmp_path, "  delay: [0.01, 0.01]\n  servo_gain: [1, 2]\n"))
    assert (
        load_randomization(written(tmp_path, "\n  Servo-Gain: [1, 2]\n\n  DELAY: 0.01\n")) == clean
    )


@pytest.mark.parametrize(
    ("ranges", "message"),
    [
        ("  fricton: [1, 2]", "ranges.yaml.*Did you mean 'friction'"),
        ("  delay: [0, 40]", "seconds.*delay"),
        ("  camera_turn: 2", "radians.*camera_turn"),
        ("  mass: [1.2, 0.8]", "from 1.2 down to 0.8"),
        ("  mass: 1\n  Mass: 2", "twice"),
    ],
)
def test_a_bad_range_is_named(tmp_path, ranges, message):
    with refused(ErrorCode.INVALID_FILE, message):
        load_randomization(written(tmp_path, ranges))


@given(st.integers(0, 49), st.integers(0, 2**30))
def test_draws_are_seeded_in_range_and_apart_for_training(state, placement):
    draw = SHIPPED.draw("evaluation", BASKET, state, placement)
    assert draw == SHIPPED.draw("evaluation", BASKET, state, placement)
    assert all(a <= getattr(draw, name) <= b for name, (a, b) in SHIPPED.ranges.items())
    assert draw.friction != SHIPPED.draw("training", BASKET, state, placement).friction


def test_the_governor_validates_under_it_and_no_proposer_sees_the_draw():
    parent = MEMORY.fork("test")
    bench = ToyBench()
    trials = Trials(bench, Verifier(), 100.0, randomization=SHIPPED)
    court = Court(PairedGovernor(Context(Plan(), None, 100.0)), trials, Sampler(), "catalogue")
    proposal = Proposal(
        "test", "a change", "a cause", parent.tuned("pick", {"DEPTH": 0.04}), [CARTON]
    )
    record = court.decide(parent, proposal, "cerebellum", []).records[-1]
    draws = [episode.conditions for _, episode in bench.played]
    assert record.randomization == SHIPPED and all(draws)
    assert draws[::2] == draws[1::2] and len(set(draws)) == len(record.validation)
    assert trials.run(parent, [Sampler().training(CARTON, 0)])[0].episode.conditions is None


def test_an_evaluation_records_each_draw(tmp_path):
    words = ["--tasks", 46, "--states", 0, "--randomize", "randomization", "--out", tmp_path]
    status, result, _ = skill2real("eval", *words)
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


@pytest.mark.parametrize("light", [0.3, 1.0, 1.8])
def test_things_are_found_by_cameras_that_are_noisy_and_disagree(simulator, robot, light):
    noisy = {"depth_noise": 0.001, "depth_holes": 0.05, "flying_pixels": 0.3, "noise": 0.01}
    look(simulator, Conditions(seed=3, light=light, camera_shift=0.005, **noisy))
    found = robot.objects()
    assert {thing.name for thing in found} - {""} == THINGS and len(found) <= len(THINGS) + 2


def test_exact_images_are_not_touched(simulator, cell):
    frames = {"scene": look(simulator, None), "wrist": simulator.capture("wrist")}
    mended = Conditioner(cell.workspace).mend(frames)
    assert all(mended[name] is frames[name] for name in frames)


def test_smoothing_drops_what_floats_and_keeps_an_edge():
    depth = np.hstack([np.full((20, 10), 0.5), np.full((20, 10), 0.8)]).astype(np.float32)
    noisy = depth + np.random.default_rng(0).normal(0, 5e-4, depth.shape).astype(np.float32)
    noisy[7, 9] = 0.58
    errors = smoothed(noisy) - depth
    assert np.argwhere(np.isnan(errors)).tolist() == [[7, 9]]
    assert np.nanstd(errors) < 3e-4
