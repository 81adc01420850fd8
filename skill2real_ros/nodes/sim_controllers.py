"""The simulator's two actions. They behave as ros2_control's controllers do."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future

from control_msgs.action import FollowJointTrajectory, GripperCommand
from skill2real_ros.config import Profile
from skill2real_ros.driver import Trajectory
from skill2real_ros.ros.conversions import to_seconds
from skill2real_ros.sim.simulator import Simulator

_STALL_SECONDS = 0.1


class _Controller(ABC):
    """One goal at a time: a new one aborts the last. Everything runs on the executor's thread."""

    def __init__(
        self, node: Node, kind: Any, name: str, simulator: Simulator, profile: Profile
    ) -> None:
        self._node = node
        self._simulator = simulator
        self._profile = profile
        self._goal: Any = None
        self._results: dict[bytes, Future] = {}
        ActionServer(
            node,
            kind,
            name,
            self._execute,
            callback_group=ReentrantCallbackGroup(),
            goal_callback=self._on_goal,
            handle_accepted_callback=self._on_accepted,
            cancel_callback=self._on_cancel,
        )

    def update(self) -> None:
        """Call after time has passed."""
        if self._goal and self._done():
            self._end(self._goal.succeed, "")

    def abort(self, reason: str) -> None:
        if self._goal:
            self._end(self._goal.abort, reason)

    @abstractmethod
    def _fault(self, request: Any) -> str: ...

    @abstractmethod
    def _start(self, request: Any) -> None: ...

    @abstractmethod
    def _hold(self) -> None: ...

    @abstractmethod
    def _done(self) -> bool: ...

    @abstractmethod
    def _result(self, failure: str) -> Any: ...

    def _on_goal(self, request: Any) -> GoalResponse:
        if fault := self._fault(request):
            self._node.get_logger().error(f"rejected a goal: {fault}")
            return GoalResponse.REJECT
        return GoalResponse.ACCEPT

    def _on_accepted(self, goal: Any) -> None:
        self.abort("replaced by a new goal")
        self._goal = goal
        self._results[bytes(goal.goal_id.uuid)] = Future(executor=self._node.executor)
        self._start(goal.request)
        goal.execute()

    def _on_cancel(self, goal: Any) -> CancelResponse:
        if goal != self._goal:
            return CancelResponse.REJECT
        self._hold()
        self._end(goal.canceled, "")
        return CancelResponse.ACCEPT

    def _end(self, transition: Callable[[], None], failure: str) -> None:
        goal, self._goal = self._goal, None
        self._results[bytes(goal.goal_id.uuid)].set_result((transition, self._result(failure)))

    async def _execute(self, goal: Any) -> Any:
        transition, result = await self._results[bytes(goal.goal_id.uuid)]
        del self._results[bytes(goal.goal_id.uuid)]
        transition()
        return result


class TrajectoryController(_Controller):
    """Tolerances in a goal are not checked, which is the real controller's default."""

    def __init__(self, node: Node, simulator: Simulator, profile: Profile) -> None:
        super().__init__(node, FollowJointTrajectory, profile.trajectory_action, simulator, profile)

    def _fault(self, request: Any) -> str:
        names, points = request.trajectory.joint_names, request.trajectory.points
        times = [to_seconds(point.time_from_start) for point in points]
        if sorted(names) != sorted(self._profile.joints):
            return f"the joints must be {self._profile.joints}, in any order"
        if not points or times[0] < 0 or np.any(np.diff(times) <= 0) or times[-1] > 600:
            return "the points' times must rise, and end within 600 s"
        lengths = {(len(point.positions), len(point.velocities)) for point in points}
        if lengths not in ({(len(names), 0)}, {(len(names), len(names))}):
            return "every point needs one position a joint, and all or none need velocities"
        if not np.isfinite([[*point.positions, *point.velocities] for point in points]).all():
            return "it contains a NaN or an infinity"
        return "the last point is not at rest" if any(points[-1].velocities) else ""

    def _start(self, request: Any) -> None:
        names, points = request.trajectory.joint_names, request.trajectory.points
        order = [names.index(name) for name in self._profile.joints]
        times = np.array([to_seconds(point.time_from_start) for point in points])
        positions = np.array([point.positions for point in points])[:, order]
        velocities = np.array([p.velocities or [0.0] * len(order) for p in points])[:, order]
        if times[0] > 0 or len(points) == 1:
            times = np.append(0.0, np.maximum(times, 1e-3 if len(points) == 1 else 0))
            positions = np.vstack([self._simulator.read().joints, positions])
            velocities = np.vstack([np.zeros(len(order)), velocities])
        self._simulator.follow(Trajectory(times, positions, velocities))

    def _hold(self) -> None:
        self._simulator.cancel()

    def _done(self) -> bool:
        return self._simulator.servos.finished

    def _result(self, failure: str) -> Any:
        kind = FollowJointTrajectory.Result
        code = kind.INVALID_GOAL if failure else kind.SUCCESSFUL
        return kind(error_code=code, error_string=failure)


class GripperController(_Controller):
    """Positions are those of the profile's first gripper joint. A stall counts as success."""

    def __init__(self, node: Node, simulator: Simulator, profile: Profile) -> None:
        super().__init__(node, GripperCommand, profile.gripper.action, simulator, profile)
        self._joint = next(iter(profile.gripper.joints))
        self._last_moved = (0.0, 0.0)  # time and width

    def _fault(self, request: Any) -> str:
        width = self._profile.gripper.width({self._joint: request.command.position})
        return "" if 0 <= width <= self._profile.gripper.max_width + 1e-9 else "it is out of range"

    def _start(self, request: Any) -> None:
        self._simulator.grip(self._profile.gripper.width({self._joint: request.command.position}))
        self._last_moved = (self._simulator.time, self._simulator.servos.jaw_width)

    def _hold(self) -> None:
        self._simulator.grip(self._simulator.servos.jaw_width)

    def _done(self) -> bool:
        now, width = self._simulator.time, self._simulator.servos.jaw_width
        if abs(width - self._last_moved[1]) > 5e-4:
            self._last_moved = (now, width)
        return now - self._last_moved[0] > _STALL_SECONDS

    def _result(self, failure: str) -> Any:
        servos, gripper = self._simulator.servos, self._profile.gripper
        reached = abs(servos.jaw_width - servos.jaw_command) < gripper.tolerance
        position = gripper.positions(servos.jaw_width)[self._joint]
        return GripperCommand.Result(position=position, reached_goal=reached, stalled=not reached)
