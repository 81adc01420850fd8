"""twin_driver: MuJoCo by the wall clock, behind a vendor's interfaces, with faults on request."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from rclpy.node import Node

from skill2real_ros.core.checks import check_range
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.nodes.sim.world import SimWorld
from skill2real_ros.nodes.twin import arm as twin_arm
from skill2real_ros.nodes.twin import signals as twin_signals
from skill2real_ros.nodes.twin import streams as twin_streams
from skill2real_ros.nodes.twin.cameras import TwinCameras
from skill2real_ros.nodes.twin.sensors import TwinSensors
from skill2real_ros.nodes.twin.truth import TruthPublisher
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.servers import Fields, Servers, answer
from skill2real_ros.srv import SimEvidence, SimFault, SimReset, SimSignal

_TICK = 0.01  # seconds
LONGEST_STEP = 0.03  # lost time is not all made up: a leap would carry the arm past its guards
_LINKS_PERIOD = 0.1
_SWITCH_INTERVAL = 0.001
_SIGNALS = "cell/signals"  # as a target of faults
_VACUUM = "vacuum"
_AMOUNTS = {
    "delay": (0, 10),
    "slow": (0.01, 1),
    "collision": (1, 500),
    "push": (1, 500),
    "drift": (-100, 100),
    "leak": (0.01, 1),
}


class TwinDriver:
    def __init__(self, node: Node, servers: Servers, settings: Settings) -> None:
        # A time limit is left to the caller: sensors do not fall silent when time is up.
        world = SimWorld(settings, keeps_time_limits=False, depth_camera=1.0)
        cell, self._simulator = world.cell, world.simulator
        self._arms = [
            twin_arm.TwinArm(node, *own, cell.profile.base_frame)
            for own in zip(self._simulator.arms, cell.arms, strict=True)
        ]
        self._sensors = TwinSensors(node, cell, self._arms)
        if cell.signals:
            signals = twin_signals.TwinSignals(node, cell, self._simulator)
            self._sensors.streams[_SIGNALS] = signals.stream
        self.cameras = TwinCameras(self._simulator, self._sensors, list(cell.cameras))
        self._parts = {a.cell.own(part): (a, part) for a in self._arms for part in twin_arm.FAULTS}
        self._faults = self._all_faults()
        limits = [list(arm.profile.limits.joint_speeds) for arm in cell.arms]
        self._truth = TruthPublisher(node, self._simulator, limits)
        self._wall = self._links_due = time.monotonic()
        self._epoch = time.time() - self._wall
        self._interrupted = False
        servers.service(SimReset, "sim/reset", partial(self._interrupting, world.reset))
        servers.service(SimEvidence, "sim/evidence", partial(self._interrupting, world.evidence))
        servers.service(SimSignal, "sim/signal", world.signal)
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
        self._wall = max(self._wall, now - LONGEST_STEP)
        before = simulator.time
        simulator.pass_time(now - self._wall)
        self._wall += simulator.time - before
        for arm in self._arms:
            arm.update(self._epoch + self._wall, self._interrupted)
        self._interrupted = False
        self._truth.update(self._faults)
        if now >= self._links_due:
            self._links_due = now + _LINKS_PERIOD
            self._sensors.publish_links()

    def _interrupting(self, job: Callable[[Any], Fields], request: Any) -> Fields:
        def run() -> Fields:
            self._interrupted = True
            return job(request)

        return self.cameras.between_images(run)

    def _all_faults(self) -> dict[str, tuple[str, ...]]:
        """That this cell can have, by target."""
        known: dict[str, tuple[str, ...]] = dict.fromkeys(
            self._sensors.streams, twin_streams.FAULTS
        )
        if _SIGNALS in known:
            known[_SIGNALS] = twin_signals.FAULTS
        if self._simulator.vacuum:
            known[_VACUUM] = ("leak",)
        for name, (arm, part) in self._parts.items():
            if {"wrench": name in known, "gripper": arm.cell.profile.tool == "jaws"}.get(
                part, True
            ):
                known[name] = known.get(name, ()) + twin_arm.FAULTS[part]
        return known

    def _fault(self, request: Any) -> Fields:
        known, parts, vacuum = self._faults, self._parts, self._simulator.vacuum
        target, fault = request.target, request.fault
        if target and target not in known:
            raise unknown_name(ErrorCode.INVALID_ARGUMENT, "target", target, known)
        if fault and fault not in known.get(target, ()):
            raise unknown_name(ErrorCode.INVALID_ARGUMENT, "fault", fault, known.get(target, ()))
        if fault in _AMOUNTS:
            check_range("amount", request.amount, *_AMOUNTS[fault])
        for name in [target] if target else known:
            if stream := self._sensors.streams.get(name):
                stream.afflict(fault, request.amount)
            if vacuum and name == _VACUUM:
                vacuum.leak = request.amount if fault else 0.0
            if name in parts:
                arm, part = parts[name]
                arm.afflict(part, fault, request.amount)
        return {}


@contextmanager
def serve(node: Node, settings: Settings) -> Iterator[None]:
    sys.setswitchinterval(_SWITCH_INTERVAL)
    with closing(Servers(node)) as servers, closing(TwinDriver(node, servers, settings).cameras):
        yield
