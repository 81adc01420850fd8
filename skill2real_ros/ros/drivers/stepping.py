"""Lockstep's messages, taken by the thread that waits for them and not by the executor.

A step brings three, and for each the executor would pass over the whole node and wake a thread.
"""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any

from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.qos import QoSProfile

from skill2real_ros.ros.clients import ANSWER, POLL, Check, Service, await_answer, discover
from skill2real_ros.ros.drivers.polling import Unserved


class _Waiter:
    """For any number of threads, of which one at a time takes messages for all."""

    def __init__(self, node: Node) -> None:
        self._context: Any = node.context.handle
        self._lock = threading.Lock()
        self._set: Any = None

    def serve(
        self, take: Callable[[], bool], subscriptions: Sequence[Any], clients: Sequence[Any]
    ) -> None:
        """Calls `take`, which says whether it got anything. If not, it waits a moment for that."""
        if not self._lock.acquire(timeout=POLL):
            return
        try:
            with ExitStack() as held:
                for entity in (*subscriptions, *clients):
                    held.enter_context(entity.handle)
                if not take():
                    self._wait(subscriptions, clients)
                    take()
        finally:
            self._lock.release()

    def _wait(self, subscriptions: Sequence[Any], clients: Sequence[Any]) -> None:
        sizes = len(subscriptions), 0, 0, len(clients), 0, 0
        self._set = self._set or rclpy_implementation.WaitSet(*sizes, self._context)
        self._set.clear_entities()
        for subscription in subscriptions:
            self._set.add_subscription(subscription.handle)
        for client in clients:
            self._set.add_client(client.handle)
        self._set.wait(round(POLL * 1e9))


class Inbox:
    """Subscriptions whose callbacks run only within `wait_for`. Make them all before that."""

    def __init__(self, node: Node) -> None:
        self._node, self._group, self._waiter = node, Unserved(), _Waiter(node)
        self._subscriptions: list[Any] = []

    def subscribe(
        self, kind: Any, topic: str, qos: QoSProfile, store: Callable[[Any], None]
    ) -> None:
        events = SubscriptionEventCallbacks(use_default_callbacks=False)
        self._subscriptions.append(
            self._node.create_subscription(
                kind, topic, store, qos, callback_group=self._group, event_callbacks=events
            )
        )

    def wait_for(self, condition: Callable[[], bool], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while True:
            is_late = time.monotonic() > deadline
            self._waiter.serve(lambda: self._take() or condition(), self._subscriptions, ())
            if (is_met := condition()) or is_late:
                return is_met

    def _take(self) -> bool:
        count = 0
        for subscription in self._subscriptions:
            while taken := subscription.handle.take_message(subscription.msg_type, False):
                subscription.callback(taken[0])
                count += 1
        return count > 0


class DirectService(Service):
    """Only for `call` and `ask`."""

    def __init__(self, node: Node, kind: Any, name: str) -> None:
        super().__init__(node, kind, name, callback_group=Unserved())
        self._waiter = _Waiter(node)

    def ask(self, request: Any, seconds: float = ANSWER, checks: Sequence[Check] = ()) -> Any:
        discover(self)
        future = self._client.call_async(request)

        def is_done() -> bool:
            self._waiter.serve(lambda: future.done() or self._take(), (), [self._client])
            return future.done()

        return await_answer(future, is_done, seconds, self.name, self.presence(), *checks)

    def _take(self) -> bool:
        client = self._client
        header, response = client.handle.take_response(client.srv_type.Response)
        if header is not None:
            with suppress(KeyError):  # of a request that was given up
                client.get_pending_request(header.request_id.sequence_number).set_result(response)
        return header is not None
