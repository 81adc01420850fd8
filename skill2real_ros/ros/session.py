"""A ROS node for the length of a `with` block. This is the only place that spins."""

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from skill2real_ros.ros.transport import transport_environment

__all__ = ["Node", "open_node", "spinning"]

_SPINNER = "spinner"


def spinning() -> bool:
    """False once a callback's exception has ended the executor."""
    return any(thread.name == _SPINNER for thread in threading.enumerate())


@contextmanager
def open_node(
    name: str, namespace: str = "", arguments: Sequence[str] = (), parameters: bool = True
) -> Iterator[Node]:
    """Callbacks run on one background thread, so they must not block: see `ros.servers`.

    Each message costs a pass over all that a node has, so one with no `parameters` offers none.
    """
    os.environ.setdefault("AMENT_PREFIX_PATH", sys.prefix)  # the wheels have no setup script
    os.environ.update(transport_environment())

    context = rclpy.Context()
    # Signals stay Python's, so that the arm can still be told to stop after Ctrl-C.
    rclpy.init(
        args=list(arguments), context=context, signal_handler_options=SignalHandlerOptions.NO
    )
    node = rclpy.create_node(
        name, namespace=namespace, context=context, start_parameter_services=parameters
    )
    executor = SingleThreadedExecutor(context=context)
    executor.add_node(node)
    closing = threading.Event()

    def spin() -> None:
        while not closing.is_set():
            executor.spin_once()

    spinner = threading.Thread(target=spin, name=_SPINNER, daemon=True)
    spinner.start()
    try:
        yield node
    finally:
        executor.create_task(closing.set)
        spinner.join(timeout=2)
        if not spinner.is_alive():
            executor.shutdown(timeout_sec=1)
            node.destroy_node()
            context.try_shutdown()
