"""What a kind of arm or camera is, and the interfaces that its vendor's driver offers."""

import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from skill2real_ros.config.suction import Suction
from skill2real_ros.config.units import ON_THE_ARM, Mass, Point, Radians, between, up_to
from skill2real_ros.core.files import Schema

_Near = Annotated[float, AfterValidator(ON_THE_ARM.check)]
_Side = Annotated[float, between(0, 1, "m")]
_Finger = Annotated[float, between(-3.1416, 3.1416, "rad or m")]
_TurnSpeed = Annotated[float, up_to(9, "rad/s")]  # a UR3e's wrist does 6.3
_Angle = Annotated[float, between(-12.6, 12.6, "rad")]  # two turns, for an endless joint
_Arrival = tuple[Annotated[float, up_to(0.05, "m")], Annotated[float, up_to(0.35, "rad")]]
_GRIPPER_KINDS = ("command", "parallel", "franka", "none")  # each but "none" is in ros/grippers/


def _gripper_kind(kind: str) -> str:
    if kind not in _GRIPPER_KINDS and not re.fullmatch(r"\w+(\.\w+)*:\w+", kind):
        raise ValueError(f"a gripper's kind is {', '.join(_GRIPPER_KINDS)} or MODULE:CLASS")
    return kind


class Offset(Schema):
    """As a URDF's `origin`."""

    xyz: Point = (0.0, 0.0, 0.0)
    """The translation."""
    rpy: tuple[Radians, Radians, Radians] = (0.0, 0.0, 0.0)
    """Roll, pitch and yaw, as in a URDF."""


class ToolOffset(Offset):
    xyz: tuple[_Near, _Near, _Near] = (0.0, 0.0, 0.0)
    """The translation."""


class FingerJoint(Schema):
    """A gripper joint's positions with the jaws shut and fully open."""

    closed: _Finger
    """Its position with the jaws shut."""
    open: _Finger
    """Its position with the jaws fully open."""

    @model_validator(mode="after")
    def _moves(self) -> Self:
        if self.closed == self.open:
            raise ValueError(f"closed and open are both {self.open:g}")
        return self


class Gripper(Schema):
    kind: Annotated[str, AfterValidator(_gripper_kind)] = "command"
    """The action's type: `command` (`GripperCommand`), `parallel` (`ParallelGripperCommand`),
    `franka` (Franka's two), `none`, or the `MODULE:CLASS` of your own `GripperKind`."""
    action: str
    """The action's name. For `franka`, the namespace of `move` and `grasp`."""
    states_topic: str = ""
    """Its joint states, if they are not among the arm's."""
    max_width: Annotated[float, between(0, 0.5, "m")]
    """Between the open jaws."""
    widths_between: list[Annotated[float, up_to(0.5, "m")]] = Field(default_factory=list)
    """For a linkage: jaw widths at even steps of the joints, between shut and open."""
    tolerance: Annotated[float, between(0, 0.05, "m")]
    """How far from a commanded width empty jaws may stop."""
    force: Annotated[float, between(0, 2000, "N")] = 0.0
    """The grip force. 0 leaves it to the controller."""
    speed: Annotated[float, up_to(1, "m/s")] = 0.1
    """The jaws' speed, for `franka`."""
    joints: dict[str, FingerJoint]
    """Its joints. The action commands the first."""
    model: str = ""
    """Its URDF or MJCF file, if the arm's `model` lacks it. Its root is fixed to `tool_frame`."""

    @model_validator(mode="after")
    def _widths_rise(self) -> Self:
        if self.kind == "none":
            return self
        if not (self.joints and self.max_width and self.tolerance):
            raise ValueError("a gripper needs joints, a max_width and a tolerance")
        if self.tolerance >= self.max_width:
            raise ValueError(f"a tolerance of {self.tolerance:g} m is not below max_width")
        if min(np.diff(self._curve[1])) <= 0:
            raise ValueError("widths_between must rise, and stay below max_width")
        return self

    @property
    def _curve(self) -> tuple[list[float], list[float]]:
        widths = [0.0, *self.widths_between, self.max_width]
        return [step / (len(widths) - 1) for step in range(len(widths))], widths

    def positions(self, width: float) -> dict[str, float]:
        share = width / (self.max_width or 1.0)
        if self.widths_between:
            share = float(np.interp(width, self._curve[1], self._curve[0]))
        return {n: j.closed + share * (j.open - j.closed) for n, j in self.joints.items()}

    def width(self, positions: Mapping[str, float]) -> float:
        """The jaw width, from those of the gripper's joints that are in `positions`."""
        shares = [
            (positions[name] - joint.closed) / (joint.open - joint.closed)
            for name, joint in self.joints.items()
            if name in positions
        ]
        if self.widths_between:
            return float(np.interp(sum(shares) / len(shares), *self._curve))
        return self.max_width * sum(shares) / (len(shares) or 1)


