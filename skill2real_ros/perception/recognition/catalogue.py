"""Catalogues: what taught objects look like. They are versioned apart from memories.

A catalogue is a folder with `catalogue.yaml` and, for each object, one image: its source crops
side by side, transparent outside the object. An object may also have plan views, or a shape.
"""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple
from zipfile import BadZipFile

import cv2
import numpy as np
from pydantic import Field, PositiveFloat

from skill2real_ros.config.places import BODY, Place
from skill2real_ros.config.rewriting import rewritten
from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import (
    Schema,
    dump_yaml,
    find,
    invalid_file,
    parse_yaml,
    read_text,
    read_yaml,
    sha256_of_files,
)
from skill2real_ros.core.names import plain
from skill2real_ros.core.outputs import write_whole
from skill2real_ros.perception.recognition.dinov2 import SIDE
from skill2real_ros.perception.recognition.top_views import TopView
from skill2real_ros.perception.registration.shapes import Looks, Shape, ShapeSpec
from skill2real_ros.perception.registration.surfaces import PartSurface

INDEX = "catalogue.yaml"
MAX_OBJECTS = 1000


class Item(Schema):
    crops: str  # file name
    size: tuple[PositiveFloat, PositiveFloat, PositiveFloat]  # length, width, height in metres
    synonyms: list[str] = Field(default_factory=list)
    shape: ShapeSpec | None = None
    plans: str | None = None  # an .npz file of top views and, if it is known, the surface


class Geometry(NamedTuple):
    """What an object's `plans` file holds."""

    plans: Sequence[TopView]
    extents: Array | None = None
    surface: PartSurface | None = None


class _Index(Schema):
    format_version: Literal[1]
    source: str  # where the crops and their labels came from
    objects: dict[str, Item] = Field(max_length=MAX_OBJECTS)


