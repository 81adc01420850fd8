"""The driver protocol over the standard ROS 2 interfaces, for a simulator. See also `live.py`."""

from dataclasses import replace

import numpy as np
from rclpy.node import Node

from skill2real_ros.config import Cell
from skill2real_ros.core.driver import Frame, Reading, Trajectory
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.ros.clients import START_UP, Service
from skill2real_ros.ros.conversions import to_seconds
from skill2real_ros.ros.drivers.controllers import ArmController, GripperController
from skill2real_ros.ros.drivers.sensors import Sensors
from skill2real_ros.ros.drivers.stepping import DirectService
from skill2real_ros.srv import SimCapture, SimSignal, SimStep

_PATIENCE = 10.0  # wall seconds
_BUSY = 60.0  # between motions, while it may be loading a scene
_HOLD_TIME = 0.002


class RosDriver:
    """In lockstep it asks the simulator for each step and each image. Otherwise it listens."""

    def __init__(self, node: Node, cell: Cell, lockstep: bool) -> None:
        self._sensors = Sensors(node, cell, reliable=lockstep)
        self.arm = ArmController(node, cell.profile, _PATIENCE)
        self._gripper = GripperController(node, cell.profile.gripper, _PATIENCE)
        self._step = DirectService(node, SimStep, "sim/step") if lockstep else None
        self._capture = Service(node, SimCapture, "sim/capture") if lockstep else None
        self._signal = Service(node, SimSignal, "sim/signal")  # last, so that it greets for all
        self._silence: Skill2RealError | None = None  # with which the latest wait ended
        self._second = cell.second_arm and RosDriver(node, cell.second_arm, lockstep)

    def second_arm(self) -> "RosDriver":
        assert self._second
        return self._second

    def description(self) -> str:
        return self._sensors.description(START_UP)

    def read(self) -> Reading:
        return self._advance(0.0, _BUSY)

    def wait(self, seconds: float) -> Reading:
        try:
            reading = self._advance(seconds, _PATIENCE + 2 * seconds)
        except Skill2RealError as error:
            self._silence = error if error.code == ErrorCode.UNAVAILABLE else None
            raise
        playback = self.arm.playback()
        # In real time a goal begins when it arrives, which the clock cannot tell.
        return reading if self._step else replace(reading, playback=playback)

    def follow(self, trajectory: Trajectory) -> None:
        self.arm.follow(trajectory, None if self._step else trajectory.max_lag)

    def cancel(self) -> None:
        silence, self._silence = self._silence, None
        if silence:  # this would not be answered either
            self.arm.brake.apply()
            raise silence
        if not self.arm.cancel():
            here = np.tile(self.read().joints, (2, 1))
            self.follow(Trajectory(np.array([0.0, _HOLD_TIME]), here, np.zeros_like(here)))

    def grip(self, width: float) -> None:
        self._gripper.grip(width)

    def signal(self, name: str) -> bool:
        self._signal.greet()
        return self._signal.call(SimSignal.Request(name=name), _PATIENCE).value

    def set_signal(self, name: str, value: bool, despite_faults: bool = False) -> None:
        self._signal.greet()
        self._signal.call(SimSignal.Request(name=name, write=True, value=value), _PATIENCE)

    def capture(self, camera: str) -> Frame:
        if self._capture is None:
            return self._sensors.frame(camera, self.read().time, _PATIENCE)
        self._signal.greet()
        stamp = self._capture.call(SimCapture.Request(camera=camera)).stamp
        return self._sensors.frame(camera, to_seconds(stamp), _PATIENCE)

    def _advance(self, seconds: float, patience: float) -> Reading:
        if self._step is None:
            due = self._sensors.reading(-np.inf, _PATIENCE).time + seconds
        else:
            self._signal.greet()
            due = to_seconds(self._step.call(SimStep.Request(seconds=seconds), patience).stamp)
        return self._sensors.reading(due, _PATIENCE + 2 * seconds)
