"""twin_driver: MuJoCo by the wall clock, behind a vendor's interfaces, with faults on request."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any, TypeVar

import numpy as np
from rclpy.node import Node

from skill2real_ros.api.checks import check_range
from skill2real_ros.errors import ErrorCode, unknown_name
from skill2real_ros.nodes import twin_streams
from skill2real_ros.nodes.sim_controllers import TrajectoryController
from skill2real_ros.nodes.sim_grippers import gripper_controllers
from skill2real_ros.nodes.table import Settings
from skill2real_ros.nodes.twin_cameras import TwinCameras
from skill2real_ros.nodes.twin_sensors import TwinSensors
from skill2real_ros.ros.servers import Fields, Servers, answer
from skill2real_ros.sim.machines import simulated
from skill2real_ros.sim.simulator import Simulator
from skill2real_ros.srv import SimEvidence, SimFault, SimReset

_TICK = 0.01  # seconds
_LONGEST_STEP = 0.03  # lost time is not all made up: a leap would carry the arm past its guards
_LINKS_PERIOD = 0.1
_BLOW = 0.3  # that a collision lasts
_SWITCH_INTERVAL = 0.001
_CONTROLLER_FAULTS = ("reject", "hang", "abort")
_FAULTS = {
    "arm": (*_CONTROLLER_FAULTS, "slow", "collision", "protective_stop"),
    "gripper": _CONTROLLER_FAULTS,
}

T = TypeVar("T")


class TwinDriver:
    def __init__(self, node: Node, servers: Servers, settings: Settings) -> None:
        cell = simulated(settings.load_cell())
        self._simulator = simulator = Simulator(cell.profile, settings.scene, settings.state)
        for camera in cell.cameras:
            simulator.require_camera(camera)
        self._sensors = TwinSensors(node, cell, simulator.description())
        self._sensors.publish_running(True)
        self.cameras = TwinCameras(simulator, self._sensors, list(cell.cameras))
        self._arm = TrajectoryController(node, simulator, cell.profile)
        self._grippers = gripper_controllers(node, simulator, cell.profile)
        self._wall = self._links_due = time.monotonic()
        self._blow_ends = 0.0
        self._interrupted = False
        servers.service(SimReset, "sim/reset", self._reset)
        servers.service(SimEvidence, "sim/evidence", self._evidence)
        node.create_service(
            SimFault, "sim/fault", lambda ask, reply: answer(node, reply, lambda: self._fault(ask))
        )
        node.create_timer(_TICK, self._tick)

    def _tick(self) -> None:
        for stream in self._sensors.streams.values():
            stream.flush()
        self.cameras.keep_going()
        if self.cameras.lock.acquire(blocking=False):
            try:
                self._keep_time()
            finally:
                self.cameras.lock.release()

    def _keep_time(self) -> None:
        now, simulator = time.monotonic(), self._simulator
        self._wall = max(self._wall, now - _LONGEST_STEP)
        if now > self._blow_ends:
            simulator.push(np.zeros(3))
        before = simulator.time
        reading = simulator.wait(now - self._wall)
        self._wall += reading.time - before
        self._sensors.send_state(reading)
        for controller in (self._arm, *self._grippers):
            if self._interrupted:
                controller.abort("the episode changed")
            controller.update()
        self._interrupted = False
        if now >= self._links_due:
            self._links_due = now + _LINKS_PERIOD
            self._sensors.publish_links(reading)

    def _reset(self, request: Any) -> Fields:
        """The time limit is left to the caller: sensors do not fall silent when time is up."""
        arguments = (request.scene, request.state, request.placement)
        return {"instruction": self._interrupt(lambda: self._simulator.reset(*arguments))}

    def _evidence(self, request: Any) -> Fields:
        evidence, video = self._interrupt(
            lambda: self._simulator.finish(request.video, request.frames)
        )
        return {"evidence": evidence.model_dump_json(), "video": video}

    def _interrupt(self, job: Callable[[], T]) -> T:
        def run() -> T:
            self._interrupted = True
            return job()

        return self.cameras.between_images(run)

    def _fault(self, request: Any) -> Fields:
        known = dict.fromkeys(self._sensors.streams, twin_streams.FAULTS) | _FAULTS
        target, fault = request.target, request.fault
        if target and target not in known:
            raise unknown_name(ErrorCode.INVALID_ARGUMENT, "target", target, known)
        if fault and fault not in known.get(target, ()):
            raise unknown_name(ErrorCode.INVALID_ARGUMENT, "fault", fault, known.get(target, ()))
        bounds = {"delay": (0.0, 10.0), "slow": (0.01, 1.0), "collision": (1.0, 500.0)}
        if fault in bounds:
            check_range("amount", request.amount, *bounds[fault])
        for name in [target] if target else known:
            if stream := self._sensors.streams.get(name):
                stream.fault, stream.delay = fault, request.amount
            else:
                self._afflict(name, fault, request.amount)
        return {}

    def _afflict(self, target: str, fault: str, amount: float) -> None:
        dead = fault in ("abort", "protective_stop")
        for controller in [self._arm] if target == "arm" else self._grippers:
            if target == "arm" and (dead or fault == "hang"):
                controller.hold()
            if dead or controller.hung:
                controller.abort("Current goal cancelled during deactivate transition.")
            controller.inactive, controller.hung = dead or fault == "reject", fault == "hang"
        if target == "arm":
            self._arm.pace = amount if fault == "slow" else 1.0
            self._sensors.publish_running(fault != "protective_stop")
        if fault == "collision":
            self._blow_ends = time.monotonic() + _BLOW
            self._simulator.push(np.array([0.0, 0.0, amount]))


@contextmanager
def serve(node: Node, settings: Settings) -> Iterator[None]:
    sys.setswitchinterval(_SWITCH_INTERVAL)
    with closing(Servers(node)) as servers, closing(TwinDriver(node, servers, settings).cameras):
        yield
