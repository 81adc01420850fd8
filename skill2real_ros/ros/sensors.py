"""The latest of every sensor topic, and waiting for data at least as new as a given time."""

import math
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np
from geometry_msgs.msg import WrenchStamped
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy, qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import String

from skill2real_ros.config import Cell
from skill2real_ros.driver import Array, Frame, Reading
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.geometry import from_offset
from skill2real_ros.ros.conversions import from_image, from_transform, to_seconds
from tf2_msgs.msg import TFMessage

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_MAX_TF_DEPTH = 64
_MOVING = 0.02  # rad/s; a joint that says so and keeps its exact position is frozen

T = TypeVar("T")


class Sensors:
    def __init__(self, node: Node, cell: Cell, reliable: bool, noisy: bool = False) -> None:
        """If the sensors are `noisy`, a wrench or a depth image that repeats itself is frozen."""
        self._cell = cell
        self._noisy, self._reliable = noisy, reliable
        self._changed = threading.Condition()
        self._latest: dict[str, Any] = {}
        self._joints: dict[str, tuple[float, float, float]] = {}  # time, position, velocity
        self._transforms: dict[str, tuple[float, Any]] = {}  # by child frame
        self._news: dict[str, tuple[float, float]] = {}  # by topic or joint: stamp and arrival

        # Best effort matches any vendor's publisher. Lockstep cannot afford to lose a message.
        qos = QoSProfile(depth=5) if reliable else qos_profile_sensor_data
        last = qos if reliable else QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
        profile = cell.profile
        topics = [(WrenchStamped, profile.wrench_topic)] if profile.wrench_topic else []
        for camera in cell.cameras.values():
            topics += [(Image, camera.color_topic), (Image, camera.depth_topic)]
            topics += [(CameraInfo, camera.info_topic)]
        for kind, topic in topics:
            self._subscribe(node, kind, topic, last, partial(self._on_sample, topic))
        for topic in {profile.joint_states_topic, self.gripper_topic}:
            self._subscribe(node, JointState, topic, qos, self._on_joints)
        describe = partial(self._latest.__setitem__, cell.own("robot_description"))
        self._subscribe(node, String, cell.own("robot_description"), LATCHED, describe)
        if cell.cameras:
            self._listen_to_tf(node)

    def _listen_to_tf(self, node: Node) -> None:
        self._subscribe(node, TFMessage, "tf", QoSProfile(depth=100), partial(self._on_tf, False))
        static = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._subscribe(node, TFMessage, "tf_static", static, partial(self._on_tf, True))

    @property
    def gripper_topic(self) -> str:
        return self._cell.profile.gripper.states_topic or self._cell.profile.joint_states_topic

    def latest(self, topic: str) -> Any:
        return self._latest.get(topic)

    def news(self, topic_or_joint: str) -> tuple[float, float]:
        """The stamp of the last message that said anything new, and when it came, in Unix time."""
        return self._news.get(topic_or_joint, (-np.inf, -np.inf))

    def description(self, patience: float) -> str:
        topic = self._cell.own("robot_description")
        return self._wait(lambda: self._since(topic, None).data, patience)

    def reading(self, since: float, patience: float) -> Reading:
        return self._wait(partial(self._reading, since), patience)

    def frame(self, camera: str, since: float, patience: float) -> Frame:
        return self._wait(partial(self._frame, camera, since), patience)

    def picture(self, camera: str, since: float, patience: float) -> list[Any]:
        """The colour image and its CameraInfo, for a camera whose pose need not be known."""
        topics = self._cell.cameras[camera].color_topic, self._cell.cameras[camera].info_topic
        return self._wait(lambda: [self._since(topic, since) for topic in topics], patience)

    def _wait(self, assemble: Callable[[], T], patience: float) -> T:
        """`assemble` raises LookupError, naming what it lacks, until that has arrived."""
        outcome: list[Any] = []

        def attempt() -> bool:
            try:
                outcome[:] = [assemble()]
            except LookupError as missing:
                outcome[:] = missing.args[:1]
                return False
            return True

        with self._changed:
            if self._changed.wait_for(attempt, patience):
                return outcome[0]
        raise Skill2RealError(ErrorCode.STALE_SENSOR, f"no fresh {outcome[0]} for {patience:g} s")

    def _reading(self, since: float) -> Reading:
        profile = self._cell.profile
        for name in profile.joints:
            if name not in self._joints or self._joints[name][0] < since:
                raise LookupError(f"{name} on {profile.joint_states_topic}")
        fingers = {name: state[1] for name, state in self._joints.items()}
        if profile.gripper.joints and not fingers.keys() & profile.gripper.joints.keys():
            raise LookupError(f"{next(iter(profile.gripper.joints))} on {self.gripper_topic}")
        sample = self._since(profile.wrench_topic, since) if profile.wrench_topic else None
        wrench = (sample or WrenchStamped()).wrench
        loads = [[v.x, v.y, v.z] for v in (wrench.force, wrench.torque)]
        if not np.isfinite(loads).all():
            raise LookupError(f"numbers on {profile.wrench_topic}")
        times, positions, velocities = np.array([self._joints[name] for name in profile.joints]).T
        return Reading(
            time=float(times.min()),
            joints=positions,
            velocities=velocities,
            jaw_width=profile.gripper.width(fingers),
            wrench=profile.wrench_sign * np.ravel(loads),
        )

    def _frame(self, camera: str, since: float) -> Frame:
        topics = self._cell.cameras[camera]
        color, depth, info = (
            self._since(topic, since)
            for topic in (topics.color_topic, topics.depth_topic, topics.info_topic)
        )
        if len({(m.height, m.width) for m in (color, depth, info)}) > 1:
            why = f"the {camera} camera's colour, depth and info differ in size; align its depth"
            raise Skill2RealError(ErrorCode.DRIVER_FAULT, why)
        if mount := topics.mount:
            pose = self.base_from(mount.link, since) @ from_offset(mount.xyz, mount.rpy)
        else:
            pose = self.base_from(color.header.frame_id, since)
        return Frame(from_image(color), from_image(depth), np.reshape(info.k, (3, 3)), pose)

    def _since(self, topic: str, since: float | None) -> Any:
        message = self._latest[topic]
        if since is not None and to_seconds(message.header.stamp) < since:
            raise LookupError(topic)
        return message

    def base_from(self, frame: str, since: float) -> Array:
        """Raises LookupError if TF does not join them."""
        base = self._cell.profile.base_frame
        root, root_from_frame = self._climb(frame, since)
        base_root, root_from_base = self._climb(base, since)
        if root != base_root:
            raise LookupError(f"transform from {frame} to {base}")
        return np.linalg.solve(root_from_base, root_from_frame)

    def _climb(self, frame: str, since: float) -> tuple[str, Array]:
        """Follow fresh transforms toward the root of the tree, for as far as they go."""
        pose = np.eye(4)
        for _ in range(_MAX_TF_DEPTH):
            if frame not in self._transforms or self._transforms[frame][0] < since:
                break
            message = self._transforms[frame][1]
            frame, pose = message.header.frame_id, from_transform(message) @ pose
        return frame, pose

    def _on_sample(self, topic: str, message: Any) -> None:
        before = self._latest.get(topic)
        if self._noisy and before and _repeats(before, message):
            return
        self._latest[topic] = message
        self._note(topic, to_seconds(message.header.stamp))

    def _on_joints(self, message: JointState) -> None:
        """By name: the order is anyone's guess, and a message may have only some joints."""
        stamp = to_seconds(message.header.stamp)
        velocities = message.velocity or [0.0] * len(message.name)
        for name, position, velocity in zip(
            message.name, message.position, velocities, strict=False
        ):
            if math.isfinite(position):
                stuck = abs(velocity) > _MOVING and position == self._joints.get(name, (0, None))[1]
                self._joints[name] = (stamp, position, velocity if math.isfinite(velocity) else 0.0)
                if not (stuck and self._noisy):
                    self._note(name, stamp)

    def _note(self, source: str, stamp: float) -> None:
        if stamp != self.news(source)[0]:
            self._news[source] = (stamp, time.time())

    def _on_tf(self, static: bool, message: TFMessage) -> None:
        for transform in message.transforms:
            stamp = np.inf if static else to_seconds(transform.header.stamp)
            self._transforms[transform.child_frame_id] = (stamp, transform)

    def _subscribe(
        self, node: Node, kind: Any, topic: str, qos: QoSProfile, store: Callable[[Any], None]
    ) -> None:
        def receive(message: Any) -> None:
            with self._changed:
                store(message)
                self._changed.notify_all()

        # Warnings of unmatched QoS double the cost of a message, and are for vendors' publishers.
        events = SubscriptionEventCallbacks(use_default_callbacks=not self._reliable)
        node.create_subscription(kind, topic, receive, qos, event_callbacks=events)


def _repeats(before: Any, now: Any) -> bool:
    if isinstance(now, WrenchStamped):
        return bool(before.wrench == now.wrench)
    return isinstance(now, Image) and bool(before.data == now.data)
