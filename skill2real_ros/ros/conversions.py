"""Between the project's values and ROS messages."""

import array
from collections.abc import Mapping
from dataclasses import is_dataclass
from functools import cache
from types import NoneType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped, TransformStamped, Vector3
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from skill2real_ros import msg
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.types import Pose, Quaternion, Vec3
from skill2real_ros.ros.pixels import DEPTHS, color_of, depth_of

MessageT = TypeVar("MessageT")
_hints = cache(get_type_hints)
_STANDARD: dict[type, Any] = {Pose: PoseStamped, Vec3: Vector3}


def fill(message: MessageT, values: Mapping[str, Any]) -> MessageT:
    """Set fields by name. A dataclass goes into the message that has its fields."""
    for name, value in values.items():
        field = getattr(message, name)
        if is_dataclass(value) and isinstance(field, list):  # an optional one
            setattr(message, name, [_element(value)])
        elif is_dataclass(value):
            _fill_from(field, value)
        elif isinstance(value, bytes):
            setattr(message, name, array.array("B", value))
        elif isinstance(field, list | array.array):
            setattr(message, name, [_element(item) for item in value or ()])
        else:
            setattr(message, name, type(field)(value) if isinstance(field, int | float) else value)
    return message


def read(field: Any, hint: Any) -> Any:
    """The value of type `hint` that a message's field holds."""
    if get_args(hint)[1:] == (NoneType,) and is_dataclass(kind := get_args(hint)[0]):
        return read(field[0], kind) if field else None
    if hint is Pose:
        position, orientation = field.pose.position, field.pose.orientation
        return Pose(read(position, Vec3), read(orientation, Quaternion), field.header.frame_id)
    if isinstance(hint, type) and is_dataclass(hint):
        return hint(**{n: read(getattr(field, n), h) for n, h in _hints(hint).items()})
    if isinstance(field, list | array.array):
        return [
            read(item, get_args(hint)[0] if get_origin(hint) is list else Any) for item in field
        ]
    return field


def _element(value: Any) -> Any:
    if not is_dataclass(value):
        return value
    kind = _STANDARD.get(type(value)) or getattr(msg, type(value).__name__)
    return _fill_from(kind(), value)


def _fill_from(message: Any, value: Any) -> Any:
    if not isinstance(value, Pose):
        return fill(message, vars(value))
    message.header.frame_id = value.frame
    fill(message.pose, {"position": value.position, "orientation": value.orientation})
    return message


def to_stamp(seconds: float, kind: Any = Time) -> Any:
    whole, nanoseconds = divmod(round(seconds * 1e9), 10**9)
    return kind(sec=whole, nanosec=nanoseconds)


def to_seconds(stamp: Any) -> float:
    return round(stamp.sec + stamp.nanosec / 1e9, 9)


def to_transform(parent_from_child: Array, header: Header, child: str) -> TransformStamped:
    poses = {(header.frame_id, child): parent_from_child}
    return to_transforms(poses, to_seconds(header.stamp))[0]


def to_transforms(poses: Mapping[tuple[str, str], Array], seconds: float) -> list[TransformStamped]:
    """By parent and child frame. Converting rotations one by one costs ten times as much."""
    if not poses:
        return []
    matrices, stamp = np.array(list(poses.values())), to_stamp(seconds)
    turns = Rotation.from_matrix(matrices[:, :3, :3]).as_quat()
    messages = []
    for (parent, child), at, turn in zip(poses, matrices[:, :3, 3], turns, strict=True):
        header = Header(stamp=stamp, frame_id=parent)
        messages.append(TransformStamped(header=header, child_frame_id=child))
        shift, rotation = messages[-1].transform.translation, messages[-1].transform.rotation
        shift.x, shift.y, shift.z = at.tolist()
        rotation.x, rotation.y, rotation.z, rotation.w = turn.tolist()
    return messages


def to_image(pixels: Array, encoding: str, header: Header) -> Image:
    rows, columns = pixels.shape[:2]
    data = array.array("B", pixels.tobytes())  # a hundred times faster than assigning an ndarray
    step = len(data) // rows
    return Image(header=header, height=rows, width=columns, encoding=encoding, step=step, data=data)


def from_image(image: Image, is_color: bool = False) -> Array:
    """RGB bytes, or depth in metres with NaN for holes. One 16-bit channel could be either."""
    return depth_of(image) if image.encoding in DEPTHS and not is_color else color_of(image)


def to_camera_info(frame: Frame, header: Header) -> CameraInfo:
    rows, columns = frame.depth.shape
    return CameraInfo(
        header=header,
        height=rows,
        width=columns,
        distortion_model="plumb_bob",
        d=[0.0] * 5,
        k=frame.intrinsics.ravel().tolist(),
        r=np.eye(3).ravel().tolist(),
        p=np.column_stack([frame.intrinsics, np.zeros(3)]).ravel().tolist(),
    )
