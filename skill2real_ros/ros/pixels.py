"""The pixels of a sensor_msgs/Image, in the encodings that cameras' drivers use."""

from typing import Any

import cv2
import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, Skill2RealError

# By encoding: the type of a channel, their number, and OpenCV's conversion to RGB.
_COLORS: dict[str, tuple[str, int, int | None]] = {
    f"{name}{bits}": (f"u{bits // 8}", channels, conversion)
    for bits in (8, 16)
    for name, channels, conversion in [
        ("rgb", 3, None),
        ("bgr", 3, cv2.COLOR_BGR2RGB),
        ("rgba", 4, cv2.COLOR_RGBA2RGB),
        ("bgra", 4, cv2.COLOR_BGRA2RGB),
        ("mono", 1, cv2.COLOR_GRAY2RGB),
        ("bayer_rggb", 1, cv2.COLOR_BayerBG2RGB),  # OpenCV names a pattern by its second row
        ("bayer_bggr", 1, cv2.COLOR_BayerRG2RGB),
        ("bayer_gbrg", 1, cv2.COLOR_BayerGR2RGB),
        ("bayer_grbg", 1, cv2.COLOR_BayerGB2RGB),
    ]
}
_COLORS |= {"8UC1": _COLORS["mono8"], "16UC1": _COLORS["mono16"]}
_COLORS |= dict.fromkeys(("uyvy", "yuv422"), ("u1", 2, cv2.COLOR_YUV2RGB_UYVY))
_COLORS |= dict.fromkeys(("yuyv", "yuv422_yuy2"), ("u1", 2, cv2.COLOR_YUV2RGB_YUY2))
_PLANAR = {"nv12": ("u1", 1, cv2.COLOR_YUV2RGB_NV12), "nv21": ("u1", 1, cv2.COLOR_YUV2RGB_NV21)}
_COLORS |= _PLANAR
# The type, and its units to a metre.
DEPTHS = {"16UC1": ("u2", 1000), "mono16": ("u2", 1000), "32FC1": ("f4", 1), "64FC1": ("f8", 1)}


def color_of(image: Any) -> Array:
    """RGB bytes."""
    if image.encoding not in _COLORS:
        raise _unreadable(f"colour is encoded as {image.encoding!r}; publish it as rgb8")
    kind, channels, conversion = _COLORS[image.encoding]
    rows = image.height * 3 // 2 if image.encoding in _PLANAR else image.height
    pixels = _channels(image, kind, rows, channels)
    pixels = pixels if kind == "u1" else (pixels >> 8).astype(np.uint8)
    try:
        return pixels if conversion is None else cv2.cvtColor(pixels, conversion)
    except cv2.error:
        why = f"{image.width} x {image.height} pixels cannot be {image.encoding}"
        raise _unreadable(why) from None


def depth_of(image: Any) -> Array:
    """Metres, with NaN for holes."""
    if image.encoding not in DEPTHS:
        known = "16UC1 in millimetres or 32FC1 in metres"
        raise _unreadable(f"depth is encoded as {image.encoding!r}; publish {known}")
    kind, units = DEPTHS[image.encoding]
    values = _channels(image, kind, image.height, 1)[..., 0].astype(np.float32)
    beyond = np.iinfo(np.uint16).max if kind == "u2" else np.inf
    return np.where((values > 0) & (values < beyond), values / units, np.float32("nan"))


def _channels(image: Any, kind: str, rows: int, channels: int) -> Array:
    dtype = np.dtype(kind).newbyteorder(">" if image.is_bigendian else "<")
    used = image.width * channels * dtype.itemsize
    step = image.step if image.step >= used else len(image.data) // (rows or 1)  # it may be unset
    if not rows or not 0 < used <= step or len(image.data) < (rows - 1) * step + used:
        size = f"{image.width} x {image.height} pixels of {image.encoding}"
        raise _unreadable(f"an image has {len(image.data):,} bytes, which are not {size}")
    strides = (step, channels * dtype.itemsize, dtype.itemsize)
    pixels = np.ndarray((rows, image.width, channels), dtype, image.data, strides=strides)
    return np.ascontiguousarray(pixels)


def _unreadable(why: str) -> Skill2RealError:
    return Skill2RealError(ErrorCode.DRIVER_FAULT, why)
