"""Things that touch, stack and nest come apart, and concave things stay whole."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tables import BLUE, GREEN, GREY, RED, box, cylinder, photograph

from skill2real_ros.config import Bounds, Place
from skill2real_ros.config.randomization import Conditions
from skill2real_ros.core.driver import Frame
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.perception.noise import EXACT, noise_of
from skill2real_ros.perception.observer import Observer
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.perception.recognition.recognizer import Recognizer
from skill2real_ros.perception.registration.places import Places
from skill2real_ros.sim.imaging import degraded

WORKSPACE = Bounds(low=(0.1, -0.45, -0.05), high=(0.9, 0.45, 0.5))
VIEWS = {"front": (160, -50), "above": (180, -80), "side": (60, -45)}
FLAT = (np.pi / 2, 0, 0)  # a cylinder on its side, along y


def look(solids, cameras=("front",), noisy=False, places=None):
    """The scene, and the boxes of its unnamed things from the lowest top."""
    frames = {n: photograph(*solids, azimuth=VIEWS[n][0], elevation=VIEWS[n][1]) for n in cameras}
    if noisy:
        frames = {n: degraded(f, n, Conditions(depth_camera=1), 0) for n, f in frames.items()}
    observer = Observer(WORKSPACE, load_catalogue("empty"), Places(places or {}))
    scene = observer.look(frames)
    boxes = [thing.box for thing in scene.detections(observer.recognizer) if not thing.name]
    return scene, sorted(boxes, key=lambda own: own.top)


def vessel(radius, height, color, flare=0.0, at=(0.5, 0.0)):
    """A floor and 24 staves, which lean outward by `flare`."""
    staves = [cylinder(2 * radius, 0.006, (*at, 0.003), color)]
    for turn in np.arange(24) * np.pi / 12:
        middle = radius + np.tan(flare) * height / 2
        spot = (at[0] + middle * np.cos(turn), at[1] + middle * np.sin(turn), height / 2)
        size = (0.004, 0.27 * (radius + np.tan(flare) * height), height / np.cos(flare))
        staves.append(box(size, spot, color, (0, flare, turn)))
    return staves


def walls(length, width, height, color, flare=0.0):
    out, sides = np.tan(flare) * height, [box((length, width, 0.002), (0.5, 0, 0.001), color)]
    for turn, (near, long) in enumerate([(length, width), (width, length)] * 2):
        x, y = (
            np.round([np.cos(turn * np.pi / 2), np.sin(turn * np.pi / 2)])
            * (near - out + 0.004)
            / 2
        )
        size = (0.004, long + 0.008, height / np.cos(flare))
        sides.append(box(size, (0.5 + x, y, height / 2), color, (0, flare, turn * np.pi / 2)))
    return sides


SLAB = box((0.14, 0.1, 0.03), (0.5, 0, 0.015), BLUE)
HANDLE = [box((0.012, 0.03, 0.008), (0.5, 0.055, z), GREEN) for z in (0.025, 0.075)]
HANDLE.append(box((0.012, 0.008, 0.058), (0.5, 0.07, 0.05), GREEN))
# Each scene, and the tops of its things.
SCENES = {
    "stacked": ([SLAB, box((0.04, 0.04, 0.04), (0.52, 0.01, 0.05))], [0.03, 0.07]),
    "touching": ([SLAB, cylinder(0.06, 0.09, (0.5, 0.08, 0.045))], [0.03, 0.09]),
    "leaning": (
        [SLAB, box((0.05, 0.1, 0.012), (0.5, -0.08, 0.03), RED, (0.5, 0, 0))],
        [0.03, 0.059],
    ),
    "side by side": (
        [cylinder(0.05, 0.1, (x, 0, 0.025), RED, FLAT) for x in (0.47, 0.52)],
        [0.05] * 2,
    ),
    "in a bowl": (
        [*vessel(0.045, 0.05, GREY, 0.5), box((0.05, 0.03, 0.03), (0.49, 0, 0.021))],
        [0.036, 0.051],
    ),
    "a mug": ([*vessel(0.04, 0.09, GREEN), *HANDLE], [0.09]),
    "a bowl": (vessel(0.04, 0.05, GREEN, 0.6), [0.051]),
    "a hammer": (
        [
            cylinder(0.024, 0.2, (0.5, 0, 0.018), RED, FLAT),
            box((0.1, 0.035, 0.036), (0.5, 0.11, 0.018), GREY),
        ],
        [0.036],
    ),
    "a bottle": (
        [cylinder(0.06, 0.1, (0.5, 0, 0.05), GREEN), cylinder(0.045, 0.03, (0.5, 0, 0.115))],
        [0.13],
    ),
    "a card": ([box((0.085, 0.055, 0.002), (0.5, 0, 0.001))], [0.002]),
    "nothing": ([], []),
}


@pytest.mark.parametrize(("cameras", "noisy"), [(["front"], False), (VIEWS, False), (VIEWS, True)])
@pytest.mark.parametrize("name", SCENES)
def test_each_thing_is_found_once(name, cameras, noisy):
    solids, tops = SCENES[name]
    assert [own.top for own in look(solids, cameras, noisy)[1]] == pytest.approx(tops, abs=0.006)


def test_flush_blocks_are_parted_by_their_colours():
    blocks = [box((0.04,) * 3, (0.5, 0, z), color) for z, color in ((0.02, RED), (0.06, GREEN))]
    assert [own.top for own in look(blocks, VIEWS)[1]] == pytest.approx([0.04, 0.08], abs=0.006)


def test_a_thing_on_another_has_that_for_its_support():
    lower, upper = look(SCENES["stacked"][0])[1]
    assert (lower.bottom, upper.bottom, upper.length) == pytest.approx((0, 0.03, 0.04), abs=0.003)


@pytest.mark.parametrize("noisy", [False, True])
def test_a_part_is_seen_in_a_snug_nest(noisy):
    flange = [
        cylinder(0.05, 0.006, (0.5, 0, 0.005), RED),
        cylinder(0.026, 0.018, (0.5, 0, 0.011), RED),
    ]
    nest = {"nest": Place(center=(0.5, 0), size=(0.056, 0.056), depth=0.012)}
    [found] = look([*walls(0.056, 0.056, 0.014, BLUE), *flange], VIEWS, noisy, nest)[1]
    assert (found.length, found.top) == pytest.approx((0.05, 0.02), abs=0.005)


def test_sloping_walls_are_no_things():
    bin_ = {"bin": Place(center=(0.5, 0), size=(0.2, 0.16), depth=0.058)}
    solids = [*walls(0.2, 0.16, 0.06, BLUE, 0.35), box((0.03, 0.03, 0.03), (0.5, 0.043, 0.017))]
    [found] = look(solids, VIEWS, places=bin_)[1]
    assert (found.center.y, found.length) == pytest.approx((0.043, 0.03), abs=0.003)


def test_a_noisy_camera_neither_widens_a_marker_nor_sees_things_in_its_ripples():
    [found] = look([cylinder(0.021, 0.12, (0.5, 0, 0.0105), BLUE, FLAT)], noisy=True)[1]
    assert (found.length, found.width) == pytest.approx((0.12, 0.021), abs=0.005)


def test_split_parts_a_tool_and_leaves_print_whole():
    logo = box((0.07, 0.05, 0.0302), (0.5, 0, 0.015))
    for solids, count in ((SCENES["a hammer"][0], 2), ([SLAB, logo], 1)):
        scene, _ = look(solids)
        [whole] = scene.things
        pieces = scene.split(whole, Recognizer(load_catalogue("empty")))
        assert len(pieces) == count and {piece.region for piece in pieces} == scene.things.keys()


@pytest.mark.parametrize("noise", [0.0005, 0.003])
def test_noise_is_measured_in_the_image(noise):
    frame = photograph(SLAB)
    errors = np.random.default_rng(0).normal(0, noise, frame.depth.shape) * frame.depth**2
    assert noise_of(frame) < EXACT
    assert noise_of(replace(frame, depth=frame.depth + errors)) == pytest.approx(noise, rel=0.15)


@pytest.fixture(scope="module")
def clutter():
    frame = photograph(*SCENES["in a bowl"][0], box((0.05, 0.05, 0.05), (0.5, 0.13, 0.025), BLUE))
    halved = np.diag([0.5, 0.5, 1]) @ frame.intrinsics
    return Frame(
        frame.color[::2, ::2].copy(), frame.depth[::2, ::2], halved, frame.base_from_camera
    )


@given(st.integers(0, 10**6))
def test_whatever_is_left_of_the_depth_gives_sound_things_or_says_that_there_is_none(clutter, seed):
    random, frames = np.random.default_rng(seed), {}
    for camera in "ab":
        depth = clutter.depth + random.normal(0, random.choice([0, 0.001, 0.02]), (192, 256))
        kept = np.zeros(depth.shape, bool)
        top, left, step = random.integers(0, 110), random.integers(0, 140), random.integers(1, 3)
        rows, columns = random.choice([1, 2, 9, 40, 256, 256, 256], 2)
        kept[top * (rows < 99) :: step, left * (columns < 99) :][:rows, :columns] = True
        kept &= random.random(depth.shape) < random.choice([0, 0.05, 0.5, 1, 1, 1])
        frames[camera] = replace(clutter, depth=np.where(kept, depth, np.nan).astype(np.float32))
    places = Places({"nest": Place(center=(0.5, 0.13), size=(0.06, 0.06), depth=0.02)})
    observer, scene = Observer(WORKSPACE, load_catalogue("empty"), places), None
    try:
        for _ in range(2):
            scene = observer.look(frames, earlier=scene)
    except Skill2RealError as error:
        assert error.code == ErrorCode.NO_DEPTH
        return
    for thing in scene.detections(observer.recognizer):
        assert np.isfinite([thing.box.length, thing.box.bottom, thing.box.top]).all()
        assert scene.split(thing.region, observer.recognizer)
    pixels = np.concatenate([[], *(thing.cluster.pixels["a"] for thing in scene.things.values())])
    assert len(np.unique(pixels)) == len(pixels)


def test_a_shelf_that_fills_a_near_view_is_not_taken_for_the_surface():
    shelf = box((0.22, 0.3, 0.06), (0.5, 0, 0.03), GREY)
    observer = Observer(WORKSPACE, load_catalogue("empty"), Places({}))
    far = observer.look({"wrist": photograph(shelf, elevation=-89, distance=1.0)})
    near = {"wrist": photograph(shelf, azimuth=180, elevation=-89, distance=0.36)}
    assert observer.look(near, earlier=far).surface == pytest.approx(0, abs=0.002)
    assert observer.look(near).surface == pytest.approx(0.06, abs=0.002)  # with nothing to go by
