"""One arm of the twin: the vendor's controllers and topics, with their quirks and faults."""

import time
from typing import Any

import numpy as np
from geometry_msgs.msg import WrenchStamped
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import JointState
from std_msgs.msg import Bool

from control_msgs.msg import JointTrajectoryControllerState
from skill2real_ros.config import Cell
from skill2real_ros.driver import Reading
from skill2real_ros.nodes.sim_controllers import TrajectoryController
from skill2real_ros.nodes.sim_grippers import gripper_controllers
from skill2real_ros.nodes.sim_sensors import LinkTree, to_header, to_wrench
from skill2real_ros.nodes.twin_streams import Stream
from skill2real_ros.ros.sensors import LATCHED
from skill2real_ros.sim.quirks import Quirks
from skill2real_ros.sim.simulator import SimulatedArm

_BEST_EFFORT = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
_BLOW = 0.3  # seconds that a collision lasts
_CONTROLLER_FAULTS = ("reject", "hang", "abort")
FAULTS = {
    "arm": (*_CONTROLLER_FAULTS, "slow", "collision", "protective_stop"),
    "gripper": _CONTROLLER_FAULTS,
}


class TwinArm:
    def __init__(self, node: Node, arm: SimulatedArm, cell: Cell, frame: str) -> None:
        self._arm, self.cell = arm, cell
        profile = cell.profile
        self._quirks = Quirks()
        self.links = LinkTree(node, arm.description(), cell, frame)
        topics = filter(None, [profile.joint_states_topic, profile.gripper.states_topic])
        self._joints = Stream(*(node.create_publisher(JointState, topic, 10) for topic in topics))
        self._wrench = None
        if profile.wrench_topic:
            self._wrench = Stream(
                node.create_publisher(WrenchStamped, profile.wrench_topic, _BEST_EFFORT)
            )
        streams = {"joints": self._joints, "wrench": self._wrench}
        self.streams = {cell.own(name): stream for name, stream in streams.items() if stream}
        self._tracking = node.create_publisher(
            JointTrajectoryControllerState, profile.controller_state_topic, 10
        )
        self._running = profile.running_topic and node.create_publisher(
            Bool, profile.running_topic, LATCHED
        )
        self._publish_running(True)
        self._controller = TrajectoryController(node, arm, profile)
        self._grippers = gripper_controllers(node, arm, profile)
        self._blow_ends = 0.0

    def moving_links(self) -> list[Any]:
        return self.links.moving(self._arm.read(), time.time())

    def update(self, stamp: float, interrupted: bool) -> None:
        """Call after time has passed. `stamp` is the Unix time that the physics has reached."""
        if time.monotonic() > self._blow_ends:
            self._arm.push(np.zeros(3))
        reading = self._arm.read()
        self._send_state(reading)
        if self._tracking.get_subscription_count():
            state = JointTrajectoryControllerState(header=to_header(stamp))
            state.joint_names = self.cell.profile.joints
            state.reference.positions = self._arm.servos.reference.tolist()
            state.feedback.positions = reading.joints.tolist()
            self._tracking.publish(state)
        for controller in (self._controller, *self._grippers):
            if interrupted:
                controller.abort("the episode changed")
            controller.update()

    def afflict(self, target: str, fault: str, amount: float) -> None:
        dead = fault in ("abort", "protective_stop")
        for controller in [self._controller] if target == "arm" else self._grippers:
            if target == "arm" and (dead or fault == "hang"):
                controller.hold()
            if dead or controller.hung:
                controller.abort("Current goal cancelled during deactivate transition.")
            controller.inactive, controller.hung = dead or fault == "reject", fault == "hang"
        if target == "arm":
            self._controller.pace = amount if fault == "slow" else 1.0
            self._publish_running(fault != "protective_stop")
        if fault == "collision":
            self._blow_ends = time.monotonic() + _BLOW
            self._arm.push(np.array([0.0, 0.0, amount]))

    def _publish_running(self, running: bool) -> None:
        if self._running:
            self._running.publish(Bool(data=running))

    def _send_state(self, reading: Reading) -> None:
        profile, now = self.cell.profile, time.time()
        pairs = zip(reading.joints.tolist(), reading.velocities.tolist(), strict=True)
        arm = dict(zip(profile.joints, pairs, strict=True))
        fingers = {
            n: (p, 0.0) for n, p in self._quirks.fingers(profile.gripper, reading.jaw_width).items()
        }
        groups = [arm, fingers] if profile.gripper.states_topic else [arm | fingers]
        self._joints.send(*(_alphabetical(group, now) for group in groups))
        if self._wrench:
            wrench = self._quirks.wrench(reading.wrench) * profile.wrench_sign
            self._wrench.send(
                to_wrench(wrench, to_header(now, self.cell.own(profile.wrench_frame)))
            )


def _alphabetical(joints: dict[str, tuple[float, float]], stamp: float) -> Any:
    names = sorted(joints)
    positions, velocities = zip(*(joints[name] for name in names), strict=True)
    return JointState(
        header=to_header(stamp),
        name=names,
        position=positions,
        velocity=velocities,
        effort=[np.nan] * len(names),
    )
