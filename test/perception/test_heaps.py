"""Picks and pushes on blocks in a bin, as a camera above it shows them."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from skill2real_ros.config import Bounds
from skill2real_ros.core.driver import Frame
from skill2real_ros.core.geometry import box_faces, from_offset, inverse, to_matrix, transform
from skill2real_ros.core.hull import Hull, clearance
from skill2real_ros.core.types import Box, Vec3
from skill2real_ros.perception.heaps.hand import HandShape
from skill2real_ros.perception.heaps.picks import Picker
from skill2real_ros.perception.heaps.pushes import pushes
from skill2real_ros.perception.heaps.relief import relief_of
from skill2real_ros.perception.heaps.seals import seals
from skill2real_ros.perception.segmentation import segment
from skill2real_ros.sim.depth_camera import DepthCamera

SPACE = Box(Vec3(0, 0, 0.03), 0.24, 0.16, 0.0, 0.0, 0.06)


def block(x, y, size, yaw=0.0, z=0.0):
    return from_offset([x, y, z + size[2] / 2], [0, 0, yaw]), np.divide(size, 2)


WALLS = [block(s * 0.122, 0, (0.004, 0.168, 0.06)) for s in (1, -1)]
WALLS += [block(0, s * 0.082, (0.248, 0.004, 0.06)) for s in (1, -1)]


def surface_of(blocks):
    return np.vstack([transform(pose, box_faces(-half, half, 0.003)) for pose, half in blocks])


def view(blocks, height=0.34, seed=0):
    """Through a stereo camera's noise."""
    intrinsics = np.array([[487.0, 0, 256], [0, 487, 192], [0, 0, 1]])
    pose, color = from_offset([0, 0, height], [np.pi, 0, 0]), np.full((384, 512, 3), 128, np.uint8)
    rays = Frame(color, np.ones((384, 512)), intrinsics, pose).points() - pose[:3, 3]
    depth = np.full((384, 512), height)
    for own, half in blocks:
        start, ways = transform(inverse(own), pose[:3, 3]), rays @ own[:3, :3] + 1e-9
        a, b = (-half - start) / ways, (half - start) / ways
        near, far = np.minimum(a, b).max(axis=2), np.maximum(a, b).min(axis=2)
        depth = np.where(near < far, np.minimum(depth, near), depth)
    random = np.random.default_rng(seed)
    noisy = DepthCamera().measure(Frame(color, depth, intrinsics, pose), random, random)
    return Frame(color, noisy, intrinsics, pose)


def hulls(width):
    """Two fingers, 20 by 6 mm and 45 mm long, under a palm."""
    boxes = [((-0.03, -0.06, -0.15), (0.03, 0.06, -0.035))]
    boxes += [
        ((-0.01, y, -0.035), (0.01, y + 0.006, 0.01)) for y in (width / 2, -width / 2 - 0.006)
    ]
    corners = (np.array(list(product(*zip(*box, strict=True)))) for box in boxes)
    return [(Hull(own), np.eye(4)) for own in corners]


HAND = HandShape(hulls, 0.08)


def picker(blocks, walls=WALLS, **camera):
    stated = [surface_of(walls) + np.array([0.003, -0.002, 0])] if walls else []  # a little off
    fixed = [np.vstack([own, surface_of([block(0, 0, (0.24, 0.16, 1e-4))])]) for own in stated]
    relief = relief_of(SPACE, {"wrist": view([*walls, *blocks], **camera)}, [], fixed)
    return Picker(relief, HAND, np.array([0, 1.0, 0]), lambda _: True, "")


def picks(own, most=3):
    return [pick for pick, _ in own.picks(own.relief.loose, most)]


@pytest.mark.parametrize("seed", range(3))
def test_an_empty_bin_is_seen_to_be_empty_only_from_near(seed):
    near, far = (picker([], height=height, seed=seed).relief for height in (0.34, 0.9))
    assert not near.lumps() and not len(near.unseen())
    assert not far.lumps() and len(far.unseen()) > 100


def test_a_block_is_taken_from_above_across_its_middle():
    best = picks(picker([block(0.01, 0, (0.06, 0.02, 0.025), yaw=0.5)]))[0]
    tool = to_matrix(best.pose)
    assert tool[2, 2] < -0.99 and abs(tool[:2, 1] @ [np.cos(0.5), np.sin(0.5)]) < 0.2
    assert np.allclose(tool[:2, 3], [0.01, 0], atol=0.006) and not best.floor_gap
    assert best.width == pytest.approx(0.02, abs=0.005)


def test_the_floor_is_felt_for_beside_a_part_of_3_mm():
    best = picks(picker([block(0, 0, (0.04, 0.026, 0.003))]))[0]
    assert 0 < best.floor_gap < 0.001 and best.pose.position.z - 0.01 < 0.0015


def test_the_upper_of_two_goes_first():
    lower, upper = block(0, 0, (0.1, 0.03, 0.015)), block(0, 0, (0.02, 0.06, 0.015), z=0.015)
    assert picks(picker([lower, upper]))[0].box.top == pytest.approx(0.03, abs=0.003)


