"""What a skill may use of the host. Each planned step has its own, so a production can be long."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

MAX_ROBOT_CALLS = 3000
MAX_ROUND_TRIPS = 50_000  # between the sandbox and the host
_COMPUTING = 30.0  # wall seconds


class Allowance:
    def __init__(self) -> None:
        self.renew()

    def renew(self) -> None:
        self.robot_calls = self._round_trips = 0
        self._computed = 0.0

    @contextmanager
    def round_trip(self) -> Iterator[None]:
        """Around a turn of the sandbox."""
        self._round_trips += 1
        with self._timed(1):
            yield

    @contextmanager
    def served(self) -> Iterator[None]:
        """Around the host's own work within such a turn."""
        with self._timed(-1):
            yield

    def excess(self) -> str:
        if self._round_trips > MAX_ROUND_TRIPS:
            return f"made over {MAX_ROUND_TRIPS} calls to the host"
        return f"passed the time limit of {_COMPUTING:g} s" if self._computed > _COMPUTING else ""

    @contextmanager
    def _timed(self, sign: int) -> Iterator[None]:
        start = time.monotonic()
        try:
            yield
        finally:
            self._computed += sign * (time.monotonic() - start)
