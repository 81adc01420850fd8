import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from skill2real_ros.api import Quaternion, Vec3
from skill2real_ros.core.geometry import rigid, to_array, transform
from skill2real_ros.core.hull import Hull, apartness

seeds = st.integers(0, 2**32 - 1).map(np.random.default_rng)


@given(seeds)
def test_a_hull_never_overstates_a_distance(rng):
    vertices, points = rng.normal(0, 0.05, (12, 3)), rng.normal(0, 0.08, (200, 3))
    distances = Hull(vertices).distances(np.eye(4), points, 1.0)
    faces = ConvexHull(vertices).equations
    inside = (points @ faces[:, :3].T + faces[:, 3]).max(axis=1) < 0
    assert (distances[inside] < 1e-6).all()
    assert (
        distances <= np.linalg.norm(points[:, None] - vertices, axis=2).min(axis=1) + 1e-6
    ).all()
    assert distances.max() > 0.02


@given(seeds)
def test_quaternions_agree_with_scipy(rng):
    rotation, axis, vector = (
        Rotation.random(random_state=rng),
        rng.normal(size=3),
        rng.normal(size=3),
    )
    turned = Quaternion(*rotation.as_quat()).turned(Vec3(*axis), 0.7)
    expected = Rotation.from_rotvec(0.7 * axis / np.linalg.norm(axis)) * rotation
    assert to_array(turned.rotate(Vec3(*vector))) == pytest.approx(expected.apply(vector))


@given(st.integers(0, 10**6))
def test_the_gap_between_hulls_is_never_more_than_between_their_points(seed):
    random = np.random.default_rng(seed)
    clouds = random.normal(0, 0.03, (2, 20, 3))
    poses = [rigid(Rotation.random(rng=random).as_matrix(), random.normal(0, 0.1, 3)) for _ in "ab"]
    a, b = map(transform, poses, clouds)
    nearest = np.linalg.norm(a[:, None] - b, axis=2).min()
    gap = apartness([(Hull(clouds[0]), poses[0])], [(Hull(clouds[1]), poses[1])], 1.0)
    assert nearest - 0.15 < gap <= nearest + 1e-6
