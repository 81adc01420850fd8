"""The simulator's actions. They behave as the vendors' controllers do."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future
from scipy.interpolate import CubicHermiteSpline

from control_msgs.action import FollowJointTrajectory
from skill2real_ros.config import Profile
from skill2real_ros.core.driver import Array, Trajectory
from skill2real_ros.ros.conversions import to_seconds
from skill2real_ros.sim.simulator import SimulatedArm

_ASTRAY = "Aborted due to path tolerance violation"
_SHORT = "Aborted due to goal_time_tolerance exceeding"


@dataclass
class _Ending:
    goal: Any
    transition: Callable[[], None]
    result: Any
    due: float  # when it is reported


class Controller(ABC):
    """One goal at a time: a new one aborts the last. Everything runs on the executor's thread."""

    def __init__(
        self, node: Node, kind: Any, name: str, arm: SimulatedArm, profile: Profile
    ) -> None:
        self._node = node
        self._arm = arm
        self._profile = profile
        self._goal: Any = None
        self.inactive = False  # it rejects every goal
        self.hung = False  # it takes goals, and neither runs nor ends them
        self.report_period = 0.0  # seconds; ros2_control tells of a goal's end only on a timer
        self._accepted = 0.0
        self._ending: _Ending | None = None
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
        if self._goal and not self.hung and self._done():
            self._end(self._goal.succeed if self._succeeded() else self._goal.abort, "")
        if self._ending and self._arm.time >= self._ending.due:
            self._report()

    def abort(self, reason: str) -> None:
        if self._goal:
            self._end(self._goal.abort, reason)

    def hold(self) -> None:
        """Stop where it is, if it has a goal."""
        if self._goal:
            self._hold()

    def _succeeded(self) -> bool:
        return True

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
        if fault := "the controller is inactive" if self.inactive else self._fault(request):
            self._node.get_logger().error(f"rejected a goal: {fault}")
            return GoalResponse.REJECT
        return GoalResponse.ACCEPT

    def _on_accepted(self, goal: Any) -> None:
        self.abort("replaced by a new goal")
        self._report()
        self._goal, self._accepted = goal, self._arm.time
        self._results[bytes(goal.goal_id.uuid)] = Future(executor=self._node.executor)
        if not self.hung:
            self._start(goal.request)
        goal.execute()

    def _on_cancel(self, goal: Any) -> CancelResponse:
        if (ending := self._ending) and goal == ending.goal:
            # As ros2_control: nothing is held, and the goal stays open until the next one comes.
            ending.transition, ending.due = goal.canceled, math.inf
            return CancelResponse.ACCEPT
        if goal != self._goal or self.hung:
            return CancelResponse.REJECT
        self._hold()
        self._end(goal.canceled, "")
        return CancelResponse.ACCEPT

    def _end(self, transition: Callable[[], None], failure: str) -> None:
        goal, self._goal = self._goal, None
        self._ending = _Ending(goal, transition, self._result(failure), self._arm.time)
        if self.report_period:
            self._ending.due += (self._accepted - self._arm.time) % self.report_period
        else:
            self._report()

    def _report(self) -> None:
        ending, self._ending = self._ending, None
        if ending:
            self._results[bytes(ending.goal.goal_id.uuid)].set_result(ending)

    async def _execute(self, goal: Any) -> Any:
        ending = await self._results[bytes(goal.goal_id.uuid)]
        del self._results[bytes(goal.goal_id.uuid)]
        ending.transition()
        return ending.result


class TrajectoryController(Controller):
    """Of a goal's tolerances, it checks those of position and of time."""

    def __init__(self, node: Node, arm: SimulatedArm, profile: Profile) -> None:
        super().__init__(node, FollowJointTrajectory, profile.trajectory_action, arm, profile)
        self.pace = 1.0  # its speed scaling
        self._rest: Trajectory | None = None  # what was left of the goal at `_since`
        self._since = 0.0
        self.goal_tolerance = math.inf  # radians, unless a goal has its own
        self._on_path = self._at_goal = np.full(len(profile.joints), np.inf)
        self._goal_time = self._overdue = math.inf

    def scale(self, pace: float) -> None:
        """As a speed slider. At 0 the goal is kept, and it goes on when that is raised again."""
        played, was, self.pace = (self._arm.time - self._since) * self.pace, self.pace, pace
        if self._goal and self._rest and not self.hung and pace != was:
            rest = self._rest
            played = min(played, rest.duration - 1e-3)
            times = np.append(played, rest.times[rest.times > played + 1e-6])
            curve = CubicHermiteSpline(rest.times, rest.positions, rest.velocities)
            self._play(Trajectory(times - played, curve(times), curve(times, 1)))

    def update(self) -> None:
        if self._goal and not self.hung and (violation := self._violation()):
            self._hold()
            self.abort(violation)
        super().update()

    def _violation(self) -> str:
        if not self._is_played():
            return _ASTRAY * self._is_outside(self._on_path)
        self._overdue = min(self._overdue, self._arm.time + self._goal_time)
        return _SHORT * (self._arm.time > self._overdue and self._is_outside(self._at_goal))

    def _is_played(self) -> bool:
        return self.pace > 0 and self._arm.servos.finished

    def _is_outside(self, tolerances: Array) -> bool:
        servos = self._arm.servos
        return bool((np.abs(servos.reference - servos.joints) > tolerances).any())

    def _tolerances(self, limits: Any, default: float) -> Array:
        """0 keeps the default, and -1 removes it."""
        given = {limit.name: limit.position for limit in limits}
        values = np.array([given.get(name) or default for name in self._profile.joints])
        return np.where(values < 0, np.inf, values)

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
            positions = np.vstack([self._arm.read().joints, positions])
            velocities = np.vstack([np.zeros(len(order)), velocities])
        self._on_path = self._tolerances(request.path_tolerance, math.inf)
        self._at_goal = self._tolerances(request.goal_tolerance, self.goal_tolerance)
        self._goal_time = max(to_seconds(request.goal_time_tolerance), 0) or math.inf
        self._overdue = math.inf
        self._play(Trajectory(times, positions, velocities))

    def _play(self, rest: Trajectory) -> None:
        self._rest, self._since = rest, self._arm.time
        if pace := self.pace:
            self._arm.follow(Trajectory(rest.times / pace, rest.positions, rest.velocities * pace))
        else:
            self._hold()

    def _hold(self) -> None:
        self._arm.cancel()

    def _done(self) -> bool:
        return self._is_played() and not self._is_outside(self._at_goal)

    def _result(self, failure: str) -> Any:
        kind = FollowJointTrajectory.Result
        codes = {
            "": kind.SUCCESSFUL,
            _ASTRAY: kind.PATH_TOLERANCE_VIOLATED,
            _SHORT: kind.GOAL_TOLERANCE_VIOLATED,
        }
        return kind(error_code=codes.get(failure, kind.INVALID_GOAL), error_string=failure)
