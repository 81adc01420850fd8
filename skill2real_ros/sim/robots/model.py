"""What a scene needs of a simulated robot, and what it gives one to stand in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol
from xml.etree.ElementTree import Element

import mujoco

from skill2real_ros.config import FingerJoint
from skill2real_ros.core.driver import Array

BASE_HEIGHT = 0.912  # of an arm's base in the world, on robosuite's pedestal
TOOL_SITE = "gripper0_grip_site"  # between the first arm's fingertips
WRIST_CAMERA = "robot0_eye_in_hand"


@dataclass(frozen=True)
class Arm:
    """One arm of a compiled scene, by MuJoCo's names. Its joints are in the profile's order."""

    index: int
    base: str
    hand: str  # the body from which all of the gripper hangs
    joints: list[str]
    fingers: Mapping[str, FingerJoint]  # the profile's, and then any that follow them
    pads: Mapping[str, Array]  # the two bodies that grip, and the way outward in each one's frame
    hand_from_tool: Array  # the pose of the profile's `tool_frame`
    frames: Mapping[str, Array] = field(default_factory=dict)  # the vendor's, fixed to the base

    @property
    def prefixes(self) -> tuple[str, str]:
        """Of the names of its bodies."""
        return f"robot{self.index}_", f"gripper{self.index}_"

    @property
    def sensors(self) -> tuple[str, str]:
        """Of force and of torque, at the wrist."""
        return f"gripper{self.index}_force_ee", f"gripper{self.index}_torque_ee"


class Physics(NamedTuple):
    model: mujoco.MjModel
    data: mujoco.MjData
    arms: list[Arm]
    reset: Callable[[], object]  # puts everything where the model has it


@dataclass(frozen=True)
class Setting:
    """A scene with no robot in it yet. MJCF is added to its three elements."""

    arena: Any  # one of robosuite's, with the cameras `agentview` and `frontview`
    base: tuple[float, float] = (0.0, 0.0)  # where the arm stands
    assets: Element = field(default_factory=lambda: Element("asset"))
    world: Element = field(default_factory=lambda: Element("worldbody"))
    hand: Element = field(default_factory=lambda: Element("worldbody"))  # fixed to the gripper


class RobotModel(Protocol):
    @property
    def frames(self) -> Mapping[str, Array]:
        """Links beside the base and the tool on which a camera may be mounted."""

    def compile(self, setting: Setting) -> Physics: ...
