"""The driver protocol over a vendor's drivers or the twin, where anything may be late or gone."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from rclpy.node import Node

from skill2real_ros.config import Cell
from skill2real_ros.core.cancellation import raise_if_cancelled
from skill2real_ros.core.driver import MAX_LAG, Array, Frame, Playback, Reading, Trajectory
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.ros.clients import START_UP
from skill2real_ros.ros.drivers.controllers import ArmController, GripperController
from skill2real_ros.ros.drivers.health import Health
from skill2real_ros.ros.drivers.pendant import Pendant
from skill2real_ros.ros.drivers.sensors import Sensors
from skill2real_ros.ros.drivers.wiring import Wiring

_FIRST_READING = 30.0  # seconds
_ANSWER = 2.0  # from a controller
_RECOVERY = 1.0  # for a stream to come back before a motion is refused
_SLOWEST = 0.1  # share of full speed to which a pendant may slow a motion
_STALL = 2.0  # seconds that an arm may stand still with its trajectory unfinished
_LONGEST_GAP = 0.25  # that counts between two readings; more is silence, which the watchdog judges
_CREEP = 2e-4  # radians that count as moving
_HOLD_TIME = 0.1
_HOLD_SPEED = 0.3  # rad/s
_JAWS_START = 0.25  # a Robotiq may report a stall before it has begun to move
_JAWS_DEADLINE = 5.0


@dataclass
class _Run:
    deadline: float
    joints: Array  # where the arm last moved to
    moved: float  # and when
    owed: bool  # the trajectory is long enough to show, and nothing has shown yet
    end: Array
    ended: float = np.inf  # the Unix time at which the controller was known to have finished


class LiveDriver:
    """Times are Unix seconds. Give it a node of its own: the streams keep an executor busy."""

    def __init__(self, node: Node, cell: Cell, mock: bool = False) -> None:
        if mock:  # it feels nothing: a UR's mock sends NaN for a wrench, and a Franka's sends none
            numb = cell.profile.model_copy(update={"wrench_topic": ""})
            cell = cell.model_copy(update={"profile": numb})
        self._cell = cell
        self.sensors = Sensors(node, cell, reliable=False, noisy=not mock)
        self._pendant = Pendant(cell.profile, self.sensors, mock)
        patience = max(_ANSWER, 4 * cell.watchdog.nodes)  # a cell on a busy machine lengthens both
        self.arm = ArmController(node, cell.profile, patience)
        self._gripper = GripperController(node, cell.profile.gripper, patience)
        self._health = Health(node, cell, self.sensors, self._pendant)
        # The cell's signals are the first arm's.
        self._wiring = None if cell.namespace else Wiring(node, cell, self.sensors, patience)
        self._run: _Run | None = None
        self._last: tuple[Trajectory, float] | None = None  # and the earliest that it can end
        self._recovery = _FIRST_READING  # drivers that are starting may speak, and then pause
        self._watched, self._looked = 0.0, time.monotonic()
        self._gripped = -np.inf  # when the jaws were last commanded
        self._second = cell.second_arm and LiveDriver(node, cell.second_arm, mock)
        self._all = [self, self._second] if self._second else [self]
        if self._second:
            self._second._all = self._all  # neither moves unless both are fit to

    def second_arm(self) -> "LiveDriver":
        assert self._second
        return self._second

    def brake(self) -> None:
        """Cancel whatever any arm does, from any thread."""
        for driver in self._all:
            driver.arm.brake.apply()

    def faults(self) -> list[Skill2RealError]:
        """Everything that forbids a motion now."""
        actions = [a for own in self._all for a in (own.arm.action, *own._gripper.actions)]
        absent = [action.name for action in actions if not action.ready()]
        why = "no controller offers {}; is it active?"
        missing = [Skill2RealError(ErrorCode.DRIVER_FAULT, why.format(name)) for name in absent]
        faults = [*missing, *self._unfit()]
        return sorted(faults, key=lambda fault: fault.code != ErrorCode.PROTECTIVE_STOP)

    def require_health(self, patience: float = _RECOVERY) -> None:
        deadline = time.monotonic() + patience
        while faults := self.faults():
            if time.monotonic() > deadline:
                raise faults[0]
            time.sleep(0.02)

    def description(self) -> str:
        urdf = self.sensors.description(START_UP)
        self.sensors.reading(-np.inf, _FIRST_READING)
        return urdf

    def read(self) -> Reading:
        age = self._cell.watchdog.sensors
        patience = age if self._run else age + self._recovery
        reading = self.sensors.reading(time.time() - age, patience)
        self._recovery = _RECOVERY
        return replace(reading, pace=self._pendant.pace)

    def wait(self, seconds: float) -> Reading:
        try:
            due = self.read().time + seconds
            reading = self.sensors.reading(due, seconds + self._cell.watchdog.sensors)
            if self._run and (fault := next(self._unfit(), None)):
                raise fault
            playback, pace = self._playback(reading), self._pendant.pace
            return replace(reading, playback=playback, gripping=self._gripping(), pace=pace)
        except Skill2RealError as error:
            raise self._root_cause(error) from None

    def follow(self, trajectory: Trajectory) -> None:
        self.require_health()
        raise_if_cancelled()  # a stop may have come meanwhile
        self._send(trajectory)
        now = self._clock()
        deadline = now + trajectory.duration / _SLOWEST + _ANSWER
        self._run = _Run(
            deadline,
            trajectory.positions[0],
            now,
            np.ptp(trajectory.positions, axis=0).max() > MAX_LAG / 4,
            trajectory.positions[-1],
        )

    def cancel(self) -> None:
        run, self._run = self._run, None
        if not self.arm.cancel(self._may_have_ended):
            # One point: the controller starts from where it has the arm.
            here = self.read().joints[None]
            gap = np.abs(here - run.end).max() if run else 0.0
            if gap <= MAX_LAG:  # or else the joint states are frozen, and the arm would leap back
                seconds = max(_HOLD_TIME, gap / _HOLD_SPEED)
                self._send(Trajectory(np.array([seconds]), here, np.zeros_like(here)))

    def grip(self, width: float) -> None:
        self._run = None
        self.require_health()
        raise_if_cancelled()
        self._gripper.grip(width)
        self._gripped = self._clock()

    def signal(self, name: str) -> bool:
        assert self._wiring
        return self._wiring.read(name)

    def set_signal(self, name: str, value: bool, despite_faults: bool = False) -> None:
        assert self._wiring
        if not despite_faults:
            self.require_health()
        raise_if_cancelled()
        self._wiring.send(name, value)

    def capture(self, camera: str) -> Frame:
        return self.sensors.frame(camera, time.time(), self._cell.watchdog.cameras)

    def _clock(self) -> float:
        """Seconds for which the arm was watched. A computer that pauses does not stall it."""
        before, self._looked = self._looked, time.monotonic()
        self._watched += min(self._looked - before, _LONGEST_GAP)
        return self._watched

    def _send(self, trajectory: Trajectory) -> None:
        self._last = trajectory, time.monotonic() + trajectory.duration
        self.arm.follow(trajectory, trajectory.max_lag)

    def _may_have_ended(self) -> bool:
        if not self._last or not self._pendant.pace:
            return False
        trajectory, earliest = self._last
        if time.monotonic() < earliest:
            return False
        joints = self.sensors.reading(-np.inf, 0).joints
        return bool(np.abs(joints - trajectory.positions[-1]).max() <= trajectory.max_lag)

    def _playback(self, reading: Reading) -> Playback:
        if not (run := self._run):
            return "done"
        playback, now = self.arm.playback(), self._clock()
        if np.abs(reading.joints - run.joints).max() > _CREEP:
            run.joints, run.moved, run.owed = reading.joints, now, False
        if playback == "done" and run.owed:
            why = "the controller finished a trajectory, and the joint states never changed"
            raise Skill2RealError(ErrorCode.STALE_SENSOR, why)
        run.ended = min(run.ended, time.time()) if playback == "done" else np.inf
        if reading.time > run.ended and np.abs(reading.joints - run.end).max() > 2 * MAX_LAG:
            why = "the controller finished a trajectory, and the joint states stopped short of it"
            raise Skill2RealError(ErrorCode.STALE_SENSOR, why)
        if playback == "running" and now - run.moved > _STALL:
            why = f"the controller took the trajectory, and the arm has stood for {_STALL:g} s"
            raise Skill2RealError(ErrorCode.MOTION_TIMEOUT, why)
        if playback == "running" and now > run.deadline:
            why = f"the arm runs at under {_SLOWEST:.0%} of the planned speed"
            raise Skill2RealError(ErrorCode.MOTION_TIMEOUT, why)
        return playback

    def _gripping(self) -> bool:
        elapsed, busy = self._clock() - self._gripped, self._gripper.busy()
        if busy and elapsed > _JAWS_DEADLINE:
            self._gripper.give_up()
            why = f"the gripper has not finished in {_JAWS_DEADLINE:g} s; is its controller active?"
            raise Skill2RealError(ErrorCode.MOTION_TIMEOUT, why)
        return busy or elapsed < _JAWS_START

    def _root_cause(self, error: Skill2RealError) -> Skill2RealError:
        """A stop of the arm's own may show first as an aborted goal, a pause or silence."""
        is_paused = error.code == ErrorCode.PROTECTIVE_STOP and not self._pendant.pace
        if error.code == ErrorCode.DRIVER_FAULT or is_paused:
            self.brake()
            time.sleep(0.1)
            with suppress(Skill2RealError):  # it takes this long to tell that it is silence
                self.sensors.reading(time.time(), self._cell.watchdog.sensors)
        return next((f for f in self._unfit() if f.code == ErrorCode.PROTECTIVE_STOP), error)

    def _unfit(self) -> Iterator[Skill2RealError]:
        return (fault for driver in self._all for fault in driver._health.faults())
