"""Blocking calls with deadlines, for any thread but the one that spins the node."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import Any
from uuid import uuid4

from action_msgs.srv import CancelGoal
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.qos import QoSProfile

from skill2real_ros.core.cancellation import cancel_requested
from skill2real_ros.core.errors import ErrorCode, Skill2RealError

START_UP = 600.0  # wall seconds; a first start may have to describe the catalogue
DEEP = QoSProfile(depth=400)  # for services: by default, all but ten of a burst are dropped
_DISCOVERY = 10.0
ANSWER = 60.0
_TRIES = (0.5, 1.0, 2.0, 4.0, 10.0)  # seconds that each is given
POLL = 0.01
_FLICKER = 1.0  # a server can look absent for a moment while the graph changes
_PING = 0.5

Check = Callable[[], None]  # called again and again during a wait, which it ends by raising
_standing: ContextVar[tuple[Check, ...]] = ContextVar("standing", default=())


@contextmanager
def checking(check: Check) -> Iterator[None]:
    """For every wait in the block, even those that an interruption spares, such as for a brake."""
    token = _standing.set((check,))
    try:
        yield
    finally:
        _standing.reset(token)


def unavailable(message: str) -> Skill2RealError:
    return Skill2RealError(ErrorCode.UNAVAILABLE, message)


def checked(result: Any) -> Any:
    """Raise the error that a result carries, if any."""
    if result.error_code:
        raise Skill2RealError(ErrorCode(result.error_code), result.error_msg)
    return result


def wait_for(future: Any, seconds: float, what: str, *checks: Check) -> Any:
    return await_answer(future, partial(_finished(future).wait, POLL), seconds, what, *checks)


def await_answer(
    future: Any, is_done: Callable[[], bool], seconds: float, what: str, *checks: Check
) -> Any:
    """`is_done` waits for a moment."""
    deadline = time.monotonic() + seconds
    try:
        while not is_done():
            _run(checks)
            if time.monotonic() > deadline and not future.done():
                raise unavailable(f"{what} did not answer within {seconds:g} s")
    except Skill2RealError:
        future.cancel()
        raise
    return future.result()


class Service:
    def __init__(self, node: Node, kind: Any, name: str, **options: Any) -> None:
        self.request = kind.Request
        self.name = node.resolve_service_name(name)
        self._client = node.create_client(kind, name, qos_profile=DEEP, **options)
        self._greeted = False

    def ready(self) -> bool:
        return self._client.service_is_ready()

    def call(self, request: Any, seconds: float = ANSWER, checks: Sequence[Check] = ()) -> Any:
        """For our own services, whose responses carry an error code."""
        return checked(self.ask(request, seconds, checks))

    def ask(self, request: Any, seconds: float = ANSWER, checks: Sequence[Check] = ()) -> Any:
        discover(self)
        future = self._client.call_async(request)
        return wait_for(future, seconds, self.name, self.presence(), *checks)

    def presence(self) -> Check:
        return _presence(self)

    def insist(self, request: Any, tries: Sequence[float] = _TRIES) -> Any:
        """For a request that is safe to repeat. Fast DDS drops the answer to a client that the
        server has not yet discovered in full."""
        discover(self)
        for seconds in tries[:-1]:
            with suppress(Skill2RealError):
                return wait_for(self._client.call_async(request), seconds, self.name)
        return wait_for(self._client.call_async(request), tries[-1], self.name)

    def pulse(self, node: str, seconds: float) -> Check:
        """Notices that the node has died or hung, which takes the graph 20 s or for ever.

        It sends empty requests, which must do nothing. Silence is counted in those, so that a
        pause of this process is not the node's fault.
        """
        due = time.monotonic() + _PING
        unanswered: list[Any] = []

        def check() -> None:
            nonlocal due
            if time.monotonic() < due:
                return
            due = time.monotonic() + _PING
            if any(ping.done() for ping in unanswered):
                unanswered.clear()
            if len(unanswered) * _PING >= seconds:
                raise unavailable(f"{node} has not answered for {seconds:g} s; it died or hangs")
            unanswered.append(self._client.call_async(self.request()))

        return check

    def greet(self) -> None:
        """Once, with an empty request, which must do nothing. A node discovers another's clients
        in order, so from then on it can answer all that were made before this one."""
        if not self._greeted:
            self.insist(self.request())
            self._greeted = True


class _ActionClient(ActionClient):
    """Takes no answer while a request is being sent. rclpy's loses one that comes before the
    request is noted: Jazzy's has no lock, and Kilted's makes a second future outside it."""

    def __init__(self, node: Node, kind: Any, name: str) -> None:
        self._sending = threading.Lock()
        # Kilted's joins the executor before it has its lock, which ends a thread that is spinning.
        self._lock = lock = threading.Lock()
        super().__init__(node, kind, name)
        self._lock = lock

    def take_data(self) -> Any:
        with self._sending:
            return super().take_data()

    def send_goal_async(self, *arguments: Any) -> Any:
        with self._sending:
            before = set(self._futures)
            future = super().send_goal_async(*arguments)
            for unused in set(self._futures) - before - {future}:
                self.remove_future(unused)
        return future

    def _get_result_async(self, goal_handle: Any) -> Any:
        with self._sending:
            return super()._get_result_async(goal_handle)

    def _cancel_goal_async(self, goal_handle: Any) -> Any:
        with self._sending:
            return super()._cancel_goal_async(goal_handle)


class Action:
    def __init__(self, node: Node, kind: Any, name: str) -> None:
        self.request, self.result = kind.Goal, kind.Result
        self.name = node.resolve_topic_name(name)
        self._client = _ActionClient(node, kind, name)

    def ready(self) -> bool:
        return self._client.server_is_ready()

    def wait(self, seconds: float) -> bool:
        return self.ready() or self._client.wait_for_server(seconds)

    def request_goal(self, goal: Any, on_feedback: Callable[[Any], None] | None = None) -> Any:
        """Returns the future of the goal's handle."""
        relay = (lambda message: on_feedback(message.feedback)) if on_feedback else None
        return self._client.send_goal_async(goal, relay)

    def send(
        self,
        goal: Any,
        on_feedback: Callable[[Any], None] | None = None,
        checks: Sequence[Check] = (),
    ) -> Any:
        """Returns the goal's handle once the server has accepted or rejected it."""
        discover(self)
        return wait_for(self.request_goal(goal, on_feedback), ANSWER, self.name, *checks)

    def run(
        self,
        goal: Any,
        seconds: float,
        on_feedback: Callable[[Any], None] | None = None,
        checks: Sequence[Check] = (),
    ) -> Any:
        """Returns the result. If the wait is cancelled or given up, the goal is cancelled too."""
        checks = (_presence(self), *checks)
        handle = self.send(goal, on_feedback, checks)
        if not handle.accepted:
            raise unavailable(f"{self.name} rejected the goal")
        result = handle.get_result_async()
        finished, deadline, cancelled = _finished(result), time.monotonic() + seconds, False
        try:
            while not finished.wait(POLL):
                if cancel_requested() and not cancelled:
                    handle.cancel_goal_async()
                    cancelled = True
                _run(checks)
                if time.monotonic() > deadline:
                    raise unavailable(f"{self.name} did not finish within {seconds:g} s")
        except BaseException as error:
            handle.cancel_goal_async()
            finished.wait(0 if isinstance(error, Skill2RealError) else 2)
            raise
        return result.result().result


