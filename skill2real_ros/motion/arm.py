"""One arm of a cell: its driver, its shape, and what its sensors say."""

from itertools import count
from typing import Literal

import numpy as np

from skill2real_ros.config import Cell
from skill2real_ros.config.signals import in_words
from skill2real_ros.config.suction import SWITCH
from skill2real_ros.core.driver import MAX_LAG, Array, Driver, Reading
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import invalid_file
from skill2real_ros.core.geometry import to_pose, to_vec3
from skill2real_ros.core.types import ArmInfo, Motion, Purchase, RobotState
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.cup import Cup
from skill2real_ros.motion.force_sensor import ForceSensor
from skill2real_ros.motion.interlock import Interlock
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.motion.slip import SlipSense

Outcome = Literal["arrived", "contact", "blocked"]

TICK = 0.02  # seconds between looks at the sensors
SETTLE_TIME = 0.5
RELIEF = 5.0  # newtons above a starting load that a retreat from contact may add
_REST_SPEED = 0.02  # rad/s
_JAW_TIME = 2.0
_JAW_STILL_TICKS = 5
_JAW_DELAY, _JAW_SPEED = 0.3, 0.1  # seconds and m/s, until some jaws prove slower
_OVERSPEED = 1.5  # times a joint's limit
_STRAY = 0.03  # metres beyond the workspace
_USUAL_GUARD = 40.0  # newtons, or half of the cell's limit if that is less
_IMPACT = 7.5  # times slower than it would yield to a force, the arm must strike to stay below that
_LEVER = 0.3  # metres at which a force bears on the joints, at the least
_LEAST_LAG = 0.002  # radians of following error that a free motion may have
_SAME_POSTURE = 0.01
_ANY_WIDTH = 0.5  # to a cup, every width but 0 means off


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
        suction = profile.suction
        self.cup = Cup(driver, suction, cell.inputs[SWITCH].max_age) if suction else None
        self.widest = _ANY_WIDTH if self.cup else profile.gripper.max_width  # that a call may name
        self.info = ArmInfo(
            cell.arm,
            base,
            has_jaws=profile.tool == "jaws",
            has_wrench=bool(profile.wrench_topic),
            max_force=cell.max_force,
            has_suction=bool(self.cup),
        )
        is_limited = 0 < cell.protective_force <= cell.max_force
        if self.live and not (self.info.has_wrench or is_limited):
            raise invalid_file(
                "the cell",
                f"{self._called} has no force sensor, so max_force cannot be kept; limit its own "
                f"controller to {cell.max_force:g} N or less, and give that as protective_force",
            )
        self.usual_guard = min(_USUAL_GUARD, cell.max_force / 2)
        # The share of the tool's speed at which striking a table stays within the cell's limit.
        limits = profile.limits
        self.contact_speed = limits.compliance * cell.max_force / _IMPACT / limits.tool_speed
        self.sensor = ForceSensor(profile, self.kinematics, driver.read())
        self.met_at: Array | None = None  # the posture in which it last met something
        self._frame, self._jaw_speed = frame, _JAW_SPEED

    def zero_if_free(self, reading: Reading) -> None:
        """For an arm that is clear of all that was seen. What was not seen may still press it."""
        is_pressed = self.met_at is not None and np.allclose(
            reading.joints, self.met_at, atol=_SAME_POSTURE
        )
        if self.info.has_wrench and at_rest(reading) and not (is_pressed or self.grips(reading)):
            self.sensor.zero(reading, strict=self.live)

    def grips(self, reading: Reading) -> bool:
        """Whether the jaws are closed on something, or the cup is sealed on it."""
        if self.cup:
            return self.cup.feel()
        gripper = self.profile.gripper
        is_ajar = gripper.tolerance < reading.jaw_width < gripper.max_width - gripper.tolerance
        return is_ajar and self.slip.has_closed

    def lag_at(self, force: float) -> float:
        """The following error that stands in for a force on an arm with no sensor."""
        stiffness = self.profile.limits.joint_stiffness
        if not stiffness or force * _LEVER < _LEAST_LAG * stiffness:
            why = f"a guard under {_LEAST_LAG * stiffness / _LEVER:.0f} N"
            self.require_wrench(why if stiffness else "without a joint_stiffness, a guard")
        return min(MAX_LAG, force * _LEVER / stiffness)

    def purchase(self) -> Purchase:
        if self.cup:
            return self.slip.seal(self.cup.feel(), self.state())
        return self.slip.purchase(self.state())

    def require_jaws(self) -> None:
        if self.profile.tool == "pad":
            raise Skill2RealError(ErrorCode.NOT_FITTED, f"{self._called} has no gripper")

    def require_wrench(self, call: str) -> None:
        if not self.info.has_wrench:
            why = f"{call} needs a force sensor, and {self._called} has none"
            raise Skill2RealError(ErrorCode.NOT_FITTED, why)

    def state(self, reading: Reading | None = None) -> RobotState:
        reading = reading or self.driver.read()
        force, torque = self.sensor.wrench(reading)
        width, widest = reading.jaw_width, self.profile.gripper.max_width
        if self.cup:  # as jaws of its diameter, which are shut while the vacuum is on
            widest = self.cup.suction.diameter
            width = 0.0 if self.cup.is_on else widest
        return RobotState(
            time=reading.time,
            tool=to_pose(self.kinematics.pose(reading.joints), self._frame),
            joints=reading.joints.tolist(),
            jaw_width=width,
            max_jaw_width=widest,
            force=to_vec3(force),
            torque=to_vec3(torque),
        )

    def force(self, reading: Reading) -> Array:
        return self.sensor.wrench(reading)[0]

    def load(self, reading: Reading) -> Array:
        """The force, and the torque about the tool point."""
        force, torque = self.sensor.wrench(reading)
        sensor, tool = (
            self.kinematics.pose(reading.joints, link)[:3, 3]
            for link in (self.profile.wrench_frame, "")
        )
        return np.array([force, torque + np.cross(sensor - tool, force)])

    def grip(self, width: float) -> Motion:
        """Move the jaws until they rest. An interruption leaves them going, to drop nothing."""
        start = reading = self.driver.read()
        if self.interlock.caution.mode == "plan":  # a task must get as far as its first path
            return Motion("blocked", self.state(reading))
        if self.cup:
            return self._switch(self.cup, width == 0, start)
        self.interlock.approve(self.doing(f"move the jaws to {width:.3f} m"))
        self.driver.grip(width)
        return self._jaws_at_rest(width, start)

    def await_jaws(self, width: float) -> Motion:
        """That were sent there during a motion."""
        if not self.has_width(width, reading := self.driver.read()):
            return self._jaws_at_rest(width, reading)
        self.slip.note_grip(motion := Motion("arrived", self.state(reading)))
        return motion

    def has_width(self, width: float, reading: Reading) -> bool:
        return abs(reading.jaw_width - width) < self.profile.gripper.tolerance

    def jaw_seconds(self, width: float) -> float:
        """That the jaws are expected to take to a width, at most."""
        return _JAW_DELAY + abs(self.driver.read().jaw_width - width) / self._jaw_speed

    def note_slow_jaws(self) -> None:
        self._jaw_speed /= 2

    def _jaws_at_rest(self, width: float, start: Reading) -> Motion:
        still, reading, tolerance = 0, start, self.profile.gripper.tolerance
        opens = width > start.jaw_width
        for ticks in count(1):  # a driver that stays `gripping` for too long raises
            self.interlock.raise_if_interrupted()
            before, reading = reading, self.driver.wait(TICK)
            self.enforce_limits(start, reading)
            still = still + 1 if abs(reading.jaw_width - before.jaw_width) < 2e-4 else 0
            # Closing jaws are always awaited, since their last millimetre may bring a load.
            is_there = opens and abs(reading.jaw_width - width) < tolerance / 2
            is_over = is_there or still >= _JAW_STILL_TICKS or ticks * TICK >= _JAW_TIME
            if is_over and not reading.gripping:
                break
        gap = reading.jaw_width - width
        outcome: Outcome = "contact" if gap > 0 else "blocked"
        there = self.has_width(width, reading)
        motion = Motion("arrived" if there else outcome, self.state(reading))
        self.slip.note_grip(motion)
        return motion

    def _switch(self, cup: Cup, on: bool, start: Reading) -> Motion:
        def tick() -> Reading:
            self.interlock.raise_if_interrupted()
            self.enforce_limits(start, reading := self.driver.wait(TICK))
            return reading

        self.interlock.approve(self.doing(f"turn the vacuum {in_words(on)}"))
        cup.switch(on, tick)
        motion = Motion("contact" if cup.holds else "arrived", self.state())
        self.slip.note_grip(motion)
        return motion

    def doing(self, words: str) -> str:
        """For the operator."""
        return f"{self.info.name}: {words}" if self.info.name else words

    def enforce_limits(self, start: Reading, now: Reading) -> None:
        """A motion that starts beyond a limit may still lead back within it."""
        cell, both = self.cell, (start, now)
        loads = [float(np.linalg.norm(self.force(reading))) for reading in both]
        stray = self.body.stray(cell.workspace, now.joints)
        haste = np.abs(now.velocities) / self.profile.limits.joint_speeds
        if loads[1] > max(cell.max_force, loads[0] + RELIEF):
            why = f"the wrist felt {loads[1]:.0f} N, and max_force is {cell.max_force:g}"
        elif stray > _STRAY and stray > self.body.stray(cell.workspace, start.joints) + _STRAY:
            why = f"the tool or the elbow is {stray:.3f} m outside the workspace"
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


def at_rest(reading: Reading) -> bool:
    return bool(np.abs(reading.velocities).max() < _REST_SPEED)
