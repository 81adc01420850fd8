"""Catalogues: what taught objects look like. They are versioned apart from memories.

A catalogue is a folder with `catalogue.yaml` and, for each object, one image: its source crops
side by side, transparent outside the object. An object may also have a shape.
"""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from zipfile import BadZipFile

import cv2
import numpy as np
from pydantic import Field, PositiveFloat

from skill2real_ros.driver import Array
from skill2real_ros.errors import ErrorCode, unknown_name
from skill2real_ros.files import Schema, dump_yaml, find, invalid_file, read_yaml, sha256_of_files
from skill2real_ros.perception.dinov2 import SIDE
from skill2real_ros.perception.shapes import BODY, Shape, ShapeSpec

_INDEX = "catalogue.yaml"


class Item(Schema):
    crops: str  # file name
    size: tuple[PositiveFloat, PositiveFloat, PositiveFloat]  # length, width, height in metres
    synonyms: list[str] = Field(default_factory=list)
    shape: ShapeSpec | None = None


class _Index(Schema):
    format_version: Literal[1]
    source: str  # where the crops and their labels came from
    objects: dict[str, Item] = Field(min_length=1)


@dataclass(frozen=True)
class Catalogue:
    items: dict[str, Item]
    source: str
    images: dict[str, bytes]
    shapes: dict[str, Shape]
    sha256: str

    def resolve(self, phrase: str) -> set[str]:
        """The objects that a name or synonym stands for, whatever its case and separators."""
        names = {
            name
            for name, item in self.items.items()
            if plain(phrase) in map(plain, [name, *item.synonyms])
        }
        if not names:
            raise unknown_name(ErrorCode.UNKNOWN_OBJECT, "taught object", phrase, self.items)
        return names

    def crops(self, name: str) -> list[Array]:
        strip = cv2.imdecode(np.frombuffer(self.images[name], np.uint8), cv2.IMREAD_UNCHANGED)
        if strip is None or strip.shape[::2] != (SIDE, 4) or strip.shape[1] % SIDE:
            raise invalid_file(self.items[name].crops, f"not a row of {SIDE} px RGBA crops")
        return np.hsplit(cv2.cvtColor(strip, cv2.COLOR_BGRA2RGBA), strip.shape[1] // SIDE)


def load_catalogue(name_or_path: str | Path) -> Catalogue:
    folder = find(name_or_path, "catalogue", "catalogues")
    index = read_yaml(_Index, folder / _INDEX)
    try:
        images = {name: (folder / item.crops).read_bytes() for name, item in index.objects.items()}
        specs = {name: item.shape for name, item in index.objects.items() if item.shape}
        surfaces = {spec.surfaces: (folder / spec.surfaces).read_bytes() for spec in specs.values()}
    except OSError as error:
        raise invalid_file(error.filename, str(error.strerror)) from None
    shapes = {name: _shape(name, spec, surfaces[spec.surfaces]) for name, spec in specs.items()}
    files: dict[str, bytes | str] = {**images, **surfaces, _INDEX: dump_yaml(index)}
    return Catalogue(index.objects, index.source, images, shapes, sha256_of_files(files))


def _shape(name: str, spec: ShapeSpec, archive: bytes) -> Shape:
    try:
        with np.load(io.BytesIO(archive)) as arrays:
            points = {
                link: arrays[link].astype(float).reshape(-1, 3) for link in (BODY, *spec.joints)
            }
    except (OSError, EOFError, KeyError, ValueError, BadZipFile) as error:
        raise invalid_file(
            spec.surfaces, f"needs an array of points for each link: {error}"
        ) from None
    return Shape(name, spec, points)


def save_catalogue(
    folder: Path, source: str, items: Mapping[str, Item], crops: Mapping[str, list[Array]]
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, item in items.items():
        strip = cv2.cvtColor(np.hstack(crops[name]), cv2.COLOR_RGBA2BGRA)
        cv2.imwrite(str(folder / item.crops), strip, [cv2.IMWRITE_WEBP_QUALITY, 95])
    save_index(folder, source, items)


def save_index(folder: Path, source: str, items: Mapping[str, Item]) -> None:
    index = _Index(format_version=1, source=source, objects=dict(items))
    (folder / _INDEX).write_text(dump_yaml(index))


def plain(phrase: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", phrase.casefold()))
