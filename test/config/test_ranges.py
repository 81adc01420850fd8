"""A randomisation's file, and its draws."""

import pytest
from helpers import BASKET, refused
from hypothesis import given
from hypothesis import strategies as st

from skill2real_ros.config.randomization import load_randomization
from skill2real_ros.core.errors import ErrorCode

SHIPPED = load_randomization("randomization")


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
