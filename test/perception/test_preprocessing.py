"""What perception makes of noisy cameras."""

import numpy as np
import pytest
from helpers import BASKET

from skill2real_ros.config.randomization import Conditions
from skill2real_ros.perception.preprocessing import Preprocessor, smoothed

THINGS = {"alphabet soup", "cream cheese", "ketchup", "tomato sauce", "basket"}


def look(simulator, conditions):
    simulator.reset(BASKET, 0, conditions=conditions)
    return simulator.capture("scene")


@pytest.mark.parametrize("light", [0.3, 1.0, 1.8])
def test_things_are_found_by_cameras_that_are_noisy_and_disagree(simulator, robot, light):
    noisy = {"depth_noise": 0.001, "depth_holes": 0.05, "flying_pixels": 0.3, "noise": 0.01}
    look(simulator, Conditions(seed=3, light=light, camera_shift=0.005, **noisy))
    found = robot.objects()
    assert {thing.name for thing in found} - {""} == THINGS and len(found) <= len(THINGS) + 2


def test_exact_images_are_not_touched(simulator, cell):
    frames = {"scene": look(simulator, None), "wrist": simulator.capture("wrist")}
    mended = Preprocessor(cell.workspace).correct(frames)
    assert all(mended[name] is frames[name] for name in frames)


def test_smoothing_drops_what_floats_and_keeps_an_edge():
    depth = np.hstack([np.full((20, 10), 0.5), np.full((20, 10), 0.8)]).astype(np.float32)
    noisy = depth + np.random.default_rng(0).normal(0, 5e-4, depth.shape).astype(np.float32)
    noisy[7, 9] = 0.58
    errors = smoothed(noisy) - depth
    assert np.argwhere(np.isnan(errors)).tolist() == [[7, 9]]
    assert np.nanstd(errors) < 3e-4
