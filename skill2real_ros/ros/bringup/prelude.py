"""A step that the hardware launch file waits for. What depends on it starts if it exits with 0."""

import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rclpy.node import Node
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from skill2real_ros import srv
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.motion.interlock import CONFIRM_SECONDS
from skill2real_ros.ros.clients import Service, discover
from skill2real_ros.ros.drivers.sensors import LATCHED
from skill2real_ros.ros.interfaces.operator import AWAITS
from skill2real_ros.ros.servers import answer
from skill2real_ros.ros.session import open_node

_DRIVER_START = 60.0  # seconds
_DELIVERY = 0.5  # for an answer to leave before the node does
# Those of Franka's own example controllers, in N m.
_JOINT_TORQUES = [35.0, 35.0, 32.0, 30.0, 29.0, 27.0, 24.0]
_TOOL_TORQUES = [35.0] * 3


def confirm(node: Node, motion: str) -> None:
    """Stand in for robot_api, which is not yet up, for one `skill2real robot confirm`."""
    confirmed = threading.Event()

    def on_confirm(_request: Any, response: Any) -> Any:
        response.success, response.message = True, motion
        confirmed.set()
        return response

    def refuse() -> Any:
        raise Skill2RealError(ErrorCode.NOT_CONFIRMED, f"{AWAITS}{motion}")

    node.create_service(Trigger, "robot/confirm", on_confirm)
    node.create_service(srv.Claim, "robot/claim", lambda _, reply: answer(node, reply, refuse))
    node.get_logger().warning(f"{AWAITS}{motion}. Send `skill2real robot confirm`")
    if not confirmed.wait(CONFIRM_SECONDS):
        why = f"not confirmed in {CONFIRM_SECONDS:g} s: {motion}"
        raise Skill2RealError(ErrorCode.NOT_CONFIRMED, why)
    time.sleep(_DELIVERY)


def program(node: Node, topic: str) -> None:
    """Let a UR's controller stopper go first. It stops the first active controllers that it sees,
    and looks no more: if those are ours, the arm's stays active with no program, and its target
    goes stale."""
    running = threading.Event()
    node.create_subscription(Bool, topic, lambda m: running.set() if m.data else None, LATCHED)
    running.wait(_DRIVER_START)


def reflexes(node: Node, max_force: str) -> None:
    """Make the cell's limit a Franka's own. It takes this only while no controller moves it."""
    from franka_msgs.srv import SetForceTorqueCollisionBehavior  # only where franka_ros2 is

    name = "service_server/set_force_torque_collision_behavior"
    service = Service(node, SetForceTorqueCollisionBehavior, name)
    request = service.request()
    request.lower_torque_thresholds_nominal = _JOINT_TORQUES
    request.upper_torque_thresholds_nominal = _JOINT_TORQUES
    forces = [float(max_force)] * 3 + _TOOL_TORQUES
    request.lower_force_thresholds_nominal = request.upper_force_thresholds_nominal = forces
    discover(service, _DRIVER_START)
    if not (response := service.insist(request)).success:
        why = f"the arm refused its collision thresholds: {response.error}; clear any stop in Desk"
        raise Skill2RealError(ErrorCode.DRIVER_FAULT, why)


_STEPS: dict[str, Callable[[Node, str], None]] = {
    step.__name__: step for step in (confirm, program, reflexes)
}


def main(step: str, argument: str) -> int:
    try:
        with suppress(KeyboardInterrupt), open_node(f"prelude_{step}") as node:
            _STEPS[step](node, argument)
            return 0
    except Skill2RealError as error:
        print(error, file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
