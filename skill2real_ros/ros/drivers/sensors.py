"""The latest of every sensor topic, and waiting for data at least as new as a given time."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Any, TypeVar

import numpy as np
from geometry_msgs.msg import WrenchStamped
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import String

from skill2real_ros.config import Cell
from skill2real_ros.core.driver import Array, Frame, Reading
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.ros.conversions import to_seconds
from skill2real_ros.ros.drivers.cameras import Shot
from skill2real_ros.ros.drivers.frames import Frames
from skill2real_ros.ros.drivers.polling import Poller
from skill2real_ros.ros.drivers.stepping import Inbox
from skill2real_ros.ros.drivers.tcp import Tcp
from tf2_msgs.msg import TFMessage

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
_RECENT = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)  # of several publishers
_MOVING = 0.02  # rad/s; a joint that says so and keeps its exact position is frozen

T = TypeVar("T")


class Sensors:
    def __init__(self, node: Node, cell: Cell, reliable: bool, noisy: bool = False) -> None:
        """If the sensors are `noisy`, a wrench or a depth image that repeats itself is frozen."""
        self._node, self._cell, profile = node, cell, cell.profile
        self._noisy, self._reliable = noisy, reliable
        self._poller, self._inbox = Poller(node), Inbox(node) if reliable else None
        self._changed = threading.Condition()
        self._latest: dict[str, Any] = {}
        self._joints: dict[str, tuple[float, float, float]] = {}  # time, position, velocity
        self._news: dict[str, tuple[float, float]] = {}  # by topic or joint: stamp and arrival
        self._frames = Frames()
        self.tcp = Tcp(self._frames, profile.wrench_frame)
        self._at_rest_since = np.inf
        self._latched: set[str] = set()

        # Best effort matches any vendor's publisher. Lockstep cannot afford to lose a message.
        recent, newest = [QoSProfile(depth=5)] * 2 if reliable else (_RECENT, NEWEST)
        for camera in cell.cameras.values():
            kinds = {camera.info_topic: CameraInfo, camera.color_topic: Image}
            for topic, kind in (kinds | {camera.depth_topic: Image}).items():
                self._subscribe(kind, topic, newest, partial(self._on_sample, topic))
        for topic in {profile.joint_states_topic, self.gripper_topic}:
            self._follow(JointState, topic, recent, self._on_joints)
        if profile.wrench_topic:
            self._follow(WrenchStamped, profile.wrench_topic, newest, self._on_wrench)
        describe = partial(self._latest.__setitem__, cell.own("robot_description"))
        self._subscribe(String, cell.own("robot_description"), LATCHED, describe)
        if cell.cameras or (profile.wrench_topic and not reliable):
            self.stream(TFMessage, "tf", QoSProfile(depth=100), partial(self._frames.note, False))
            static = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
            self._subscribe(TFMessage, "tf_static", static, partial(self._frames.note, True))

    def stream(self, kind: Any, topic: str, qos: QoSProfile, store: Callable[[Any], None]) -> None:
        """Subscribe to a topic that a live arm may publish at 1,000 Hz."""
        if self._reliable:
            self._subscribe(kind, topic, qos, store)
        else:
            self._poller.subscribe(kind, topic, qos, self._announcing(store))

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
        return self._wait(partial(self._reading, since), patience, self._inbox)

    def frame(self, camera: str, since: float, patience: float) -> Frame:
        def posed() -> tuple[Shot, Array]:
            shot = self._shot(camera, since)
            return shot, shot.pose(self._frames, self._cell.profile.base_frame, since)

        shot, pose = self._wait(posed, patience)
        return shot.placed(pose, self._cell.workspace)

    def shot(self, camera: str, since: float, patience: float) -> Shot:
        return self._wait(partial(self._shot, camera, since), patience)

    def picture(self, camera: str, since: float, patience: float) -> tuple[Array, Array]:
        """A pinhole's colour image and intrinsics, which need no depth and no pose."""
        return self._wait(partial(self._shot, camera, since, False), patience).picture()

    def camera_pose(self, camera: str, since: float, patience: float) -> Array:
        base = self._cell.profile.base_frame
        return self._wait(
            lambda: self._shot(camera, since).pose(self._frames, base, since), patience
        )

    def base_from(self, frame: str, since: float) -> Array:
        """Raises LookupError if TF does not join them."""
        return self._frames.between(self._cell.profile.base_frame, frame, since)

    def _wait(self, assemble: Callable[[], T], patience: float, inbox: Inbox | None = None) -> T:
        """`assemble` raises LookupError, naming what it lacks, until that has arrived."""
        outcome: list[Any] = []

        def attempt() -> bool:
            try:
                with self._changed:
                    outcome[:] = [assemble()]
            except LookupError as missing:
                outcome[:] = missing.args[:1]
                return False
            return True

        with nullcontext() if inbox else self._changed:
            if (inbox or self._changed).wait_for(attempt, patience):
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
        wrench = self._wrench(since) if profile.wrench_topic else np.zeros(6)
        times, positions, velocities = np.array([self._joints[name] for name in profile.joints]).T
        return Reading(
            time=float(times.min()),
            joints=positions,
            velocities=velocities,
            jaw_width=profile.gripper.width(fingers),
            wrench=wrench,
        )

    def _wrench(self, since: float) -> Array:
        profile = self._cell.profile
        sample = self._since(profile.wrench_topic, since)
        loads = np.ravel([[v.x, v.y, v.z] for v in (sample.wrench.force, sample.wrench.torque)])
        if not np.isfinite(loads).all():
            raise LookupError(f"numbers on {profile.wrench_topic}")
        return profile.wrench_sign * self.tcp.at_flange(sample, loads)

    def _shot(self, name: str, since: float, with_depth: bool = True) -> Shot:
        camera = self._cell.cameras[name]
        color = self._since(camera.color_topic, since)
        depth = self._since(camera.depth_topic, since) if with_depth else None
        if camera.info_topic not in self._latest:
            self._ask_for_latched(camera.info_topic)
        # A driver may send its lens once, or with no stamp. A simulator's changes with the scene.
        info = self._since(camera.info_topic, since if self._reliable else None)
        return Shot(name, camera, color, depth, info)

    def _ask_for_latched(self, topic: str) -> None:
        """Only of a publisher that latches: any other would log a warning."""
        offers = self._node.get_publishers_info_by_topic(topic)
        latches = any(offer.qos_profile.durability == LATCHED.durability for offer in offers)
        if latches and topic not in self._latched:
            self._latched.add(topic)
            self._subscribe(CameraInfo, topic, LATCHED, partial(self._on_sample, topic))

    def _since(self, topic: str, since: float | None) -> Any:
        message = self._latest[topic]
        if since is not None and to_seconds(message.header.stamp) < since:
            raise LookupError(topic)
        return message

    def _on_sample(self, topic: str, message: Any) -> None:
        before = self._latest.get(topic)
        if self._noisy and before and _repeats(before, message):
            return
        self._latest[topic] = message
        self._note(topic, to_seconds(message.header.stamp))

    def _on_wrench(self, message: Any) -> None:
        self._on_sample(self._cell.profile.wrench_topic, message)
        speeds = [abs(self._joints.get(name, (np.inf,))[-1]) for name in self._cell.profile.joints]
        stamp, is_still = to_seconds(message.header.stamp), max(speeds) < _MOVING / 2
        self._at_rest_since = min(self._at_rest_since, stamp) if is_still else np.inf
        self.tcp.measure(message, self._at_rest_since)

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

    def _follow(self, kind: Any, topic: str, qos: QoSProfile, store: Callable[[Any], None]) -> None:
        """A topic of which readings are made."""
        if self._inbox:
            self._inbox.subscribe(kind, topic, qos, self._announcing(store))
        else:
            self.stream(kind, topic, qos, store)

    def _subscribe(
        self, kind: Any, topic: str, qos: QoSProfile, store: Callable[[Any], None]
    ) -> None:
        # Warnings of unmatched QoS double the cost of a message, and are for vendors' publishers.
        events = SubscriptionEventCallbacks(use_default_callbacks=not self._reliable)
        receive = self._announcing(store)
        self._node.create_subscription(kind, topic, receive, qos, event_callbacks=events)

    def _announcing(self, store: Callable[[Any], None]) -> Callable[[Any], None]:
        def receive(message: Any) -> None:
            with self._changed:
                store(message)
                self._changed.notify_all()

        return receive


def _repeats(before: Any, now: Any) -> bool:
    if isinstance(now, WrenchStamped):
        return bool(before.wrench == now.wrench)
    return isinstance(now, Image) and bool(before.data == now.data)
