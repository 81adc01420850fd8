"""robot_api's part for the operator: stopping, resuming, confirming, and saying how things stand.

All of it runs on the executor's own thread, so that no request can hold it up.
"""

import time

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node
from std_msgs.msg import Empty

from skill2real_ros.config import Cell
from skill2real_ros.core.checks import sendable
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.motion.interlock import Moment
from skill2real_ros.nodes.sentry import Sentry
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.robot.reloading import Reloader
from skill2real_ros.ros.drivers.health import API_HEARTBEAT, BEAT
from skill2real_ros.ros.drivers.live import LiveDriver
from skill2real_ros.ros.interfaces.buttons import Buttons, Press
from skill2real_ros.ros.interfaces.operator import (
    AWAITS,
    DIAGNOSTICS,
    FILES,
    IN_USE,
    QUESTION,
    STOPPED,
)
from skill2real_ros.ros.interfaces.ownership import Ownership
from skill2real_ros.ros.servers import Fields
from skill2real_ros.ros.visualization.display import RosDisplay

_SIMULATED_LEASE = 10.0  # seconds
_REPORT_PERIOD = 0.25
# A resume waits some ticks for stops that are under way. In each, the executor takes one.
_TICK, _QUIET_TICKS = 0.02, 3
_WINDING_DOWN = 2.0  # seconds that it then gives the arm and the task to end


class Supervisor:
    """`live` is None for a simulator."""

    def __init__(
        self,
        node: Node,
        cell: Cell,
        robot: DrivenRobot,
        live: LiveDriver | None,
        display: RosDisplay,
        reloader: Reloader,
    ) -> None:
        self._reloader = reloader
        self._node, self._robot, self._live, self._display = node, robot, live, display
        self._name, self._said = cell.robot, ""
        lease = cell.watchdog.nodes if live else _SIMULATED_LEASE
        self.ownership = Ownership(node, robot.interlock, lease, self._require_fit, self._stop)
        self._resumes: list[Press] = []  # not yet answered
        self._quiet = 0
        self._resumer = node.create_timer(_TICK, self._settle_resumes)
        self._resumer.cancel()
        buttons = Buttons(node)
        buttons.offer("robot/stop", self._on_stop)
        buttons.offer("robot/resume", self._on_resume)
        buttons.offer("robot/confirm", self._on_confirm)
        self._diagnostics = node.create_publisher(DiagnosticArray, DIAGNOSTICS, 1)
        self._reporter = node.create_timer(_REPORT_PERIOD, self._report)
        if live:
            heartbeat = node.create_publisher(Empty, API_HEARTBEAT, 1)
            node.create_timer(BEAT, lambda: heartbeat.publish(Empty()))
        self._sentry = live and Sentry(robot, live.faults, self._running_owner, self._stop)
        if self._sentry:
            self._sentry.start()

    def close(self) -> None:
        """Before the driver's node goes, which a report reads."""
        self._reporter.cancel()
        self._resumer.cancel()
        if self._sentry:
            self._sentry.close()

    def reload(self, _request: object) -> Fields:
        """It reads files and loads models, so it alone runs on a thread of its own."""
        if self.ownership.owner or self._robot.moving:
            return {"success": False, "message": IN_USE}
        if news := self._reloader.refresh(self._robot):
            self._node.get_logger().info(f"from the edited files: {news}")
        trouble = self._reloader.trouble
        words = "; ".join(filter(None, (news, trouble))) or "nothing has changed"
        return {"success": not trouble, "message": sendable(words)}

    def _running_owner(self) -> str:
        return "" if self._robot.interlock.cause else self.ownership.owner

    def _stop(self, cause: Skill2RealError | None, moment: Moment | None = None) -> None:
        self._robot.interlock.stop(cause, moment)
        self._quiet = 0
        if self._live:
            self._live.brake()

    def _on_stop(self, press: Press) -> None:
        self._stop(None, press.moment)
        press.answer(True, "stopped")

    def _on_resume(self, press: Press) -> None:
        if not self._resumes:
            self._quiet = 0
            self._resumer.reset()
        self._resumes.append(press)

    def _settle_resumes(self) -> None:
        self._quiet += 1
        self._resumes = [press for press in self._resumes if not self._settled(press)]
        if not self._resumes:
            self._resumer.cancel()

    def _settled(self, resume: Press) -> bool:
        robot = self._robot
        latched = robot.interlock.cause  # first, so that no later fault is taken for this one
        try:
            if not resume.moment.follows(robot.interlock.last_stop):
                why = "a stop came after this resume, or its sender's clock is behind; resume again"
                raise Skill2RealError(ErrorCode.STOPPED, why)
            patient = time.monotonic() < resume.moment.arrived + _WINDING_DOWN
            ending = latched and (robot.moving or self.ownership.held_by_task)
            if self._quiet < _QUIET_TICKS or (ending and patient):
                return False
            if latched and robot.moving:
                raise Skill2RealError(ErrorCode.BUSY, "the arm is still stopping")
            if self._live:
                self._live.require_health(patience=0)
        except Skill2RealError as error:
            resume.answer(False, str(error))
            return True
        if latched:
            robot.resume()
        else:
            robot.vision.forget()
        resume.answer(True, "resumed")
        return True

    def _on_confirm(self, press: Press) -> None:
        motion = self._robot.interlock.confirm(press.moment)
        press.answer(bool(motion), motion or "no motion is waiting, or none was when this was sent")

    def _require_fit(self) -> None:
        self._robot.interlock.require_released()
        if self._live:
            self._live.require_health(patience=0)

    def _report(self) -> None:
        interlock = self._robot.interlock
        question, trouble = interlock.question, sendable(self._reloader.trouble)
        faults = self._live.faults() if self._live else []
        if interlock.cause:
            level, text = DiagnosticStatus.ERROR, f"{STOPPED}{interlock.cause}"
        elif faults:
            level, text = DiagnosticStatus.ERROR, f"refuses skills: {faults[0]}"
        elif question:
            level, text = DiagnosticStatus.WARN, AWAITS + question.motion
        elif trouble:
            level, text = DiagnosticStatus.WARN, trouble
        else:
            level, text = DiagnosticStatus.OK, ""
        facts = [*vars(interlock.caution).items(), ("owner", self.ownership.owner)]
        facts += [("fault", fault) for fault in faults]
        facts += [(QUESTION, question.asked.sent)] if question else []
        facts += [(FILES, trouble)] if trouble else []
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
