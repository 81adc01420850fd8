from dataclasses import astuple

import numpy as np
import pytest

from skill2real_ros.core.types import Box, Vec3
from skill2real_ros.robot.sights import labels

DOWNWARD = np.array([[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 1], [0, 0, 0, 1.0]])
LENS = np.array([[100, 0, 100], [0, 100, 50], [0, 0, 1.0]])


def test_a_label_frames_its_thing_and_one_out_of_view_has_none():
    def card(x, z=0.0, yaw=0.0):
        return Box(Vec3(x, 0.1, z), 0.4, 0.2, yaw, z, z)

    things = {"flat": card(0.5), "turned": card(0.5, yaw=np.pi / 2), "cut": card(0.9)}
    things |= {"aside": card(1.1), "behind": card(0, 2)}
    found = labels(things.items(), LENS, DOWNWARD, np.array([100, 200]))
    assert {label.name: astuple(label)[1:] for label in found} == {
        "flat": pytest.approx((0.65, 0.3, 0.2, 0.2)),
        "turned": pytest.approx((0.7, 0.2, 0.1, 0.4)),
        "cut": pytest.approx((0.85, 0.3, 0.15, 0.2)),
    }
