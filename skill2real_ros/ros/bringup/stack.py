"""Starting and stopping the table's nodes as child processes, where `ros2 launch` is absent."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Self

from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.processes import SUPERVISED
from skill2real_ros.ros.clients import START_UP
from skill2real_ros.ros.session import Node, open_node

if TYPE_CHECKING:  # a stop needs `client_node` alone, and soon
    from skill2real_ros.ros.bringup.settings import Settings

_SHUTDOWN = 8.0  # wall seconds


def absolute_namespace(namespace: str) -> str:
    if not re.fullmatch(r"/?([A-Za-z_]\w*(/|$))*", namespace, re.ASCII):
        raise Skill2RealError(ErrorCode.INVALID_ARGUMENT, f"{namespace!r} is no ROS namespace")
    return "/" + namespace.strip("/")


def client_node(namespace: str) -> AbstractContextManager[Node]:
    """For a command that talks to a stack."""
    return open_node(f"skill2real_{os.getpid()}", absolute_namespace(namespace))


class Stack:
    def __init__(self, settings: "Settings", log_level: str = "warn") -> None:
        self._settings = settings
        self._options = ["-r", f"__ns:={absolute_namespace(settings.namespace)}"]
        self._options += ["--log-level", log_level]
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        os.environ.update(self._settings.environment)  # for this process's own node too
        for name in self._settings.nodes():
            self.start(name)
        return self

    def start(self, name: str) -> None:
        command = [sys.executable, "-m", "skill2real_ros.nodes", name, "--ros-args"]
        for key, value in self._settings.nodes()[name].items():
            command += ["-p", f"{key}:={json.dumps(value, ensure_ascii=False)}"]
        self.processes[name] = subprocess.Popen(
            [*command, *self._options],
            stdin=subprocess.PIPE,  # closes however we end, and the node follows
            stdout=2,
            env=os.environ | {SUPERVISED: "1"},
            start_new_session=True,  # Ctrl-C reaches us alone, and we stop them in order
        )

    def __exit__(self, *_: object) -> None:
        for process in reversed(self.processes.values()):  # the simulator outlives its clients
            process.send_signal(signal.SIGINT)
            try:
                process.communicate(timeout=_SHUTDOWN)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait(_SHUTDOWN)

    def raise_if_ended(self) -> None:
        for name, process in self.processes.items():
            if (status := process.poll()) is not None:
                raise Skill2RealError(ErrorCode.UNAVAILABLE, f"{name} ended with status {status}")

    def wait_until(self, ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + START_UP
        while not ready():
            self.raise_if_ended()
            if time.monotonic() > deadline:
                raise Skill2RealError(ErrorCode.UNAVAILABLE, "the nodes did not start in time")
            time.sleep(0.05)
