"""Catalogues: what taught objects look like. They are versioned apart from memories.

A catalogue is a folder with `catalogue.yaml` and, for each object, one image: its source crops
side by side, transparent outside the object.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from pydantic import Field, PositiveFloat

from skill2real_ros.driver import Array
from skill2real_ros.errors import ErrorCode, unknown_name
from skill2real_ros.files import Schema, dump_yaml, find, invalid_file, read_yaml, sha256_of_files
from skill2real_ros.perception.dinov2 import SIDE

_INDEX = "catalogue.yaml"


class Item(Schema):
    crops: str  # file name
    size: tuple[PositiveFloat, PositiveFloat, PositiveFloat]  # length, width, height in metres
    synonyms: list[str] = Field(default_factory=list)


class _Index(Schema):
    format_version: Literal[1]
    source: str  # where the crops and their labels came from
    objects: dict[str, Item] = Field(min_length=1)


@dataclass(frozen=True)
class Catalogue:
    items: dict[str, Item]
    images: dict[str, bytes]
    sha256: str

    def resolve(self, phrase: str) -> set[str]:
        """The objects that a name or synonym stands for, whatever its case and separators."""
        names = {
            name
            for name, item in self.items.items()
            if _plain(phrase) in map(_plain, [name, *item.synonyms])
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
    except OSError as error:
        raise invalid_file(error.filename, str(error.strerror)) from None
    return Catalogue(index.objects, images, sha256_of_files({**images, _INDEX: dump_yaml(index)}))


def save_catalogue(
    folder: Path, source: str, items: Mapping[str, Item], crops: Mapping[str, list[Array]]
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, item in items.items():
        strip = cv2.cvtColor(np.hstack(crops[name]), cv2.COLOR_RGBA2BGRA)
        cv2.imwrite(str(folder / item.crops), strip, [cv2.IMWRITE_WEBP_QUALITY, 95])
    index = _Index(format_version=1, source=source, objects=dict(items))
    (folder / _INDEX).write_text(dump_yaml(index))


def _plain(phrase: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", phrase.casefold()))
