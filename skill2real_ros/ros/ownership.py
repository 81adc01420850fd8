"""One owner of motion: robot_api's half of robot/claim, and a client's."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from rclpy.node import Node

from skill2real_ros import srv
from skill2real_ros.api.checks import invalid
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.ros.clients import Service
from skill2real_ros.ros.servers import Fields, answer

_NAME = "robot/claim"
_RENEWAL = 0.1  # seconds
_PATIENCE = 5.0


class Ownership:
    """`fit` raises if the robot cannot take a new owner. `lost` hears of one that fell silent."""

    def __init__(
        self,
        node: Node,
        lease: float,
        fit: Callable[[], None],
        lost: Callable[[Skill2RealError], object],
    ) -> None:
        self.owner = ""
        self._fit, self._lost = fit, lost
        # Silence is counted in ticks, so that a pause of this process is not the owner's fault.
        self._silent, self._lease = 0, round(2 * lease / _RENEWAL)
        node.create_service(
            srv.Claim, _NAME, lambda ask, reply: answer(node, reply, lambda: self._claim(ask))
        )
        node.create_timer(_RENEWAL / 2, self._tick)

    def admit(self, owner: str) -> None:
        if self.owner and owner != self.owner:
            raise Skill2RealError(ErrorCode.BUSY, f"the arm is claimed by {self.owner[:80]}")
        if owner and not self.owner:
            raise Skill2RealError(ErrorCode.OWNER_LOST, f"{owner[:80]} has no claim on the arm")

    def _claim(self, request: Any) -> Fields:
        if not request.owner:
            raise invalid("a claim needs an owner")
        if self.owner:
            self.admit(request.owner)
        elif not request.release:
            self._fit()
        self.owner, self._silent = "" if request.release else request.owner, 0
        return {}

    def _tick(self) -> None:
        self._silent += 1
        if self.owner and self._silent > self._lease:
            owner, self.owner = self.owner, ""
            self._lost(Skill2RealError(ErrorCode.OWNER_LOST, f"{owner[:80]} has fallen silent"))


class Claim:
    def __init__(self, node: Node) -> None:
        self.owner = ""
        self._name = node.get_name()
        self._service = Service(node, srv.Claim, _NAME)
        self._heard = 0.0

    def greet(self) -> None:
        """See `Service.greet`. A claim that names no owner is refused."""
        self._service.greet()

    def answered(self) -> bool:
        """False once robot_api is silent, which the graph takes much longer to notice."""
        return not self.owner or time.monotonic() - self._heard < _PATIENCE

    @contextmanager
    def held(self) -> Iterator[None]:
        owner, done = f"{self._name} {secrets.token_hex(4)}", threading.Event()

        def ask(release: bool = False) -> None:
            self._service.call(srv.Claim.Request(owner=owner, release=release), _PATIENCE)
            self._heard = time.monotonic()

        def renew() -> None:
            while not done.wait(_RENEWAL):
                try:
                    ask()
                except Skill2RealError as error:  # the next motion learns why
                    if error.code != ErrorCode.UNAVAILABLE:
                        self._heard = time.monotonic()

        self.greet()
        try:
            ask()
        except Skill2RealError as error:  # a request to a node that has just restarted can be lost
            if error.code != ErrorCode.UNAVAILABLE:
                raise
            ask()
        self.owner = owner
        renewer = threading.Thread(target=renew, daemon=True)
        renewer.start()
        try:
            yield
        finally:
            done.set()
            if self.answered():
                renewer.join(_PATIENCE)
                with suppress(Skill2RealError):
                    ask(release=True)
            self.owner = ""
