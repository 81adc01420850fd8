"""Running trajectories and the gripper under guard, and judging the outcome from the sensors."""

import threading
from collections.abc import Callable
from typing import Literal

import numpy as np

from skill2real_ros.api.types import Motion, RobotState
from skill2real_ros.cancellation import raise_if_cancelled
from skill2real_ros.config import Cell
from skill2real_ros.driver import Array, Driver, Reading, Trajectory
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.geometry import separation, to_pose, to_vec3
from skill2real_ros.motion.kinematics import Kinematics

Outcome = Literal["arrived", "contact", "blocked"]

_GRAVITY = np.array([0.0, 0.0, -9.81])
_TICK = 0.02  # seconds between looks at the sensors
_TOUCH_TICK = 0.01
_SETTLE_TIME = 0.5
_REST_SPEED = 0.02  # rad/s
_MAX_LAG = 0.12  # radians behind the trajectory before the arm counts as blocked
_ARRIVED = (0.004, 0.03)  # metres, radians
_RELIEF = 5.0  # newtons above a starting load that a retreat from contact may add
_JAW_TIME = 2.0
_JAW_STILL_TICKS = 5


class Arm:
    def __init__(self, driver: Driver, kinematics: Kinematics, cell: Cell) -> None:
        self._driver = driver
        self._kinematics = kinematics
        self._cell = cell
        self._bias = np.zeros(6)
        self.stopped = threading.Event()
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

    def raise_if_interrupted(self) -> None:
        if self.stopped.is_set():
            raise Skill2RealError(ErrorCode.STOPPED, "the robot was stopped; resume it to move")
        raise_if_cancelled()

    def follow(
        self, trajectory: Trajectory, max_force: float, touch: float | None = None
    ) -> Motion:
        """Run a trajectory until it ends, the force passes `max_force` or changes by `touch`."""
        start = self._driver.read()
        resting = self._wrench(start)[0]
        ceiling = max(max_force, float(np.linalg.norm(resting)) + _RELIEF)

        def touched(reading: Reading) -> bool:
            force = self._wrench(reading)[0]
            changed = touch is not None and np.linalg.norm(force - resting) > touch
            return bool(changed or np.linalg.norm(force) > ceiling)

        self.raise_if_interrupted()
        try:
            self._driver.follow(trajectory)
            outcome = self._watch(trajectory, start, touched, _TOUCH_TICK if touch else _TICK)
        except BaseException as error:
            self._driver.cancel()
            if isinstance(error, Skill2RealError) and error.code in (
                ErrorCode.CANCELLED,
                ErrorCode.STOPPED,
            ):
                self._come_to_rest()
            raise
        if outcome != "arrived":
            self._driver.cancel()
            self._come_to_rest()
        return Motion(outcome, self.state(self._driver.read()))

    def grip(self, width: float) -> Motion:
        """Move the jaws until they rest. An interruption leaves them going, to drop nothing."""
        self.raise_if_interrupted()
        reading = self._driver.read()
        self._driver.grip(width)
        still = 0
        for _ in range(round(_JAW_TIME / _TICK)):
            self.raise_if_interrupted()
            before, reading = reading, self._driver.wait(_TICK)
            still = still + 1 if abs(reading.jaw_width - before.jaw_width) < 2e-4 else 0
            if still >= _JAW_STILL_TICKS:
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
        goal = self._kinematics.pose(trajectory.positions[-1])
        while True:
            self.raise_if_interrupted()
            reading = self._driver.wait(tick)
            elapsed = round(reading.time - start.time, 6)
            if touched(reading):
                return "contact"
            due = [np.interp(elapsed, trajectory.times, joint) for joint in trajectory.positions.T]
            if np.abs(due - reading.joints).max() > _MAX_LAG:
                return "blocked"
            if elapsed >= trajectory.duration:
                distance, angle = separation(self._kinematics.pose(reading.joints), goal)
                there = distance < _ARRIVED[0] and angle < _ARRIVED[1]
                if (there and _at_rest(reading)) or elapsed > trajectory.duration + _SETTLE_TIME:
                    return "arrived" if there else "blocked"

    def _come_to_rest(self) -> None:
        for _ in range(round(_SETTLE_TIME / _TICK)):
            if _at_rest(self._driver.wait(_TICK)):
                return

    def _sensor_rotation(self, reading: Reading) -> Array:
        return self._kinematics.pose(reading.joints, self._cell.profile.wrench_frame)[:3, :3]

    def _wrench(self, reading: Reading) -> tuple[Array, Array]:
        force, torque = (reading.wrench - self._bias).reshape(2, 3) @ self._sensor_rotation(
            reading
        ).T
        return force - _GRAVITY * self._cell.profile.hand_mass, torque


def _at_rest(reading: Reading) -> bool:
    return bool(np.abs(reading.velocities).max() < _REST_SPEED)