NO_GRIPPER = Gripper(kind="none", action="", max_width=0, tolerance=0, joints={})


class Limits(Schema):
    joint_speeds: list[_TurnSpeed]
    """One for each joint."""
    joint_acceleration: Annotated[float, up_to(50, "rad/s²")]
    """For every joint."""
    joint_jerk: Annotated[float, up_to(10_000, "rad/s³")]
    """For every joint."""
    tool_speed: Annotated[float, up_to(5, "m/s")]
    """The tool's linear speed."""
    tool_turn_speed: _TurnSpeed
    """The tool's angular speed."""
    compliance: Annotated[float, up_to(0.01, "m/s for each N")] = 0.001
    """How quickly the arm yields to force in touch motions. It also sets the contact speed."""
    joint_stiffness: Annotated[float, between(0, 1e6, "N m/rad")] = 0.0
    """Of the position servos, for guards with no force sensor. 0 means unknown."""
    joint_ranges: dict[str, tuple[_Angle, _Angle]] = Field(default_factory=dict)
    """Narrower ranges than the URDF's, by joint."""

    @model_validator(mode="after")
    def _ranges_rise(self) -> Self:
        for joint, (low, high) in self.joint_ranges.items():
            if low > high:
                raise ValueError(f"joint_ranges.{joint} is reversed; write [{high:g}, {low:g}]")
        return self


class VendorDriver(Schema):
    """What the hardware launch file includes. Paths may start with package://."""

    launch: str
    """The vendor's launch file. Paths may start with `package://`."""
    arguments: dict[str, str] = Field(default_factory=dict)
    """Its arguments. An arm's may hold `{robot_ip}`, `{use_mock_hardware}` and `{kinematics}`, and
    a camera's `{name}` and `{serial}`."""
    controllers: list[str] = Field(default_factory=list)
    """Controllers to spawn beside it."""
    controllers_file: str = ""
    """Their parameters."""


