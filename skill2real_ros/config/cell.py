"""A cell: one arm as it is set up, with its cameras and its limits."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, PositiveFloat, StringConstraints, model_validator

from skill2real_ros.config.profile import CameraProfile, Offset, Point, Profile, Radians
from skill2real_ros.config.vision import VisionModels
from skill2real_ros.errors import ErrorCode, unknown_name
from skill2real_ros.files import Schema, find, invalid_file, read_yaml, validate

RosName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]
_TOPICS = ("color_topic", "depth_topic", "info_topic")


class Mount(Offset):
    """The colour optical frame (x right, y down, z forward) in a link of the robot."""

    link: str


class _CameraEntry(Schema):
    model: str = "realsense"
    serial: str = ""
    mount: Mount | None = None  # without one, the pose comes from TF
    color_topic: str = ""  # these three replace the model's
    depth_topic: str = ""
    info_topic: str = ""


class Camera(_CameraEntry):
    profile: CameraProfile


class Bounds(Schema):
    """A box along the axes of the base frame."""

    low: Point
    high: Point

    @model_validator(mode="after")
    def _has_volume(self) -> Self:
        if any(low >= high for low, high in zip(self.low, self.high, strict=True)):
            raise ValueError("low must be below high on every axis")
        return self

    def excess(self, point: ArrayLike) -> float:
        """How far a point is outside."""
        return float(np.linalg.norm(point - np.clip(point, self.low, self.high)))


class Watchdog(Schema):
    """Seconds for which something may be silent or frozen while a real arm moves."""

    sensors: float = Field(default=0.25, gt=0, le=10)
    cameras: float = Field(default=2.0, gt=0, le=10)
    nodes: float = Field(default=0.5, ge=0.25, le=10)


class _Setup(Schema):
    format_version: Literal[1]
    robot: str
    catalogue: str
    workspace: Bounds  # which perception searches, and the tool stays in
    obstacles: dict[str, Bounds] = Field(default_factory=dict, max_length=20)
    max_force: PositiveFloat
    watchdog: Watchdog = Watchdog()
    kinematics: str = ""  # the arm's factory calibration, for its driver
    driver_arguments: dict[str, str | bool | int] = Field(default_factory=dict)
    vision: VisionModels | None = None


class _CellFile(_Setup):
    cameras: dict[RosName, _CameraEntry] = Field(min_length=1)
    # These replace the profile's.
    home: list[Radians] | None = None
    tool_offset: Offset | None = None
    payload: float | None = Field(default=None, ge=0, le=50)  # its `hand_mass`


class Cell(_Setup):
    """A cell file together with the profiles that it names."""

    cameras: dict[str, Camera]  # the first defines "left" and "front"
    profile: Profile

    def with_cameras(self, names: Sequence[str]) -> "Cell":
        """The same cell with only the named cameras, or with all if none is named."""
        for name in names:
            if name not in self.cameras:
                raise unknown_name(ErrorCode.UNKNOWN_CAMERA, "camera", name, self.cameras)
        kept = {n: camera for n, camera in self.cameras.items() if not names or n in names}
        return self.model_copy(update={"cameras": kept})


def camera_names(text: str) -> list[str]:
    """Read "scene, wrist". Empty for "all"."""
    return [name for name in text.replace(",", " ").split() if name != "all"]


def load_cell(name_or_path: str | Path = "libero", robot: str = "") -> Cell:
    """Read a cell, perhaps with another robot in it. Paths inside it are relative to the file."""
    path = find(name_or_path, "cell", "config/cells", ".yaml")
    cell = read_yaml(_CellFile, path)

    def beside(name: str) -> str | Path:
        return path.parent / name if (path.parent / name).exists() else name

    def camera(name: str, entry: _CameraEntry) -> Camera:
        source = find(beside(entry.model), "camera model", "config/cameras", ".yaml")
        model = read_yaml(CameraProfile, source)
        topics = {
            k: getattr(entry, k) or getattr(model, k).replace("{name}", name) for k in _TOPICS
        }
        return Camera.model_validate(dict(entry) | topics | {"profile": model})

    source = find(robot or beside(cell.robot), "robot", "config/robots", ".yaml")
    own = {"home": cell.home, "tool_offset": cell.tool_offset, "hand_mass": cell.payload}
    changes = {key: value for key, value in own.items() if value is not None}
    vision = cell.vision and cell.vision.anchored(path.parent)
    if vision and not set(vision.cameras) <= set(cell.cameras):
        raise invalid_file(path, f"vision.cameras must be among {', '.join(cell.cameras)}")
    kinematics = path.parent / Path(cell.kinematics).expanduser()
    if cell.kinematics and not kinematics.is_file():
        raise invalid_file(path, f"kinematics: there is no file {kinematics}")
    resolved = {
        "robot": robot or cell.robot,
        "catalogue": str(beside(cell.catalogue)),
        "kinematics": cell.kinematics and str(kinematics),
        "vision": vision,
        "cameras": {name: camera(name, entry) for name, entry in cell.cameras.items()},
        "profile": validate(Profile, dict(read_yaml(Profile, source)) | changes, path),
    }
    return Cell.model_validate({key: getattr(cell, key) for key in _Setup.model_fields} | resolved)
