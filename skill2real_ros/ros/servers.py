"""Services and actions whose handlers may block.

A handler gets a thread of its own while the node's one executor thread keeps answering. Goal states
change only on the executor thread, so a cancel cannot race a completion.
"""

import math
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from typing import Any, NoReturn, TypeVar

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future

from skill2real_ros.core.cancellation import cancellable, interruptible
from skill2real_ros.core.checks import sendable
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.ros.clients import DEEP, checking, unavailable
from skill2real_ros.ros.conversions import fill

T = TypeVar("T")
Fields = dict[str, Any]
Publish = Callable[[Fields], None]
Admit = Callable[[], AbstractContextManager[object]]

_GRACE = 3.0  # seconds for a handler to bring the arm to rest, when the node closes
_UNWINDING = 1.0  # for it then to end, once its waits for other nodes have failed
_LINGER = 0.3  # for the last answer to leave


def answer(node: Node, response: Any, handler: Callable[[], Fields]) -> Any:
    """Fill a response from a handler, or with the error that it raises."""
    try:
        return fill(response, handler())
    except Exception as error:
        return _refusal(node, response, error)


def _refusal(node: Node, response: Any, error: Exception) -> Any:
    if not isinstance(error, Skill2RealError):  # a bug must cost one request, not the node
        node.get_logger().error("".join(traceback.format_exception(error)))
        error = Skill2RealError(ErrorCode.INTERNAL, repr(error))
    if not hasattr(response, "error_code"):  # a Trigger's
        return fill(response, {"message": sendable(error.message)})
    return fill(response, {"error_code": error.code, "error_msg": sendable(error.message)})


class Servers:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._group = ReentrantCallbackGroup()
        self._closing: Skill2RealError | None = None
        self._grace_ends, self._last_finished = math.inf, -math.inf
        self._unfinished: set[Any] = set()

    def service(self, kind: Any, name: str, handler: Callable[[Any], Fields]) -> None:
        async def serve(request: Any, _response: Any) -> Any:
            return await self._respond(kind.Response, partial(handler, request))

        self._node.create_service(kind, name, serve, qos_profile=DEEP, callback_group=self._group)

    def action(
        self,
        kind: Any,
        name: str,
        handler: Callable[[Any, Publish], Fields],
        admit: Admit = nullcontext,
    ) -> None:
        """`admit` is called before a goal is accepted, and the handler runs in what it returns.

        If it raises, the goal ends with that error.
        """
        admissions: dict[int, Admit] = {}

        async def accept(request: Any) -> GoalResponse:
            admissions[id(request)] = await self._in_thread(admit)
            return GoalResponse.ACCEPT

        def handle(goal: Any, admission: Admit) -> Fields:
            def publish(feedback: Fields) -> None:
                goal.publish_feedback(fill(kind.Feedback(), feedback))

            with cancellable(lambda: goal.is_cancel_requested), admission():
                return handler(goal.request, publish)

        async def execute(goal: Any) -> Any:
            admission = admissions.pop(id(goal.request))
            result = await self._respond(kind.Result, partial(handle, goal, admission))
            if not result.error_code:
                goal.succeed()
            elif goal.is_cancel_requested:
                goal.canceled()
            else:
                goal.abort()
            return result

        ActionServer(
            self._node,
            kind,
            name,
            execute,
            callback_group=self._group,
            goal_callback=accept,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            goal_service_qos_profile=DEEP,
            result_service_qos_profile=DEEP,
            cancel_service_qos_profile=DEEP,
        )

    def close(self) -> None:
        """Every request gets its answer, even if its handler waits for a node that has died."""
        self._closing = error = unavailable(
            f"{self._node.get_name()} is shutting down: it was told to, or another node has ended"
        )
        self._grace_ends = time.monotonic() + _GRACE
        while self._unfinished and time.monotonic() < self._grace_ends + _UNWINDING:
            time.sleep(0.02)
        for future in list(self._unfinished):
            self._finish(future, partial(_raise, error))
        time.sleep(max(0.0, self._last_finished + _LINGER - time.monotonic()))

    def _require_grace(self) -> None:
        if self._closing and time.monotonic() > self._grace_ends:
            raise unavailable(self._closing.message)

    async def _respond(self, kind: Any, handler: Callable[[], Fields]) -> Any:
        ending = await self._in_thread(lambda: fill(kind(), handler()))
        try:
            return ending()
        except Exception as error:
            return _refusal(self._node, kind(), error)

    async def _in_thread(self, work: Callable[[], T]) -> Callable[[], T]:
        """Gives a function that returns what the work returned, or raises what it raised."""
        future: Any = Future(executor=self._node.executor)

        def run() -> None:
            try:
                with interruptible(lambda: self._closing), checking(self._require_grace):
                    value = work()
            except Exception as error:
                self._finish(future, partial(_raise, error))
            else:
                self._finish(future, lambda: value)

        self._unfinished.add(future)
        threading.Thread(target=run, daemon=True).start()
        return await future

    def _finish(self, future: Any, ending: Callable[[], object]) -> None:
        self._last_finished = time.monotonic()
        with suppress(KeyError):  # only the first ending counts
            self._unfinished.remove(future)
            future.set_result(ending)
            self._node.executor.wake()  # or it would notice only at its next event


def _raise(error: Exception) -> NoReturn:
    raise error
