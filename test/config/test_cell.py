"""Cell files, and what follows from them before any node starts."""

import numpy as np
import pytest
import yaml
from helpers import ROOT, refused
from hypothesis import given
from hypothesis import strategies as st

from skill2real_ros.config import load_cell
from skill2real_ros.core.errors import ErrorCode


def example(folder, **changes):
    cell = yaml.safe_load((ROOT / "config/cells/example.yaml").read_text()) | changes
    (folder / "cell.yaml").write_text(yaml.safe_dump(cell))
    return str(folder / "cell.yaml")


def test_a_cell_overrides_its_profile(tmp_path):
    home = [0.1, -1.5, 1.5, -1.5, -1.5, 0.0]
    profile = load_cell(
        example(tmp_path, home=home, payload=0.3, tool_offset={"xyz": [0, 0, 0.2]})
    ).profile
    assert (profile.home, profile.hand_mass, profile.tool_offset.xyz) == (home, 0.3, (0, 0, 0.2))


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"home": [0, -90, 90, -90, -90, 0]}, "home"),
        ({"home": [0.0] * 7}, "7 joints, not 6"),
        ({"tool_offset": {"xyz": [0, 0, 161]}}, "tool_offset"),
        ({"workspace": {"low": [0.8, 0, 0], "high": [0.2, 1, 1]}}, "low must be below high"),
        ({"kinematics": "absent.yaml"}, "absent.yaml"),
        ({"robot": "ur10"}, "ur5e"),
    ],
)
def test_a_slip_in_a_cell_is_named(tmp_path, changes, named):
    with refused(ErrorCode.INVALID_FILE, named):
        load_cell(example(tmp_path, **changes))


@given(st.sampled_from(["panda", "fr3", "ur5e"]), st.floats(0, 1))
def test_jaw_width_survives_the_vendors_units(robot, share):
    gripper = load_cell("libero", robot).profile.gripper
    first = dict([next(iter(gripper.positions(share * gripper.max_width).items()))])
    assert np.isclose(gripper.width(first), share * gripper.max_width)
