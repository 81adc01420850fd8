"""What an episode's conditions do to a rendered image, and to the pose that comes with it."""

from dataclasses import replace

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.config.randomization import PLAIN, Conditions
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import rigid
from skill2real_ros.sim.depth_camera import DepthCamera

_EDGE = 0.02  # metres between neighbouring pixels
_HOLE = 6  # pixels across


def degraded(frame: Frame, camera: str, conditions: Conditions, moment: int) -> Frame:
    """The same `moment` gives the same noise."""
    if scale := conditions.depth_camera:
        unit, now = conditions.random("unit", camera), conditions.random("depth", camera, moment)
        frame = replace(frame, depth=DepthCamera().measure(frame, unit, now, scale))
    if conditions.is_plain:
        return frame
    random = conditions.random("image", camera, moment)
    pose = base_error(conditions) @ frame.base_from_camera @ camera_error(conditions, camera)
    color, depth = _color(frame.color, conditions, random), _depth(frame.depth, conditions, random)
    return Frame(color, depth, frame.intrinsics, pose)


def camera_error(conditions: Conditions, camera: str) -> Array:
    """Where a camera is said to be, in its true frame."""
    directions = conditions.random("camera", camera).standard_normal((2, 3))
    shift, turn = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    rotation = Rotation.from_rotvec(turn * conditions.camera_turn).as_matrix()
    return rigid(rotation, shift * conditions.camera_shift)


def base_error(conditions: Conditions) -> Array:
    angle = conditions.random("base").uniform(0, 2 * np.pi)
    return rigid(np.eye(3), conditions.base_shift * np.array([np.cos(angle), np.sin(angle), 0]))


def _color(color: Array, conditions: Conditions, random: np.random.Generator) -> Array:
    image = color * np.float32(conditions.exposure)
    if conditions.blur > 0.2:
        image = cv2.GaussianBlur(image, (0, 0), conditions.blur)
    if conditions.noise:
        image += random.standard_normal(image.shape, np.float32) * (255 * conditions.noise)
    image = np.rint(image.clip(0, 255)).astype(np.uint8)
    if conditions.jpeg_quality == PLAIN.jpeg_quality:
        return image
    quality = [cv2.IMWRITE_JPEG_QUALITY, round(conditions.jpeg_quality)]
    jpeg = cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), quality)[1]
    return cv2.cvtColor(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), cv2.COLOR_BGR2RGB)


def _depth(depth: Array, conditions: Conditions, random: np.random.Generator) -> Array:
    depth = depth + np.float32(conditions.depth_offset)
    if conditions.flying_pixels:
        behind = cv2.dilate(np.nan_to_num(depth), np.ones((3, 3), np.uint8)) - depth
        edge = np.flatnonzero(behind > _EDGE)
        flying = edge[random.random(len(edge)) < conditions.flying_pixels]
        depth.flat[flying] += behind.flat[flying] * random.random(len(flying))
    if conditions.depth_noise:
        depth += random.standard_normal(depth.shape, np.float32) * conditions.depth_noise * depth**2
    if conditions.depth_holes:
        coarse = random.random(np.floor_divide(depth.shape, _HOLE), np.float32)
        field = cv2.resize(coarse, depth.shape[::-1], interpolation=cv2.INTER_CUBIC)
        depth[field < np.quantile(field[::4, ::4], conditions.depth_holes)] = np.nan
    return depth
