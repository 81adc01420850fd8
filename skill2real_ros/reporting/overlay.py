"""The images that `see` writes: labels for programs, and a picture for people."""

import io
import re
from collections.abc import Mapping, Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw, PngImagePlugin

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import inverse, to_matrix, transform
from skill2real_ros.core.types import Grasp

_WRITER = "skill2real see"


def is_own(head: bytes) -> bool:
    return head.startswith(b"\x89PNG") and _WRITER.encode() in head[:200]


def labels_png(labels: Array) -> bytes:
    return _png(Image.fromarray(labels.astype(np.uint8 if labels.max() < 256 else np.uint16)))


def picture_png(
    frame: Frame, labels: Array, names: Mapping[int, str], grasps: Sequence[Grasp]
) -> bytes:
    """Each thing tinted, outlined and numbered, with a bar between the jaws of each grasp."""
    hues = np.arange(int(labels.max()) + 1) * 68.75 % 180  # by the golden angle
    hsv = np.stack([hues, np.full_like(hues, 230), np.full_like(hues, 255)], axis=1)
    colors = cv2.cvtColor(hsv[None].astype(np.uint8), cv2.COLOR_HSV2RGB)[0][labels]
    rim = cv2.erode(labels, np.ones((3, 3), np.uint8)) != cv2.dilate(
        labels, np.ones((3, 3), np.uint8)
    )
    share = (np.where(rim, 1.0, 0.35) * (labels > 0))[..., None]
    image = Image.fromarray((share * colors + (1 - share) * frame.color).astype(np.uint8))
    draw, projection = ImageDraw.Draw(image), frame.intrinsics @ inverse(frame.base_from_camera)[:3]
    for grasp in grasps:
        jaws = transform(to_matrix(grasp.pose), np.outer([-0.5, 0.5], [0, grasp.opening, 0]))
        x, y, z = transform(projection, jaws).T
        if (z > 0.05).all():
            draw.line(np.column_stack([x / z, y / z]).ravel().tolist(), "white", 3)
    for label, name in names.items():
        if len(own := np.argwhere(labels == label)):
            row, column = own[np.abs(own - np.median(own, axis=0)).sum(axis=1).argmin()].tolist()
            text = re.sub("[^ -\xff]", "?", f"{label} {name}".strip())  # the font has no more
            draw.rectangle(draw.textbbox((column, row), f" {text} "), "black")
            draw.text((column, row), f" {text} ", "white")
    return _png(image)


def _png(image: Image.Image) -> bytes:
    notes, content = PngImagePlugin.PngInfo(), io.BytesIO()
    notes.add_text("Software", _WRITER)
    image.save(content, "PNG", pnginfo=notes, compress_level=3)
    return content.getvalue()
