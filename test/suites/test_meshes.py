"""Meshes as CAD writes them."""

import struct

import numpy as np
import pytest
import trimesh
from helpers import refused
from scipy.spatial import Delaunay

from skill2real_ros.config.job import PartModel
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.suites.jobs.rings import ring_steps, sectors
from skill2real_ros.suites.jobs.solids import solid_of

PLATE = trimesh.creation.box(bounds=[(1200, -840, 310), (1270, -804, 322)])
BOSS = trimesh.creation.box(bounds=[(1201, -839, 315), (1225, -815, 340)])
BOTH = [PLATE.triangles, BOSS.triangles]


def binary(bodies, count=None):
    facets = [struct.pack("<12fH", 0, 0, 0, *face.ravel(), 0) for face in np.vstack(bodies)]
    count = len(facets) if count is None else count
    return b"solid part".ljust(80) + struct.pack("<I", count) + b"".join(facets)


def ascii_stl(bodies):
    lines = []
    for body in bodies:
        lines.append("solid Träger vertex")
        for face in body:
            corners = ("  vertex {:e} {:e} {:e}".format(*corner) for corner in face)
            lines += ["facet normal 0 0 0", "outer loop", *corners, "endloop", "endfacet"]
        lines.append("endsolid")
    return "\r\n".join(lines).encode("cp1252")


def obj(bodies, face="f -3 -2 -1"):
    lines = ["# Träger, from C:\\parts\\", "mtllib absent.mtl", "v 0 0 0", "vt 0 0", "vn 0 0 1"]
    for number, body in enumerate(bodies):
        lines += [f"o body{number}", f"usemtl paint{number}"]
        for corners in body:
            lines += [*("v\t{} {} {} 0.5 0.5 0.5".format(*corner) for corner in corners), face]
    return "\r\n".join(lines).encode("cp1252")


def solid(folder, name, content):
    (folder / name).write_bytes(content)
    return solid_of("part", PartModel(mesh=str(folder / name), units="mm"), folder)


FILES = {
    "SOLID.STL": binary(BOTH),
    "padded.stl": binary(BOTH) + b"\r\n",
    "uncounted.stl": binary(BOTH, 0),
    "text.stl": ascii_stl(BOTH),
    "capitals.stl": ascii_stl(BOTH).upper().replace(b".", b","),
    "mirrored.stl": binary([PLATE.triangles, BOSS.triangles[:, ::-1]]),
    "jumbled.stl": binary([PLATE.triangles[:5, ::-1], PLATE.triangles[5:], BOSS.triangles]),
    "relative.OBJ": obj(BOTH),
    "textured.obj": obj(BOTH, "f -3/1/1 -2//1 \\\r\n -1/1  # a facet"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_plate_with_a_boss_is_the_same_part_however_it_was_written(tmp_path, name):
    part = solid(tmp_path, name, FILES[name])
    np.testing.assert_allclose(1000 * part.mesh.bounds, [(-35, -18, 0), (35, 18, 30)], atol=1e-3)
    assert 1e9 * part.mesh.volume == pytest.approx(PLATE.volume + BOSS.volume)
    hulls = sorted(1e9 * trimesh.PointCloud(hull).convex_hull.volume for hull in part.hulls)
    assert hulls == pytest.approx([BOSS.volume, PLATE.volume])


@pytest.mark.parametrize("first", range(9))
def test_a_concave_face_is_not_filled_in(tmp_path, first):
    channel = [(0, 0), (15, 0), (30, 0), (30, 20), (20, 20), (20, 5), (10, 5), (10, 20), (0, 20)]
    lines = [f"v {x} {y} {z}" for y in (0, 40) for x, z in np.roll(channel, first, axis=0)]
    lines += [f"f {n + 1} {n + 10} {(n + 1) % 9 + 10} {(n + 1) % 9 + 1}" for n in range(9)]
    lines += ["f 1 2 3 4 5 6 7 8 9", "f 18 17 16 15 14 13 12 11 10"]
    mesh = solid(tmp_path, "channel.obj", "\n".join(lines).encode()).mesh
    assert (1e6 * mesh.area, 1e9 * mesh.volume) == pytest.approx((2 * 450 + 130 * 40, 450 * 40))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.stl", binary(BOTH)[:-100], "cut short, after 22 of 24"),
        ("cut_text.stl", ascii_stl(BOTH)[:-500], "cut short"),
        ("empty.stl", b"", "no STL"),
        ("nan.stl", binary([PLATE.triangles * np.nan]), "NaN"),
        ("beyond.obj", obj(BOTH, "f 1 2 999"), "not there"),
        ("word.obj", obj(BOTH, "f 1 2 x"), "line 11 lacks a number"),
        ("inches.stl", binary([PLATE.triangles / 25.4]), "inches, say `units: in`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_mesh_is_refused_with_its_cause(tmp_path, name, content, cause):
    with refused(ErrorCode.INVALID_FILE, cause):
        solid(tmp_path, name, content)


def test_a_stepped_ring_collides_with_its_shoulder_and_its_bore_as_drawn():
    outline = np.array([(7, 0), (25, 0), (25, 8), (14, 8), (14, 18), (7, 18), (7, 0)]) / 1000
    steps = ring_steps(trimesh.creation.revolve(outline, sections=48))
    solid = [Delaunay(piece) for piece in sectors(steps, 24)]
    for radius, z, is_solid in (
        (6.8, 4, False),
        (7.2, 4, True),
        (13.7, 9, True),
        (14.3, 9, False),
        (24.5, 7, True),
    ):
        point = np.array([radius * np.cos(0.4), radius * np.sin(0.4), z]) / 1000
        assert any(piece.find_simplex(point) >= 0 for piece in solid) == is_solid
    assert not ring_steps(trimesh.creation.cylinder(0.01, 0.02))
