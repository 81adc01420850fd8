"""The simulator's gripper, behind each kind of action that a profile can name."""

from abc import abstractmethod
from typing import Any

from rclpy.node import Node
from sensor_msgs.msg import JointState

from control_msgs.action import GripperCommand, ParallelGripperCommand
from skill2real_ros.config import Profile
from skill2real_ros.nodes.sim.controllers import Controller
from skill2real_ros.sim.simulator import SimulatedArm

_STALL_SECONDS = 0.1


def gripper_controllers(node: Node, arm: SimulatedArm, profile: Profile) -> list[Controller]:
    name, kind = profile.gripper.action, profile.gripper.kind
    if kind == "none":
        return []
    if kind == "command":
        return [_Command(node, GripperCommand, name, arm, profile)]
    if kind == "parallel":
        return [_Parallel(node, ParallelGripperCommand, name, arm, profile)]
    from franka_msgs.action import Grasp, Move  # only where franka_ros2 is installed

    return [
        _Franka(node, action, f"{name}/{action.__name__.lower()}", arm, profile)
        for action in (Move, Grasp)
    ]


class _Jaws(Controller):
    """A goal ends when the jaws stand still."""

    _last_moved = (0.0, 0.0)  # time and width

    @abstractmethod
    def _width(self, request: Any) -> float: ...

    @property
    def _joint(self) -> str:
        return next(iter(self._profile.gripper.joints))

    @property
    def _position(self) -> float:
        return self._profile.gripper.positions(self._arm.servos.jaw_width)[self._joint]

    @property
    def _reached(self) -> bool:
        servos = self._arm.servos
        return abs(servos.jaw_width - servos.jaw_command) < self._profile.gripper.tolerance

    def _fault(self, request: Any) -> str:
        fits = 0 <= self._width(request) <= self._profile.gripper.max_width + 1e-9
        return "" if fits else "it is out of range"

    def _start(self, request: Any) -> None:
        self._arm.grip(self._width(request))
        self._last_moved = (self._arm.time, self._arm.servos.jaw_width)

    def _hold(self) -> None:
        self._arm.grip(self._arm.servos.jaw_width)

    def _done(self) -> bool:
        now, width = self._arm.time, self._arm.servos.jaw_width
        if abs(width - self._last_moved[1]) > 5e-4:
            self._last_moved = (now, width)
        return now - self._last_moved[0] > _STALL_SECONDS


class _Command(_Jaws):
    """Positions are those of the profile's first gripper joint. A stall counts as success."""

    def _width(self, request: Any) -> float:
        return self._profile.gripper.width({self._joint: request.command.position})

    def _result(self, failure: str) -> Any:
        stalled = not (self._reached or failure)
        return GripperCommand.Result(
            position=self._position, reached_goal=self._reached, stalled=stalled
        )


class _Parallel(_Jaws):
    def _fault(self, request: Any) -> str:
        is_single = len(request.command.position) == 1
        return super()._fault(request) if is_single else "it needs exactly one position"

    def _width(self, request: Any) -> float:
        return self._profile.gripper.width({self._joint: request.command.position[0]})

    def _result(self, failure: str) -> Any:
        state = JointState(name=[self._joint], position=[self._position])
        stalled = not (self._reached or failure)
        return ParallelGripperCommand.Result(
            state=state, reached_goal=self._reached, stalled=stalled
        )


class _Franka(_Jaws):
    """`move` fails if something is in the way, and `grasp` if the width is outside its window."""

    _request: Any = None

    def _width(self, request: Any) -> float:
        return request.width

    def _start(self, request: Any) -> None:
        self._request = request
        super()._start(request)

    def _succeeded(self) -> bool:
        if not (window := getattr(self._request, "epsilon", None)):
            return self._reached
        return -window.inner < self._arm.servos.jaw_width - self._request.width < window.outer

    def _result(self, failure: str) -> Any:
        return self._kind.Result(success=not failure and self._succeeded(), error=failure)
