"""The simulator's gripper, behind each kind of action that a profile can name."""

from typing import Any

from rclpy.node import Node

from skill2real_ros.config import Profile
from skill2real_ros.nodes.sim.controllers import Controller
from skill2real_ros.ros.grippers.kind import gripper_kind
from skill2real_ros.sim.simulator import SimulatedArm

_STALL_SECONDS = 0.1


def gripper_controllers(node: Node, arm: SimulatedArm, profile: Profile) -> list[Controller]:
    actions = {} if profile.gripper.kind == "none" else gripper_kind(profile.gripper).actions()
    return [_Jaws(node, kind, name, arm, profile) for name, kind in actions.items()]


class _Jaws(Controller):
    """A goal ends when the jaws stand still."""

    def __init__(
        self, node: Node, kind: Any, name: str, arm: SimulatedArm, profile: Profile
    ) -> None:
        super().__init__(node, kind, name, arm, profile)
        self._messages = gripper_kind(profile.gripper)
        self._request = kind.Goal()  # the last that was started
        self._last_moved = (0.0, 0.0)  # time and width

    @property
    def _reached(self) -> bool:
        servos = self._arm.servos
        return abs(servos.jaw_width - servos.jaw_command) < self._profile.gripper.tolerance

    def _fault(self, request: Any) -> str:
        try:
            fits = 0 <= self._messages.width(request) <= self._profile.gripper.max_width + 1e-9
        except ValueError as error:
            return str(error)
        return "" if fits else "it is out of range"

    def _start(self, request: Any) -> None:
        self._request = request
        self._arm.grip(self._messages.width(request))
        self._last_moved = (self._arm.time, self._arm.servos.jaw_width)

    def _hold(self) -> None:
        self._arm.grip(self._arm.servos.jaw_width)

    def _done(self) -> bool:
        now, width = self._arm.time, self._arm.servos.jaw_width
        if abs(width - self._last_moved[1]) > 5e-4:
            self._last_moved = (now, width)
        return now - self._last_moved[0] > _STALL_SECONDS

    def _succeeded(self) -> bool:
        return self._messages.succeeded(self._request, self._arm.servos.jaw_width, self._reached)

    def _result(self, failure: str) -> Any:
        width = self._arm.servos.jaw_width
        return self._messages.result(self._request, width, self._reached, failure)
