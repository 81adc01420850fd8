"""The driver protocol over the standard ROS 2 interfaces that arm and camera drivers offer."""

from typing import Any

import numpy as np
from action_msgs.msg import GoalStatus
from builtin_interfaces.msg import Duration
from rclpy.node import Node
from trajectory_msgs.msg import JointTrajectoryPoint

from control_msgs.action import FollowJointTrajectory, GripperCommand
from skill2real_ros.config import Cell
from skill2real_ros.driver import Frame, Reading, Trajectory
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.ros.clients import START_UP, Action, Service, wait_for
from skill2real_ros.ros.conversions import to_seconds, to_stamp
from skill2real_ros.ros.sensors import Sensors
from skill2real_ros.srv import SimCapture, SimStep

_PATIENCE = 10.0  # wall seconds
_HOLD_TIME = 0.002


class RosDriver:
    """In lockstep it asks the simulator for each step and each image. Otherwise it listens."""

    def __init__(self, node: Node, cell: Cell, lockstep: bool) -> None:
        self._profile = cell.profile
        self._sensors = Sensors(node, cell, reliable=lockstep)
        self._arm = Action(node, FollowJointTrajectory, cell.profile.trajectory_action)
        self._gripper = Action(node, GripperCommand, cell.profile.gripper.action)
        self._step = Service(node, SimStep, "sim/step") if lockstep else None
        self._capture = Service(node, SimCapture, "sim/capture") if lockstep else None
        self._goal: Any = None
        self._result: Any = None

    def description(self) -> str:
        return self._sensors.description(START_UP)

    def read(self) -> Reading:
        return self._advance(0.0)

    def wait(self, seconds: float) -> Reading:
        reading = self._advance(seconds)
        ending = self._result.result() if self._result and self._result.done() else None
        if ending and ending.status != GoalStatus.STATUS_SUCCEEDED:
            self._result = None
            reason = ending.result.error_string or "cancelled by another client"
            raise Skill2RealError(ErrorCode.DRIVER_FAULT, f"the controller gave up: {reason}")
        return reading

    def follow(self, trajectory: Trajectory) -> None:
        goal = FollowJointTrajectory.Goal()
        goal.trajectory.joint_names = self._profile.joints
        goal.trajectory.points = [
            JointTrajectoryPoint(
                positions=positions.tolist(),
                velocities=velocities.tolist(),
                time_from_start=to_stamp(time, Duration),
            )
            for time, positions, velocities in zip(*vars(trajectory).values(), strict=True)
        ]
        self._result = None
        self._goal = _accepted(self._arm, goal)
        self._result = self._goal.get_result_async()

    def cancel(self) -> None:
        goal, self._goal, self._result = self._goal, None, None
        if goal and wait_for(goal.cancel_goal_async(), _PATIENCE, self._arm.name).goals_canceling:
            return
        # A finished trajectory keeps pressing toward its last point. Replace it.
        here = np.tile(self.read().joints, (2, 1))
        self.follow(Trajectory(np.array([0.0, _HOLD_TIME]), here, np.zeros_like(here)))

    def grip(self, width: float) -> None:
        goal = GripperCommand.Goal()
        goal.command.position = next(iter(self._profile.gripper.positions(width).values()))
        _accepted(self._gripper, goal)

    def capture(self, camera: str) -> Frame:
        if self._capture is None:
            return self._sensors.frame(camera, self.read().time, _PATIENCE)
        stamp = self._capture.call(SimCapture.Request(camera=camera)).stamp
        return self._sensors.frame(camera, to_seconds(stamp), _PATIENCE)

    def _advance(self, seconds: float) -> Reading:
        if self._step is None:
            due = self._sensors.reading(-np.inf, _PATIENCE).time + seconds
        else:
            due = to_seconds(self._step.call(SimStep.Request(seconds=seconds)).stamp)
        return self._sensors.reading(due, _PATIENCE + 2 * seconds)


def _accepted(action: Action, goal: Any) -> Any:
    handle = action.send(goal)
    if not handle.accepted:
        raise Skill2RealError(ErrorCode.DRIVER_FAULT, f"{action.name} rejected the goal")
    return handle