@dataclass(frozen=True)
class Catalogue:
    items: dict[str, Item]
    source: str
    images: dict[str, bytes]
    shapes: dict[str, Shape]
    plans: dict[str, list[TopView]]
    sha256: str
    surfaces: dict[str, PartSurface] = field(default_factory=dict)  # of parts taught from CAD
    extents: dict[str, Array] = field(default_factory=dict)  # rows of three, as views showed them

    def names(self, places: Mapping[str, Place]) -> list[str]:
        """All that a robot with these places has been taught, synonyms too."""
        synonyms = [i.synonyms for i in self.items.values()] + [p.synonyms for p in places.values()]
        return sorted({*self.items, *places}.union(*synonyms))

    @property
    def pictured(self) -> list[str]:
        """The objects that are known by their images: all but fixtures, which have their shape."""
        return [n for n in self.items if n not in self.shapes or self.shapes[n].stand is None]

    def resolve(self, phrase: str) -> set[str]:
        """The objects that a name or synonym stands for, which may be none."""
        return {
            name
            for name, item in self.items.items()
            if plain(phrase) in map(plain, [name, *item.synonyms])
        }

    def crops(self, name: str) -> list[Array]:
        strip = cv2.imdecode(np.frombuffer(self.images[name], np.uint8), cv2.IMREAD_UNCHANGED)
        if strip is None or strip.shape[::2] != (SIDE, 4) or strip.shape[1] % SIDE:
            raise invalid_file(self.items[name].crops, f"not a row of {SIDE} px RGBA crops")
        return np.hsplit(cv2.cvtColor(strip, cv2.COLOR_BGRA2RGBA), strip.shape[1] // SIDE)


def load_catalogue(name_or_path: str | Path) -> Catalogue:
    folder = find(name_or_path, "catalogue", "catalogues")
    index = read_yaml(_Index, folder / INDEX)
    try:
        images = {name: (folder / item.crops).read_bytes() for name, item in index.objects.items()}
        specs = {name: item.shape for name, item in index.objects.items() if item.shape}
        surfaces = {spec.surfaces: (folder / spec.surfaces).read_bytes() for spec in specs.values()}
        drawn = {n: (folder / i.plans).read_bytes() for n, i in index.objects.items() if i.plans}
    except OSError as error:
        raise invalid_file(error.filename, str(error.strerror)) from None
    shapes = {name: _shape(name, spec, surfaces[spec.surfaces]) for name, spec in specs.items()}
    files: dict[str, bytes | str] = {**images, **surfaces, INDEX: dump_yaml(index)}
    files |= {f"{name}/plans": archive for name, archive in drawn.items()}
    read = {name: _geometry(name, archive) for name, archive in drawn.items()}
    plans = {name: list(own.plans) for name, own in read.items()}
    models = {name: own.surface for name, own in read.items() if own.surface}
    extents = {name: own.extents for name, own in read.items() if own.extents is not None}
    digest = sha256_of_files(files)
    return Catalogue(index.objects, index.source, images, shapes, plans, digest, models, extents)


def _geometry(name: str, archive: bytes) -> Geometry:
    try:
        with np.load(io.BytesIO(archive)) as arrays:
            plans = [
                TopView(arrays[f"heights_{n}"], arrays[f"color_{n}"], np.zeros(2), float(up))
                for n, up in enumerate(arrays["ups"])
            ]
            extents = arrays["extents"].reshape(-1, 3) if "extents" in arrays else None
            if "surface" not in arrays:
                return Geometry(plans, extents)
            points, normals = arrays["surface"].astype(float).reshape(2, -1, 3)
            return Geometry(plans, extents, PartSurface(points, normals))
    except (OSError, EOFError, KeyError, ValueError, BadZipFile) as error:
        raise invalid_file(f"the plans of {name}", f"damaged ({error}); teach it again") from None


def save_geometry(path: Path, geometry: Geometry) -> None:
    plans, extents, surface = geometry
    arrays: dict[str, Any] = {"ups": [plan.up for plan in plans]}
    if extents is not None:
        arrays["extents"] = extents
    if surface:
        arrays["surface"] = np.array([surface.points, surface.normals], np.float16)
    for n, plan in enumerate(plans):
        arrays |= {f"heights_{n}": plan.heights, f"color_{n}": plan.color}
    np.savez_compressed(content := io.BytesIO(), **arrays)
    write_whole(path, content.getvalue())


def save_crops(path: Path, crops: Sequence[Array]) -> None:
    strip = cv2.cvtColor(np.hstack(crops), cv2.COLOR_RGBA2BGRA)
    write_whole(path, cv2.imencode(".webp", strip, [cv2.IMWRITE_WEBP_QUALITY, 95])[1].tobytes())


def _shape(name: str, spec: ShapeSpec, archive: bytes) -> Shape:
    try:
        with np.load(io.BytesIO(archive)) as arrays:
            if "stand" in arrays:
                return _fixture(name, spec, arrays)
            points = {
                link: arrays[link].astype(float).reshape(-1, 3) for link in (BODY, *spec.joints)
            }
    except (OSError, EOFError, KeyError, ValueError, BadZipFile) as error:
        raise invalid_file(
            spec.surfaces, f"needs an array of points for each link: {error}"
        ) from None
    return Shape(name, spec, points)


def _fixture(name: str, spec: ShapeSpec, arrays: Mapping[str, Array]) -> Shape:
    links = arrays["links"].tolist()
    looks = {
        link: Looks(arrays[f"{link}, looks"].reshape(-1, 4, 4), float(usual), on)
        for link, usual, on in zip(links, arrays["usual"], arrays["on"].tolist(), strict=True)
    }
    seen = [BODY] * (BODY in arrays) + links
    points = {link: arrays[link].astype(float).reshape(-1, 3) for link in seen}
    return Shape(name, spec, points, looks=looks, stand=arrays["stand"].reshape(5))


def fixture_archive(shape: Shape) -> bytes:
    looks = shape.looks
    arrays: dict[str, Any] = {link: own.astype(np.float16) for link, own in shape.points.items()}
    arrays |= {f"{link}, looks": own.places for link, own in looks.items()}
    arrays |= {"links": list(looks), "on": [own.on for own in looks.values()]}
    arrays |= {"usual": list(shape.usual.values()), "stand": shape.stand}
    np.savez_compressed(content := io.BytesIO(), **arrays)
    return content.getvalue()


def save_catalogue(
    folder: Path, source: str, items: Mapping[str, Item], crops: Mapping[str, list[Array]]
) -> None:
    for name, item in items.items():
        save_crops(folder / item.crops, crops[name])
    save_index(folder, source, items)


def save_index(folder: Path, source: str, items: Mapping[str, Item]) -> None:
    index = _Index(format_version=1, source=source, objects=dict(items))
    path, text = folder / INDEX, dump_yaml(index)
    if path.exists():
        earlier = read_text(path)
        text = rewritten(earlier, parse_yaml(_Index, earlier, path), index)
    write_whole(path, text.encode())
