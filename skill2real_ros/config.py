"""Robot profiles (what an arm is) and cells (how one is set up). Units are SI."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from skill2real_ros.errors import ErrorCode, unknown_name
from skill2real_ros.files import Schema, find, invalid_file, read_yaml
from skill2real_ros.llm.settings import MAX_TOKENS, Model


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


class VisionModels(Schema):
    """Optional models for things that the catalogue does not know."""

    detector: str = ""  # a zero-shot detector's hub name or folder
    pointer: Model | None = None  # or a vision-language model in its place
    masks: str = ""  # a SAM 2 model's hub name or folder
    cameras: list[str] = Field(default_factory=list)  # whose images are searched; all if empty
    min_score: float | None = Field(default=None, gt=0, le=1)
    # These three are the pointer's.
    out: str = Field(default="runs/pointer", min_length=1)
    max_tokens: PositiveInt = MAX_TOKENS
    prompts: str = ""

    @model_validator(mode="after")
    def _one_source_of_boxes(self) -> Self:
        if self.detector and self.pointer:
            raise ValueError("name a detector or a pointer, not both")
        if self.pointer and not self.pointer.images:
            raise ValueError("the pointer must be a model that sees images")
        return self

    @property
    def threshold(self) -> float:
        """A detector's scores run lower than a language model's confidence."""
        return self.min_score or (0.5 if self.pointer else 0.25)

    def anchored(self, folder: Path) -> Self:
        """With its paths made absolute. A model that is no folder is left as a hub name."""
        given = {key: getattr(self, key) for key in ("detector", "masks", "out", "prompts")}
        paths = {key: folder / Path(value).expanduser() for key, value in given.items() if value}
        kept = {k: str(p) for k, p in paths.items() if k in ("out", "prompts") or p.is_dir()}
        return self.model_copy(update=kept)


class _CellFile(Schema):
    format_version: Literal[1]
    robot: str
    catalogue: str
    home: list[float]
    workspace: Workspace
    max_force: PositiveFloat
    cameras: dict[str, Camera] = Field(min_length=1)  # the first defines "left" and "front"
    # Not dumped when absent, since training runs pin a cell by the hash of its dump.
    vision: VisionModels | None = Field(default=None, exclude_if=lambda models: models is None)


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
    vision = cell.vision and cell.vision.anchored(path.parent)
    if vision and not set(vision.cameras) <= set(cell.cameras):
        raise invalid_file(path, f"vision.cameras must be among {', '.join(cell.cameras)}")
    resolved = {"catalogue": str(beside(cell.catalogue)), "profile": profile, "vision": vision}
    return Cell.model_validate(dict(cell) | resolved)