class LoneAction(Action):
    """Of a node that has no harmless service with which to greet it, such as a controller."""

    def __init__(self, node: Node, kind: Any, name: str) -> None:
        super().__init__(node, kind, name)
        self._cancel = Service(node, CancelGoal, f"{name}/_action/cancel_goal")
        self.is_greeted = False

    def greet(self, patience: float = sum(_TRIES)) -> None:
        """As `Service.greet`, by cancelling a goal that never was. An empty id would mean all."""
        request = CancelGoal.Request()
        request.goal_info.goal_id.uuid = list(uuid4().bytes)
        self._cancel.insist(request, [seconds * patience / sum(_TRIES) for seconds in _TRIES])
        self.is_greeted = True


def _run(checks: Sequence[Check] = ()) -> None:
    for check in (*_standing.get(), *checks):
        check()


def _presence(client: Service | Action) -> Check:
    seen = time.monotonic()

    def check() -> None:
        nonlocal seen
        if time.monotonic() < seen + _FLICKER / 4:  # the graph is slow to ask
            return
        if client.ready():
            seen = time.monotonic()
        elif time.monotonic() > seen + _FLICKER:
            raise unavailable(f"{client.name} went away")

    return check


def _finished(future: Any) -> threading.Event:
    event = threading.Event()
    future.add_done_callback(lambda _: event.set())
    return event


def discover(client: Service | Action, seconds: float = _DISCOVERY) -> None:
    deadline = time.monotonic() + seconds
    while not client.ready():
        _run()
        if time.monotonic() > deadline:
            raise unavailable(f"no node offers {client.name}; is the stack up (`skill2real up`)?")
        time.sleep(POLL)
