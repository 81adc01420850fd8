"""A vision-language model as a detector: it draws boxes around what a name stands for."""

import time
from collections.abc import Mapping

from pydantic import Field

from skill2real_ros.config import VisionModels
from skill2real_ros.config.models import Models
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.files import Schema
from skill2real_ros.core.images import to_jpeg
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.llm.client import Client
from skill2real_ros.llm.prompt import Picture
from skill2real_ros.perception.detection.boxes import ImageBox

_GRID = 1000  # boxes are in thousandths, since servers resize images
_THINKING = 40.0  # wall seconds; a caller over ROS waits for 60
_MAX_NAME = 200  # characters


class _Box(Schema):
    camera: str
    left: float
    top: float
    right: float
    bottom: float
    confidence: float = Field(description="From 0 to 1")


class Boxes(Schema):
    boxes: list[_Box]


class Pointer:
    """A `Detector`. One call shows every image."""

    def __init__(self, settings: VisionModels) -> None:
        models = Models(default=settings.pointer, prompts=settings.prompts)
        self._client = Client("pointer", models, CallLog.of_run(settings.out), settings.max_tokens)

    def __call__(self, name: str, images: Mapping[str, Array]) -> list[ImageBox]:
        if len(name) > _MAX_NAME:
            raise invalid(f"a name may have {_MAX_NAME} characters, not {len(name)}")

        def check(reply: Boxes) -> None:
            for box in reply.boxes:
                if box.camera not in images:
                    raise unknown_name(ErrorCode.UNKNOWN_CAMERA, "camera", box.camera, images)
                if not (0 <= box.left < box.right <= _GRID and 0 <= box.top < box.bottom <= _GRID):
                    raise invalid(f"a box needs left < right and top < bottom, from 0 to {_GRID}")
                if not 0 <= box.confidence <= 1:
                    raise invalid("confidence is from 0 to 1")

        pictures = [Picture(f"Camera {camera}", to_jpeg(rgb)) for camera, rgb in images.items()]
        facts = {"Name": name, "Cameras": ", ".join(images)}
        deadline = time.monotonic() + _THINKING
        reply = self._client.ask(["pointer"], facts, Boxes, pictures, check, deadline)
        return [_in_pixels(box, images[box.camera]) for box in reply.boxes]


def _in_pixels(box: _Box, image: Array) -> ImageBox:
    y, x = (side / _GRID for side in image.shape[:2])
    corners = box.left * x, box.top * y, box.right * x, box.bottom * y
    return ImageBox(box.camera, corners, box.confidence)
