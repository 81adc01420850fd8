"""The meshes by which RViz draws a simulated arm."""

from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree.ElementTree import fromstring

import mujoco
import numpy as np
import pytest
import trimesh

from skill2real_ros.sim.visuals import visual_file

BODY = """<mujoco><worldbody><body>
  <geom type="{}" size=".01 .02 .03" pos=".1 0 0" euler="90 0 0" rgba="0 0 1 1" group="1"/>
  <geom type="box" size=".5 .5 .5" group="0"/>
</body></worldbody></mujoco>"""


@pytest.mark.parametrize(
    ("kind", "extents", "volume"),
    [
        ("box", [20, 60, 40], 48),
        ("cylinder", [20, 40, 20], 12.6),
        ("capsule", [20, 60, 20], 16.8),
        ("sphere", [20, 20, 20], 4.2),
        ("ellipsoid", [20, 60, 40], 25.1),
    ],
)
def test_a_link_is_what_the_cameras_see_of_it(kind, extents, volume, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    file = visual_file(mujoco.MjModel.from_xml_string(BODY.format(kind)), 1)
    mesh = trimesh.load_mesh(file, skip_materials=True)
    assert mesh.bounds.mean(axis=0) == pytest.approx([0.1, 0, 0], abs=1e-4)
    assert mesh.extents * 1e3 == pytest.approx(extents, rel=0.02)
    assert mesh.volume * 1e6 == pytest.approx(volume, rel=0.04)  # negative if wound inward
    assert "Kd 0.000 0.000 1.000" in file.with_suffix(".mtl").read_text()


def test_a_sharp_edge_is_not_shaded_as_a_round_one(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    spike = """<mujoco><asset><mesh name="a" vertex="0 0 0 1 0 0 0 1 0 0 0 1" smoothnormal="true"/>
      </asset><worldbody><body><geom type="mesh" mesh="a" group="1"/></body></worldbody></mujoco>"""
    file = visual_file(mujoco.MjModel.from_xml_string(spike), 1)
    mesh = trimesh.load_mesh(file, skip_materials=True, process=False)
    assert np.allclose(mesh.vertex_normals[mesh.faces], mesh.face_normals[:, None], atol=0.01)


def test_each_link_has_one_mesh_with_its_own_colours(simulator):
    """RViz gives a link's visuals one material, and an OBJ with none is grey."""
    colors, drawn = set(), set()
    for link in fromstring(simulator.description_with_visuals()).iterfind("link[visual]"):
        [mesh] = link.findall("visual/geometry/mesh")
        file = Path(unquote(urlparse(mesh.get("filename")).path))
        materials = file.with_name(file.read_text().split(maxsplit=2)[1]).read_text()
        colors |= {line for line in materials.splitlines() if line.startswith("Kd")}
        drawn.add(link.get("name"))
        if link.get("name") == "link3":
            solid = link.find("collision/geometry/mesh").get("filename").removeprefix("file://")
            bounds = [trimesh.load_mesh(own, skip_materials=True).bounds for own in (file, solid)]
    assert {"link0", "link3", "link7", "leftfinger"} <= drawn and len(colors) > 3
    assert np.allclose(*bounds, atol=0.01)
