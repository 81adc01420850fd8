"""A cell: one or two arms as they are set up, with their cameras and their limits."""

import math
import posixpath
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, StringConstraints, model_validator

from skill2real_ros.config.machines import MachineSetup
from skill2real_ros.config.places import Place
from skill2real_ros.config.profile import CameraProfile, Offset, Profile, ToolOffset
from skill2real_ros.config.residual import Residual
from skill2real_ros.config.signals import Wire, clash
from skill2real_ros.config.suction import SWITCH, VALVE
from skill2real_ros.config.units import (
    ON_THE_ARM,
    Mass,
    Metres,
    Point,
    Radians,
    Span,
    between,
    up_to,
)
from skill2real_ros.config.vision import VisionModels
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.files import Schema, find, invalid_file, read_yaml, validate
from skill2real_ros.core.names import plain

RosName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]
_TOPICS = ("color_topic", "depth_topic", "info_topic")
_Uncertainty = tuple[Annotated[float, between(0, 0.3, "m")], Annotated[float, between(0, 1, "rad")]]
_IN_THE_CELL = Span(-5, 5, "m")  # along each axis, from a link of the robot to a camera


class Mount(Offset):
    """The colour optical frame (x right, y down, z forward) in a link of the robot."""

    link: str
    """The link that carries it."""
    uncertainty: _Uncertainty | None = None
    """Standard errors of position and angle, as `calibrate` writes them."""

    def fault(self, moving: bool) -> str:
        """Why it cannot be that far from its link, if so. The world's origin may be anywhere."""
        span, furthest = ON_THE_ARM if moving else _IN_THE_CELL, max(self.xyz, key=abs)
        if furthest in span or self.link == "world":
            return ""
        return f"mount.xyz: from {self.link}, {span.fault(furthest)}"


class _CameraEntry(Schema):
    model: str = "realsense"
    """A shipped camera profile, or a file."""
    serial: str = ""
    """Needed if the launch file starts several cameras."""
    mount: Mount | None = None
    """The pose of its colour optical frame, which lets the planner avoid its housing. Without it,
    the pose comes from TF."""
    color_topic: str = ""
    """Replaces the profile's. You then start the camera's driver yourself."""
    depth_topic: str = ""
    """Replaces the profile's."""
    info_topic: str = ""
    """Replaces the profile's."""


class Camera(_CameraEntry):
    profile: CameraProfile


class Bounds(Schema):
    """A box along the axes of the base frame."""

    low: Point
    """The lower corner."""
    high: Point
    """The upper corner."""

    @model_validator(mode="after")
    def _has_volume(self) -> Self:
        if any(low >= high for low, high in zip(self.low, self.high, strict=True)):
            raise ValueError("low must be below high on every axis")
        return self

    def shifted(self, by: Point) -> Self:
        low, high = map(tuple, np.add([self.low, self.high], by).tolist())
        return self.model_copy(update={"low": low, "high": high})

    def excess(self, point: ArrayLike) -> float:
        """How far a point is outside."""
        spans = zip(np.asarray(point).tolist(), self.low, self.high, strict=True)
        return math.hypot(*(max(low - own, own - high, 0.0) for own, low, high in spans))


class Zone(Bounds):
    open_when: dict[str, bool] = Field(min_length=1)
    """The value that each of some inputs must have. A stale input closes the zone."""


class Watchdog(Schema):
    """Seconds for which something may be silent or frozen while a real arm moves."""

    sensors: Annotated[float, up_to(10, "s")] = 0.25
    """For joint states and the wrench."""
    cameras: Annotated[float, up_to(10, "s")] = 2.0
    """For each camera."""
    nodes: Annotated[float, between(0.25, 10, "s")] = 0.5
    """For the nodes' heartbeats and the owner of motion."""


