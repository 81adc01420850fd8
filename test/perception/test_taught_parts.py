"""Names and poses of parts that were taught from CAD, or from one view."""

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation
from tables import BLUE, GREY, RED, box, cylinder, photograph

from skill2real_ros.config.job import PartModel
from skill2real_ros.core.geometry import thin, to_array, to_matrix
from skill2real_ros.perception.instances import Instance
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.perception.recognition.recognizer import Recognizer
from skill2real_ros.perception.recognition.taught_parts import Sighting
from skill2real_ros.perception.segmentation import Cluster
from skill2real_ros.perception.stacks import unstacked
from skill2real_ros.perception.teaching.lesson import Lesson, teach, view_of
from skill2real_ros.suites.jobs.solids import Solid
from skill2real_ros.suites.jobs.stable_poses import stable_poses, surface_of

# Three bars that leave no symmetry: the size and the middle of each.
HOOK = [
    ((0.07, 0.02, 0.02), (0, 0, 0)),
    ((0.02, 0.03, 0.02), (0.025, 0.025, 0)),
    ((0.02, 0.02, 0.015), (-0.025, 0, 0.0175)),
]


def solid(mesh):
    return Solid(PartModel(mesh="part.stl"), mesh)


def hook_mesh():
    bars = [trimesh.creation.box(size).apply_translation(at) for size, at in HOOK]
    return trimesh.util.concatenate(bars)


def hook(turn, at=(0.5, 0, 0.01)):
    angles = turn.as_euler("xyz")
    return [box(size, turn.apply(middle) + at, GREY, angles) for size, middle in HOOK]


def sighting(*solids, azimuths=(160,)):
    """Of all that stands on the table, as one thing."""
    frames = {str(azimuth): photograph(*solids, azimuth=azimuth) for azimuth in azimuths}
    pixels = {name: np.flatnonzero(f.points()[..., 2] > 0.002) for name, f in frames.items()}
    points = np.vstack([frames[name].points_at(own) for name, own in pixels.items()])
    return Sighting(Cluster(thin(points, 0.002), pixels), frames, 0.0)


def taught(folder, **parts):
    for name, (seen, mesh) in parts.items():
        view = view_of(seen.cluster, seen.frames, 0.0)
        teach(folder, Lesson(name, [view], surface=mesh and surface_of(solid(mesh))))
    return Recognizer(load_catalogue(folder)).parts


@pytest.fixture(scope="module")
def machined(tmp_path_factory):
    shaft = sighting(cylinder(0.024, 0.07, (0.5, 0, 0.035), GREY))
    return taught(
        tmp_path_factory.mktemp("parts"),
        hook=(sighting(*hook(Rotation.identity())), hook_mesh()),
        shaft=(shaft, trimesh.creation.cylinder(0.012, 0.07)),
    )


@pytest.mark.parametrize(
    ("mesh", "orders", "ways"),
    [
        (trimesh.creation.box((0.03, 0.03, 0.03)), [4] * 3 + [3] * 4 + [2] * 6, 1),
        (trimesh.creation.box((0.05, 0.03, 0.02)), [2, 2, 2], 3),
        (trimesh.creation.cylinder(0.012, 0.06), [0, 2], 2),
        (trimesh.creation.cylinder(0.02, 0.015, sections=6), [6] + [2] * 6, 2),
        (trimesh.creation.cone(0.02, 0.04), [0], 2),
    ],
)
def test_symmetries_and_ways_to_lie_follow_from_the_mesh(mesh, orders, ways):
    surface = surface_of(solid(mesh))
    assert [order for _, order in surface.symmetries] == orders
    assert len(stable_poses(solid(mesh), surface)) == ways


@pytest.mark.parametrize("seed", range(6))
def test_a_planted_pose_is_recovered_and_the_part_is_named(machined, seed):
    turn, at = Rotation.random(random_state=seed), np.array([0.48 + 0.01 * seed, 0.02, 0.06])
    seen = sighting(*hook(turn, at), azimuths=(160, 280))
    assert machined.recognise(seen).name == "hook"
    found = machined.pose(seen, "hook", "")
    pose = to_matrix(found.pose)
    assert (Rotation.from_matrix(pose[:3, :3]) * turn.inv()).magnitude() < np.radians(2)
    assert pose[:3, 3] == pytest.approx(at + turn.apply(hook_mesh().bounds.mean(axis=0)), abs=0.001)
    assert found.symmetries == [] and found.fit > 0.9


def test_a_leaning_shaft_gives_its_axis_and_a_stouter_one_is_unknown(machined):
    lean = (1.1, 0.4, 0)
    seen = sighting(cylinder(0.024, 0.07, (0.5, 0, 0.03), GREY, lean))
    assert machined.recognise(seen).name == "shaft"
    spin, flip = machined.pose(seen, "shaft", "").symmetries
    axis = Rotation.from_euler("xyz", lean).apply([0, 0, 1])
    assert abs(to_array(spin.axis) @ axis) > np.cos(np.radians(2))
    assert (spin.order, flip.order) == (0, 2)
    stout = sighting(cylinder(0.036, 0.06, (0.5, 0, 0.03), GREY))
    assert machined.recognise(stout).name == ""


def test_one_view_teaches_a_thing_that_then_lies_another_way(tmp_path):
    def carton(size, color=RED, yaw=0.0):
        return sighting(box(size, (0.5, 0, size[2] / 2), color, (0, 0, yaw)))

    parts = taught(tmp_path, carton=(carton((0.12, 0.08, 0.04), yaw=0.3), None))
    assert parts.recognise(carton((0.12, 0.04, 0.08), yaw=1.0)).name == "carton"
    assert parts.recognise(carton((0.12, 0.08, 0.04), BLUE)).name == ""
    assert parts.recognise(carton((0.2, 0.14, 0.07))).name == ""
    found = parts.pose(carton((0.12, 0.08, 0.04), yaw=2.0), "carton", "")
    assert to_array(found.pose.position) == pytest.approx((0.5, 0, 0.02), abs=0.003)
    assert [own.order for own in found.symmetries] == [2, 2, 2]


@pytest.mark.parametrize(("below", "bottoms"), [(BLUE, [0.0, 0.04]), (None, [0.0])])
def test_a_neat_stack_is_parted_but_a_part_of_two_colours_is_not(tmp_path, below, bottoms):
    def cube(color, level=0):
        return box((0.04, 0.04, 0.04), (0.5, 0, 0.02 + 0.04 * level), color)

    views = (160, 60)
    stack = [cube(BLUE), cube(RED, 1)]
    other = sighting(*([cube(below)] if below else stack), azimuths=views)
    red = sighting(cube(RED), azimuths=views), trimesh.creation.box((0.04, 0.04, 0.04))
    parts = taught(tmp_path, red=red, other=(other, None))
    seen = sighting(*stack, azimuths=views)
    whole = Instance(seen.cluster, 0.0, reading=parts.recognise(seen))
    found = unstacked(whole, seen.frames, parts)
    assert found[0].reading.name == ("red" if below else "other")
    assert sorted(own.support for own in found) == pytest.approx(bottoms, abs=0.003)