def test_a_blade_goes_after_what_the_jaws_can_feel():
    blade, cube = block(-0.04, 0, (0.04, 0.003, 0.03)), block(0.04, 0, (0.02, 0.02, 0.02))
    assert picks(picker([blade, cube]))[0].pose.position.x > 0


def test_a_picks_box_takes_in_a_tools_shaft():
    tool = [block(-0.04, 0, (0.07, 0.025, 0.025)), block(0.035, 0, (0.08, 0.005, 0.012))]
    assert picks(picker(tool))[0].box.length == pytest.approx(0.15, abs=0.01)


def test_a_cup_seals_on_the_middle_of_the_upper_and_not_on_what_is_too_narrow():
    stem = np.array(list(product((-0.007, 0.007), (-0.007, 0.007), (-0.15, 0))))
    cup = HandShape(lambda _: [(Hull(stem), np.eye(4))], 0.0)
    lower, upper = block(0, 0, (0.1, 0.03, 0.015)), block(0, 0, (0.03, 0.06, 0.015), z=0.015)
    own = replace(picker([lower, upper, block(0.08, 0, (0.01, 0.08, 0.04))]), hand=cup)
    spots = [to_matrix(pick.pose)[:3, 3] for pick, _ in seals(own, own.relief.loose, 0.015, 9)]
    assert np.allclose(spots[0], [0, 0, 0.03], atol=0.005)
    assert all(x < 0.05 for x, _, _ in spots)


def test_a_trays_floor_is_no_thing_in_a_space_that_reaches_over_its_wall():
    tray = [*WALLS, block(0, 0, (0.24, 0.16, 0.003))]
    for x in (0.11, 0.126):
        space = Box(Vec3(x, 0, 0), 0.1, 0.1, 0.0, 0.0, 0.0)
        assert not relief_of(space, {"wrist": view(tray, 0.38)}, [], [surface_of(tray)]).lumps()


def test_the_hand_leans_away_from_a_wall():
    tool = to_matrix(picks(picker([block(0.107, 0, (0.02, 0.025, 0.02))]))[0].pose)
    assert tool[0, 2] > 0.2


@pytest.mark.parametrize(
    "thing", [(0.105, 0.065, (0.03, 0.03, 0.02)), (0.1, 0.065, (0.04, 0.03, 0.003))]
)
def test_what_lies_in_a_corner_is_dragged_out(thing):
    own = picker([block(*thing)])
    assert all(pick.score < 0.1 for pick in picks(own))
    push = pushes(own, own.relief.loose, 1)[0]
    assert push.shift.x < 0 and push.shift.y < 0


def test_what_is_too_wide_has_no_pick_but_is_seen():
    own = picker([block(0, 0, (0.1, 0.1, 0.02))])
    assert len(own.relief.lumps()) == 1 and all(pick.score < 0.1 for pick in picks(own))


@pytest.mark.parametrize("seed", range(4))
def test_the_open_hand_meets_nothing_on_its_way_to_any_pick(seed):
    random = np.random.default_rng(seed)
    spots = random.uniform([-0.09, -0.05, 0], [0.09, 0.05, 3], (9, 3))
    blocks = [block(x, y, random.uniform(0.012, 0.04, 3), yaw) for x, y, yaw in spots]
    found, solid = picks(picker(blocks, seed=seed)), surface_of([*blocks, *WALLS])
    assert found
    for pick, back in product(found, (0, 0.02, 0.05)):
        tool = to_matrix(pick.pose) @ from_offset([0, 0, -back], [0, 0, 0])
        assert clearance([(hull, tool) for hull, _ in hulls(pick.opening)], solid, 0.01) > -0.001


@pytest.mark.parametrize(("height", "count"), [(0.0001, 0), (0.003, 1)])
@pytest.mark.parametrize("seed", range(3))
def test_a_plate_of_the_surfaces_colour_is_segmented_from_near(height, count, seed):
    frame = view([block(0.02, 0, (0.04, 0.026, height))], height=0.42, seed=seed)
    cloud = segment({"wrist": frame}, Bounds(low=(-1, -1, -0.05), high=(1, 1, 0.3)), [])
    assert len(cloud.groups(np.arange(len(cloud.points)))) == count


def test_a_spot_that_no_camera_sees_is_taken_to_be_full():
    frame = view(WALLS)
    frame.depth[160:224, 300:364] = np.nan  # as under the arm
    levels = relief_of(SPACE, {"wrist": frame}, [], [surface_of(WALLS)]).levels(SPACE.top)
    hidden, bare = (np.abs(levels[:, :2] - (x, 0)).max(axis=1) < 0.015 for x in (0.053, -0.05))
    assert levels[hidden, 2] == pytest.approx(SPACE.top) and hidden.any()
    assert levels[bare, 2] == pytest.approx(0, abs=0.002) and bare.any()