class _Setup(Schema):
    format_version: Literal[1]
    robot: str
    """A shipped robot profile, or a file."""
    arm: RosName | Literal[""] = ""
    """The arm's name, which a cell with two arms needs."""
    catalogue: str
    """A shipped catalogue, or a folder. Start a real cell with `empty`."""
    workspace: Bounds
    """The box that perception searches, and that the tool and the elbow stay in."""
    obstacles: dict[str, Bounds] = Field(default_factory=dict, max_length=20)
    """Boxes that the arm keeps out of and perception ignores."""
    inputs: dict[RosName, Wire] = Field(default_factory=dict, max_length=64)
    """Digital [signals](../how-to/signals.md) that skills can read and await."""
    outputs: dict[RosName, Wire] = Field(default_factory=dict, max_length=64)
    """Digital signals that skills can set."""
    zones: dict[str, Zone] = Field(default_factory=dict, max_length=20)
    """Boxes that the arm keeps out of, unless inputs say that they are open."""
    machines: dict[str, MachineSetup] = Field(default_factory=dict, max_length=8)
    """Those that the robot [tends](../how-to/tend-a-machine.md)."""
    table: Metres = 0.0
    """The z of the table's top in a simulated copy. A real robot measures it."""
    places: dict[str, Place] = Field(default_factory=dict, max_length=20)
    """Bins, surfaces and drawers that instructions can name."""
    max_force: Annotated[float, up_to(2000, "N")]
    """The force limit at the wrist."""
    protective_force: Annotated[float, between(0, 2000, "N")] = 0.0
    """For a real arm with no force sensor: the force at which its own controller stops it, which
    may not be above `max_force`."""
    watchdog: Watchdog = Watchdog()
    """How long a stream may be silent or frozen while a real arm moves."""
    kinematics: str = ""
    """The file of the arm's factory calibration, which is handed to its driver."""
    driver_arguments: dict[str, str | bool | int] = Field(default_factory=dict)
    """More arguments for the vendor's launch file."""
    vision: VisionModels | None = None
    """How objects that nobody taught are found."""


class _Fitting(Schema):
    """What replaces the profile's values."""

    home: list[Radians] | None = None
    """Replaces the profile's."""
    tool_offset: ToolOffset | None = None
    """Replaces the profile's."""
    payload: Mass | None = None
    """Replaces the profile's `hand_mass`."""
    wrench: bool = True
    """`false` does without the force sensor."""

    def fitted(self, profile: Profile, source: Path) -> Profile:
        own = {"home": self.home, "tool_offset": self.tool_offset, "hand_mass": self.payload}
        changes = {key: value for key, value in own.items() if value is not None}
        sensor = {} if self.wrench else {"wrench_topic": ""}
        return validate(Profile, dict(profile) | changes | sensor, source)


class _SecondArm(_Fitting):
    name: RosName
    """Also the namespace of its driver."""
    robot: str
    """A shipped robot profile, or a file."""
    base: Offset
    """Its pose in the first arm's base frame."""


class CellFile(_Setup, _Fitting):
    cameras: dict[RosName, _CameraEntry] = Field(min_length=1)
    """RGB-D cameras. The first defines "left" and "front", unless it is on the wrist."""
    second_arm: _SecondArm | None = None
    """Another arm. Cameras can be mounted only on the first."""
    residual: str = ""
    """The file of a correction that `residual` wrote."""

    @model_validator(mode="after")
    def _arms_differ(self) -> Self:
        if self.second_arm and self.arm in ("", self.second_arm.name):
            raise ValueError("with a second_arm, `arm` must give the first a name of its own")
        if self.second_arm and self.residual:
            raise ValueError("a residual is for a cell with one arm")
        return self

    @model_validator(mode="after")
    def _table_is_near(self) -> Self:
        near = Span(self.workspace.low[2] - 0.5, self.workspace.high[2], "m")
        if self.table and self.table not in near:
            raise ValueError(f"table: for this workspace, {near.fault(self.table)}")
        return self

    @model_validator(mode="after")
    def _signals_are_usable(self) -> Self:
        if why := clash(self.inputs, self.outputs):
            raise ValueError(why)
        for title, zone in self.zones.items():
            for name in sorted(zone.open_when.keys() - self.inputs.keys()):
                unknown = unknown_name(ErrorCode.INVALID_FILE, "input", name, self.inputs)
                raise ValueError(f"zones.{title}: {unknown.message}")
        return self

    @model_validator(mode="after")
    def _machines_are_usable(self) -> Self:
        names = list(map(plain, [*self.machines, *self.places]))
        for name, machine in self.machines.items():
            if not plain(name) or names.count(plain(name)) > 1:
                raise ValueError(f"each machine needs a name of its own, and {name!r} has none")
            if why := machine.misnomer(self.inputs, self.outputs, self.places):
                raise ValueError(f"machines.{name}.{why}")
        return self

    @model_validator(mode="after")
    def _places_are_usable(self) -> Self:
        names = list(map(plain, self.places))
        for name, place in self.places.items():
            if not plain(name) or names.count(plain(name)) > 1:
                raise ValueError(f"each place needs a name of its own, and {name!r} has none")
            if gap := self.workspace.excess([*place.center, self.workspace.high[2]]):
                raise ValueError(f"the {name} is out of reach, {gap:.2f} m outside the workspace")
        return self


