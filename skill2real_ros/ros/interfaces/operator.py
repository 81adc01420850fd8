"""A client of robot_api's services for the operator."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import GetParameters
from rclpy.node import Node
from rclpy.parameter import parameter_value_to_python
from std_srvs.srv import Trigger

from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.ros.clients import START_UP, Service
from skill2real_ros.srv import Claim

if TYPE_CHECKING:
    from skill2real_ros.config import Cell

DIAGNOSTICS = "diagnostics"
AWAITS = "awaits robot/confirm: "
STOPPED = "awaits robot/resume: "
QUESTION = "awaited since"  # the key of a value that tells like motions apart
RELOAD = "robot/reload"
FILES = "files"  # the key of why robot_api does not run with what its files say
IN_USE = "the arm is in use; edits are taken up before the next task"
_ANSWER = 10.0  # seconds
_CELL_PARAMETERS = ["cell", "robot", "cameras"]


def announce_waiting(node: Node, say: Callable[[str], None]) -> None:
    """Name each motion that awaits confirmation, once, and the command that gives it."""
    told, namespace = "", node.get_namespace()
    command = "skill2real robot confirm" + f" --namespace {namespace}" * (namespace != "/")

    def on_report(report: Any) -> None:
        nonlocal told
        for status in report.status:
            since = {pair.key: pair.value for pair in status.values}.get(QUESTION, told)
            if status.message.startswith(AWAITS) and since != told:
                told = since
                motion = status.message.removeprefix(AWAITS)
                say(f"Awaits confirmation: {motion}. In another terminal, run `{command}`")

    node.create_subscription(DiagnosticArray, DIAGNOSTICS, on_report, 10)


class Operator:
    def __init__(self, node: Node) -> None:
        self._services = {
            n: Service(node, Trigger, f"robot/{n}") for n in ("stop", "resume", "confirm")
        }
        self._reload = Service(node, Trigger, RELOAD)
        self._parameters = Service(node, GetParameters, "robot_api/get_parameters")
        self._claim = Service(node, Claim, "robot/claim")  # last, so that it greets for all

    def greet(self) -> None:
        """See `Service.greet`. A claim that names no owner is refused."""
        self._claim.greet()

    def stop(self) -> str:
        return self._services["stop"].insist(Trigger.Request()).message

    def confirm(self) -> str:
        """Returns the motion that may now run."""
        return self._trigger("confirm", ErrorCode.NOT_CONFIRMED)

    def resume(self, patience: float = 0.0) -> str:
        """It is refused for as long as a fault lasts."""
        deadline = time.monotonic() + patience
        while True:
            try:
                return self._trigger("resume", ErrorCode.STOPPED)
            except Skill2RealError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.1)

    def reload(self) -> str:
        """Take up edited places and parts now, and not at the next task. Returns what changed."""
        self._claim.greet()
        pulse = self._claim.pulse("robot_api", _ANSWER)
        response = self._reload.ask(Trigger.Request(), START_UP, [pulse])
        if not response.success:
            code = ErrorCode.BUSY if response.message == IN_USE else ErrorCode.INVALID_FILE
            raise Skill2RealError(code, response.message)
        return response.message

    def cell(self) -> "Cell":
        """The one that robot_api runs with. Its files must be readable here."""
        from skill2real_ros.config import camera_names, load_cell  # too slow for a stop

        cell, robot, cameras = map(self.setting, _CELL_PARAMETERS)
        return load_cell(cell, robot).with_cameras(camera_names(cameras))

    def setting(self, name: str) -> Any:
        """One of robot_api's parameters."""
        [value] = self._parameters.insist(GetParameters.Request(names=[name])).values
        return parameter_value_to_python(value)

    def _trigger(self, name: str, refusal: ErrorCode) -> str:
        """Sent only once: a second resume could undo a stop, and a second confirm let more go."""
        self._claim.greet()
        response = self._services[name].ask(Trigger.Request(), _ANSWER)
        if not response.success:
            raise Skill2RealError(refusal, response.message)
        return response.message
