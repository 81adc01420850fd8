"""A saved pair of colour and depth images, and the file of their camera."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from PIL import ExifTags, Image
from scipy import ndimage

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.core.files import invalid_file, read_text
from skill2real_ros.core.lens import Lens

_MAX_BYTES = 50_000_000
# By EXIF orientation, how stored pixels are shown: mirrored or not, then quarter turns to the left.
_TURNS = {2: (1, 0), 3: (0, 2), 4: (1, 2), 5: (1, 1), 6: (0, 3), 7: (1, 3), 8: (0, 1)}
_STEP = 4  # millimetres between neighbours, at a thing's edge
_CLEARLY = 1.5  # times as well must edges agree, for the turn to be believed
# CameraInfo's fields, and what camera_calibration calls them.
_ARRAYS = {
    "k": "camera_matrix",
    "d": "distortion_coefficients",
    "r": "rectification_matrix",
    "p": "projection_matrix",
}


def read_camera(path: Path) -> dict[str, Any]:
    """As `ros2 topic echo` prints a CameraInfo, or camera_calibration or OpenCV saves one."""
    text = re.sub(r"\A%YAML:.*", "", read_text(path))
    try:
        given = {k.lower(): v for k, v in next(yaml.load_all(text, yaml.BaseLoader)).items()}
        info: dict[str, Any] = {"distortion_model": str(given.get("distortion_model", ""))}
        for key, other in _ARRAYS.items():
            numbers = given.get(key) or given.get(other) or []
            numbers = numbers["data"] if isinstance(numbers, dict) else numbers
            info[key] = np.reshape([np.array(row, float) for row in numbers[:20]], -1)
        for key in ("width", "height", "binning_x", "binning_y"):
            info[key] = int(given.get(key) or given.get(f"image_{key}") or 0)
        info["roi"] = {k: int(v) for k, v in given.get("roi", {}).items() if k != "do_rectify"}
    except (yaml.YAMLError, StopIteration, AttributeError, KeyError, TypeError, ValueError):
        info = {"k": ()}
    if len(info["k"]) != 9:
        raise invalid_file(path, "needs a camera's nine numbers as `k` or `camera_matrix.data`")
    return info


def read_pair(color_file: Path, depth_file: Path, camera: dict[str, Any]) -> Frame:
    """As a pinhole camera at the origin would have taken them."""
    (picture, color_turn), (ranges, depth_turn) = _image(color_file), _image(depth_file)
    if picture.mode.startswith("I"):  # 16-bit grey, which `convert` would clip
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if not ranges.mode.startswith("I"):
        why = "depth must be a 16-bit PNG in millimetres, not a picture of it"
        raise invalid_file(depth_file, why)
    color, depth = np.asarray(picture.convert("RGB")), np.asarray(ranges).astype(np.float32)
    depth[(depth == 0) | (depth == 2**16 - 1)] = np.nan

    # A turn that only one file has may be meant for both, or be done already in the other.
    shown = _unturned(_turned(color, color_turn), depth_turn)
    pairs = [(own, depth) for own in (color, shown) if own.shape[:2] == depth.shape]
    if not pairs:
        why = "its size is not the colour image's; save it aligned to that"
        raise invalid_file(depth_file, why)
    if len(pairs) == 1 or (
        color_turn != depth_turn and _agreement(shown, depth) > _CLEARLY * _agreement(color, depth)
    ):
        pairs = pairs[-1:]
        if pairs[0][0] is shown:  # the intrinsics may be of either file
            pairs.append((color, _unturned(_turned(depth, depth_turn), color_turn)))
    fault = "the camera's intrinsics are for images of another size"
    for color, depth in pairs:
        try:
            lens = Lens.of(camera, depth.shape)
            if np.abs(np.divide(lens.matrix[2:6:3], lens.size) - 0.5).max() <= 0.12:
                rectified = (_is_rectified(color_file), _is_rectified(depth_file))
                metres = np.ascontiguousarray(depth) / np.float32(1000)
                return Frame(*lens.rectify(color.copy(), metres, rectified), np.eye(4))
        except Skill2RealError as error:
            fault = error.message
    raise invalid_file(depth_file, fault)


def _is_rectified(path: Path) -> bool:
    return not {"rect", "rectified"}.isdisjoint(re.findall("[a-z]+", path.stem.lower()))


def _image(path: Path) -> tuple[Image.Image, tuple[int, int]]:
    """As it is stored, and its EXIF turn."""
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise invalid_file(path, f"larger than the limit of {_MAX_BYTES:,} bytes")
        with Image.open(path) as image:
            orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
            return image.copy(), _TURNS.get(orientation, (0, 0))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise invalid_file(path, f"not a readable image: {error}") from None


def _turned(image: Array, turn: tuple[int, int]) -> Array:
    return np.rot90(image[:, ::-1] if turn[0] else image, turn[1])


def _unturned(image: Array, turn: tuple[int, int]) -> Array:
    return _turned(np.rot90(image, -turn[1]), (turn[0], 0))


def _agreement(color: Array, depth: Array) -> float:
    """How much the colour changes where the depth does."""
    known = np.isfinite(depth)
    steps = ndimage.maximum_filter(np.where(known, depth, -np.inf), 3) - depth > _STEP
    return float(ndimage.morphological_gradient(color, (5, 5, 1))[steps].sum())
