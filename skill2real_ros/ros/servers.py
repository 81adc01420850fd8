"""Services and actions whose handlers may block.

A handler gets a thread of its own while the node's one executor thread keeps answering. Goal states
change only on the executor thread, so a cancel cannot race a completion.
"""

import threading
import time
import traceback
from collections.abc import Callable
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future

from skill2real_ros.cancellation import cancellable
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.ros.conversions import fill

Fields = dict[str, Any]
Publish = Callable[[Fields], None]


def answer(node: Node, response: Any, handler: Callable[[], Fields]) -> Any:
    """Fill a response from a handler, or with the error that it raises."""
    try:
        return fill(response, handler())
    except Skill2RealError as error:
        return fill(response, {"error_code": error.code, "error_msg": error.message})
    except Exception as error:  # a bug must cost one request, not the node
        node.get_logger().error(traceback.format_exc())
        return fill(response, {"error_code": ErrorCode.INTERNAL, "error_msg": repr(error)})


class Servers:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._group = ReentrantCallbackGroup()
        self._closing = threading.Event()
        self._threads: set[threading.Thread] = set()

    def service(self, kind: Any, name: str, handler: Callable[[Any], Fields]) -> None:
        async def serve(request: Any, response: Any) -> Any:
            return await self._in_thread(response, lambda: handler(request), lambda: False)

        self._node.create_service(kind, name, serve, callback_group=self._group)

    def action(self, kind: Any, name: str, handler: Callable[[Any, Publish], Fields]) -> None:
        async def execute(goal: Any) -> Any:
            def publish(feedback: Fields) -> None:
                goal.publish_feedback(fill(kind.Feedback(), feedback))

            result = await self._in_thread(
                kind.Result(),
                lambda: handler(goal.request, publish),
                lambda: goal.is_cancel_requested,
            )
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
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )

    def close(self, seconds: float = 3.0) -> None:
        """Cancel whatever is running, and give it time to bring the arm to rest."""
        self._closing.set()
        deadline = time.monotonic() + seconds
        for thread in list(self._threads):
            thread.join(max(0.0, deadline - time.monotonic()))

    async def _in_thread(
        self, response: Any, handler: Callable[[], Fields], cancelled: Callable[[], bool]
    ) -> Any:
        executor = self._node.executor
        future = Future(executor=executor)

        def work() -> None:
            with cancellable(lambda: self._closing.is_set() or cancelled()):
                filled = answer(self._node, response, handler)
            future.set_result(filled)
            executor.wake()  # or it would notice only at its next event
            self._threads.discard(thread)

        thread = threading.Thread(target=work, daemon=True)
        self._threads.add(thread)
        thread.start()
        return await future
