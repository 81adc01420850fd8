"""STL and OBJ files as CAD writes them.

trimesh's own readers lose bodies whose indices count backwards, and fill in concave faces.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import trimesh

from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import invalid_file

MAX_MESH_BYTES = 20_000_000
_MAX_FACES = 200_000
_MOST_CORNERS = 2000  # of a concave face
_HEADER = 84  # bytes of a binary STL, of which the last four count its facets
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attribute", "<u2")])
_VERTEX = re.compile(rb"(?i)(?:^|loop)[ \t]*vertex\s+(\S+)\s+(\S+)\s+(\S+)", re.MULTILINE)


class Obj(NamedTuple):
    vertices: Array
    faces: Array  # (n, 3) indices of vertices
    spots: list[list[bytes]]  # texture coordinates, as they are written
    face_spots: Array  # (n, 3) indices of those, or -1
    materials: Array  # each face's, by name
    libraries: list[bytes]


def read_mesh(path: Path) -> trimesh.Trimesh:
    """Welded, and with its faces turned outward."""
    read = {".stl": _stl, ".obj": _obj}.get(path.suffix.lower())
    if not read:
        raise invalid_file(path, "a mesh is an STL or OBJ file")
    try:
        if path.stat().st_size > MAX_MESH_BYTES:
            raise invalid_file(path, f"larger than the limit of {MAX_MESH_BYTES:,} bytes")
        vertices, faces = read(path.read_bytes())
    except (OSError, ValueError, OverflowError) as error:
        raise invalid_file(path, f"cannot be read as a mesh: {error}") from None
    if not 4 <= len(faces) <= _MAX_FACES:
        raise invalid_file(path, f"has {len(faces):,} faces; a mesh has 4 to {_MAX_FACES:,}")
    if not np.isfinite(vertices[faces]).all():
        raise invalid_file(path, "contains a NaN or an infinity")
    mesh = trimesh.Trimesh(vertices, faces)
    if mesh.extents.min() <= 1e-3 * mesh.extents.max():
        raise invalid_file(path, "a mesh has some thickness, and this one is flat")
    mesh.apply_translation([*-mesh.bounds.mean(axis=0)[:2], -mesh.bounds[0, 2]])
    mesh.fix_normals(multibody=True)  # cameras see through the back of a face
    if mesh.volume < 0:  # one with cracks, which that leaves alone
        mesh.invert()
    return mesh


def _stl(content: bytes) -> tuple[Array, Array]:
    """Either kind may begin with "solid", but text has no zero bytes."""
    count = int.from_bytes(content[_HEADER - 4 : _HEADER], "little")
    if b"\0" not in content[: _HEADER + _FACET.itemsize]:
        if b"endsolid" not in content[content.lower().rfind(b"endfacet") :].lower():
            raise ValueError("it is cut short, or is no STL file")
        rows = _VERTEX.findall(content.replace(b"\r", b"\n").replace(b",", b"."))
        corners = np.array([list(map(float, row)) for row in rows])
    elif (room := (len(content) - _HEADER) // _FACET.itemsize) < max(count, 1):
        raise ValueError(f"it is cut short, after {max(room, 0):,} of {count:,} faces")
    else:  # some writers leave the count at zero, and some pad the end
        corners = np.frombuffer(content, _FACET, count or room, _HEADER)["corners"]
    vertices = corners.reshape(-1, 3).astype(float)
    return vertices, np.arange(len(vertices)).reshape(-1, 3)


def _obj(content: bytes) -> tuple[Array, Array]:
    model = parse_obj(content)
    return model.vertices, model.faces


def parse_obj(content: bytes) -> Obj:
    points: list[list[float]] = []
    spots: list[list[bytes]] = []
    corners: list[tuple[int, int, int]] = []  # vertex, spot of the texture, material
    polygons: dict[int, list[range]] = defaultdict(list)  # by their number of corners
    libraries, materials = [], [b""]
    for number, keyword, values in statements(content):
        try:
            if keyword == b"v":
                x, y, z = (float(value.replace(b",", b".")) for value in values[:3])
                points.append([x, y, z])
            elif keyword == b"f" and len(values) > 2:
                polygons[len(values)].append(range(len(corners), len(corners) + len(values)))
                for vertex, spot, *_ in ((value + b"/").split(b"/") for value in values):
                    at = _index(spot, len(spots)) if spot.lstrip(b"-").isdigit() else -1
                    corners.append((_index(vertex, len(points)), at, len(materials) - 1))
        except ValueError:
            raise ValueError(f"line {number} lacks a number") from None
        if keyword == b"vt":
            spots.append(values)
        elif keyword == b"usemtl":
            materials.append(b" ".join(values))
        elif keyword == b"mtllib":
            libraries += [b" ".join(values), *values]  # one name with spaces, or several
        elif keyword == b"surf":
            raise ValueError("it has free-form surfaces; export it as polygons")
    vertices, table = np.reshape(points, (-1, 3)), np.array(corners, int).reshape(-1, 3)
    if not ((table[:, 0] >= 0) & (table[:, 0] < len(vertices))).all():
        raise ValueError("a face names a vertex that is not there")
    faces = [np.empty((0, 3), int)]
    for alike in map(np.array, polygons.values()):
        faces += _triangles(vertices[table[:, 0]], alike)
    own = table[np.vstack(faces)]
    used = np.array(materials)[own[:, 0, 2]]
    return Obj(vertices, own[..., 0], spots, own[..., 1], used, libraries)


def statements(content: bytes) -> Iterator[tuple[int, bytes, list[bytes]]]:
    """Of an OBJ or MTL file: the line's number, its keyword and the words after that."""
    words: list[bytes] = []
    for number, line in enumerate(content.removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        line = line.partition(b"#")[0].rstrip()
        words += line.removesuffix(b"\\").split()
        if words and not (line.endswith(b"\\") and words[0] in (b"v", b"f")):
            yield number, words[0], words[1:]
            words = []


def _index(word: bytes, count: int) -> int:
    return n + count if (n := int(word)) < 0 else n - 1


def _triangles(vertices: Array, polygons: Array) -> list[Array]:
    """A fan from the first corner serves unless one of its blades is turned over."""
    fans = polygons[:, [(0, n, n + 1) for n in range(1, polygons.shape[1] - 1)]]
    a, b, c = np.moveaxis(vertices[fans], 2, 0)
    blades = np.cross(b - a, c - a)
    normals = blades.sum(axis=1)
    concave = np.einsum("pbx,px->pb", blades, normals).min(axis=1) < -1e-9 * (normals**2).sum(1)
    pairs = zip(polygons[concave], normals[concave], strict=True)
    return [fans[~concave].reshape(-1, 3), *(_ears(vertices, *pair) for pair in pairs)]


def _ears(vertices: Array, polygon: Array, normal: Array) -> Array:
    """Cuts off, one by one, corners that turn the right way and cover no other."""
    if len(polygon) > _MOST_CORNERS:
        raise ValueError(f"a face has over {_MOST_CORNERS:,} corners; export it as triangles")
    flat = trimesh.transform_points(
        vertices[polygon],
        trimesh.geometry.plane_transform(vertices[polygon[0]], normal / np.linalg.norm(normal)),
    )
    points, ears, misses = flat[:, 0] + 1j * flat[:, 1], [], 0
    tiny = 1e-12 * np.abs(points).max() ** 2
    while len(polygon) > 2:
        a, b, c = ear = points[:3]
        sides = (np.conj([b - a, c - b, a - c])[:, None] * (points - ear[:, None])).imag
        covered = (sides >= -tiny).all(axis=0) & (points != ear[:, None]).all(axis=0)
        kept = np.arange(len(polygon))
        if (sides[0, 2] > tiny and not covered.any()) or misses > len(polygon):
            ears.append(polygon[:3])
            kept, misses = np.delete(kept, 1), -1
        kept, misses = np.roll(kept, -1), misses + 1
        polygon, points = polygon[kept], points[kept]
    return np.array(ears)
