"""Fewer triangles for a mesh that is only looked at, by quadric error (Garland and Heckbert, 1998).

A vertex is a row of position and attributes. Several share a place where a texture or the shading
has a seam. Places are merged into their neighbours, so every vertex that is left is an original.
"""

import numpy as np
from scipy import sparse

from skill2real_ros.core.driver import Array

_ALLOWED = (0.1, 0.3, 0.5, 0.7, *[1.0] * 20)  # share of the tolerance, pass by pass
_ENOUGH = 0.015  # share of the faces that a pass must remove, or it is the last
_UPRIGHT = 0.5  # the cosine of the most that a face may turn
_ROUNDS = 4


def decimated(vertices: Array, faces: Array, tolerance: float) -> tuple[Array, Array]:
    """The indices of the vertices that are left, and faces that count among those.

    `tolerance` bounds the root mean square distance of a vertex from the faces that it replaces.
    Columns after the third are attributes, scaled so that an error in them counts as a distance.
    """
    points, places = np.unique(vertices[:, :3], axis=0, return_inverse=True)
    places, random = places.ravel(), np.random.default_rng(0)
    rows = np.column_stack([vertices - vertices.mean(axis=0), np.ones(len(vertices))])
    faces = _proper(faces, places)
    quadrics, areas = _quadrics(rows, faces)
    for share in _ALLOWED:
        ours, theirs = _sides(faces)
        edges = np.unique(np.append(ours * len(rows) + theirs, theirs * len(rows) + ours))
        ours, theirs = np.divmod(edges, len(rows))
        errors = np.einsum("ni,nij,nj->n", rows[theirs], quadrics[ours], rows[theirs])
        errors /= (share * tolerance) ** 2 * areas[ours] + 1e-30
        targets = _targets(places, ours, theirs, errors, random)
        targets = _apart(_upright(targets, points, places[faces]), places[faces], random)
        chosen = targets[places[ours]] == places[theirs]
        ours, theirs = ours[chosen], theirs[chosen]
        np.add.at(quadrics, theirs, quadrics[ours])
        np.add.at(areas, theirs, areas[ours])
        successors = np.arange(len(rows))
        successors[ours] = theirs
        before, faces = len(faces), _proper(successors[faces], places)
        if share == 1 and len(faces) > (1 - _ENOUGH) * before:
            break
    used, renumbered = np.unique(faces, return_inverse=True)
    return used, renumbered.reshape(-1, 3)


def _sides(faces: Array) -> tuple[Array, Array]:
    return faces.ravel(), np.roll(faces, -1, axis=1).ravel()


def _proper(faces: Array, places: Array) -> Array:
    """Those whose corners are in three places."""
    return faces[(places[faces] != np.roll(places[faces], 1, axis=1)).all(axis=1)]


def _unit(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-30)


def _normals(corners: Array) -> Array:
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def _quadrics(rows: Array, faces: Array) -> tuple[Array, Array]:
    """For each vertex, the form that sums squared distances from its faces, and their area."""
    a, b, c = rows[faces, :-1].swapaxes(0, 1)
    along = _unit(b - a)
    across = _unit(c - a - along * ((c - a) * along).sum(axis=1, keepdims=True))
    areas = np.linalg.norm(_normals(rows[faces, :3]), axis=1)
    quadrics = _summed(_forms(a, [along, across]), areas, faces, len(rows))

    # An edge of the mesh, or a seam, must keep to its line as well.
    ours, theirs = _sides(faces)
    keys = np.minimum(ours, theirs) * len(rows) + np.maximum(ours, theirs)
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    rim = first[counts == 1]
    ends = np.column_stack([ours[rim], theirs[rim]])
    start, step = rows[ends[:, 0], :-1], rows[ends[:, 1], :-1] - rows[ends[:, 0], :-1]
    quadrics += _summed(_forms(start, [_unit(step)]), areas[rim // 3], ends, len(rows))
    return quadrics, np.bincount(faces.ravel(), areas.repeat(3), len(rows))


def _forms(origins: Array, axes: list[Array]) -> Array:
    """Of the squared distance from each of some flats, given its orthonormal axes."""
    count, width = origins.shape
    forms = np.empty((count, width + 1, width + 1))
    square = forms[:, :-1, :-1]
    square[:] = np.eye(width)
    for axis in axes:
        square -= axis[:, :, None] * axis[:, None]
    forms[:, -1, :-1] = forms[:, :-1, -1] = -np.einsum("nij,nj->ni", square, origins)
    forms[:, -1, -1] = -(forms[:, -1, :-1] * origins).sum(axis=1)
    return forms


def _summed(forms: Array, weights: Array, owners: Array, count: int) -> Array:
    each, (_, width, _) = owners.shape[1], forms.shape
    entries = owners.ravel(), np.arange(len(owners)).repeat(each)
    sums = sparse.csr_array((weights.repeat(each), entries), (count, len(owners)))
    return (sums @ forms.reshape(-1, width * width)).reshape(count, width, width)


def _targets(
    places: Array, ours: Array, theirs: Array, errors: Array, random: np.random.Generator
) -> Array:
    """For each place, a neighbour in which each of its vertices has one successor, or itself."""
    count = places.max() + 1
    moves, move = np.unique(places[ours] * count + places[theirs], return_inverse=True)
    worst = np.zeros(len(moves))
    np.maximum.at(worst, move, errors)
    start, end = np.divmod(moves, count)
    vertices = np.bincount(places[np.unique(ours)], minlength=count)[start]
    moved = np.bincount(np.unique(move * len(places) + ours) // len(places))
    fit = np.flatnonzero((worst < 1) & (moved == vertices) & (np.bincount(move) == vertices))
    # By chance, so that a move that would turn a face over is not chosen for ever.
    fit = fit[np.argsort(worst[fit] + 0.2 * random.random(len(fit)))]
    _, best = np.unique(start[fit], return_index=True)
    targets = np.arange(count)
    targets[start[fit[best]]] = end[fit[best]]
    return targets


def _upright(targets: Array, points: Array, faces: Array) -> Array:
    """Less the moves that would turn a face too far."""
    targets, normals = targets.copy(), _unit(_normals(points[faces]))
    for corner in range(3):
        own = np.flatnonzero((faces != targets[faces[:, corner], None]).all(axis=1))
        moved = faces[own]
        moved[:, corner] = targets[moved[:, corner]]
        turns = (_unit(_normals(points[moved])) * normals[own]).sum(axis=1)
        kept = faces[own[turns < _UPRIGHT], corner]
        targets[kept] = kept
    return targets


def _apart(targets: Array, faces: Array, random: np.random.Generator) -> Array:
    """Some of the moves, no two of which change one face."""
    everywhere, ranks = np.arange(len(targets)), random.permutation(len(targets))
    waiting, chosen = targets != everywhere, np.zeros(len(targets), bool)
    for _ in range(_ROUNDS):
        own = np.where(waiting, ranks, -1)[faces]
        first = waiting.copy()
        first[faces[own < own.max(axis=1, keepdims=True)]] = False
        chosen |= first
        waiting[faces[first[faces].any(axis=1)]] = False
    return np.where(chosen, targets, everywhere)
