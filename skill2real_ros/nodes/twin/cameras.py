"""The twin's second thread, which owns OpenGL: it renders, and does whatever else may render."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from typing import TypeVar

import numpy as np

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.nodes.twin.sensors import TwinSensors
from skill2real_ros.sim.rendering import free_context
from skill2real_ros.sim.simulator import Simulator

_PAUSE = 0.08  # seconds after each image; a client that asks for the cameras in turn catches each
_ROUND = 0.3  # the least between two images of one camera
_STILL = 1e-4  # of any joint, below which the last rendering serves again
_JOB_DEADLINE = 600.0

T = TypeVar("T")


class TwinCameras:
    def __init__(self, simulator: Simulator, sensors: TwinSensors, names: Sequence[str]) -> None:
        self.lock = threading.Lock()  # whoever holds it may use the simulator
        self._simulator, self._sensors = simulator, sensors
        self._names = cycle(names)
        self._pause = max(_PAUSE, _ROUND / len(names))
        self._rendered: dict[str, tuple[Array, Frame]] = {}
        self._thread = ThreadPoolExecutor(1)
        self._shot = self._thread.submit(lambda: None)
        self._due = 0.0

    def keep_going(self) -> None:
        """Call often. It raises what the last image raised."""
        if self._shot.done() and time.monotonic() >= self._due:
            self._shot.result()
            self._shot = self._thread.submit(self._shoot, next(self._names))

    def between_images(self, job: Callable[[], T]) -> T:
        """Run a job that may change the scene. Time stands still meanwhile."""

        def run() -> T:
            with self.lock:
                self._rendered.clear()
                self._sensors.forget_mounts()
                return job()

        return self._thread.submit(run).result(_JOB_DEADLINE)

    def close(self) -> None:
        self._due = float("inf")
        self._shot = self._thread.submit(free_context)
        self._thread.shutdown()

    def _shoot(self, camera: str) -> None:
        with self.lock:
            simulator = self._simulator
            if simulator.drops_a_frame():
                return
            stamp, positions = time.time(), simulator.scene.data.qpos.copy()
            joints = simulator.read().joints if simulator.loaded.rides_on_the_arm(camera) else None
            render = simulator.expose(camera)
        last = self._rendered.get(camera)
        if not last or np.abs(positions - last[0]).max() > _STILL:
            last = self._rendered[camera] = (positions, render())
        self._sensors.send_image(camera, last[1], joints, stamp)
        self._due = max(self._due, time.monotonic() + self._pause)
