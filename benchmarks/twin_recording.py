"""The twin as a stand-in for a real cell, with `skill2real record` running beside it."""

import json
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rcl_interfaces.srv import GetParameters

from skill2real_ros.evaluation.runners.over_ros import RemoteWorld, private_stack
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.clients import Service
from skill2real_ros.ros.interfaces.operator import Operator

COMMAND = [sys.executable, "-m", "skill2real_ros.cli"]
PATIENT = {"sensors": 5.0, "cameras": 6.0, "nodes": 4.0}  # a watchdog for a busy computer
_QUEUE = 100  # messages of a topic that may wait for the recorder


def skill2real(*arguments: object) -> dict[str, Any]:
    line = [*COMMAND, *map(str, arguments), "--json"]
    result = json.loads(subprocess.run(line, stdout=subprocess.PIPE, timeout=7200).stdout)
    if "error" in result:
        sys.exit(result["message"])
    return dict(result)


@contextmanager
def twin(scene: str, state: int, memory: str | Path) -> Iterator[Any]:
    """Its client's node."""
    settings = Settings(target="twin", scene=scene, state=state, memory=str(memory))
    with private_stack(settings.for_scene(scene)) as (_, node):
        RemoteWorld(node).reset(scene, state)
        Operator(node).resume(60)
        yield node


@contextmanager
def recording(node: Any, bag: Path) -> Iterator[None]:
    line = [*COMMAND, "record", str(bag), "--namespace", node.get_namespace(), "--seconds", "900"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as recorder:
        try:
            assert recorder.stdout and "Recording" in recorder.stdout.readline()
            yield
            # In each pass in which it answers, it takes a message from every queue.
            ping = Service(node, GetParameters, f"skill2real_{recorder.pid}/get_parameters")
            for _ in range(_QUEUE):
                ping.insist(GetParameters.Request())
        finally:
            recorder.send_signal(signal.SIGINT)
            recorder.wait(60)
    assert recorder.returncode == 0
