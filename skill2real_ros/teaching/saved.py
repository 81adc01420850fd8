"""Views of an object from saved RGB-D images, in which it stands on a level surface."""

import re
from pathlib import Path

import cv2
import numpy as np
import yaml

from skill2real_ros.config import Bounds
from skill2real_ros.driver import Array, Frame
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.files import invalid_file, read_text
from skill2real_ros.geometry import inverse, rigid
from skill2real_ros.perception.conditioning import Conditioner
from skill2real_ros.perception.segmentation import segment
from skill2real_ros.teaching.lesson import MAX_VIEWS, View, view_of

_MAX_BYTES = 50_000_000
_ROLES = r"(?i)colou?r|rgb|depth"
_AROUND = Bounds(low=(-0.3, -0.3, -0.03), high=(0.3, 0.3, 0.3))  # where the camera looks
_ON_PLANE = 0.004  # metres


def saved_views(folder: Path) -> list[View]:
    """From pairs such as `1_color.png` and `1_depth.png`, and one YAML file of intrinsics."""
    files = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    images = [path for path in files if path.suffix.lower() in (".png", ".jpg", ".jpeg")]
    depths = [path for path in images if "depth" in path.stem.lower()]
    colors = {_view(path): path for path in images if path not in depths}
    cameras = [path for path in files if path.suffix.lower() in (".yaml", ".yml")]
    if not 0 < len(depths) <= MAX_VIEWS:
        why = f"needs 1 to {MAX_VIEWS} pairs of images, such as 1_color.png and 1_depth.png"
        raise invalid_file(folder, why)
    if len(cameras) != 1:
        raise invalid_file(folder, "needs one YAML file with the camera's `k` or `camera_matrix`")
    intrinsics, views = _intrinsics(cameras[0]), []
    for depth in depths:
        if _view(depth) not in colors:
            raise invalid_file(depth, "no colour image has the same name, with `color` for `depth`")
        frame = _frame(colors[_view(depth)], depth, intrinsics)
        try:
            views.append(_in_the_middle(frame))
        except Skill2RealError as error:
            raise invalid_file(depth, error.message) from None
    return views


def _view(path: Path) -> str:
    return re.sub(r"[\W_]", "", re.sub(_ROLES, "", path.stem)).lower()


def _intrinsics(path: Path) -> Array:
    """As `ros2 topic echo` prints a CameraInfo, or as camera_calibration saves one."""
    try:
        content = next(yaml.safe_load_all(read_text(path)))
        matrix = content.get("k") or content.get("K") or content["camera_matrix"]["data"]
        intrinsics = np.array(matrix, float).reshape(3, 3)
    except (yaml.YAMLError, StopIteration, AttributeError, KeyError, TypeError, ValueError):
        intrinsics = np.zeros((3, 3))
    if not (np.isfinite(intrinsics).all() and (np.diag(intrinsics) > 0).all()):
        raise invalid_file(path, "needs a camera's nine numbers as `k` or `camera_matrix.data`")
    return intrinsics


def _image(path: Path, mode: int) -> Array:
    if path.stat().st_size > _MAX_BYTES or (image := cv2.imread(str(path), mode)) is None:
        raise invalid_file(path, f"not an image of up to {_MAX_BYTES:,} bytes")
    return image


def _frame(color_file: Path, depth_file: Path, intrinsics: Array) -> Frame:
    """In a base frame that lies on the surface, where the camera looks."""
    color, depth = _image(color_file, cv2.IMREAD_COLOR), _image(depth_file, cv2.IMREAD_UNCHANGED)
    if depth.dtype != np.uint16 or depth.ndim != 2:
        raise invalid_file(
            depth_file, "depth must be a 16-bit PNG in millimetres, not a picture of it"
        )
    if color.shape[:2] != depth.shape:
        raise invalid_file(
            depth_file, "its size is not the colour image's; save it aligned to that"
        )
    if (np.abs(intrinsics[:2, 2] / depth.shape[::-1] - 0.5) > 0.12).any():
        raise invalid_file(depth_file, "the camera's intrinsics are for images of another size")
    metres = np.where(depth > 0, depth / np.float32(1000), np.float32("nan"))
    frame = Frame(cv2.cvtColor(color, cv2.COLOR_BGR2RGB), metres, intrinsics, np.eye(4))
    points = frame.points(4)
    rows, columns = (length // 5 for length in points.shape[:2])
    points = points[rows:-rows, columns:-columns].reshape(-1, 3)
    points = points[np.isfinite(points[:, 2])].astype(float)
    if len(points) < 100 or not 0.1 < np.median(points[:, 2]) < 2.5:
        raise invalid_file(depth_file, "shows no surface 0.1 to 2.5 m away; is it in millimetres?")
    return Frame(frame.color, metres, intrinsics, inverse(_surface(points)))


def _surface(points: Array) -> Array:
    """The pose of the plane that most points lie on, with z toward the camera."""
    a, b, c = np.random.default_rng(0).choice(points, (3, 100))
    normals = np.cross(b - a, c - a)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12
    near = np.abs(points @ normals.T - (a * normals).sum(axis=1)) < _ON_PLANE
    own = points[near[:, (near.sum(axis=0) * normals.any(axis=1)).argmax()]]
    up = np.linalg.eigh(np.cov(own.T))[1][:, 0]
    up *= -np.sign(up[2])
    right = np.array([1.0, 0.0, 0.0]) - up[0] * up
    right /= np.linalg.norm(right)
    ahead = own.mean(axis=0) @ up / up[2]
    return rigid(np.column_stack([right, np.cross(up, right), up]), [0, 0, ahead])


def _in_the_middle(frame: Frame) -> View:
    frames = Conditioner(_AROUND).mend({"saved": frame})
    cloud = segment(frames, _AROUND, [])
    groups = cloud.groups(np.arange(len(cloud.points)))
    if not groups:
        raise Skill2RealError(ErrorCode.NOT_FOUND, "nothing stands on the surface, near the middle")
    group = min(groups, key=lambda own: np.hypot(*cloud.points[own, :2].mean(axis=0)))
    return view_of(cloud.cluster(group), frames, cloud.surface)
