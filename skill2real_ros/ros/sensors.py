"""The latest of every sensor topic, and waiting for data at least as new as a given time."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np
from geometry_msgs.msg import WrenchStamped
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import String

from skill2real_ros.config import Cell
from skill2real_ros.driver import Array, Frame, Reading
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.ros.conversions import from_image, from_transform, to_seconds
from tf2_msgs.msg import TFMessage

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_MAX_TF_DEPTH = 64

T = TypeVar("T")


class Sensors:
    def __init__(self, node: Node, cell: Cell, reliable: bool) -> None:
        self._cell = cell
        self._changed = threading.Condition()
        self._latest: dict[str, Any] = {}
        self._joints: dict[str, tuple[float, float, float]] = {}  # time, position, velocity
        self._transforms: dict[str, tuple[float, Any]] = {}  # by child frame

        # Best effort matches any vendor's publisher. Lockstep cannot afford to lose a message.
        qos = QoSProfile(depth=5) if reliable else qos_profile_sensor_data
        topics = [
            (WrenchStamped, cell.profile.wrench_topic, qos),
            (String, "robot_description", LATCHED),
        ]
        for camera in cell.cameras.values():
            topics += [(Image, camera.color_topic, qos), (Image, camera.depth_topic, qos)]
            topics += [(CameraInfo, camera.info_topic, qos)]
        for kind, topic, profile in topics:
            self._subscribe(node, kind, topic, profile, partial(self._latest.__setitem__, topic))
        self._subscribe(node, JointState, cell.profile.joint_states_topic, qos, self._on_joints)
        self._subscribe(node, TFMessage, "tf", QoSProfile(depth=100), partial(self._on_tf, False))
        static = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._subscribe(node, TFMessage, "tf_static", static, partial(self._on_tf, True))

    def description(self, patience: float) -> str:
        return self._wait(lambda: self._since("robot_description", None).data, patience)

    def reading(self, since: float, patience: float) -> Reading:
        return self._wait(partial(self._reading, since), patience)

    def frame(self, camera: str, since: float, patience: float) -> Frame:
        return self._wait(partial(self._frame, camera, since), patience)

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
        raise Skill2RealError(ErrorCode.DRIVER_FAULT, f"no fresh {outcome[0]} for {patience:g} s")

    def _reading(self, since: float) -> Reading:
        profile = self._cell.profile
        for name in profile.joints:
            if name not in self._joints or self._joints[name][0] < since:
                raise LookupError(f"{name} on {profile.joint_states_topic}")
        fingers = {name: state[1] for name, state in self._joints.items()}
        if not fingers.keys() & profile.gripper.joints.keys():
            raise LookupError(f"gripper joint on {profile.joint_states_topic}")
        wrench = self._since(profile.wrench_topic, since).wrench
        times, positions, velocities = np.array([self._joints[name] for name in profile.joints]).T
        return Reading(
            time=float(times.min()),
            joints=positions,
            velocities=velocities,
            jaw_width=profile.gripper.width(fingers),
            wrench=np.array([[v.x, v.y, v.z] for v in (wrench.force, wrench.torque)]).ravel(),
        )

    def _frame(self, camera: str, since: float) -> Frame:
        topics = self._cell.cameras[camera]
        color, depth, info = (
            self._since(topic, since)
            for topic in (topics.color_topic, topics.depth_topic, topics.info_topic)
        )
        pose = self._base_from(color.header.frame_id, since)
        return Frame(from_image(color), from_image(depth), np.reshape(info.k, (3, 3)), pose)

    def _since(self, topic: str, since: float | None) -> Any:
        message = self._latest[topic]
        if since is not None and to_seconds(message.header.stamp) < since:
            raise LookupError(topic)
        return message

    def _base_from(self, frame: str, since: float) -> Array:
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

    def _on_joints(self, message: JointState) -> None:
        time = to_seconds(message.header.stamp)
        velocities = message.velocity or [0.0] * len(message.name)
        for name, *state in zip(message.name, message.position, velocities, strict=False):
            self._joints[name] = (time, state[0], state[1])

    def _on_tf(self, static: bool, message: TFMessage) -> None:
        for transform in message.transforms:
            time = np.inf if static else to_seconds(transform.header.stamp)
            self._transforms[transform.child_frame_id] = (time, transform)

    def _subscribe(
        self, node: Node, kind: Any, topic: str, qos: QoSProfile, store: Callable[[Any], None]
    ) -> None:
        def receive(message: Any) -> None:
            with self._changed:
                store(message)
                self._changed.notify_all()

        node.create_subscription(kind, topic, receive, qos)
