"""Smaller copies of a scene's textures.

LIBERO's run to 4096 px, on things that cover a tenth of that in our images. Decoding and uploading
them is most of the time and memory that a scene takes.
"""

from pathlib import Path
from xml.etree import ElementTree

import cv2
import platformdirs

from skill2real_ros.core.files import sha256
from skill2real_ros.core.outputs import write_whole

_MAX_SIDE = 512  # pixels


def with_small_textures(xml: str) -> str:
    root = ElementTree.fromstring(xml)
    for texture in root.iterfind("asset/texture[@file]"):
        texture.set("file", str(_small_copy(Path(texture.attrib["file"]))))
    return ElementTree.tostring(root, encoding="unicode")


def _small_copy(source: Path) -> Path:
    folder = platformdirs.user_cache_path("skill2real") / f"textures-{_MAX_SIDE}"
    copy = folder / f"{sha256(source.read_bytes())[:24]}.png"
    if not copy.exists():
        image = cv2.imread(str(source))
        scale = min(1.0, _MAX_SIDE / max(image.shape))
        small = cv2.resize(image, None, None, scale, scale, cv2.INTER_AREA)
        write_whole(copy, cv2.imencode(".png", small)[1].tobytes())
    return copy
