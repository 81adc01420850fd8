"""One arm of the twin: the vendor's controllers and topics, with their quirks and faults."""

import time
from typing import Any

import numpy as np
from geometry_msgs.msg import WrenchStamped
from rclpy.node import Node
from sensor_msgs.msg import JointState

from control_msgs.msg import JointTrajectoryControllerState
from skill2real_ros.config import Cell
from skill2real_ros.core.driver import Reading
from skill2real_ros.core.geometry import from_offset, inverse
from skill2real_ros.nodes.sim.controllers import TrajectoryController
from skill2real_ros.nodes.sim.grippers import gripper_controllers
from skill2real_ros.nodes.sim.sensors import LinkTree, to_header, to_wrench
from skill2real_ros.nodes.twin.pendant import TwinPendant
from skill2real_ros.nodes.twin.streams import Stream
from skill2real_ros.ros.conversions import to_transforms
from skill2real_ros.ros.drivers import tcp
from skill2real_ros.ros.drivers.sensors import NEWEST
from skill2real_ros.sim.sensor_noise import SensorNoise
from skill2real_ros.sim.simulator import SimulatedArm

_REPORT_PERIOD = 0.05  # ros2_control's action_monitor_rate
_UR_GOAL_TOLERANCE = 0.1  # radians, with no time limit
_PUSHES = {"collision": 0.3, "push": np.inf}  # seconds of physics that each lasts
_CONTROLLER_FAULTS = ("reject", "hang", "abort")
FAULTS = {
    "arm": (*_CONTROLLER_FAULTS, "delay", "slow", *_PUSHES, "protective_stop", "program_stop"),
    "gripper": _CONTROLLER_FAULTS,
    "wrench": ("flip", "drift"),
}


class TwinArm:
    def __init__(self, node: Node, arm: SimulatedArm, cell: Cell, frame: str) -> None:
        self._arm, self.cell = arm, cell
        profile = cell.profile
        self._noise = SensorNoise()
        self.links = LinkTree(node, arm.description_with_visuals(), cell, frame)
        topics = filter(None, [profile.joint_states_topic, profile.gripper.states_topic])
        self._joints = Stream(*(node.create_publisher(JointState, topic, 10) for topic in topics))
        self._wrench = None
        if profile.wrench_topic:
            self._wrench = Stream(
                node.create_publisher(WrenchStamped, profile.wrench_topic, NEWEST)
            )
        streams = {"joints": self._joints, "wrench": self._wrench}
        self.streams = {cell.own(name): stream for name, stream in streams.items() if stream}
        self._tracking = node.create_publisher(
            JointTrajectoryControllerState, profile.controller_state_topic, 10
        )
        self._pendant = TwinPendant(node, profile)
        self._is_down = False  # as a Franka's driver is after a reflex
        # A UR's pendant has its TCP between the fingertips.
        self._tcp = from_offset(profile.tool_offset.xyz, profile.tool_offset.rpy)
        self._wrench_frame = cell.own(profile.wrench_frame) + tcp.SUFFIX * profile.is_ur
        self._controller = TrajectoryController(node, arm, profile)
        self._grippers = gripper_controllers(node, arm, profile)
        self._controller.report_period = _REPORT_PERIOD
        if profile.is_ur:
            self._controller.goal_tolerance = _UR_GOAL_TOLERANCE
        if profile.gripper.kind != "franka":  # whose hand has a node of its own
            for gripper in self._grippers:
                gripper.report_period = _REPORT_PERIOD
        self._blow_ends = 0.0
        self._sign, self._drift, self._drift_began = 1, 0.0, 0.0

    def moving_links(self) -> list[Any]:
        reading, now, profile = self._arm.read(), time.time(), self.cell.profile
        links = self.links.moving(reading, now)
        if profile.is_ur and self._wrench:
            base, flange = (
                self.links.kinematics.pose(reading.joints, link)
                for link in (profile.base_frame, profile.wrench_frame)
            )
            frames = self.cell.own(profile.base_frame), self._wrench_frame
            links += to_transforms({frames: inverse(base) @ flange @ self._tcp}, now)
        return links

    def update(self, stamp: float, interrupted: bool) -> None:
        """Call after time has passed. `stamp` is the Unix time that the physics has reached."""
        if self._arm.time > self._blow_ends:
            self._arm.push(np.zeros(3))
        reading = self._arm.read()
        self._send_state(reading)
        if self._tracking.get_subscription_count() and not self._controller.inactive:
            state = JointTrajectoryControllerState(header=to_header(stamp))
            state.joint_names = self.cell.profile.joints
            state.reference.positions = self._arm.servos.reference.tolist()
            state.feedback.positions = reading.joints.tolist()
            state.speed_scaling_factor = self._controller.pace
            self._tracking.publish(state)
        for controller in (self._controller, *self._grippers):
            if interrupted:
                controller.abort("the episode changed")
            controller.update()

    def afflict(self, target: str, fault: str, amount: float) -> None:
        if target == "wrench":
            self._sign = -1 if fault == "flip" else 1
            self._drift, self._drift_began = amount * (fault == "drift"), time.time()
            return
        profile = self.cell.profile
        paused = fault == "protective_stop" and profile.is_ur
        dead = fault in ("abort", "protective_stop", "program_stop") and not paused
        for controller in [self._controller] if target == "arm" else self._grippers:
            if target == "arm" and (dead or fault == "hang"):
                controller.hold()
            if dead or controller.hung:
                controller.abort("Current goal cancelled during deactivate transition.")
            controller.inactive, controller.hung = dead or fault == "reject", fault == "hang"
        if target == "arm":
            self._controller.scale(0.0 if paused else amount if fault == "slow" else 1.0)
            self._controller.report_period = amount if fault == "delay" else _REPORT_PERIOD
            self._pendant.show(fault)
            self._is_down = fault == "protective_stop" and profile.is_franka
        if fault in _PUSHES:
            self._blow_ends = self._arm.time + _PUSHES[fault]
            self._arm.push(np.array([0.0, 0.0, amount]))
        elif target == "arm" and np.isinf(self._blow_ends):
            self._blow_ends = 0.0

    def _send_state(self, reading: Reading) -> None:
        profile, now = self.cell.profile, time.time()
        pairs = zip(reading.joints.tolist(), reading.velocities.tolist(), strict=True)
        arm = dict(zip(profile.joints, pairs, strict=True))
        fingers = {
            n: (p, 0.0) for n, p in self._noise.fingers(profile.gripper, reading.jaw_width).items()
        }
        groups = [arm, fingers] if profile.gripper.states_topic else [arm | fingers]
        states = [_alphabetical(group, now) for group in groups]
        self._joints.send(None if self._is_down else states[0], *states[1:])
        if self._wrench and not self._is_down:
            wrench = self._noise.wrench(reading.wrench * self._sign) * profile.wrench_sign
            wrench[2] += self._drift * (now - self._drift_began)
            if profile.is_ur:
                wrench = tcp.moved_wrench(inverse(self._tcp), wrench)
            self._wrench.send(to_wrench(wrench, to_header(now, self._wrench_frame)))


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
