"""Seal points on point clouds, and what `teach` says of a cup."""

import numpy as np
import pytest
from cups import suction_job
from helpers import in_process
from scipy.spatial.transform import Rotation

from skill2real_ros.core.geometry import to_matrix
from skill2real_ros.perception.sealing import propose_seals, seats
from skill2real_ros.perception.survey import plain_cup

CUP = 0.015
NOTHING = np.empty((0, 3))


def patch(length, width, height=lambda x, y: 0 * x, seed=0):
    """Points 1.5 mm apart with a camera's noise, and none where the height is NaN."""
    x, y = np.mgrid[-length / 2 : length / 2 : 0.0015, -width / 2 : width / 2 : 0.0015]
    points = np.stack([x, y, height(x, y)], axis=-1).reshape(-1, 3)
    points = points[np.isfinite(points[:, 2])]
    return points + np.random.default_rng(seed).normal(0, 0.0002, points.shape)


@pytest.mark.parametrize("seed", range(5))
def test_the_whole_lip_lies_on_a_tilted_face_and_square_to_it(seed):
    random = np.random.default_rng(seed)
    turn = Rotation.from_euler("xz", random.uniform([0.15, 0], [0.7, 6])).as_matrix()
    length, width = random.uniform(0.022, 0.06, 2)
    seals = propose_seals(patch(length, width) @ turn.T, NOTHING, plain_cup(CUP, ""), CUP)
    assert seals
    for tool in (to_matrix(seal.pose) for seal in seals):
        overhang = np.abs(tool[:3, 3] @ turn)[:2] + CUP / 2 - [length / 2, width / 2]
        assert overhang.max() < 0.001  # under the spacing of the points
        assert tool[:3, 2] @ turn[:, 2] < -0.99


@pytest.mark.parametrize(
    "points",
    [
        pytest.param(patch(0.06, 0.012), id="narrow"),
        pytest.param(patch(0.05, 0.05, lambda x, y: 1.5 * x), id="steep"),
        pytest.param(patch(0.05, 0.05, lambda x, y: 0.004 * np.sin(500 * x)), id="ribbed"),
        pytest.param(
            patch(0.028, 0.028, lambda x, y: np.where(np.hypot(x, y) < 0.007, np.nan, 0)),
            id="bored",
        ),
        pytest.param(patch(0.024, 0.03, lambda x, y: 0.006 * (x > 0)), id="stepped"),
        pytest.param(NOTHING, id="unseen"),
    ],
)
def test_no_seal_is_offered(points):
    assert seats(points, CUP) == []


def test_something_above_the_spot_shows_in_the_clearance():
    lid = patch(0.05, 0.05) + np.array([0, 0, 0.03])
    seals = propose_seals(patch(0.03, 0.03), lid, plain_cup(CUP, ""), CUP)
    assert seals and all(seal.clearance < 0 for seal in seals)


@pytest.mark.parametrize(("part", "words"), [("rod", "no flat spot 20 mm"), ("sponge", "porous")])
def test_teach_says_that_the_cup_cannot_take_a_part(tmp_path, part, words):
    job = suction_job(tmp_path)
    _, result, _ = in_process("teach", part, "--job", job, "--catalogue", tmp_path / "parts")
    [warning] = result["warnings"]
    assert warning.startswith(f"the cup cannot take the {part}") and words in warning
