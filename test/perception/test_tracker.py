"""When a part keeps its name without being recognised anew."""

import numpy as np
import pytest

from skill2real_ros.perception.tracker import Track, is_unchanged

TOP = np.mgrid[0:0.04:20j, 0:0.03:15j, 0.02:0.02:1j].reshape(3, -1).T
GREY = np.array([120, 120, 120])


@pytest.mark.parametrize(
    ("points", "color", "share", "is_kept"),
    [
        (TOP[:150] + 0.001, GREY + 8, 0.99, True),  # half hidden
        (TOP + np.array([0.012, 0, 0]), GREY, 0.99, False),
        (TOP + np.array([0, 0, 0.008]), GREY, 0.99, False),
        (np.vstack([TOP, TOP[:60] - 0.02]), GREY, 0.99, False),  # something has come to touch it
        (TOP, np.array([160, 90, 90]), 0.99, False),
        (TOP, GREY, 0.7, False),
    ],
)
def test_only_a_sure_name_is_kept_and_only_if_nothing_has_changed(points, color, share, is_kept):
    assert is_unchanged(points, color, Track("block", TOP, False, share, GREY), 0.001) == is_kept
