"""What every node's process does: start, wait for a signal, and stop cleanly."""

import importlib
import os
import signal
import sys
import threading
import time
from typing import Any

from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.core.processes import SINGLE_THREADED, SUPERVISED, shorten_pauses
from skill2real_ros.ros.bringup.settings import NODE_PARAMETERS, Settings


def main(name: str) -> int:
    """Run `nodes/NAME.py`, whose `serve(node, settings)` is a context manager."""
    for variable, value in SINGLE_THREADED.items():
        os.environ.setdefault(variable, value)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt_once)
    if SUPERVISED in os.environ:
        threading.Thread(target=_follow_supervisor, daemon=True).start()
    try:
        from skill2real_ros.ros.session import open_node, spinning

        module = importlib.import_module(f"skill2real_ros.nodes.{name}")
        with open_node(name, arguments=sys.argv) as node, module.serve(node, _settings(node, name)):
            shorten_pauses()
            node.get_logger().info("ready")
            while spinning():
                time.sleep(0.2)
    except KeyboardInterrupt:
        return 0
    except Skill2RealError as error:
        print(f"{name}: {error}", file=sys.stderr)
        return 2
    return 1


def _settings(node: Any, name: str) -> Settings:
    """The target comes first, since the defaults of the others depend on it."""
    values: dict[str, Any] = {}
    for key in NODE_PARAMETERS[name]:
        values[key] = node.declare_parameter(key, getattr(Settings.parse(values), key)).value
    return Settings.parse(values)


def _interrupt_once(*_: object) -> None:
    """Under `ros2 launch`, Ctrl-C arrives twice. The second must not cut the clean-up short."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _follow_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(10)
    os._exit(1)
