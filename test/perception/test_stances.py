"""How taught parts can rest, and where jaws centre them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from skill2real_ros.core.geometry import rigid, to_array
from skill2real_ros.core.types import Box, Vec3
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.perception.registration.stances import stances, stances_of_box


@pytest.fixture(scope="module")
def parts():
    return load_catalogue("shop").surfaces


def millimetres(values):
    return [round(1000 * value) for value in values]


@pytest.mark.parametrize(
    ("name", "heights"), [("pin", [16, 48]), ("bush", [20, 30]), ("block", [18, 24, 34])]
)
def test_stances_that_look_alike_count_once(parts, name, heights):
    assert sorted(millimetres(s.height for s in stances(parts[name], np.eye(4), 1, 0))) == heights


def test_a_pocket_meets_only_what_is_sunk_and_the_jaws_only_what_is_not(parts):
    up, *_, down = stances(parts["hub"], np.eye(4), 1.0, 0.01)
    assert millimetres([up.diameter, up.pinches[0].width]) == [40, 24]
    assert millimetres([down.diameter, down.pinches[0].width]) == [24, 40]
    assert (up.tilt, down.tilt) == pytest.approx((0, np.pi), abs=0.01) and up.foot > down.foot
    bores = [stances(parts[name], np.eye(4), 1.0, 0.0)[0].bore for name in ("bush", "hub")]
    assert millimetres(bores) == [16, 0]


def test_a_lying_cylinder_is_held_below_its_middle_whatever_the_rim(parts):
    lying = stances(parts["pin"], np.eye(4), 1.0, 0.01)[0]
    assert lying.pinches[0].middle.z - lying.base.z < 0.008


@settings(max_examples=15, deadline=None)
@given(st.floats(-3.1, 3.1), st.floats(-0.1, 0.1))
def test_a_stance_turns_with_its_part_and_ignores_a_slight_lean(parts, yaw, lean):
    turn = Rotation.from_euler("yz", [lean, yaw])
    level = stances(parts["angle"], np.eye(4), 1.0, 0.01)[0]
    own = stances(parts["angle"], rigid(turn.as_matrix(), [0.5, 0.1, 0.0]), 1.0, 0.01)[0]
    about_z = Rotation.from_euler("z", yaw)
    assert abs(about_z.apply(to_array(level.along)) @ to_array(own.along)) > 0.9999
    expected = about_z.apply(to_array(level.base)) + np.array([0.5, 0.1, 0.0])
    assert to_array(own.base) == pytest.approx(expected, abs=1e-4)
    assert millimetres(pinch.width for pinch in own.pinches) == [6, 26]


def test_an_untaught_can_stands_or_lies():
    can = Box(Vec3(0.5, 0.0, 0.04), 0.05, 0.05, 0.0, 0.0, 0.08)
    found = [(round(s.height, 2), s.order, s.fit) for s in stances_of_box(can, True, 0.0)]
    assert found == [(0.08, 0, 0.0), (0.05, 2, 0.0)]
