"""A link as the simulated cameras see it, as a mesh file for viewers.

RViz gives all of a link's visuals the first one's material, and ignores a URDF's colours for an
OBJ. So each link is one OBJ, with its colours in the MTL file beside it.
"""

import io
from pathlib import Path
from typing import NamedTuple

import mujoco
import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import sha256
from skill2real_ros.core.outputs import write_whole
from skill2real_ros.sim.hulls import hull_mesh, mesh_folder

_SEEN = (1, 2)  # MuJoCo's groups
_CREASE = 0.9  # a cosine; a normal that is smoothed over a sharper edge makes a dark streak
_GEOM = mujoco.mjtGeom


class _Surface(NamedTuple):
    vertices: Array
    normals: Array
    corners: Array  # for each triangle, three pairs of a vertex and a normal
    color: Array


def visual_file(model: mujoco.MjModel, body: int) -> Path | None:
    """An OBJ in the user's cache, unless nothing of the body can be seen."""
    geoms = np.flatnonzero((model.geom_bodyid == body) & np.isin(model.geom_group, _SEEN))
    surfaces = [_surface(model, geom) for geom in geoms.tolist() if _color(model, geom)[3]]
    if not surfaces:
        return None
    content = b"".join(array.tobytes() for surface in surfaces for array in surface)
    path = mesh_folder() / f"{sha256(content)[:16]}.obj"
    if not path.exists():
        _write(surfaces, path)
    return path


def _color(model: mujoco.MjModel, geom: int) -> Array:
    material = model.geom_matid[geom]
    return model.mat_rgba[material] if material >= 0 else model.geom_rgba[geom]


def _surface(model: mujoco.MjModel, geom: int) -> _Surface:
    if model.geom_type[geom] == _GEOM.mjGEOM_MESH:
        vertices, normals, faces, face_normals = _mesh(model, model.geom_dataid[geom])
    else:
        vertices, normals, faces, face_normals = _primitive(model, geom)
    turn = np.empty(9)
    mujoco.mju_quat2Mat(turn, model.geom_quat[geom])
    into_body = turn.reshape(3, 3).T
    return _Surface(
        (vertices @ into_body + model.geom_pos[geom]).round(5) + 0.0,
        (normals @ into_body).round(3) + 0.0,
        np.stack([faces, face_normals], axis=2),
        _color(model, geom)[:3],
    )


def _mesh(model: mujoco.MjModel, mesh: int) -> tuple[Array, Array, Array, Array]:
    faces = slice(first := model.mesh_faceadr[mesh], first + model.mesh_facenum[mesh])
    vertices = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
    smooth = model.mesh_normal[model.mesh_normaladr[mesh] :][: model.mesh_normalnum[mesh]]
    triangles, corners = model.mesh_face[faces], model.mesh_facenormal[faces]
    a, b, c = vertices[triangles].transpose(1, 0, 2)
    flat = np.cross(b - a, c - a)
    flat /= np.linalg.norm(flat, axis=1, keepdims=True).clip(1e-20)
    creased = (smooth[corners] * flat[:, None]).sum(axis=2) < _CREASE
    own = len(smooth) + np.indices(corners.shape)[0]
    return vertices, np.vstack([smooth, flat]), triangles, np.where(creased, own, corners)


def _primitive(model: mujoco.MjModel, geom: int) -> tuple[Array, Array, Array, Array]:
    around, up = (a.ravel() for a in np.radians(np.mgrid[5:360:15, -85:90:10]))
    ring = np.column_stack([np.cos(around), np.sin(around), np.zeros_like(up)])
    ball = ring * np.cos(up)[:, None] + np.outer(np.sin(up), [0, 0, 1])
    size, half = model.geom_size[geom], model.geom_aabb[geom, 3:]
    ends = np.outer(np.sign(up), [0, 0, size[1]])
    points = {
        _GEOM.mjGEOM_CYLINDER: ring * size[0] + ends,
        _GEOM.mjGEOM_CAPSULE: ball * size[0] + ends,
        _GEOM.mjGEOM_SPHERE: ball * half,
        _GEOM.mjGEOM_ELLIPSOID: ball * half,
    }.get(_GEOM(model.geom_type[geom]), np.sign(ball) * half)
    vertices, faces, normals = hull_mesh(points)
    return vertices, normals, faces, np.indices(faces.shape)[0]


def _write(surfaces: list[_Surface], path: Path) -> None:
    shapes, colors, counted = io.StringIO(), io.StringIO(), np.ones(2, int)
    print("mtllib", path.with_suffix(".mtl").name, file=shapes)
    for index, surface in enumerate(surfaces):
        rgb = " ".join(f"{value:.3f}" for value in surface.color)
        print(f"newmtl m{index}\nKa {rgb}\nKd {rgb}", file=colors)
        print(f"o part{index}\nusemtl m{index}", file=shapes)
        np.savetxt(shapes, surface.vertices, fmt="v %.5f %.5f %.5f")
        np.savetxt(shapes, surface.normals, fmt="vn %.3f %.3f %.3f")
        np.savetxt(shapes, (surface.corners + counted).reshape(-1, 6), fmt="f" + " %d//%d" * 3)
        counted += len(surface.vertices), len(surface.normals)
    write_whole(path.with_suffix(".mtl"), colors.getvalue().encode())
    write_whole(path, shapes.getvalue().encode())
