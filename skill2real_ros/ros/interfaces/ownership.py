"""One owner of motion: robot_api's half of robot/claim, and a client's.

An owner's name may end in the epoch in which its task began, as a fencing token. After a stop that
name is refused for good, so the task cannot move even if it never saw the stop.
"""

import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from typing import Any

from rclpy.node import Node
from std_srvs.srv import Trigger

from skill2real_ros import srv
from skill2real_ros.core.cancellation import interruptible
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import FAULTS, ErrorCode, Skill2RealError
from skill2real_ros.motion.interlock import Interlock
from skill2real_ros.ros.clients import DEEP, Check, Service
from skill2real_ros.ros.servers import Fields, answer

_NAME, _EPOCH = "robot/claim", "robot/epoch"
_IN_EPOCH = " in epoch "
_RENEWAL = 0.1  # seconds
_PATIENCE = 8.0
_TRIES = (0.5, 1.0, 2.0, 4.0)


class Ownership:
    """`fit` raises if the robot cannot take a new owner. `lost` hears of one that fell silent."""

    def __init__(
        self,
        node: Node,
        interlock: Interlock,
        lease: float,
        fit: Callable[[], None],
        lost: Callable[[Skill2RealError], object],
    ) -> None:
        self.owner = ""
        self._interlock, self._fit, self._lost = interlock, fit, lost
        # Silence is counted in ticks, so that a pause of this process is not the owner's fault.
        self._silent, self._lease = 0, round(2 * lease / _RENEWAL)
        node.create_service(
            srv.Claim,
            _NAME,
            lambda ask, reply: answer(node, reply, lambda: self._claim(ask)),
            qos_profile=DEEP,
        )
        node.create_service(Trigger, _EPOCH, self._tell_epoch, qos_profile=DEEP)
        node.create_timer(_RENEWAL / 2, self._tick)

    @property
    def held_by_task(self) -> bool:
        return _IN_EPOCH in self.owner

    def admit(self, owner: str) -> None:
        self._fence(owner)
        self._require_free_for(owner)
        if owner and not self.owner:
            raise Skill2RealError(ErrorCode.OWNER_LOST, f"{owner[:80]} has no claim on the arm")

    def _claim(self, request: Any) -> Fields:
        if not request.owner:
            raise invalid("a claim needs an owner")
        if request.owner == self.owner:
            self._silent = 0  # a stopped task keeps the arm while it winds down
        if not request.release:
            self._fence(request.owner)
        self._require_free_for(request.owner)
        if not self.owner and not request.release:
            self._fit()
        self.owner, self._silent = "" if request.release else request.owner, 0
        return {}

    def _fence(self, owner: str) -> None:
        """The task that a fault has struck is told of the fault, and any other of the stop."""
        if epoch := owner.partition(_IN_EPOCH)[2]:
            cause = self._interlock.cause
            if owner == self.owner and cause and cause.code in FAULTS:
                raise Skill2RealError(cause.code, cause.message)
            self._interlock.require_released(epoch)

    def _require_free_for(self, owner: str) -> None:
        if self.owner and owner != self.owner:
            raise Skill2RealError(ErrorCode.BUSY, f"the arm is claimed by {self.owner[:80]}")

    def _tell_epoch(self, _request: Any, response: Any) -> Any:
        response.success, response.message = True, self._interlock.epoch.name
        return response

    def _tick(self) -> None:
        self._silent += 1
        if self.owner and self._silent > self._lease:
            owner, self.owner = self.owner, ""
            self._lost(Skill2RealError(ErrorCode.OWNER_LOST, f"{owner[:80]} has fallen silent"))


class Claim:
    """For one task at a time."""

    def __init__(self, node: Node) -> None:
        self.owner = ""
        self._name = node.get_name()
        self._epoch = Service(node, Trigger, _EPOCH)
        self._service = Service(node, srv.Claim, _NAME)
        self._lost: Skill2RealError | None = None

    def greet(self) -> None:
        """See `Service.greet`. A claim that names no owner is refused."""
        self._service.greet()

    def pulse(self) -> Check:
        return self._service.pulse("robot_api", _PATIENCE)

    def epoch(self) -> str:
        return self._epoch.insist(Trigger.Request(), _TRIES).message

    @contextmanager
    def held(self, epoch: str = "") -> Iterator[None]:
        """What runs in the block ends at the first stop after now, or after `epoch` began."""
        owner = f"{self._name} {secrets.token_hex(4)}{_IN_EPOCH}{epoch or self.epoch()}"
        self.greet()
        self._ask(owner)
        self.owner, self._lost, done = owner, None, threading.Event()

        def keep() -> None:
            while not done.wait(_RENEWAL):
                self.renew()

        renewer = threading.Thread(target=copy_context().run, args=(keep,), daemon=True)
        renewer.start()
        try:
            with interruptible(lambda: self._lost):
                yield
        finally:
            done.set()
            renewer.join(2 * _PATIENCE)
            if self._answers():
                with suppress(Skill2RealError):
                    self._ask(owner, release=True)
            self.owner = ""

    def renew(self) -> Skill2RealError | None:
        """Returns why the task is over, if it is."""
        try:
            if self._answers():
                self._ask(self.owner)
        except Skill2RealError as error:
            self._lost = error
        return self._lost

    def _answers(self) -> bool:
        return not self._lost or self._lost.code != ErrorCode.UNAVAILABLE

    def _ask(self, owner: str, release: bool = False) -> None:
        self._service.call(srv.Claim.Request(owner=owner, release=release), _PATIENCE)
