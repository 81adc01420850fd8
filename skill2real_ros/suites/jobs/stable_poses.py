"""The ways in which a part can lie on a table."""

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

from skill2real_ros.core.driver import Array
from skill2real_ros.perception.registration.stances import images
from skill2real_ros.perception.registration.surfaces import POINTS, PartSurface
from skill2real_ros.suites.jobs.solids import Solid

_MOST = 8
_NUDGE = 0.17  # radians; a way is stable if tipping it this far lifts it
_ROLLS = 0.006  # share of its height by which the middle of a rolling part may sink
_APART = np.cos(0.7)


def surface_of(solid: Solid) -> PartSurface:
    points, faces = trimesh.sample.sample_surface(solid.mesh, POINTS, seed=0)[:2]
    return PartSurface(points - solid.mesh.centroid, solid.mesh.face_normals[faces])


def stable_poses(solid: Solid, surface: PartSurface) -> list[Rotation]:
    """As it is modelled, and then from the lowest up. Those that look alike count once."""
    if solid.model.label:  # with its label hidden, it could be any of its kind
        return [Rotation.identity()]
    hull = solid.mesh.convex_hull
    corners = hull.vertices - (solid.mesh if solid.mesh.is_volume else hull).center_mass
    normals = np.unique(hull.face_normals[np.argsort(-hull.area_faces)[:1500]].round(4), axis=0)
    heights = (normals @ corners.T).max(axis=1)
    symmetries = [] if solid.skins else surface.symmetries
    downs = [np.array([0.0, 0.0, -1.0])]
    known = images(downs[0], symmetries)
    for index in np.argsort(heights):
        down = normals[index]
        if len(downs) < _MOST and (known @ down).max() < _APART and _is_stable(down, corners):
            downs.append(down)
            known = np.vstack([known, images(down, symmetries)])
    return [_onto_the_table(down) for down in downs]


def _onto_the_table(down: Array) -> Rotation:
    return Rotation.align_vectors([[0, 0, -1]], [down])[0]


def _is_stable(down: Array, corners: Array) -> bool:
    around = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    tips = np.column_stack([_NUDGE * np.cos(around), _NUDGE * np.sin(around), -np.ones(24)])
    tipped = _onto_the_table(down).inv().apply(tips / np.hypot(1, _NUDGE))
    return bool((tipped @ corners.T).max(axis=1).min() > (1 - _ROLLS) * (corners @ down).max())
