from dataclasses import replace

import numpy as np
import pytest

from skill2real_ros.config.randomization import Conditions, Randomization, load_randomization
from skill2real_ros.core.driver import Frame
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.sim.depth_camera import DepthCamera
from skill2real_ros.sim.imaging import degraded
from skill2real_ros.suites.registry import load_task

FOCAL = 500.0
FAULTLESS = DepthCamera((0, 0, 0), 0, 0, 0, 0, 0)


def wall(distance=1.0, box=None):
    depth = np.full((240, 320), distance, np.float32)
    if box:
        depth[60:180, 150:250] = box
    lens = np.array([[FOCAL, 0, 160], [0, FOCAL, 120], [0, 0, 1]])
    return Frame(np.full((240, 320, 3), 128, np.uint8), depth, lens, np.eye(4))


def measured(frame, **faults):
    return replace(FAULTLESS, **faults).measure(frame, *np.random.default_rng(0).spawn(2))


@pytest.mark.parametrize("distance", [0.3, 1.0, 2.0])
def test_noise_grows_with_the_square_of_range(distance):
    spread = measured(wall(distance), noise=(0.002, 0, 0)).std()
    assert spread == pytest.approx(0.002 * distance**2, rel=0.1)


def test_a_shadow_lies_left_of_a_thing_and_is_as_wide_as_their_disparities_differ():
    lost = np.isnan(measured(wall(box=0.8), baseline=0.08))
    width = round(0.08 * FOCAL * (1 / 0.8 - 1))
    assert lost[60:180, 150 - width : 150].all()
    assert lost.sum() == 120 * width


def test_pixels_fly_only_at_edges_and_between_their_sides():
    frame = wall(box=0.8)
    depth = measured(frame, smeared=0.5)
    flying = depth != frame.depth
    assert flying[59:181, 149:251].sum() == flying.sum()
    assert not flying[61:179, 151:249].any()
    assert flying.sum() == pytest.approx(0.5 * 2 * 440, rel=0.3)
    assert ((depth[flying] > 0.81) & (depth[flying] < 0.99)).all()


def test_holes_follow_what_is_dark_or_shiny():
    frame = wall()
    frame.color[:80], frame.color[160:] = 10, 255
    shares = np.isnan(measured(frame, dark_holes=0.5, shiny_holes=0.2)).reshape(3, -1).mean(axis=1)
    assert shares == pytest.approx([0.5, 0, 0.2], abs=0.06)


def test_a_seed_and_a_moment_give_one_image_and_leave_colour_and_pose_alone():
    frame, on = wall(box=0.8), Conditions(depth_camera=1)
    first, again, later = (degraded(frame, "scene", on, moment) for moment in (1, 1, 2))
    assert np.array_equal(first.depth, again.depth, equal_nan=True)
    assert np.nanstd(later.depth - first.depth) > 0.002
    assert first.color is frame.color and first.base_from_camera is frame.base_from_camera
    assert degraded(frame, "scene", Conditions(depth_camera=0), 1) is frame


def test_jobs_and_training_have_it_and_the_benchmarks_evaluation_has_not():
    assert load_task("tabletop:sort").depth_camera == 1
    assert (
        load_task("libero_90:0").depth_camera == load_task("robosuite:cube_lift").depth_camera == 0
    )
    episode = Episode("libero_90:0", 0)
    exact = Randomization(format_version=1, ranges={"depth_camera": 0})
    assert episode.under(None, "evaluation").conditions is None
    assert episode.under(None, "training").conditions.depth_camera == 1
    assert episode.under(exact, "training").conditions.depth_camera == 0


def test_a_randomisation_that_does_not_name_it_leaves_it_to_the_scene():
    assert load_randomization("randomization").draw("training", "a", 0, 0).depth_camera is None
