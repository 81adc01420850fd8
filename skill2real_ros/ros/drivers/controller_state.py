"""Listening to what a trajectory controller commands, and to what its joints do."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy

from control_msgs.msg import JointTrajectoryControllerState
from skill2real_ros.config import Profile

_QOS = QoSProfile(depth=200, reliability=ReliabilityPolicy.BEST_EFFORT)


class StateListener:
    def __init__(self, node: Node, profile: Profile) -> None:
        self.heard = False
        self._kept: list[Any] | None = None
        node.create_subscription(
            JointTrajectoryControllerState, profile.controller_state_topic, self._on_state, _QOS
        )

    @contextmanager
    def keeping(self) -> Iterator[list[Any]]:
        """The messages that come during the block."""
        self._kept = kept = list[Any]()
        try:
            yield kept
        finally:
            self._kept = None

    def _on_state(self, message: Any) -> None:
        self.heard = True
        if (kept := self._kept) is not None:
            kept.append(message)
