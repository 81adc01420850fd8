"""Running trajectories and the gripper under guard, and judging the outcome from the sensors."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Literal

import numpy as np

from skill2real_ros.api.types import Motion, RobotState
from skill2real_ros.config import Cell
from skill2real_ros.driver import MAX_LAG, Array, Driver, Playback, Reading, Trajectory
from skill2real_ros.errors import FAULTS, ErrorCode, Skill2RealError
from skill2real_ros.geometry import separation, to_pose, to_vec3
from skill2real_ros.motion.interlock import Interlock
from skill2real_ros.motion.kinematics import Kinematics

Outcome = Literal["arrived", "contact", "blocked"]

_GRAVITY = np.array([0.0, 0.0, -9.81])
_TICK = 0.02  # seconds between looks at the sensors
_TOUCH_TICK = 0.01
_LIVE_TICK = 0.004
_SETTLE_TIME = 0.5
_REST_SPEED = 0.02  # rad/s
_RELIEF = 5.0  # newtons above a starting load that a retreat from contact may add
_JAW_TIME = 2.0
_JAW_STILL_TICKS = 5
_MAX_START_GAP = 0.02  # radians between the arm and the start of its trajectory
_OVERSPEED = 1.5  # times a joint's limit
_STRAY = 0.03  # metres beyond the workspace


class Arm:
    def __init__(
        self, driver: Driver, kinematics: Kinematics, cell: Cell, interlock: Interlock
    ) -> None:
        self._driver = driver
        self._kinematics = kinematics
        self._cell = cell
        self._bias = np.zeros(6)
        self._interlock = interlock
        self._live = interlock.caution.live
        self.tare()

    def tare(self) -> None:
        """Take the present wrench, less the hand's weight, as the sensor's bias."""
        reading = self._driver.read()
        weight = self._sensor_rotation(reading).T @ _GRAVITY * self._cell.profile.hand_mass
        self._bias = reading.wrench - np.concatenate([weight, np.zeros(3)])

    def state(self, reading: Reading) -> RobotState:
        force, torque = self._wrench(reading)
        return RobotState(
            time=reading.time,
            tool=to_pose(self._kinematics.pose(reading.joints), self._cell.profile.base_frame),
            joints=reading.joints.tolist(),
            jaw_width=reading.jaw_width,
            max_jaw_width=self._cell.profile.gripper.max_width,
            force=to_vec3(force),
            torque=to_vec3(torque),
        )

    def follow(
        self, trajectory: Trajectory, max_force: float, touch: float | None = None
    ) -> Motion:
        """Run a trajectory until it ends, the force passes `max_force` or changes by `touch`."""
        end = self._kinematics.pose(trajectory.positions[-1])[:3, 3]
        self._interlock.approve(
            "move to ({:.3f}, {:.3f}, {:.3f}) in {:.1f} s".format(*end, trajectory.duration)
        )
        start = self._driver.read()
        if self._live and np.abs(start.joints - trajectory.positions[0]).max() > _MAX_START_GAP:
            raise Skill2RealError(
                ErrorCode.DRIVER_FAULT, "the arm moved after its path was planned"
            )
        resting = self._wrench(start)[0]
        ceiling = max(max_force, float(np.linalg.norm(resting)) + _RELIEF)

        def touched(reading: Reading) -> bool:
            force = self._wrench(reading)[0]
            if self._live:
                self._enforce_limits(start, reading)
            changed = touch is not None and np.linalg.norm(force - resting) > touch
            return bool(changed or np.linalg.norm(force) > ceiling)

        tick = _LIVE_TICK if self._live else _TOUCH_TICK if touch else _TICK
        try:
            self._driver.follow(trajectory)
            outcome = self._watch(trajectory, start, touched, tick)
        except BaseException as error:
            # A failure to stop matters more than a request to, and less than the fault behind it.
            is_fault = isinstance(error, Skill2RealError) and error.code in FAULTS
            with suppress(*[Skill2RealError] if is_fault else []):
                self._halt()
            if is_fault and (cause := self._interlock.cause):  # the stop's own cancel came first
                raise Skill2RealError(cause.code, cause.message) from error
            raise
        if outcome != "arrived":
            self._halt()
        reading = self._driver.read()
        if self._live:
            self._enforce_limits(start, reading)
        return Motion(outcome, self.state(reading))

    def grip(self, width: float) -> Motion:
        """Move the jaws until they rest. An interruption leaves them going, to drop nothing."""
        reading = self._driver.read()
        if self._interlock.caution.mode == "plan":  # a task must get as far as its first path
            return Motion("blocked", self.state(reading))
        self._interlock.approve(f"move the jaws to {width:.3f} m")
        self._driver.grip(width)
        still = 0
        for ticks in count(1):  # a driver that stays `gripping` for too long raises
            self._interlock.raise_if_interrupted()
            before, reading = reading, self._driver.wait(_TICK)
            still = still + 1 if abs(reading.jaw_width - before.jaw_width) < 2e-4 else 0
            if not reading.gripping and (still >= _JAW_STILL_TICKS or ticks * _TICK >= _JAW_TIME):
                break
        gap = reading.jaw_width - width
        outcome: Outcome = "contact" if gap > 0 else "blocked"
        there = abs(gap) < self._cell.profile.gripper.tolerance
        return Motion("arrived" if there else outcome, self.state(reading))

    def _watch(
        self,
        trajectory: Trajectory,
        start: Reading,
        touched: Callable[[Reading], bool],
        tick: float,
    ) -> Outcome:
        goal, ended = self._kinematics.pose(trajectory.positions[-1]), trajectory.duration
        while True:
            self._interlock.raise_if_interrupted()
            reading = self._driver.wait(tick)
            elapsed = round(reading.time - start.time, 6)
            if touched(reading):
                return "contact"
            playback = reading.playback or _by_the_clock(trajectory, elapsed, reading.joints)
            if playback == "lagging":
                return "blocked"
            if playback == "running":
                ended = max(ended, elapsed)
                continue
            errors = separation(self._kinematics.pose(reading.joints), goal)
            there = np.less(errors, self._cell.profile.arrival).all()
            if (there and _at_rest(reading)) or elapsed > ended + _SETTLE_TIME:
                return "arrived" if there else "blocked"

    def _enforce_limits(self, start: Reading, now: Reading) -> None:
        """A motion that starts beyond a limit may still lead back within it."""
        cell, both = self._cell, (start, now)
        loads = [float(np.linalg.norm(self._wrench(reading)[0])) for reading in both]
        strays = [cell.workspace.excess(self._kinematics.pose(r.joints)[:3, 3]) for r in both]
        haste = np.abs(now.velocities) / cell.profile.limits.joint_speeds
        if loads[1] > max(cell.max_force, loads[0] + _RELIEF):
            why = f"the wrist felt {loads[1]:.0f} N, and max_force is {cell.max_force:g}"
        elif strays[1] > strays[0] + _STRAY:
            why = f"the tool is {strays[1]:.3f} m outside the workspace"
        elif haste.max() > _OVERSPEED:
            why = f"{cell.profile.joints[haste.argmax()]} ran at {haste.max():.1f} times its limit"
        else:
            return
        raise Skill2RealError(ErrorCode.LIMIT_EXCEEDED, why)

    def _halt(self) -> None:
        self._driver.cancel()
        for _ in range(round(_SETTLE_TIME / _TICK)):
            if _at_rest(self._driver.wait(_TICK)):
                return
        if self._live and np.abs(self._driver.read().velocities).max() > 5 * _REST_SPEED:
            raise Skill2RealError(ErrorCode.DRIVER_FAULT, "the arm still moves after a cancel")

    def _sensor_rotation(self, reading: Reading) -> Array:
        return self._kinematics.pose(reading.joints, self._cell.profile.wrench_frame)[:3, :3]

    def _wrench(self, reading: Reading) -> tuple[Array, Array]:
        force, torque = (reading.wrench - self._bias).reshape(2, 3) @ self._sensor_rotation(
            reading
        ).T
        return force - _GRAVITY * self._cell.profile.hand_mass, torque


def _by_the_clock(trajectory: Trajectory, elapsed: float, joints: Array) -> Playback:
    due = [np.interp(elapsed, trajectory.times, joint) for joint in trajectory.positions.T]
    if np.abs(due - joints).max() > MAX_LAG:
        return "lagging"
    return "done" if elapsed >= trajectory.duration else "running"


def _at_rest(reading: Reading) -> bool:
    return bool(np.abs(reading.velocities).max() < _REST_SPEED)
