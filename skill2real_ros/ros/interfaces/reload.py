"""robot/reload: robot_api takes up edited places and parts, unless somebody is using the arm."""

from collections.abc import Callable
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.node import Node
from std_srvs.srv import Trigger

from skill2real_ros.core.cancellation import raise_if_cancelled
from skill2real_ros.ros.clients import START_UP, Service
from skill2real_ros.ros.interfaces.operator import DIAGNOSTICS, FILES, RELOAD
from skill2real_ros.ros.interfaces.ownership import Claim


class Reload:
    """For the start of each task."""

    def __init__(self, node: Node) -> None:
        """Make it before the claim, whose greeting then speaks for it."""
        self._service = Service(node, Trigger, RELOAD)

    def ask(self, claim: Claim) -> None:
        claim.greet()
        self._service.ask(Trigger.Request(), START_UP, [raise_if_cancelled, claim.pulse()])


def file_trouble(node: Node) -> Callable[[], str]:
    """Gives robot_api's latest word on why it does not run with what its files say."""
    latest = ""

    def on_report(report: Any) -> None:
        nonlocal latest
        for status in (own for own in report.status if own.name == "robot_api"):
            latest = {pair.key: pair.value for pair in status.values}.get(FILES, "")

    node.create_subscription(DiagnosticArray, DIAGNOSTICS, on_report, 10)
    return lambda: latest
