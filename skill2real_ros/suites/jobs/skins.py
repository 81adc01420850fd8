"""The textures of an OBJ file, as scanners and modellers write them."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import numpy as np
from PIL import Image

from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import invalid_file
from skill2real_ros.suites.jobs.meshes import MAX_MESH_BYTES, parse_obj, statements

_SIDE = 1024  # pixels, at most
_MOST_MATERIALS = 64
_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Skin:
    """The faces of one material."""

    corners: Array  # (n, 3, 3), about the middle of the part's underside
    spots: Array  # (n, 3, 2) shares of the image, from its top left
    image: Array  # RGB bytes


def read_skins(path: Path, scale: float) -> list[Skin]:
    """Of a mesh that `read_mesh` accepts. There are none unless some material has an image."""
    if path.suffix.lower() != ".obj" or b"mtllib" not in (content := path.read_bytes()):
        return []
    model = parse_obj(content)
    images, colors = _materials(path, model.libraries)
    used = np.unique(model.materials).tolist()
    if used == [b""] and len(images) == 1:  # with one material, some writers never name it
        images = {b"": next(iter(images.values()))}
    if not model.spots or not images.keys() & used:
        return []
    if len(used) > _MOST_MATERIALS:
        raise invalid_file(path, f"has over {_MOST_MATERIALS} materials; give the part a `color`")
    spots = np.array([_numbers(path, [*words, b"0"][:2]) for words in model.spots] + [[0, 0]])
    spots = spots[model.face_spots.clip(-1, len(model.spots))] * [1, -1] + [0, 1]
    corners = model.vertices[model.faces] * scale
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    corners -= [*(low + high)[:2] / 2, low[2]]
    if np.linalg.det(corners).sum() < 0:  # its faces are turned inward
        corners, spots = corners[:, ::-1], spots[:, ::-1]
    skins = []
    for name in used:
        plain = np.full((2, 2, 3), 255 * np.clip(colors.get(name, 0.5), 0, 1), np.uint8)
        own = model.materials == name
        skins.append(
            Skin(corners[own], spots[own], _image(images[name]) if name in images else plain)
        )
    return skins


def _materials(
    path: Path, libraries: list[bytes]
) -> tuple[dict[bytes, Path], dict[bytes, list[float]]]:
    images, colors, name = {}, {}, b""
    for file in dict.fromkeys(filter(None, (_beside(path, own) for own in libraries))):
        with file.open("rb") as stream:
            content = stream.read(MAX_MESH_BYTES)
        for _, keyword, values in statements(content):
            if keyword == b"newmtl":
                name = b" ".join(values)
            elif keyword == b"Kd" and len(values) == 3:
                colors[name] = _numbers(file, values)
            elif keyword.lower() == b"map_kd" and values:
                # Options come first, and a name may have spaces.
                tails = (_beside(file, b" ".join(values[n:])) for n in range(len(values)))
                if image := next(filter(None, tails), None):
                    images[name] = image
                else:
                    _log.warning("%s: its texture %r is missing", file, os.fsdecode(values[-1]))
    return images, colors


def _beside(file: Path, name: bytes) -> Path | None:
    """The name may be a path on its author's computer, where case did not matter."""
    written = PureWindowsPath(os.fsdecode(name).strip('"'))
    if os.path.isfile(exact := file.parent / written.as_posix()):  # noqa: PTH113 (never raises)
        return exact
    same = (own for own in file.parent.iterdir() if own.name.lower() == written.name.lower())
    return next(filter(Path.is_file, same), None)


def _numbers(path: Path, words: list[bytes]) -> list[float]:
    try:
        first, second, *rest = (float(word.replace(b",", b".")) for word in words)
    except ValueError:
        raise invalid_file(path, "a colour or a texture coordinate lacks a number") from None
    return np.nan_to_num([first, second, *rest], posinf=0, neginf=0).tolist()


def _image(path: Path) -> Array:
    try:
        with Image.open(path) as image:
            image.thumbnail((_SIDE, _SIDE))
            return np.asarray(image.convert("RGB"))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise invalid_file(path, f"not a readable texture: {error}") from None
