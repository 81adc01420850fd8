"""The work surface, as one camera sees it."""

import numpy as np

from skill2real_ros.core.driver import Frame
from skill2real_ros.perception.segmentation.ground import fit_ground
from skill2real_ros.sim.depth_camera import DepthCamera


def test_a_low_tray_that_fills_most_of_a_near_view_is_not_taken_for_noise():
    depth = np.full((384, 512), 0.3, np.float32)
    depth[40:340, 60:500] -= 0.012
    pose = np.diag([1.0, -1.0, -1.0, 1.0])
    pose[2, 3] = 0.3
    lens = np.array([[487.0, 0, 256], [0, 487.0, 192], [0, 0, 1]])
    color, random = np.full((384, 512, 3), 128, np.uint8), np.random.default_rng(0)
    noisy = DepthCamera().measure(Frame(color, depth, lens, pose), random, random)
    frame = Frame(color, noisy, lens, pose)
    ground = fit_ground(frame, frame.points(), np.isfinite(noisy), 0.0)
    assert ground.noise < 0.007
    assert np.nanpercentile(ground.heights[50:330, 70:490], 2) > 0.009
