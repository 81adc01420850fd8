"""Convex hulls as mesh files."""

import io
from pathlib import Path

import numpy as np
import platformdirs
from scipy.spatial import ConvexHull

from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import sha256
from skill2real_ros.core.outputs import write_whole


def mesh_folder() -> Path:
    return platformdirs.user_cache_path("skill2real") / "meshes"


def hull_mesh(vertices: Array) -> tuple[Array, Array, Array]:
    """The vertices that it uses, its triangles wound outward, and their normals."""
    hull = ConvexHull(vertices)
    used, faces = np.unique(hull.simplices, return_inverse=True)
    faces, normals = faces.reshape(-1, 3), hull.equations[:, :3]
    a, b, c = vertices[hull.simplices].transpose(1, 0, 2)
    inward = (np.cross(b - a, c - a) * normals).sum(axis=1) < 0
    faces[inward] = faces[inward, ::-1]
    return vertices[used], faces, normals


def hull_file(vertices: Array) -> Path:
    """An OBJ in the user's cache."""
    path = mesh_folder() / f"{sha256(vertices.tobytes())[:16]}.obj"
    if not path.exists():
        used, faces, _ = hull_mesh(vertices)
        text = io.StringIO()
        np.savetxt(text, used, fmt="v %.6f %.6f %.6f")
        np.savetxt(text, faces + 1, fmt="f %d %d %d")
        write_whole(path, text.getvalue().encode())
    return path
