"""sim_driver: MuJoCo behind the interfaces of a vendor's driver. It runs on one thread."""

import contextlib
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from typing import Any

from rclpy.node import Node

from skill2real_ros.core.checks import check_range
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.nodes.sim.controllers import Controller, TrajectoryController
from skill2real_ros.nodes.sim.grippers import gripper_controllers
from skill2real_ros.nodes.sim.sensors import SimSensors
from skill2real_ros.nodes.sim.world import SimWorld
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.conversions import to_stamp
from skill2real_ros.ros.servers import Fields, answer
from skill2real_ros.srv import SimCapture, SimEvidence, SimReset, SimSignal, SimStep

_HEARTBEAT = 0.1  # wall seconds
_IDLE_BEATS = 4
_REAL_TIME_STEP = 0.01
_CAMERA_PERIOD = 0.4  # between images, camera by camera: one takes a CPU 70 ms


class SimDriver:
    def __init__(self, node: Node, settings: Settings) -> None:
        self._node = node
        world = SimWorld(settings, keeps_time_limits=True)
        cell, self._simulator = world.cell, world.simulator
        self._sensors = SimSensors(node, self._simulator, cell)
        self._controllers: list[Controller] = []
        for arm, own in zip(self._simulator.arms, cell.arms, strict=True):
            self._controllers.append(TrajectoryController(node, arm, own.profile))
            self._controllers += gripper_controllers(node, arm, own.profile)
        self._offer(SimReset, "sim/reset", partial(self._interrupting, world.reset))
        self._offer(SimEvidence, "sim/evidence", partial(self._interrupting, world.evidence))
        self._offer(SimSignal, "sim/signal", world.signal)
        self._beaten = -1.0, 0  # the time at the latest heartbeat, and the beats since it passed
        node.create_timer(_HEARTBEAT, self._heartbeat)
        if settings.real_time:
            cameras = cycle(cell.cameras)
            self._wall = time.monotonic()
            node.create_timer(_REAL_TIME_STEP, self._keep_time)
            node.create_timer(_CAMERA_PERIOD, lambda: self._sensors.publish_camera(next(cameras)))
        else:
            self._offer(SimStep, "sim/step", self._step)
            self._offer(SimCapture, "sim/capture", self._capture)

    def _offer(self, kind: Any, name: str, handler: Callable[[Any], Fields]) -> None:
        def serve(request: Any, response: Any) -> Any:
            return answer(self._node, response, lambda: handler(request))

        self._node.create_service(kind, name, serve)

    def _heartbeat(self) -> None:
        """Late subscribers need the state even while time stands still, though less often."""
        moment, beats = self._beaten
        beats = beats + 1 if moment == self._simulator.time else 0
        self._beaten = self._simulator.time, beats
        if beats % _IDLE_BEATS:
            return
        self._sensors.publish_state()
        self._sensors.publish_links()

    def _advance(self, seconds: float) -> None:
        if seconds:
            self._simulator.wait(seconds)
        self._sensors.publish_state()
        for controller in self._controllers:
            controller.update()

    def _keep_time(self) -> None:
        """Time lost to rendering is not all made up: a leap would carry the arm past its guards."""
        now = time.monotonic()
        with contextlib.suppress(Skill2RealError):  # at an episode's time limit, time stops
            self._advance(min(now - self._wall, 2 * _REAL_TIME_STEP))
        self._wall = now

    def _step(self, request: Any) -> Fields:
        check_range("seconds", request.seconds, 0, 10)
        self._advance(request.seconds)
        return {"stamp": to_stamp(self._simulator.time)}

    def _capture(self, request: Any) -> Fields:
        self._sensors.publish_camera(request.camera)
        return {"stamp": to_stamp(self._simulator.time)}

    def _interrupting(self, job: Callable[[Any], Fields], request: Any) -> Fields:
        fields = job(request)
        for controller in self._controllers:
            controller.abort("the episode changed")
        self._sensors.publish_state()
        return fields


@contextlib.contextmanager
def serve(node: Node, settings: Settings) -> Iterator[None]:
    SimDriver(node, settings)
    yield
