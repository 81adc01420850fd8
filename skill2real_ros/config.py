"""Robot profiles (what an arm is) and cells (how one is set up). Units are SI."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from skill2real_ros.errors import ErrorCode, unknown_name
from skill2real_ros.files import Schema, find, invalid_file, read_yaml


class FingerJoint(Schema):
    """A gripper joint's positions with the jaws shut and fully open."""

    closed: float
    open: float


class Gripper(Schema):
    action: str
    max_width: PositiveFloat
    tolerance: PositiveFloat  # how far from a commanded width empty jaws may stop
    joints: dict[str, FingerJoint] = Field(min_length=1)  # the action commands the first

    def positions(self, width: float) -> dict[str, float]:
        share = width / self.max_width
        return {n: j.closed + share * (j.open - j.closed) for n, j in self.joints.items()}

    def width(self, positions: Mapping[str, float]) -> float:
        """The jaw width, from those of the gripper's joints that are in `positions`."""
        shares = [
            (positions[name] - joint.closed) / (joint.open - joint.closed)
            for name, joint in self.joints.items()
            if name in positions
        ]
        return self.max_width * sum(shares) / len(shares)


class Limits(Schema):
    joint_speeds: list[PositiveFloat]
    joint_acceleration: PositiveFloat
    joint_jerk: PositiveFloat
    tool_speed: PositiveFloat
    tool_turn_speed: PositiveFloat


class Profile(Schema):
    format_version: Literal[1]
    joints: list[str] = Field(min_length=1)
    base_frame: str
    tool_frame: str
    wrench_frame: str
    hand_mass: NonNegativeFloat  # what hangs from the wrench sensor
    limits: Limits
    gripper: Gripper
    trajectory_action: str
    joint_states_topic: str
    wrench_topic: str

    @model_validator(mode="after")
    def _one_speed_a_joint(self) -> Self:
        if len(self.limits.joint_speeds) != len(self.joints):
            raise ValueError(f"limits.joint_speeds needs {len(self.joints)} values")
        return self


class Camera(Schema):
    color_topic: str
    depth_topic: str
    info_topic: str


class Workspace(Schema):
    """The box, in the base frame, that perception searches and that the tool stays in."""

    low: tuple[float, float, float]
    high: tuple[float, float, float]


class _CellFile(Schema):
    format_version: Literal[1]
    robot: str
    catalogue: str
    home: list[float]
    workspace: Workspace
    max_force: PositiveFloat
    cameras: dict[str, Camera] = Field(min_length=1)  # the first defines "left" and "front"


class Cell(_CellFile):
    """A cell file together with the profile that it names."""

    profile: Profile

    def with_cameras(self, names: Sequence[str]) -> "Cell":
        """The same cell with only the named cameras, or with all if none is named."""
        for name in names:
            if name not in self.cameras:
                raise unknown_name(ErrorCode.UNKNOWN_CAMERA, "camera", name, self.cameras)
        kept = {n: camera for n, camera in self.cameras.items() if not names or n in names}
        return self.model_copy(update={"cameras": kept})


def load_cell(name_or_path: str | Path = "libero") -> Cell:
    """Read a cell. Paths inside it are relative to the file."""
    path = find(name_or_path, "cell", "config/cells", ".yaml")
    cell = read_yaml(_CellFile, path)

    def beside(name: str) -> str | Path:
        return path.parent / name if (path.parent / name).exists() else name

    profile = read_yaml(Profile, find(beside(cell.robot), "robot", "config/robots", ".yaml"))
    if len(cell.home) != len(profile.joints):
        raise invalid_file(path, f"home has {len(cell.home)} joints, not {len(profile.joints)}")
    resolved = {"catalogue": str(beside(cell.catalogue)), "profile": profile}
    return Cell.model_validate(dict(cell) | resolved)
