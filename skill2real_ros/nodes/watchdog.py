"""watchdog: stops the arm if robot_api dies or hangs. A controller would finish its trajectory."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from rclpy.node import Node
from std_msgs.msg import Empty

from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.clients import wait_for
from skill2real_ros.ros.drivers.controllers import Brake
from skill2real_ros.ros.drivers.health import API_HEARTBEAT, BEAT, WATCHDOG_HEARTBEAT


class Watchdog:
    def __init__(self, node: Node, settings: Settings) -> None:
        cell = settings.load_cell()
        self._log = node.get_logger()
        self._patience = cell.watchdog.nodes
        self._brakes = [Brake(node, arm.profile.trajectory_action) for arm in cell.arms]
        self._heard: float | None = None  # None while there is no robot_api to watch
        self._was_silent = False
        self._alive = node.create_publisher(Empty, WATCHDOG_HEARTBEAT, 1)
        node.create_subscription(Empty, API_HEARTBEAT, self._on_heartbeat, 1)
        node.create_timer(BEAT, self._tick)

    def close(self) -> None:
        """A launch file ends every node as soon as one dies, which leaves no time to notice."""
        if self._heard is not None:
            for answer in self._brake():
                with suppress(Skill2RealError):
                    wait_for(answer, 1.0, "the controller")

    def _brake(self) -> list[Any]:
        return [brake.apply() for brake in self._brakes]

    def _on_heartbeat(self, _message: Any) -> None:
        self._heard = time.monotonic()

    def _tick(self) -> None:
        if all(brake.ready() for brake in self._brakes):
            self._alive.publish(Empty())
        is_silent = self._heard is not None and time.monotonic() - self._heard > self._patience
        # Twice, since after a pause of this process the timer runs before the waiting heartbeat.
        was_silent, self._was_silent = self._was_silent, is_silent
        if is_silent and was_silent:
            self._heard = None
            self._log.info("robot_api has fallen silent, so any trajectory is cancelled")
            for answer in self._brake():
                answer.add_done_callback(self._on_braked)

    def _on_braked(self, answer: Any) -> None:
        if (response := answer.result()) and response.goals_canceling:
            self._log.error("robot_api fell silent while the arm moved; its motion is cancelled")


@contextmanager
def serve(node: Node, settings: Settings) -> Iterator[None]:
    watchdog = Watchdog(node, settings)
    try:
        yield
    finally:
        watchdog.close()
