"""Arms and grippers as their vendors' URDFs describe them."""

import numpy as np
import pytest
from helpers import refused

from skill2real_ros.config import FingerJoint, load_cell
from skill2real_ros.config.cell import Mount
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.motion.timing import time_legs

CELL = load_cell("example")
STOPS = '<limit lower="-6.28" upper="6.28" velocity="3.14" effort="50"/>'
KNUCKLE = "robotiq_85_left_knuckle_joint"


def joint(name, parent, child, kind, more):
    return (
        f'<link name="{child}"/><joint name="{name}" type="{kind}"><parent link="{parent}"/>'
        f'<child link="{child}"/><origin xyz="0.1 0 0"/><axis xyz="0 0 1"/>{more}</joint>'
    )


def arm(wrist=("revolute", STOPS), knuckle=("continuous", ""), mount=None, opened=0.0, **limits):
    """Six joints, and a finger whose two further joints are in no profile."""
    links = ["base_link", *"abcde", "tool0"]
    kinds = [("revolute", STOPS)] * 5 + [wrist]
    rows = zip(CELL.profile.joints, links, links[1:], kinds, strict=False)
    text = "".join(joint(name, parent, child, *kind) for name, parent, child, kind in rows)
    text += joint("last", "pad", "tip", "continuous", '<mimic joint="next" multiplier="0.5"/>')
    text += joint("next", "finger", "pad", "continuous", f'<mimic joint="{KNUCKLE}" offset="0.1"/>')
    text += joint(KNUCKLE, "tool0", "finger", *knuckle)
    fingers = {"joints": {KNUCKLE: FingerJoint(closed=0.4, open=opened)}}
    profile = CELL.profile.model_copy(
        update={
            "limits": CELL.profile.limits.model_copy(update=limits),
            "gripper": CELL.profile.gripper.model_copy(update=fingers),
        }
    )
    cameras = {"eye": CELL.cameras["scene"].model_copy(update={"mount": mount})}
    cell = CELL.model_copy(update={"profile": profile, "cameras": cameras})
    return Kinematics(f'<robot name="arm"><link name="base_link"/>{text}</robot>', cell)


@pytest.mark.parametrize(
    "wrist",
    [
        ("continuous", '<limit velocity="6.28" effort="9"/>'),
        ("continuous", '<limit lower="0" upper="0" velocity="0.0" effort="0"/>'),
        ("continuous", ""),
        ("revolute", STOPS.replace("3.14", "0")),
    ],
)
def test_a_joint_without_stops_or_a_top_speed_takes_the_profiles(wrist):
    own, usual = arm(wrist), arm()
    leg = np.array([own.home, own.home + np.eye(6)[5] * 4])
    np.testing.assert_allclose(own.pose(leg[1]), usual.pose(leg[1]))
    np.testing.assert_allclose([own.lower, own.upper], [usual.lower, usual.upper])
    a, b = (time_legs([leg], one, CELL.profile.limits, 1.0) for one in (own, usual))
    assert a.duration == pytest.approx(b.duration)


def test_an_endless_joint_with_no_range_keeps_within_one_turn():
    own = arm(("continuous", ""), joint_ranges={})
    assert (own.lower[5], own.upper[5]) == pytest.approx((-np.pi, np.pi), abs=0.03)


def test_joints_that_mimic_follow_though_the_profile_leaves_them_out():
    own = arm()
    turn = np.linalg.inv(own.pose(own.home, "tool0")) @ own.pose(own.home, "tip")
    assert np.arctan2(turn[1, 0], turn[0, 0]) == pytest.approx(0.4 + 0.5 + 0.25)


def test_the_urdf_caps_speeds_and_exposes_wrong_units():
    assert arm(joint_speeds=[4.0] * 6).max_speeds == pytest.approx([3.14] * 6)
    slide = ("prismatic", '<limit lower="0" upper="0.04" velocity="1" effort="9"/>')
    for changes, said in [
        ({"joint_speeds": [8.0] * 6}, "joint_speeds.*shoulder_pan_joint, 8 must.*degrees/s"),
        ({"knuckle": slide, "opened": 2.5}, f"{KNUCKLE}, 2.5 must.* mm"),
        ({"mount": Mount(link="e", xyz=(0, 4, 0))}, "eye.mount.xyz: from e, 4 must.* cm"),
        ({"wrist": ("revolute", "")}, "robot_description"),
    ]:
        with refused(ErrorCode.INVALID_FILE, said):
            arm(**changes)
