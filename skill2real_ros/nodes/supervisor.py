"""robot_api's part for the operator: stopping, resuming, confirming, and saying how things stand.

All of it runs on the executor's own thread, so that no request can hold it up.
"""

from collections.abc import Callable
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node
from std_msgs.msg import Empty
from std_srvs.srv import Trigger

from skill2real_ros.api.checks import invalid
from skill2real_ros.api.robot import DrivenRobot
from skill2real_ros.config import Cell
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.ros.display import RosDisplay
from skill2real_ros.ros.health import API_HEARTBEAT, BEAT
from skill2real_ros.ros.live import LiveDriver
from skill2real_ros.ros.ownership import Ownership

_SIMULATED_LEASE = 10.0  # seconds
_REPORT_PERIOD = 0.25


class Supervisor:
    """`live` is None for a simulator."""

    def __init__(
        self,
        node: Node,
        cell: Cell,
        robot: DrivenRobot,
        live: LiveDriver | None,
        display: RosDisplay,
    ) -> None:
        self._node, self._robot, self._live, self._display = node, robot, live, display
        self._name, self._said = cell.robot, ""
        lease = cell.watchdog.nodes if live else _SIMULATED_LEASE
        self.ownership = Ownership(node, lease, self._require_fit, self._stop)
        for name, act in {
            "stop": self._stop,
            "resume": self._resume,
            "confirm": self._confirm,
        }.items():
            self._offer(f"robot/{name}", act)
        self._diagnostics = node.create_publisher(DiagnosticArray, "diagnostics", 1)
        self._reporter = node.create_timer(_REPORT_PERIOD, self._report)
        if live:
            heartbeat = node.create_publisher(Empty, API_HEARTBEAT, 1)
            node.create_timer(BEAT, lambda: heartbeat.publish(Empty()))

    def close(self) -> None:
        """Before the driver's node goes, which a report reads."""
        self._reporter.cancel()

    def _stop(self, cause: Skill2RealError | None = None) -> str:
        self._robot.interlock.stop(cause)
        if self._live:
            self._live.brake()
        return "stopped"

    def _resume(self) -> str:
        if self._robot.moving and self._robot.interlock.cause:
            raise Skill2RealError(ErrorCode.BUSY, "the arm is still stopping")
        if self._live:
            self._live.require_health(patience=0)
        self._robot.resume()
        return "resumed"

    def _confirm(self) -> str:
        if motion := self._robot.interlock.confirm():
            return motion
        raise invalid("no motion is waiting")

    def _require_fit(self) -> None:
        self._robot.interlock.require_released()
        if self._live:
            self._live.require_health(patience=0)

    def _offer(self, name: str, act: Callable[[], str]) -> None:
        def serve(_request: Any, response: Any) -> Any:
            try:
                response.success, response.message = True, act()
            except Skill2RealError as error:
                response.success, response.message = False, str(error)
            return response

        self._node.create_service(Trigger, name, serve)

    def _report(self) -> None:
        interlock = self._robot.interlock
        faults = self._live.faults() if self._live else []
        if interlock.cause:
            level, text = DiagnosticStatus.ERROR, f"awaits robot/resume: {interlock.cause}"
        elif faults:
            level, text = DiagnosticStatus.ERROR, f"refuses skills: {faults[0]}"
        elif interlock.waiting:
            level, text = DiagnosticStatus.WARN, f"awaits robot/confirm: {interlock.waiting}"
        else:
            level, text = DiagnosticStatus.OK, ""
        facts = [*vars(interlock.caution).items(), ("owner", self.ownership.owner)]
        facts += [("fault", fault) for fault in faults]
        status = DiagnosticStatus(level=level, name="robot_api", message=text or "ready")
        status.hardware_id = self._name
        status.values = [KeyValue(key=key, value=str(value)) for key, value in facts]
        report = DiagnosticArray(status=[status])
        report.header.stamp = self._node.get_clock().now().to_msg()
        self._diagnostics.publish(report)
        gist = text.partition(" for ")[0].partition(" comes ")[0]  # without an age that grows
        if gist != self._said:
            self._said = gist
            self._display.status("robot", text)
            if text:
                self._node.get_logger().warning(text)
