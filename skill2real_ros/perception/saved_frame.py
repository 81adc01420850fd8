"""One RGB-D frame in a folder: colour, depth, the camera's intrinsics and perhaps its pose."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.core.files import invalid_file, load_yaml, read_text
from skill2real_ros.core.geometry import from_offset, rigid
from skill2real_ros.core.lens import Lens
from skill2real_ros.perception.teaching.photos import read_camera, read_pair

_IMAGES, _TEXTS = (".png", ".jpg", ".jpeg"), (".yaml", ".yml")
# For each file: its usual name, the words of other names, and its suffixes.
_ROLES = {
    "depth": ("depth.png", {"depth"}, (".png",)),
    "color": ("color.png or color.jpg", {"color", "colour", "rgb"}, _IMAGES),
    "camera_info": ("camera_info.yaml", {"info", "camerainfo", "intrinsics"}, _TEXTS),
    "pose": ("pose.yaml", {"pose"}, _TEXTS),
}
_MOST_PIXELS = 4096 * 3072
_RANGE = (0.08, 4.0)  # metres, of the nearer part of a picture of a table
_FARTHEST = 20.0  # metres from the base


@dataclass(frozen=True)
class SavedFrame:
    frame: Frame  # as a pinhole camera would have taken it
    posed: bool  # or else it is at the origin
    lens: Lens | None = None  # if that had to be undone

    def as_stored(self, labels: Array) -> Array:
        """From the frame's pixels to those of the files."""
        return self.lens.distort(labels, self.frame.intrinsics) if self.lens else labels


def read_frame(folder: Path) -> SavedFrame:
    if not folder.is_dir():
        what = "a file; name the folder that holds it" if folder.exists() else "no such folder"
        raise invalid_file(folder, what)
    color, depth, info = (_required(folder, role) for role in ("color", "depth", "camera_info"))
    shape, camera = _shape(depth), read_camera(info)
    _shape(color)
    frame = read_pair(color, depth, camera)
    known = frame.depth[np.isfinite(frame.depth)]
    if len(known) < 0.01 * frame.depth.size:
        raise invalid_file(depth, "it holds next to no depth: nearly every pixel is 0")
    if not _RANGE[0] < (near := np.percentile(known, 25)) < _RANGE[1]:
        raise invalid_file(depth, f"its surface would be {near:.3g} m away; save millimetres")
    if pose := _file(folder, "pose"):
        frame = replace(frame, base_from_camera=read_pose(pose))
    return SavedFrame(frame, bool(pose), _undone_lens(camera, shape, depth))


def read_pose(path: Path) -> Array:
    """As a Pose or a Transform is printed, with lists or with named numbers, or as a mount."""
    given = load_yaml(re.sub(r"(?m)^---\s*\Z", "", read_text(path)), path)
    while isinstance(given, dict) and (inner := given.keys() & {"pose", "transform", "mount"}):
        given = given[min(inner)]
    position = _numbers(given, ("position", "translation", "xyz"), "xyz")
    turn = _numbers(given, ("orientation", "rotation", "quaternion"), "xyzw")
    angles = _numbers(given, ("rpy",), "rpy")
    if position is not None and np.abs(position).max() > _FARTHEST:
        raise invalid_file(
            path, f"the camera would be {np.abs(position).max():g} m away; use metres"
        )
    if position is not None and turn is not None:
        if abs((length := np.linalg.norm(turn)) - 1) > 0.05:
            raise invalid_file(
                path, f"the orientation is no unit quaternion: its norm is {length:g}"
            )
        return rigid(Rotation.from_quat(turn).as_matrix(), position)
    if position is not None and angles is not None:
        return from_offset(position, angles)
    raise invalid_file(path, "needs `position: [x, y, z]` and `orientation: [x, y, z, w]`")


def _numbers(given: Any, keys: tuple[str, ...], axes: str) -> Array | None:
    try:
        value = next(given[key] for key in keys if key in given)
        numbers = np.array([value[a] for a in axes] if isinstance(value, dict) else value, float)
    except (StopIteration, KeyError, TypeError, ValueError):
        return None
    return numbers if numbers.shape == (len(axes),) and np.isfinite(numbers).all() else None


def _required(folder: Path, role: str) -> Path:
    if path := _file(folder, role):
        return path
    usual = _ROLES[role][0]
    if role == "depth" and (other := min(folder.glob("[dD]epth.*"), default=None)):
        raise invalid_file(other, "depth must be a 16-bit PNG in millimetres")
    inner = min((path.parent for path in folder.glob("*/depth.png")), default=None)
    hint = f"; name one frame's folder, such as {inner}" if inner else ""
    raise invalid_file(folder, f"it has no {usual}{hint}")


def _file(folder: Path, role: str) -> Path | None:
    """The one with the usual name, or else the one whose name says what it is."""
    _, words, suffixes = _ROLES[role]
    files = [
        p for p in sorted(folder.iterdir()) if p.suffix.lower() in suffixes and p.name[0] != "."
    ]
    said = {path: set(re.findall("[a-z]+", path.stem.lower())) for path in files}
    if role == "color":  # `aligned_depth_to_color` is depth
        files = [path for path in files if "depth" not in said[path]]
    found = [p for p in files if p.stem.lower() == role] or [p for p in files if said[p] & words]
    if len(found) > 1:
        names = " and ".join(path.name for path in found[:2])
        raise invalid_file(folder, f"it has both {names}; keep one frame's files in it")
    return found[0] if found else None


def _shape(path: Path) -> tuple[int, int]:
    """From its header alone. `read_pair` names what is wrong with an unreadable one."""
    try:
        with Image.open(path) as image:
            columns, rows = image.size
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return 0, 0
    if rows * columns > _MOST_PIXELS:
        raise invalid_file(path, f"it has more than the limit of {_MOST_PIXELS:,} pixels")
    return rows, columns


def _undone_lens(camera: dict[str, Any], shape: tuple[int, int], depth: Path) -> Lens | None:
    try:
        lens = Lens.of(camera, shape)
    except Skill2RealError:  # the intrinsics are of the picture as its EXIF tag turns it
        return None
    return lens if lens.distortion and "rect" not in depth.stem.lower() else None
