"""Splitting a demonstration, on paths with a tremor."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from skill2real_ros.transfer.strokes import Path, pieces

CUBE = np.random.default_rng(0).uniform(-0.01, 0.01, (300, 3))
THINGS = {"bolt": CUBE + np.array([0.5, 0, 0.1]), "lid": CUBE + np.array([0.5, 0.2, 0.1])}


def path_through(seed, *keys):
    """Each key is x, y, z, a turn about z, the jaws' width and the force, a second apart."""
    times = np.linspace(0, len(keys) - 1, 50 * len(keys))
    rows = np.array([np.interp(times, range(len(keys)), own) for own in np.transpose(keys)]).T
    tremor = np.random.default_rng(seed).normal(0, 1, rows.shape) * [*[3e-4] * 3, 2e-3, 2e-4, 0.5]
    rows += tremor
    poses = np.tile(np.eye(4), (len(rows), 1, 1))
    poses[:, :3, 3] = rows[:, :3]
    poses[:, :3, :3] = Rotation.from_rotvec(rows[:, 3:4] * [0, 0, 1]).as_matrix()
    return Path(poses, rows[:, 4], np.abs(rows[:, 5]))


def travels(path, piece):
    return np.array([np.subtract(*path.poses[[s[-1], s[0]], :3, 3]) for s in piece.strokes])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("force", [0, 8], ids=["unfelt", "felt"])
def test_a_hold_with_a_corner_and_then_a_push(seed, force):
    path = path_through(
        seed,
        *[[0.5, 0, 0.3, 0, 0.08, 0]] * 2,
        [0.5, 0, 0.3, 0, 0.05, 0],  # narrowed in the air, which is no grip
        [0.5, 0, 0.1, 0, 0.05, 0],
        *[[0.5, 0, 0.1, 0, 0.02, 0]] * 2,
        [0.5, 0, 0.13, 0, 0.02, force],
        *[[0.45, 0, 0.13, 0, 0.02, 0]] * 2,
        [0.45, 0, 0.13, 0, 0.05, 0],
        [0.45, 0, 0.3, 0, 0.05, 0],
        [0.5, 0.15, 0.3, 0, 0.0, 0],
        [0.5, 0.15, 0.1, 0, 0.0, 0],
        [0.5, 0.185, 0.1, 0, 0.0, 0],
        [0.5, 0.19, 0.1, 0, 0.0, force],
        [0.5, 0.28, 0.1, 0, 0.0, force],
        [0.5, 0.28, 0.1, 0, 0.0, 0],
        [0.5, 0.28, 0.3, 0, 0.0, 0],
    )
    hold, push = pieces(path, THINGS)
    assert (hold.thing, push.thing, push.opening) == ("bolt", "lid", 0)
    assert hold.opening == pytest.approx(0.05, abs=0.004)
    assert np.allclose(travels(path, hold), [[0, 0, 0.03], [-0.05, 0, 0]], atol=0.004)
    # It touches at 0.19, and begins 2 cm before that.
    assert np.allclose(travels(path, push), [[0, 0.11, 0]], atol=0.006)


def test_a_twist_is_one_stroke_and_passing_by_is_none():
    over, at = [0.5, 0, 0.3, 0, 0.06, 0], [0.5, 0, 0.1]
    twist = [[*at, 0, 0.06, 0], *[[*at, 0, 0.02, 0]] * 2, *[[*at, 1.5, 0.02, 0]] * 2]
    [piece] = pieces(path_through(0, over, *twist, [*at, 1.5, 0.06, 0], over), THINGS)
    assert (piece.thing, len(piece.strokes)) == ("bolt", 1)
    assert not pieces(path_through(0, over, [0.5, 0.1, 0.1, 0, 0.06, 0], over), THINGS)


def test_a_hand_that_wanders_at_the_stop_makes_no_further_stroke():
    over, at = [0.5, 0, 0.3, 0, 0.06, 0], [0.5, 0, 0.1, 0]
    slide = [[*at, 0.06, 0], *[[*at, 0.02, 0]] * 2, [0.455, 0, 0.1, 0, 0.02, 0]]
    wander = [*[[0.455, 0.012, 0.1, 0, 0.02, 0]] * 2, [0.455, 0.012, 0.1, 0, 0.06, 0]]
    [piece] = pieces(path := path_through(0, over, *slide, *wander, over), THINGS)
    assert np.allclose(travels(path, piece), [[-0.045, 0.012, 0]], atol=0.004)
