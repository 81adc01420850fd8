"""Clients of the arm's trajectory controller and of its gripper's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from action_msgs.msg import GoalStatus
from action_msgs.srv import CancelGoal
from builtin_interfaces.msg import Duration
from rclpy.node import Node
from trajectory_msgs.msg import JointTrajectoryPoint

from control_msgs.action import FollowJointTrajectory
from control_msgs.msg import JointTolerance
from skill2real_ros.config import Gripper, Profile
from skill2real_ros.core.cancellation import raise_if_cancelled
from skill2real_ros.core.driver import Playback, Trajectory
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.ros.clients import Action, LoneAction, wait_for
from skill2real_ros.ros.conversions import to_stamp
from skill2real_ros.ros.grippers.kind import gripper_kind

_UNCHECKED = -1.0  # as a tolerance; 0 would keep the controller's own
_GOAL_TIME = 0.5  # seconds; with none, a controller presses toward its last point for ever
_LAGGING = (
    FollowJointTrajectory.Result.PATH_TOLERANCE_VIOLATED,
    FollowJointTrajectory.Result.GOAL_TOLERANCE_VIOLATED,
)


class Brake:
    """Cancels every goal of a controller, whoever sent it. It may be used from any thread."""

    def __init__(self, node: Node, action: str) -> None:
        self._client = node.create_client(CancelGoal, f"{action}/_action/cancel_goal")

    def ready(self) -> bool:
        return self._client.service_is_ready()

    def apply(self) -> Any:
        """Returns a future at once."""
        return self._client.call_async(CancelGoal.Request())


class ArmController:
    def __init__(self, node: Node, profile: Profile, patience: float) -> None:
        self.brake = Brake(node, profile.trajectory_action)  # first, so the action greets for both
        self.action = LoneAction(node, FollowJointTrajectory, profile.trajectory_action)
        self._joints = profile.joints
        self._patience = patience
        self._result: Any = None

    def follow(self, trajectory: Trajectory, max_lag: float | None = None) -> None:
        goal = FollowJointTrajectory.Goal()
        goal.trajectory.joint_names = self._joints
        goal.trajectory.points = [
            JointTrajectoryPoint(
                positions=positions.tolist(),
                velocities=velocities.tolist(),
                time_from_start=to_stamp(time, Duration),
            )
            for time, positions, velocities in zip(
                trajectory.times, trajectory.positions, trajectory.velocities, strict=True
            )
        ]
        if max_lag:  # whether the tool has arrived and is at rest is for the caller to judge
            goal.path_tolerance = goal.goal_tolerance = [
                JointTolerance(name=name, position=max_lag, velocity=_UNCHECKED)
                for name in self._joints
            ]
            goal.goal_time_tolerance = to_stamp(_GOAL_TIME, Duration)
        self._result = None
        self._result = _start(self.action, goal, self._patience)

    def playback(self) -> Playback:
        """Raises if the controller has given up."""
        if self._result and not self._result.done():
            return "running"
        ending = self._result and self._result.result()
        if not ending or ending.status == GoalStatus.STATUS_SUCCEEDED:
            return "done"
        if ending.result.error_code in _LAGGING:
            return "lagging"
        reason = ending.result.error_string or "cancelled by another client"
        raise Skill2RealError(ErrorCode.DRIVER_FAULT, f"the controller gave up: {reason}")

    def cancel(self, may_have_ended: Callable[[], bool] = lambda: False) -> bool:
        """False if the trajectory had finished, so that it still presses toward its last point.

        ros2_control reports an end up to 50 ms late. Meanwhile it accepts a cancel, does not hold,
        and never ends the goal. So for one that `may_have_ended`, its answer is not believed.
        """
        result, self._result = self._result, None
        response = _answer(self.brake.apply(), self._patience, self.action)
        if result and not result.done() and may_have_ended():
            return False
        if response.goals_canceling or not result:
            return True
        return _answer(result, self._patience, self.action).status != GoalStatus.STATUS_SUCCEEDED


class GripperController:
    """Its goals are never cancelled: that would let go of what the jaws hold."""

    def __init__(self, node: Node, gripper: Gripper, patience: float) -> None:
        self._patience = patience
        self._result: Any = None
        self.actions: list[LoneAction] = []
        if gripper.kind != "none":
            self._kind = gripper_kind(gripper)
            self.actions = [
                LoneAction(node, kind, name) for name, kind in self._kind.actions().items()
            ]

    def grip(self, width: float) -> None:
        goal = self._kind.goal(width)
        action = next(action for action in self.actions if isinstance(goal, action.request))
        self._result = None
        self._result = _start(action, goal, self._patience)

    def busy(self) -> bool:
        """Raises if the gripper has failed. One that stalls on something has not."""
        if not self._result or not self._result.done():
            return bool(self._result)
        ending, self._result = self._result.result(), None
        succeeded = ending.status == GoalStatus.STATUS_SUCCEEDED
        if not succeeded and (reason := self._kind.failure(ending.result)):
            raise Skill2RealError(ErrorCode.DRIVER_FAULT, f"the gripper gave up: {reason}")
        return False

    def give_up(self) -> None:
        self._result = None


def _start(action: LoneAction, goal: Any, patience: float) -> Any:
    """Returns the future of the result."""
    if not action.wait(patience):
        raise Skill2RealError(ErrorCode.DRIVER_FAULT, f"no controller offers {action.name}")
    if not action.is_greeted:
        with _as_driver_fault():
            action.greet(patience)
        raise_if_cancelled()  # a stop may have come meanwhile
    handle = _answer(action.request_goal(goal), patience, action)
    if not handle.accepted:
        why = f"{action.name} rejected the goal; is its controller active?"
        raise Skill2RealError(ErrorCode.GOAL_REJECTED, why)
    return handle.get_result_async()


def _answer(future: Any, patience: float, action: Action) -> Any:
    with _as_driver_fault():
        return wait_for(future, patience, action.name)


@contextmanager
def _as_driver_fault() -> Iterator[None]:
    try:
        yield
    except Skill2RealError as error:
        raise Skill2RealError(ErrorCode.DRIVER_FAULT, error.message) from None
