"""One arm of a cell: its driver, its shape, and what its sensors say."""

from itertools import count
from typing import Literal

import numpy as np

from skill2real_ros.api.types import ArmInfo, Motion, RobotState
from skill2real_ros.config import Cell
from skill2real_ros.driver import Array, Driver, Reading
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.geometry import to_pose, to_vec3
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.interlock import Interlock
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.motion.slip import SlipSense

Outcome = Literal["arrived", "contact", "blocked"]

TICK = 0.02  # seconds between looks at the sensors
SETTLE_TIME = 0.5
RELIEF = 5.0  # newtons above a starting load that a retreat from contact may add
_GRAVITY = np.array([0.0, 0.0, -9.81])
_REST_SPEED = 0.02  # rad/s
_JAW_TIME = 2.0
_JAW_STILL_TICKS = 5
_OVERSPEED = 1.5  # times a joint's limit
_STRAY = 0.03  # metres beyond the workspace


class Arm:
    def __init__(self, driver: Driver, cell: Cell, interlock: Interlock, frame: str) -> None:
        """`cell` is as this arm has it. `frame` names the frame of all poses."""
        self.driver, self.cell, self.interlock = driver, cell, interlock
        self.profile = profile = cell.profile
        self.kinematics = Kinematics(driver.description(), cell)
        self.body = Body(self.kinematics)
        self.slip = SlipSense(profile.gripper.tolerance)
        self.live = interlock.caution.live
        base = to_vec3(self.kinematics.base[:3, 3])
        self.info = ArmInfo(
            cell.arm, base, bool(profile.gripper.joints), bool(profile.wrench_topic)
        )
        self._frame = frame
        self._bias = np.zeros(6)
        self.tare()

    def tare(self) -> None:
        """Take the present wrench, less the hand's weight, as the sensor's bias."""
        reading = self.driver.read()
        weight = self._sensor_rotation(reading).T @ _GRAVITY * self.profile.hand_mass
        self._bias = reading.wrench - np.concatenate([weight, np.zeros(3)])

    def require_jaws(self) -> None:
        if not self.info.has_jaws:
            raise Skill2RealError(ErrorCode.NOT_FITTED, f"{self._called} has no gripper")

    def require_wrench(self, call: str) -> None:
        if not self.info.has_wrench:
            why = f"{call} needs a force sensor, and {self._called} has none"
            raise Skill2RealError(ErrorCode.NOT_FITTED, why)

    def state(self, reading: Reading | None = None) -> RobotState:
        reading = reading or self.driver.read()
        force, torque = self._wrench(reading)
        return RobotState(
            time=reading.time,
            tool=to_pose(self.kinematics.pose(reading.joints), self._frame),
            joints=reading.joints.tolist(),
            jaw_width=reading.jaw_width,
            max_jaw_width=self.profile.gripper.max_width,
            force=to_vec3(force),
            torque=to_vec3(torque),
        )

    def force(self, reading: Reading) -> Array:
        return self._wrench(reading)[0]

    def load(self, reading: Reading) -> Array:
        """The force, and the torque about the tool point."""
        force, torque = self._wrench(reading)
        sensor, tool = (
            self.kinematics.pose(reading.joints, link)[:3, 3]
            for link in (self.profile.wrench_frame, "")
        )
        return np.array([force, torque + np.cross(sensor - tool, force)])

    def grip(self, width: float) -> Motion:
        """Move the jaws until they rest. An interruption leaves them going, to drop nothing."""
        reading = self.driver.read()
        if self.interlock.caution.mode == "plan":  # a task must get as far as its first path
            return Motion("blocked", self.state(reading))
        self.interlock.approve(self.doing(f"move the jaws to {width:.3f} m"))
        self.driver.grip(width)
        still = 0
        for ticks in count(1):  # a driver that stays `gripping` for too long raises
            self.interlock.raise_if_interrupted()
            before, reading = reading, self.driver.wait(TICK)
            still = still + 1 if abs(reading.jaw_width - before.jaw_width) < 2e-4 else 0
            if not reading.gripping and (still >= _JAW_STILL_TICKS or ticks * TICK >= _JAW_TIME):
                break
        gap = reading.jaw_width - width
        outcome: Outcome = "contact" if gap > 0 else "blocked"
        there = abs(gap) < self.profile.gripper.tolerance
        motion = Motion("arrived" if there else outcome, self.state(reading))
        self.slip.note_grip(motion)
        return motion

    def doing(self, words: str) -> str:
        """For the operator."""
        return f"{self.info.name}: {words}" if self.info.name else words

    def enforce_limits(self, start: Reading, now: Reading) -> None:
        """Of a live arm. A motion that starts beyond a limit may still lead back within it."""
        if not self.live:
            return
        cell, both = self.cell, (start, now)
        loads = [float(np.linalg.norm(self.force(reading))) for reading in both]
        strays = [cell.workspace.excess(self.kinematics.pose(r.joints)[:3, 3]) for r in both]
        haste = np.abs(now.velocities) / self.profile.limits.joint_speeds
        if loads[1] > max(cell.max_force, loads[0] + RELIEF):
            why = f"the wrist felt {loads[1]:.0f} N, and max_force is {cell.max_force:g}"
        elif strays[1] > strays[0] + _STRAY:
            why = f"the tool is {strays[1]:.3f} m outside the workspace"
        elif haste.max() > _OVERSPEED:
            why = f"{self.profile.joints[haste.argmax()]} ran at {haste.max():.1f} times its limit"
        else:
            return
        raise Skill2RealError(ErrorCode.LIMIT_EXCEEDED, self.doing(why))

    def await_rest(self) -> None:
        """After a cancel."""
        for _ in range(round(SETTLE_TIME / TICK)):
            if at_rest(self.driver.wait(TICK)):
                return
        if self.live and np.abs(self.driver.read().velocities).max() > 5 * _REST_SPEED:
            raise Skill2RealError(ErrorCode.DRIVER_FAULT, "the arm still moves after a cancel")

    @property
    def _called(self) -> str:
        return f"the {self.info.name} arm" if self.info.name else "this arm"

    def _sensor_rotation(self, reading: Reading) -> Array:
        return self.kinematics.pose(reading.joints, self.profile.wrench_frame)[:3, :3]

    def _wrench(self, reading: Reading) -> tuple[Array, Array]:
        if not self.info.has_wrench:
            return np.zeros(3), np.zeros(3)
        raw = (reading.wrench - self._bias).reshape(2, 3)
        force, torque = raw @ self._sensor_rotation(reading).T
        return force - _GRAVITY * self.profile.hand_mass, torque


def at_rest(reading: Reading) -> bool:
    return bool(np.abs(reading.velocities).max() < _REST_SPEED)
