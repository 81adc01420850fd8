"""What a kind of arm or camera is, and the interfaces that its vendor's driver offers."""

import posixpath
from collections.abc import Mapping
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from skill2real_ros.files import Schema

Metres = Annotated[float, Field(ge=-10, le=10)]  # the bounds catch millimetres
Radians = Annotated[float, Field(ge=-6.2832, le=6.2832)]  # and degrees
Point = tuple[Metres, Metres, Metres]


class Offset(Schema):
    """As a URDF's `origin`."""

    xyz: Point = (0.0, 0.0, 0.0)
    rpy: tuple[Radians, Radians, Radians] = (0.0, 0.0, 0.0)


class FingerJoint(Schema):
    """A gripper joint's positions with the jaws shut and fully open."""

    closed: float
    open: float


class Gripper(Schema):
    kind: Literal["command", "parallel", "franka", "none"] = "command"
    action: str  # for "franka", the namespace of `move` and `grasp`
    states_topic: str = ""  # if its joints are not among the arm's states
    max_width: NonNegativeFloat
    # For a linkage: jaw widths at even steps of the joints, between shut and open.
    widths_between: list[PositiveFloat] = Field(default_factory=list)
    tolerance: NonNegativeFloat  # how far from a commanded width empty jaws may stop
    force: NonNegativeFloat = 0.0  # 0 leaves it to the controller
    speed: PositiveFloat = 0.1  # for "franka"
    joints: dict[str, FingerJoint]  # the action commands the first

    @model_validator(mode="after")
    def _widths_rise(self) -> Self:
        if self.kind == "none":
            return self
        if not (self.joints and self.max_width and self.tolerance):
            raise ValueError("a gripper needs joints, a max_width and a tolerance")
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
    joint_speeds: list[PositiveFloat]
    joint_acceleration: PositiveFloat
    joint_jerk: PositiveFloat
    tool_speed: PositiveFloat
    tool_turn_speed: PositiveFloat
    compliance: float = Field(default=0.001, gt=0, le=0.01)  # m/s of yielding for each newton
    joint_ranges: dict[str, tuple[float, float]] = Field(default_factory=dict)  # within the URDF's


class VendorDriver(Schema):
    """What the hardware launch file includes. Paths may start with package://."""

    launch: str
    arguments: dict[str, str] = Field(default_factory=dict)
    controllers: list[str] = Field(default_factory=list)  # to spawn beside it
    controllers_file: str = ""  # their parameters


class Profile(Schema):
    format_version: Literal[1]
    joints: list[str] = Field(min_length=1)
    home: list[Radians]
    base_frame: str
    tool_frame: str
    tool_offset: Offset = Offset()  # from `tool_frame` to the point between the fingertips
    arrival: tuple[PositiveFloat, PositiveFloat] = (0.004, 0.03)  # metres and radians from a goal
    limits: Limits
    gripper: Gripper = NO_GRIPPER
    trajectory_action: str
    joint_states_topic: str
    wrench_topic: str = ""  # empty if the arm has no force sensor
    wrench_frame: str = ""
    wrench_sign: Literal[1, -1] = 1  # -1 if the driver reports what the robot exerts
    hand_mass: NonNegativeFloat = 0.0  # whose weight the driver leaves in the wrench
    running_topic: str = ""  # a latched Bool that is false during a protective stop
    driver: VendorDriver | None = None
    simulated_as: Literal["", "panda", "panda_wiper", "ur5e"] = ""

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
        return self

    @property
    def controller_state_topic(self) -> str:
        return posixpath.join(posixpath.dirname(self.trajectory_action), "controller_state")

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
    depth_topic: str
    info_topic: str
    housing: Point  # the size of a box, along the optical frame's axes
    housing_center: Point
    driver: VendorDriver | None = None
