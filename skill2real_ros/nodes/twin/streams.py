"""Topics that arrive late, and that can be made to misbehave."""

import time
from collections import deque
from copy import copy
from typing import Any

from std_msgs.msg import Header

LATENCY = 0.01  # seconds
FAULTS = ("delay", "drop", "freeze")


class Stream:
    """Publishers that fail together. One thread may `send` while another calls `flush`."""

    def __init__(self, *publishers: Any) -> None:
        self.fault, self.delay = "", 0.0
        self._publishers = publishers
        self._queue: deque[tuple[float, tuple[Any, ...]]] = deque()
        self._last: tuple[Any, ...] = ()

    def afflict(self, fault: str, delay: float) -> None:
        """What a delay still holds back is lost, or it would hold up all that follows."""
        if self.fault == "delay":
            self._queue.clear()
        self.fault, self.delay = fault, delay

    def send(self, *messages: Any) -> None:
        """One for each publisher, or None. A frozen stream repeats its last under new stamps."""
        if self.fault == "drop":
            return
        if self.fault == "freeze" and self._last:
            messages = tuple(map(_restamped, self._last, messages))
        self._last = messages
        delay = self.delay if self.fault == "delay" else 0.0
        self._queue.append((time.monotonic() + LATENCY + delay, messages))

    def flush(self) -> None:
        while self._queue and self._queue[0][0] <= time.monotonic():
            for publisher, message in zip(self._publishers, self._queue.popleft()[1], strict=True):
                if message:
                    publisher.publish(message)


def _restamped(old: Any, new: Any) -> Any:
    if not (old and new):
        return new
    repeat = copy(old)
    repeat.header = Header(stamp=new.header.stamp, frame_id=old.header.frame_id)
    return repeat
