"""Forward and inverse kinematics from a URDF."""

import threading
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
import pinocchio as pin
from scipy.linalg.lapack import dgesv

from skill2real_ros.config import Cell
from skill2real_ros.config.units import Span
from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.files import invalid_file
from skill2real_ros.core.geometry import from_offset, inverse
from skill2real_ros.motion.description import LIMIT_MARGIN, TOOL, mimics, with_cell

_ITERATIONS = 80
_RANDOM_SEEDS = 8
_IDENTITY = np.eye(6)
_MISTAKEN = 2  # times a limit of the URDF, past which a value is in the wrong unit


class Kinematics:
    """Poses are in the base frame of the cell's first arm, and joints in the profile's order."""

    def __init__(self, urdf: str, cell: Cell) -> None:
        profile = cell.profile
        self.urdf = with_cell(urdf, cell)
        try:
            self.model = pin.buildModelFromXML(self.urdf)
        except ValueError as error:
            raise invalid_file("robot_description", str(error)) from None
        self._links = {
            frame.name: index
            for index, frame in enumerate(self.model.frames)
            if frame.type == pin.FrameType.BODY
        }
        self._gripper = profile.gripper
        self._arm = np.array([self._joint(name).idx_q for name in profile.joints])
        self._arm_speeds = np.array([self._joint(name).idx_v for name in profile.joints])
        self._fingers = [self._joint(name).idx_q for name in profile.gripper.joints]
        self._followers = self._unlisted_mimics({*profile.joints, *profile.gripper.joints})
        self._per_thread = threading.local()
        # The guards ask for the same few poses several times in every tick.
        self._pose, self._at_zero = lru_cache(16)(self._pose_at), lru_cache(4)(self._with_jaws)
        self._require_plausible(cell)

        self.home = np.array(profile.home)
        ranges = [profile.limits.joint_ranges.get(j, (-np.inf, np.inf)) for j in profile.joints]
        lows, highs = np.transpose(ranges)
        self.lower = np.maximum(self.model.lowerPositionLimit[self._arm] + LIMIT_MARGIN, lows)
        self.upper = np.minimum(self.model.upperPositionLimit[self._arm] - LIMIT_MARGIN, highs)
        if (outside := (self.home < self.lower) | (self.home > self.upper)).any():
            raise invalid_file(
                "the cell", f"home is out of {profile.joints[outside.argmax()]}'s range"
            )
        self.max_speeds = np.minimum(
            self.model.velocityLimit[self._arm_speeds], profile.limits.joint_speeds
        )
        self.base = from_offset(cell.base.xyz, cell.base.rpy)
        self._root_from_base = self._root_from_link(self.home, profile.base_frame) @ inverse(
            self.base
        )
        self._base_from_root = np.linalg.inv(self._root_from_base)

    @property
    def data(self) -> Any:
        """Pinocchio's scratch space. Each thread has its own, as state is read during motions."""
        if not hasattr(self._per_thread, "data"):
            self._per_thread.data = self.model.createData()
        return self._per_thread.data

    def link_index(self, link: str) -> int:
        if link not in self._links:
            raise unknown_name(ErrorCode.UNKNOWN_FRAME, "frame", link, self._links)
        return self._links[link]

    def configuration(self, joints: Array, jaw_width: float = 0.0) -> Array:
        """All of the URDF's joint positions."""
        configuration = self._at_zero(float(jaw_width)).copy()
        configuration[self._arm] = joints
        for follower, leader, multiplier, offset in self._followers:
            configuration[follower] = multiplier * configuration[leader] + offset
        return configuration

    def in_base(self, root_from_thing: Array) -> Array:
        return self._base_from_root @ root_from_thing

    def pose(self, joints: Array, link: str = "", jaw_width: float = 0.0) -> Array:
        """The pose of a link, by default the tool."""
        key = np.asarray(joints, float).tobytes()
        return self._pose(key, link or TOOL, float(jaw_width)).copy()

    def solve(self, target: Array, seed: Array) -> Array | None:
        """Joints near `seed` that put the tool at `target`, by damped least squares."""
        goal = pin.SE3(self._root_from_base @ target)
        tool = self.link_index(TOOL)
        configuration = self.configuration(seed)
        model, data, lower, upper = self.model, self.data, self.lower, self.upper
        for _ in range(_ITERATIONS):
            joints = configuration[self._arm]
            pin.forwardKinematics(model, data, configuration)
            error = pin.log6(pin.updateFramePlacement(model, data, tool).actInv(goal)).vector
            if all(abs(part) < 2e-5 for part in error.tolist()):
                return joints
            jacobian = pin.computeFrameJacobian(model, data, configuration, tool)
            jacobian = jacobian[:, self._arm_speeds]
            moved = joints + _damped_step(jacobian, error)
            # A joint at its stop cannot help, so the others take over its share.
            if any(stuck := (moved < lower) | (moved > upper)):
                moved = np.where(stuck, moved, joints + _damped_step(jacobian * ~stuck, error))
                moved = np.minimum(np.maximum(moved, lower), upper)
            configuration[self._arm] = moved
        return None

    def solutions(self, target: Array, start: Array) -> Iterator[Array]:
        """Solutions from `start`, from home, then from postures around home. Deterministic."""
        spread = np.random.default_rng(0).normal(0, 0.7, (_RANDOM_SEEDS, len(start)))
        for seed in (start, self.home, *(self.home + spread)):
            joints = self.solve(target, np.clip(seed, self.lower, self.upper))
            if joints is not None:
                yield joints

    def _with_jaws(self, jaw_width: float) -> Array:
        configuration = pin.neutral(self.model)
        configuration[self._fingers] = list(self._gripper.positions(jaw_width).values())
        return configuration

    def _pose_at(self, joints: bytes, link: str, jaw_width: float) -> Array:
        return self.in_base(self._root_from_link(np.frombuffer(joints), link, jaw_width))

    def _joint(self, name: str) -> Any:
        if not self.model.existJointName(name):
            raise unknown_name(ErrorCode.INVALID_FILE, "URDF joint", name, self.model.names[1:])
        joint = self.model.joints[self.model.getJointId(name)]
        if joint.nq != 1:
            raise invalid_file("robot_description", f"{name} must turn about one axis, or slide")
        return joint

    def _unlisted_mimics(self, listed: set[str]) -> list[tuple[int, int, float, float]]:
        """Each comes after the joint that it follows."""
        waiting, found = mimics(self.urdf), []
        while ready := [n for n, own in waiting.items() if n not in listed and own[0] in listed]:
            for name in ready:
                leader, multiplier, offset = waiting[name]
                found.append(
                    (self._joint(name).idx_q, self._joint(leader).idx_q, multiplier, offset)
                )
            listed = listed | set(ready)
        return found

    def _require_plausible(self, cell: Cell) -> None:
        """What only the URDF shows to be in a wrong unit."""
        model, profile, source = self.model, cell.profile, f"the profile {cell.robot}"
        tops = model.velocityLimit[self._arm_speeds]
        for name, speed, top in zip(profile.joints, profile.limits.joint_speeds, tops, strict=True):
            if speed > _MISTAKEN * top:
                why = Span(0, top, "rad/s", positive=True).fault(speed)
                raise invalid_file(source, f"limits.joint_speeds: for the URDF's {name}, {why}")
        for (name, joint), index in zip(profile.gripper.joints.items(), self._fingers, strict=True):
            span = Span(
                model.lowerPositionLimit[index], model.upperPositionLimit[index], "rad or m"
            )
            if abs(joint.open - joint.closed) > _MISTAKEN * (span.high - span.low) > 0:
                why = span.fault(max(joint.open, joint.closed, key=abs))
                raise invalid_file(source, f"gripper.joints: for the URDF's {name}, {why}")
        fixed = (0, model.frames[self.link_index(profile.base_frame)].parentJoint)
        for name, mount in cell.mounts.items():
            if why := mount.fault(
                model.frames[self.link_index(mount.link)].parentJoint not in fixed
            ):
                raise invalid_file("the cell", f"cameras.{name}.{why}")

    def _root_from_link(self, joints: Array, link: str, jaw_width: float = 0.0) -> Array:
        index = self.link_index(link)
        pin.forwardKinematics(self.model, self.data, self.configuration(joints, jaw_width))
        return pin.updateFramePlacement(self.model, self.data, index).homogeneous


def _damped_step(jacobian: Array, error: Array) -> Array:
    damping = 1e-5 + 0.02 * error @ error
    step = dgesv(jacobian.dot(jacobian.T) + damping * _IDENTITY, error)[2].dot(jacobian)
    return step / max(1.0, max(map(abs, step.tolist())) / 0.4)
