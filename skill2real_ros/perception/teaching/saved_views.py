"""Views of an object from saved RGB-D images, in which it stands on a level surface."""

import re
from pathlib import Path

import numpy as np

from skill2real_ros.config import Bounds
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import invalid_file
from skill2real_ros.core.geometry import inverse, rigid
from skill2real_ros.perception.measurement import bounding_box
from skill2real_ros.perception.preprocessing import Preprocessor
from skill2real_ros.perception.recognition.recognizer import size_of
from skill2real_ros.perception.segmentation import by_footprint, segment
from skill2real_ros.perception.teaching.lesson import MAX_VIEWS, View, view_of, without_crumbs
from skill2real_ros.perception.teaching.photos import read_camera, read_pair

_ROLES = r"(?i)colou?r|rgb|depth"
_AROUND = Bounds(low=(-0.3, -0.3, -0.03), high=(0.3, 0.3, 0.3))  # where the camera looks
_ON_PLANE = 0.004  # metres
_DWARFS = 6  # times the area of the thing in the middle, at which another may be the part
_BESIDE = 0.03  # metres


def saved_views(folder: Path) -> list[View]:
    """From pairs such as `1_color.png` and `1_depth.png`, and one YAML file of intrinsics."""
    if not folder.is_dir():
        raise invalid_file(folder, "not a folder")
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
    camera, views = read_camera(cameras[0]), []
    for depth in depths:
        if _view(depth) not in colors:
            raise invalid_file(depth, "no colour image has the same name, with `color` for `depth`")
        frame = _levelled(read_pair(colors[_view(depth)], depth, camera), depth)
        try:
            views.append(_in_the_middle(frame))
        except Skill2RealError as error:
            raise invalid_file(depth, error.message) from None
    return views


def _view(path: Path) -> str:
    return re.sub(r"[\W_]", "", re.sub(_ROLES, "", path.stem)).lower()


def _levelled(frame: Frame, depth_file: Path) -> Frame:
    """In a base frame that lies on the surface, where the camera looks."""
    points = frame.points(4)
    rows, columns = (length // 5 for length in points.shape[:2])
    points = points[rows:-rows, columns:-columns].reshape(-1, 3)
    points = points[np.isfinite(points[:, 2])].astype(float)
    if len(points) < 100 or not 0.1 < np.median(points[:, 2]) < 2.5:
        raise invalid_file(depth_file, "shows no surface 0.1 to 2.5 m away; is it in millimetres?")
    return Frame(frame.color, frame.depth, frame.intrinsics, inverse(_surface(points)))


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
    """Of the thing nearest the middle, crumbs aside, unless it is doubtful which is meant."""
    frames = Preprocessor(_AROUND).correct({"saved": frame})
    cloud = segment(frames, _AROUND, [])
    clusters = map(cloud.cluster, by_footprint(cloud, np.arange(len(cloud.points))))
    boxes = {cluster: bounding_box(cluster.points, cloud.surface) for cluster in clusters}
    gaps = {own: np.hypot(*own.points[:, :2].T).min() for own in without_crumbs(boxes)}
    if not gaps:
        raise Skill2RealError(ErrorCode.NOT_FOUND, "nothing stands on the surface, near the middle")
    part, *others = sorted(gaps, key=gaps.__getitem__)
    areas = {own: np.prod(size_of(boxes[own])[:2]) for own in gaps}
    for other in others:
        if areas[other] > _DWARFS * areas[part] and gaps[other] < 2 * gaps[part] + _BESIDE:
            sizes = " and ".join(f"{1000 * size_of(boxes[own])[0]:.0f}" for own in (part, other))
            why = f"things {sizes} mm long lie near the middle; take away the one that is not meant"
            raise Skill2RealError(ErrorCode.NOT_FOUND, why)
    places = np.transpose(np.unravel_index(part.pixels["saved"], frame.depth.shape))
    if places.min() == 0 or (places + 1 == frame.depth.shape).any():
        why = "the thing nearest the middle runs out of the picture; show all of it"
        raise Skill2RealError(ErrorCode.NOT_FOUND, why)
    return view_of(part, frames, cloud.surface)
