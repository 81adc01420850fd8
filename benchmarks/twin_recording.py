"""The twin as a stand-in for a real cell, with `skill2real record` running beside it."""

import json
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from skill2real_ros.evaluation.runners.over_ros import RemoteWorld, private_stack
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.interfaces.operator import Operator

COMMAND = [sys.executable, "-m", "skill2real_ros.cli"]
PATIENT = {"sensors": 2.0, "cameras": 5.0, "nodes": 3.0}  # a watchdog for a busy computer
_FIRST_IMAGES = 4.0  # seconds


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
            time.sleep(_FIRST_IMAGES)
            yield
        finally:
            recorder.send_signal(signal.SIGINT)
            recorder.wait(60)