class Profile(Schema):
    format_version: Literal[1]
    joints: list[str] = Field(min_length=1)
    """The arm's joints, in order."""
    home: list[Radians]
    """Their positions at home, with the tool pointing down."""
    base_frame: str
    """The link in which all positions are given."""
    tool_frame: str
    """The link that carries the tool."""
    tool_offset: ToolOffset = ToolOffset()
    """From `tool_frame` to between the fingertips, with z approaching and the jaws along y."""
    arrival: _Arrival = (0.004, 0.03)
    """The distance and angle from a goal that count as arrived."""
    limits: Limits
    """What the planner keeps to."""
    gripper: Gripper = NO_GRIPPER
    """A parallel gripper. Leave it out for a fixed tool."""
    suction: Suction | None = None
    """A [suction cup](../how-to/suction.md), in place of `gripper`."""
    trajectory_action: str
    """The driver's `FollowJointTrajectory` action."""
    joint_states_topic: str
    """The driver's joint states."""
    wrench_topic: str = ""
    """The wrist wrench. Leave it out if the arm has no force sensor."""
    wrench_frame: str = ""
    """The link in which the wrench is given."""
    wrench_sign: Literal[1, -1] = 1
    """-1 if the driver reports what the robot exerts."""
    hand_mass: Mass = 0.0
    """The mass whose weight the driver leaves in the wrench."""
    running_topic: str = ""
    """A latched Bool that is true while the arm's program runs. If it ends in
    `robot_program_running`, the arm is a UR, and `safety_mode` and `robot_mode` beside it are
    watched too."""
    driver: VendorDriver | None = None
    """What the hardware launch file starts."""
    simulated_as: str = ""
    """The built-in simulated arm that stands in for it: `panda`, `panda_wiper` or `ur5e`."""
    model: str = ""
    """In place of that, its own URDF or MJCF file, relative to the profile, for use in jobs."""

    @model_validator(mode="after")
    def _one_value_a_joint(self) -> Self:
        for key, values in {
            "limits.joint_speeds": self.limits.joint_speeds,
            "home": self.home,
        }.items():
            if len(values) != len(self.joints):
                raise ValueError(f"{key} has {len(values)} joints, not {len(self.joints)}")
        if unknown := self.limits.joint_ranges.keys() - set(self.joints):
            raise ValueError(f"limits.joint_ranges names {min(unknown)}, which is not in joints")
        if self.wrench_topic and not {"wrench_frame", "hand_mass"} <= self.model_fields_set:
            raise ValueError("a wrench_topic needs a wrench_frame and a hand_mass")
        if self.suction and self.gripper.kind != "none":
            raise ValueError("give either gripper or suction")
        if self.model and self.simulated_as:
            raise ValueError("give either model or simulated_as")
        if self.gripper.model and not self.model:
            raise ValueError("gripper.model needs the arm's model")
        return self

    @property
    def controller_state_topic(self) -> str:
        return posixpath.join(posixpath.dirname(self.trajectory_action), "controller_state")

    @property
    def tool(self) -> Literal["jaws", "suction", "pad"]:
        return "suction" if self.suction else "jaws" if self.gripper.joints else "pad"

    @property
    def is_ur(self) -> bool:
        """Told by a name that only its driver uses, so that any copy of a profile is known too."""
        return posixpath.basename(self.running_topic) == "robot_program_running"

    @property
    def is_franka(self) -> bool:
        launch = self.driver.launch if self.driver else ""
        return self.gripper.kind == "franka" or "franka_bringup/" in launch

    def status_topic(self, name: str) -> str:
        """One of those that a UR has beside `running_topic`."""
        return posixpath.join(posixpath.dirname(self.running_topic), name)

    def anchored(self, folder: Path) -> Self:
        """With its models' paths made absolute, so that any process finds them."""

        def whole(file: str) -> dict[str, str]:
            return {"model": str(folder / Path(file).expanduser())} if file else {}

        gripper = self.gripper.model_copy(update=whole(self.gripper.model))
        return self.model_copy(update=whole(self.model) | {"gripper": gripper})

    def under(self, namespace: str) -> Self:
        """The same arm, with its driver in a namespace."""

        def moved(schema: Schema, *keys: str) -> dict[str, str]:
            names = {key: getattr(schema, key) for key in keys}
            return {key: posixpath.join(namespace, name) for key, name in names.items() if name}

        gripper = self.gripper.model_copy(update=moved(self.gripper, "action", "states_topic"))
        keys = ("trajectory_action", "joint_states_topic", "wrench_topic", "running_topic")
        return self.model_copy(update=moved(self, *keys) | {"gripper": gripper})


class CameraProfile(Schema):
    """`{name}` stands for the camera's name in the cell."""

    format_version: Literal[1]
    color_topic: str
    """The colour image."""
    depth_topic: str
    """Depth, aligned to the colour image."""
    info_topic: str
    """The colour image's `CameraInfo`."""
    housing: tuple[_Side, _Side, _Side]
    """The size of a box around it, along the optical frame's axes."""
    housing_center: tuple[_Near, _Near, _Near]
    """That box's centre, in the optical frame."""
    driver: VendorDriver | None = None
    """What the hardware launch file starts."""
