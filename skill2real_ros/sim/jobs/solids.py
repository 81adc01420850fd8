"""A part's shape, from its mesh or its dimensions: what is drawn, and what collides."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import trimesh

from skill2real_ros.config.job import UNITS, PartModel
from skill2real_ros.driver import Array
from skill2real_ros.files import invalid_file
from skill2real_ros.perception.measurement import bounding_box

MAX_MESH_BYTES = 20_000_000
_MAX_FACES = 200_000
_LONGEST = (0.003, 0.5)  # metres that a part may measure
_CONVEX = 0.93  # share of its hull that a mesh must fill to collide as that
_PIECES = 8


@dataclass(frozen=True, eq=False)
class Solid:
    """Its origin is in the middle of its underside."""

    model: PartModel
    mesh: trimesh.Trimesh

    @property
    def size(self) -> Array:
        return self.mesh.extents

    @cached_property
    def radius(self) -> float:
        return float(np.linalg.norm(self.mesh.vertices[:, :2], axis=1).max())

    @property
    def width(self) -> float:
        return bounding_box(np.asarray(self.mesh.vertices)).width

    @cached_property
    def hulls(self) -> list[Array]:
        hull = self.mesh.convex_hull
        if abs(self.mesh.volume) > _CONVEX * hull.volume:
            return [hull.vertices]
        pieces = self.mesh.convex_decomposition(
            maxConvexHulls=_PIECES, resolution=50_000, maxNumVerticesPerCH=16, asyncACD=False
        )
        return [piece.vertices for piece in pieces]


def solid_of(name: str, model: PartModel, source: Path) -> Solid:
    try:
        changed = Path(model.mesh).stat().st_mtime_ns if model.mesh else 0
    except OSError as error:
        raise invalid_file(model.mesh, str(error.strerror)) from None
    solid = _solid(model.model_dump_json(), changed)
    longest = solid.size.max()
    if not _LONGEST[0] <= longest <= _LONGEST[1]:
        raw = longest / UNITS[model.units]
        guess = "mm" if raw > _LONGEST[1] else "m"
        advice = f"if it is in {'millimetres' if guess == 'mm' else 'metres'}, say `units: {guess}`"
        limits = "parts measure {} to {} m".format(*_LONGEST)
        raise invalid_file(source, f"the {name} is {longest:.3g} m long, and {limits}; {advice}")
    return solid


@lru_cache(maxsize=256)
def _solid(description: str, _changed: int) -> Solid:
    model = PartModel.model_validate_json(description)
    if model.box:
        mesh = trimesh.creation.box(model.box)
    elif model.cylinder:
        mesh = trimesh.creation.cylinder(model.cylinder[0] / 2, model.cylinder[1])
    else:
        mesh = _read(Path(model.mesh))
    mesh.apply_scale(UNITS[model.units])
    mesh.apply_translation([*-mesh.bounds.mean(axis=0)[:2], -mesh.bounds[0, 2]])
    return Solid(model, mesh)


def _read(path: Path) -> trimesh.Trimesh:
    if path.suffix.lower() not in (".stl", ".obj"):
        raise invalid_file(path, "a mesh is an STL or OBJ file")
    if path.stat().st_size > MAX_MESH_BYTES:
        raise invalid_file(path, f"larger than the limit of {MAX_MESH_BYTES:,} bytes")
    try:
        mesh = trimesh.load_mesh(path, skip_materials=True)
    except Exception as error:  # each parser has errors of its own
        raise invalid_file(path, f"cannot be read as a mesh: {error}") from None
    if not 4 <= len(mesh.faces) <= _MAX_FACES or mesh.extents.min() <= 1e-3 * mesh.extents.max():
        raise invalid_file(path, f"a mesh has 4 to {_MAX_FACES:,} faces, and some thickness")
    return mesh