class Cell(_Setup):
    """A cell file together with the profiles that it names."""

    cameras: dict[str, Camera]  # the first defines "left" and "front"
    profile: Profile
    base: Offset = Offset()  # of this arm, in the frame of all poses
    namespace: str = ""  # of this arm's driver
    second_arm: "Cell | None" = None  # the same cell as that arm has it, with no cameras
    residual: Residual | None = None

    @property
    def arms(self) -> list["Cell"]:
        return [self, self.second_arm] if self.second_arm else [self]

    @property
    def signals(self) -> dict[str, Wire]:
        return self.inputs | self.outputs

    @property
    def mounts(self) -> dict[str, Mount]:
        return {name: camera.mount for name, camera in self.cameras.items() if camera.mount}

    @property
    def knows_only_renders(self) -> bool:
        """Its catalogue is a shipped one, which would name real things after simulated ones."""
        return self.catalogue in ("libero", "robosuite", "shop", "tabletop")

    def own(self, name: str) -> str:
        """A topic or a frame that each arm has, as this one calls it."""
        return posixpath.join(self.namespace, name)

    def corrected(self) -> "Cell":
        """In the frame that the cameras see. Limits move with the arm, so they still hold."""
        if not self.residual:
            return self
        by = self.residual.offset
        moved = {
            "base": Offset(xyz=by),
            "workspace": self.workspace.shifted(by),
            "obstacles": {name: box.shifted(by) for name, box in self.obstacles.items()},
            "zones": {name: zone.shifted(by) for name, zone in self.zones.items()},
        }
        return self.model_copy(update=moved | {"residual": None})

    def essence(self, *without: str) -> str:
        """As JSON with no default and nothing unused, so that a new key leaves its hash alone."""

        def unused(arm: Cell | None) -> dict[str, Any]:
            senses = arm and arm.profile.wrench_topic
            return {"profile": {"limits": {"joint_stiffness"}}} if senses else {}

        exclude = {"second_arm": unused(self.second_arm), **unused(self)}
        return self.model_dump_json(
            exclude=exclude | dict.fromkeys(without, True), exclude_defaults=True
        )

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
    """Read a cell, perhaps with another robot for its arms. Its paths are relative to it."""
    path = find(name_or_path, "cell", "config/cells", ".yaml")
    cell = read_yaml(CellFile, path)

    def beside(name: str) -> str | Path:
        return path.parent / name if (path.parent / name).exists() else name

    def camera(name: str, entry: _CameraEntry) -> Camera:
        source = find(beside(entry.model), "camera model", "config/cameras", ".yaml")
        model = read_yaml(CameraProfile, source)
        topics = {
            k: getattr(entry, k) or getattr(model, k).replace("{name}", name) for k in _TOPICS
        }
        return Camera.model_validate(dict(entry) | topics | {"profile": model})

    def profile(name: str) -> Profile:
        source = find(robot or beside(name), "robot", "config/robots", ".yaml")
        return read_yaml(Profile, source).anchored(source.parent)

    vision = cell.vision and cell.vision.anchored(path.parent)
    if vision and not set(vision.cameras) <= set(cell.cameras):
        raise invalid_file(path, f"vision.cameras must be among {', '.join(cell.cameras)}")
    kinematics = path.parent / Path(cell.kinematics).expanduser()
    if cell.kinematics and not kinematics.is_file():
        raise invalid_file(path, f"kinematics: there is no file {kinematics}")
    resolved: dict[str, Any] = {
        "robot": robot or cell.robot,
        "catalogue": str(beside(cell.catalogue)),
        "kinematics": cell.kinematics and str(kinematics),
        "vision": vision,
        "residual": read_yaml(Residual, path.parent / Path(cell.residual).expanduser())
        if cell.residual
        else None,
        "cameras": {name: camera(name, entry) for name, entry in cell.cameras.items()},
        "profile": (fitted := cell.fitted(profile(cell.robot), path)),
    }
    if cup := fitted.suction:
        inputs, outputs = {SWITCH: cup.switch} | cell.inputs, {VALVE: cup.valve} | cell.outputs
        if why := clash(inputs, outputs):
            raise invalid_file(path, f"with the robot's suction cup, {why}")
        resolved |= {"inputs": inputs, "outputs": outputs}
    first = Cell.model_validate({key: getattr(cell, key) for key in _Setup.model_fields} | resolved)
    hand = (first.profile.tool_frame, first.profile.wrench_frame)
    for name, mount in first.mounts.items():  # only the URDF says which other links move
        if fault := mount.fault(moving=mount.link in hand):
            raise invalid_file(path, f"cameras.{name}.{fault}")
    if not (other := cell.second_arm):
        return first
    own = {
        "robot": robot or other.robot,
        "arm": other.name,
        "namespace": other.name,
        "base": other.base,
        "cameras": {},
        "profile": (second := other.fitted(profile(other.robot), path).under(other.name)),
    }
    if second.suction:
        raise invalid_file(path, "only the first arm has signals, so only it can have suction")
    return first.model_copy(update={"second_arm": first.model_copy(update=own)})
