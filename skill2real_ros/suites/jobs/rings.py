"""Convex pieces of a stepped ring, which keep its shoulders and its bore as they are drawn."""

from itertools import pairwise

import numpy as np
import trimesh

from skill2real_ros.core.driver import Array

_THICK = 0.002  # metres; a thinner step is a chamfer
_MOST_STEPS = 3
_EXACT = 0.05  # share of its volume by which its steps may differ from it
_RAYS = 96


def ring_steps(mesh: trimesh.Trimesh) -> list[Array]:
    """For each step, points by ray, inside and outside, low and high. None if it is no ring."""
    levels = np.unique(mesh.vertices[:, 2].round(4))
    levels = levels[np.diff(levels, prepend=-np.inf) > _THICK]
    levels[-1] = mesh.bounds[1, 2]
    angles = np.arange(_RAYS) * 2 * np.pi / _RAYS
    rays, steps, volume = np.column_stack([np.cos(angles), np.sin(angles)]), [], 0.0
    for low, high in pairwise(levels if len(levels) <= _MOST_STEPS + 1 else ()):
        edges = trimesh.intersections.mesh_plane(mesh, [0, 0, 1], [0, 0, (low + high) / 2])
        if (radii := _crossings(edges[..., :2], rays)) is None:
            return []
        volume += np.pi * (high - low) * np.mean(radii[:, 1] ** 2 - radii[:, 0] ** 2)
        flat = radii[..., None] * rays[:, None]
        steps.append(np.stack([np.insert(flat, 2, z, axis=2) for z in (low, high)], axis=2))
    return steps if abs(volume - mesh.volume) < _EXACT * volume else []


def sectors(steps: list[Array], count: int) -> list[Array]:
    """`count` for each step. A sector's chord cuts a little off the bore."""
    each = _RAYS // count
    spans = [np.arange(start, start + each + 1) % _RAYS for start in range(0, _RAYS, each)]
    return [step[span].reshape(-1, 3) for step in steps for span in spans]


def _crossings(edges: Array, rays: Array) -> Array | None:
    """How far out each ray enters and leaves an outline, unless some ray does not do both."""
    start, along = edges[:, 0], edges[:, 1] - edges[:, 0]
    normals = rays @ np.array([[0, 1], [-1, 0]])
    with np.errstate(divide="ignore", invalid="ignore"):
        share = -(normals @ start.T) / (normals @ along.T)
        reach = rays @ start.T + share * (rays @ along.T)
    is_met = (np.abs(share - 0.5) < 0.5 + 1e-6) & (reach > 0)
    inner = np.where(is_met, reach, np.inf).min(axis=1, initial=np.inf)
    outer = np.where(is_met, reach, 0).max(axis=1, initial=0)
    return np.column_stack([inner, outer]) if (outer > inner + _THICK / 2).all() else None
