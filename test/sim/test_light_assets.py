"""Lighter meshes keep their shape, and only the right ones are made lighter."""

from xml.etree.ElementTree import fromstring

import mujoco
import numpy as np
import pytest
import trimesh

from skill2real_ros.sim.decimation import decimated
from skill2real_ros.sim.light_assets import with_light_assets

ARM = "robosuite/models/assets/robots/arm/link.stl"
UNFELT = 'group="1" contype="0" conaffinity="0"'


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def scene(file, radius=0.03, geom=UNFELT):
    file.parent.mkdir(parents=True, exist_ok=True)
    trimesh.creation.icosphere(4, radius).apply_translation([0.1, 0, 0]).export(file)
    return f"""<mujoco><compiler inertiagrouprange="0 0"/>
      <asset><mesh name="link" file="{file}" scale="2 1 1"/></asset>
      <worldbody><geom type="mesh" mesh="link" {geom}/></worldbody></mujoco>"""


def drawn(xml):
    model = mujoco.MjModel.from_xml_string(with_light_assets(xml))
    mujoco.mj_kinematics(model, data := mujoco.MjData(model))
    points = model.mesh_vert @ data.geom_xmat.reshape(3, 3).T + data.geom_xpos
    return trimesh.Trimesh(points, model.mesh_face)


def test_a_box_keeps_its_edges_and_loses_its_flat_faces():
    box = trimesh.creation.box([0.1, 0.2, 0.3]).subdivide().subdivide().subdivide()
    kept, faces = decimated(box.vertices, box.faces, 1e-4)
    light = trimesh.Trimesh(box.vertices[kept], faces)
    assert len(faces) < len(box.faces) / 10
    assert (light.volume, light.area) == pytest.approx((box.volume, box.area))


def test_no_face_crosses_a_seam_in_the_texture():
    box = trimesh.creation.box([0.1, 0.2, 0.3]).subdivide().subdivide()
    side = np.repeat(box.triangles_center[:, 0] > 0, 3)
    corners = np.column_stack([box.triangles.reshape(-1, 3), side])
    vertices, faces = np.unique(corners, axis=0, return_inverse=True)
    kept, faces = decimated(vertices, faces.reshape(-1, 3), 1e-4)
    x, sides = vertices[kept][faces][..., 0], vertices[kept][faces][..., 3]
    assert len(faces) < len(box.faces) / 2 and not np.ptp(sides, axis=1).any()
    assert (x[sides == 1] >= 0).all() and (x[sides == 0] <= 0).all()


def test_a_link_stands_where_it_did_and_follows_a_change_to_its_file(tmp_path):
    for radius in (0.03, 0.04):
        light = drawn(scene(tmp_path / ARM, radius))
        assert len(light.faces) < 2500  # of 5,120
        middles = (light.triangles_center - [0.2, 0, 0]) / [2, 1, 1]
        assert np.abs(np.linalg.norm(middles, axis=1) - radius).max() < 0.001


@pytest.mark.parametrize(("name", "geom"), [(ARM, 'group="1"'), ("mine/part.stl", UNFELT)])
def test_what_collides_or_is_the_users_own_is_left_alone(tmp_path, name, geom):
    xml = with_light_assets(scene(tmp_path / name, geom=geom))
    assert fromstring(xml).find("asset/mesh").get("file") == str(tmp_path / name)
