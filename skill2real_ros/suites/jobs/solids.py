"""A part's shape, from its mesh or its dimensions: what is drawn, and what collides."""

import io
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import trimesh

from skill2real_ros.config.job import UNITS, PartModel
from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import invalid_file, sha256
from skill2real_ros.perception.measurement import bounding_box
from skill2real_ros.perception.recognition.networks import cache_path, cached
from skill2real_ros.suites.jobs.meshes import read_mesh
from skill2real_ros.suites.jobs.rings import ring_steps, sectors
from skill2real_ros.suites.jobs.skins import Skin, read_skins

_LONGEST = (0.003, 0.5)  # metres that a part may measure
_CONVEX = 0.93  # share of its hull that a mesh must fill to collide as that
_PIECES = 8
_DECOMPOSITION = {"maxConvexHulls": _PIECES, "resolution": 50_000, "maxNumVerticesPerCH": 16}
_FLAT, _CURVED = 0.035, 0.4  # shares of a hull: of one face that is no curve's, and of all curves
_UNIT_NAMES = {"m": "metres", "mm": "millimetres", "cm": "centimetres", "in": "inches"}


@dataclass(frozen=True, eq=False)
class Solid:
    """Its origin is in the middle of its underside."""

    model: PartModel
    mesh: trimesh.Trimesh

    @property
    def size(self) -> Array:
        return self.mesh.extents

    @cached_property
    def skins(self) -> list[Skin]:
        """Its mesh's textures, unless the job gives it a colour."""
        if not self.model.mesh or "color" in self.model.model_fields_set:
            return []
        return read_skins(Path(self.model.mesh), UNITS[self.model.units])

    @cached_property
    def corners(self) -> Array:
        """Of its hull. The mesh's own are checked against its hash at every use."""
        return np.array(self.mesh.convex_hull.vertices)

    @cached_property
    def radius(self) -> float:
        return float(np.linalg.norm(self.mesh.vertices[:, :2], axis=1).max())

    @cached_property
    def is_round(self) -> bool:
        """Whether a good share of its hull is curved, so that it may roll."""
        hull = self.mesh.convex_hull
        _, planes = np.unique(hull.face_normals.round(2) + 0.0, axis=0, return_inverse=True)
        shares = np.bincount(planes.ravel(), hull.area_faces) / hull.area
        return bool(shares[shares < _FLAT].sum() > _CURVED)

    @property
    def width(self) -> float:
        return bounding_box(np.asarray(self.mesh.vertices)).width

    @cached_property
    def hulls(self) -> list[Array]:
        bodies = [self.mesh]
        if self.mesh.is_watertight and 1 < self.mesh.body_count <= _PIECES:
            bodies = list(self.mesh.split())  # which may overlap, so their volumes do not add up
        if all(body.volume > _CONVEX * body.convex_hull.volume for body in bodies):
            return [body.convex_hull.vertices for body in bodies]
        return sectors(self.steps, 4) if len(self.steps) > 1 else _convex_pieces(self.mesh)

    @cached_property
    def hulls_for_a_peg(self) -> list[Array]:
        """A ring's leave it 99% of its bore, and are slower to simulate."""
        return sectors(self.steps, 24) or self.hulls

    @cached_property
    def steps(self) -> list[Array]:
        """Of a ring."""
        return ring_steps(self.mesh)


def _convex_pieces(mesh: trimesh.Trimesh) -> list[Array]:
    """They take seconds to find, so they are kept on disk."""

    def make() -> bytes:
        pieces = mesh.convex_decomposition(asyncACD=False, **_DECOMPOSITION)
        np.savez(content := io.BytesIO(), *(piece.vertices for piece in pieces))
        return content.getvalue()

    key = sha256(mesh.triangles.tobytes() + repr(_DECOMPOSITION).encode())
    with np.load(cached(cache_path("hulls") / f"{key[:24]}.npz", make)) as stored:
        return list(stored.values())


def solid_of(name: str, model: PartModel, source: Path) -> Solid:
    try:
        changed = Path(model.mesh).stat().st_mtime_ns if model.mesh else 0
    except OSError as error:
        raise invalid_file(model.mesh, str(error.strerror)) from None
    solid = _solid(model.model_dump_json(exclude_unset=True), changed)
    longest = solid.size.max()
    if not _LONGEST[0] <= longest <= _LONGEST[1]:
        raw = longest / UNITS[model.units]
        advice = [
            f"if it is in {word}, say `units: {unit}`"
            for unit, word in _UNIT_NAMES.items()
            if _LONGEST[0] <= raw * UNITS[unit] <= _LONGEST[1]
        ]
        limits = "; ".join(["parts measure {} to {} m".format(*_LONGEST), *advice])
        raise invalid_file(source, f"the {name} is {longest:.3g} m long, and {limits}")
    return solid


@lru_cache(maxsize=256)
def _solid(description: str, _changed: int) -> Solid:
    model = PartModel.model_validate_json(description)
    if model.box:
        mesh = trimesh.creation.box(model.box)
    elif model.cylinder:
        mesh = trimesh.creation.cylinder(model.cylinder[0] / 2, model.cylinder[1])
    else:
        mesh = read_mesh(Path(model.mesh))
    mesh.apply_scale(UNITS[model.units])
    mesh.apply_translation([*-mesh.bounds.mean(axis=0)[:2], -mesh.bounds[0, 2]])
    return Solid(model, mesh)
