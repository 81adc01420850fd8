"""The twin and its stack, with deadlines that a busy test machine can keep."""

import threading
import time
from concurrent.futures import Future
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import yaml
from helpers import BASKET, ROOT, wait_until
from sensor_msgs.msg import JointState

from control_msgs.msg import JointTrajectoryControllerState
from skill2real_ros.api import Vec3
from skill2real_ros.evaluation.runners.over_ros import RemoteWorld, private_stack
from skill2real_ros.nodes.twin_driver import LONGEST_STEP
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.clients import Service
from skill2real_ros.ros.conversions import to_seconds
from skill2real_ros.ros.drivers.polling import Poller
from skill2real_ros.ros.drivers.sensors import NEWEST
from skill2real_ros.ros.interfaces.operator import Operator
from skill2real_ros.ros.interfaces.robot import RobotProxy
from skill2real_ros.ros.interfaces.skills import SkillsClient
from skill2real_ros.srv import SimFault

# Any process may freeze for 2 s. An FR3's reflex is told from the latter half of `sensors`.
PATIENT = {"sensors": 5.0, "cameras": 6.0, "nodes": 4.0}
MAX_AGE = 4.0  # of a signal
UP, ACROSS = Vec3(0, 0, 0.05), Vec3(0, 0.2, 0)


def cell_file(folder, **changes):
    cell = yaml.safe_load((ROOT / "config/cells/libero.yaml").read_text())
    cell |= {"watchdog": PATIENT, "cameras": {"scene": {}}} | changes
    path = folder / "cell.yaml"
    path.write_text(yaml.safe_dump(cell, sort_keys=False))
    return str(path)


def in_thread(call, *arguments, **options):
    future = Future()

    def run():
        try:
            future.set_result(call(*arguments, **options))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class Twin(SimpleNamespace):
    def __init__(self, node, settings):
        proxy, self.cell = RobotProxy(node), settings.load_cell()
        super().__init__(node=node, settings=settings, robot=proxy.robot, claim=proxy.claim)
        self.world, self.operator, self.skills = (
            RemoteWorld(node),
            Operator(node),
            SkillsClient(node),
        )
        self._fault, self._newest = Service(node, SimFault, "sim/fault"), {}
        self.clock = 0.0  # seconds of physics, at the least: a busy twin falls behind the wall
        poller, profile = Poller(node), self.cell.profile
        poller.subscribe(JointState, profile.joint_states_topic, NEWEST, self._on_joints)
        poller.subscribe(
            JointTrajectoryControllerState, profile.controller_state_topic, NEWEST, self._keep
        )

    def _keep(self, message):
        self._newest[type(message)] = to_seconds(message.header.stamp), message

    def _on_joints(self, message):
        if before := self._newest.get(JointState):
            self.clock += min(to_seconds(message.header.stamp) - before[0], LONGEST_STEP)
        self._keep(message)

    def _next(self, kind):
        """A message from after this call, and not one that was still on its way."""
        now = time.time()
        wait_until(lambda: self._newest.get(kind, [0])[0] > now)
        return self._newest[kind][1]

    def let_pass(self, seconds):
        """Of the twin's own time."""
        self._next(JointState)
        due = self.clock + seconds
        wait_until(lambda: self.clock > due)

    def fault(self, target="", fault="", amount=0.0):
        self._fault.greet()
        self._fault.call(SimFault.Request(target=target, fault=fault, amount=float(amount)))

    def restore(self, scene=BASKET):
        self.fault()
        self.world.reset(scene, 0)
        reset = time.time()
        self.operator.resume(60)
        wait_until(lambda: self.robot.state().time > reset)  # the arm has leapt home

    def joints(self):
        """Positions and speeds, from the twin's own next message."""
        message = self._next(JointState)
        return np.array(message.position), np.abs(message.velocity).max()

    def commanded(self):
        """Where the controller wants the joints. A push from outside does not change it."""
        return list(self._next(JointTrajectoryControllerState).reference.positions)

    def moved(self, by, **options):
        tool = self.robot.state().tool
        return self.robot.move_to(tool.at(tool.position + by), straight=True, **options)

    def under_way(self, speed=0.04):
        """A move of ten seconds or more that has begun."""
        return self.begun(self.moved, ACROSS, speed=speed)

    def begun(self, move, *arguments, **options):
        start, motion = self.joints()[0], in_thread(move, *arguments, **options)
        wait_until(lambda: motion.done() or abs(self.joints()[0] - start).max() > 0.008)
        assert not motion.done(), motion.result()
        return motion

    def assert_stopped_short(self):
        assert self.joints()[1] < 0.02
        before = self.robot.state()
        self.let_pass(0.4)
        after = self.robot.state().tool.position
        assert (after - before.tool.position).norm() < 0.002 and after.y < 0.15


@contextmanager
def running_twin(cell, **settings):
    settings = Settings(target="twin", cell=cell, **settings)
    with private_stack(settings) as (stack, node):
        twin = Twin(node, settings)
        twin.processes = stack.processes
        twin.operator.resume(60)
        yield twin
