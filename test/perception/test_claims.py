"""What is taken for part of a place, and what for a thing beside it."""

import numpy as np
import pytest

from skill2real_ros.config import Place
from skill2real_ros.core.driver import Frame
from skill2real_ros.core.geometry import from_offset
from skill2real_ros.perception.claims import Claims
from skill2real_ros.perception.registration.places import Places
from skill2real_ros.perception.segmentation import Cloud

[TOTE] = Places({"tote": Place(center=(0, 0), size=(0.2, 0.2), depth=0.08)}).expected(0.0)


def bump(x, grey, cameras, error):
    """It is 2 cm high and wide, and stands on a table whose grey is 127."""
    rows, columns = np.mgrid[20:28, 20:28].reshape(2, -1)
    color = np.full((48, 48, 3), 127, np.uint8)
    color[rows, columns] = grey
    intrinsics = np.array([[400.0, 0, 24], [0, 400, 24], [0, 0, 1]])
    frame = Frame(color, np.ones((48, 48)), intrinsics, from_offset([x, 0, 1], [np.pi, 0, 0]))
    points = np.column_stack([x + (columns - 24) / 400, (24 - rows) / 400, np.full(64, 0.02)])
    sources, pixels, no = np.arange(64) % cameras, rows * 48 + columns, np.zeros(64, bool)
    frames = dict.fromkeys(["scene", "overhead"], frame)
    return Cloud(0.0, frames, points, sources, pixels, np.full(64, error), no, no)


@pytest.mark.parametrize(
    ("cloud", "is_thing"),
    [
        (bump(0.13, 127, 1, 0.004), False),
        (bump(0.13, 145, 1, 0.004), True),  # it has an outline
        (bump(0.13, 127, 2, 0.004), True),  # two cameras agree
        (bump(0.13, 127, 1, 0.001), True),  # its depth is precise
        (bump(0.2, 127, 1, 0.004), True),  # no wall is near
    ],
)
def test_table_that_noise_has_lifted_beside_a_wall_is_no_thing(cloud, is_thing):
    claims = Claims(cloud)
    claims.take_place(TOTE)
    assert claims.is_of_a_place(np.arange(64)) != is_thing
