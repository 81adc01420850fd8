"""Fast streams, read without the executor, whose pass over a node costs ten times a message.

At a UR's 500 Hz, those passes would take a whole core.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.exceptions import InvalidHandle
from rclpy.node import Node
from rclpy.qos import QoSProfile

_PERIOD = 0.003  # seconds


class Unserved(ReentrantCallbackGroup):
    def can_execute(self, _entity: Any) -> bool:
        return False


class Poller:
    """Its thread ends with the node."""

    def __init__(self, node: Node) -> None:
        self._node, self._group = node, Unserved()
        self._subscriptions: list[Any] = []

    def subscribe(
        self, kind: Any, topic: str, qos: QoSProfile, store: Callable[[Any], None]
    ) -> None:
        """`store` gets no more messages in a period than the QoS's depth: the newest."""
        events = SubscriptionEventCallbacks(use_default_callbacks=False)
        self._subscriptions.append(
            self._node.create_subscription(
                kind, topic, store, qos, callback_group=self._group, event_callbacks=events
            )
        )
        if len(self._subscriptions) == 1:
            threading.Thread(target=self._poll, daemon=True).start()

    def _poll(self) -> None:
        with suppress(InvalidHandle):
            while True:
                for subscription in self._subscriptions:
                    for _ in range(subscription.qos_profile.depth):
                        with subscription.handle:
                            taken = subscription.handle.take_message(subscription.msg_type, False)
                        if not taken:
                            break
                        subscription.callback(taken[0])
                time.sleep(_PERIOD)
