"""Trigger services that know when each request was sent, and may answer it later.

rclpy takes the requests of different services in any order, so only their stamps tell which came
last. All of this runs on the executor's thread.
"""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from rclpy.node import Node
from std_srvs.srv import Trigger

from skill2real_ros.motion.interlock import Moment
from skill2real_ros.ros.clients import DEEP

_PACE = 0.005  # seconds between answers, since a client's queue keeps only ten by default


@dataclass(frozen=True)
class Press:
    moment: Moment
    answer: Callable[[bool, str], None]  # with success and a message, once


class Buttons:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._answers: deque[Callable[[], None]] = deque()
        self._pacer = node.create_timer(_PACE, self._send_next)
        self._pacer.cancel()

    def offer(self, name: str, on_press: Callable[[Press], None]) -> None:
        service: Any = self._node.create_service(
            Trigger, name, lambda _, response: response, qos_profile=DEEP
        )
        send = service.send_response

        def take(_blank: Any, header: Any) -> None:
            def answer(success: bool, message: str) -> None:
                response = Trigger.Response(success=success, message=message)
                self._answers.append(partial(send, response, header))
                if self._pacer.is_canceled():
                    self._pacer.reset()
                    self._send_next()

            on_press(Press(_moment(header), answer))

        service.send_response = take  # the only place where rclpy shows a request's header

    def _send_next(self) -> None:
        if self._answers:
            self._answers.popleft()()
        else:
            self._pacer.cancel()


def _moment(header: Any) -> Moment:
    """A stamp is 0 if the middleware does not give it, and too late if its clock is ahead."""
    now = time.time_ns()
    received = header.received_timestamp or now
    sent = min(header.source_timestamp or received, received)
    return Moment(sent, received, time.monotonic() - (now - received) / 1e9)
