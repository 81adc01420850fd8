"""The twin's topics: the vendors' own, with their quirks, stamped by the wall clock."""

import time
from typing import Any

import numpy as np
from geometry_msgs.msg import WrenchStamped
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Bool, String

from skill2real_ros.config import Cell
from skill2real_ros.driver import Frame, Reading
from skill2real_ros.geometry import inverse
from skill2real_ros.nodes.sim_sensors import LinkTree, to_header, to_wrench
from skill2real_ros.nodes.twin_streams import Stream
from skill2real_ros.ros.conversions import to_camera_info, to_image, to_transform
from skill2real_ros.ros.sensors import LATCHED
from skill2real_ros.sim.quirks import Quirks
from tf2_msgs.msg import TFMessage

_BEST_EFFORT = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


class TwinSensors:
    def __init__(self, node: Node, cell: Cell, urdf: str) -> None:
        self._profile = profile = cell.profile
        self._quirks = Quirks()
        self._links = LinkTree(urdf, cell)
        topics = filter(None, [profile.joint_states_topic, profile.gripper.states_topic])
        self.streams = {
            "joints": Stream(*(node.create_publisher(JointState, topic, 10) for topic in topics)),
            "wrench": Stream(
                node.create_publisher(WrenchStamped, profile.wrench_topic, _BEST_EFFORT)
            ),
        }
        for name, camera in cell.cameras.items():
            self.streams[name] = Stream(
                node.create_publisher(Image, camera.color_topic, 1),
                node.create_publisher(Image, camera.depth_topic, 1),
                node.create_publisher(CameraInfo, camera.info_topic, 1),
            )
        self._tf = node.create_publisher(TFMessage, "tf", 100)
        self._tf_static = node.create_publisher(TFMessage, "tf_static", LATCHED)
        self._mounts: dict[str, Any] = {}  # by camera
        self._current: set[str] = set()  # those of them that are this scene's
        self._running = profile.running_topic and node.create_publisher(
            Bool, profile.running_topic, LATCHED
        )
        node.create_publisher(String, "robot_description", LATCHED).publish(String(data=urdf))

    def publish_running(self, running: bool) -> None:
        if self._running:
            self._running.publish(Bool(data=running))

    def send_state(self, reading: Reading) -> None:
        profile, now = self._profile, time.time()
        pairs = zip(reading.joints.tolist(), reading.velocities.tolist(), strict=True)
        arm = dict(zip(profile.joints, pairs, strict=True))
        fingers = {
            n: (p, 0.0) for n, p in self._quirks.fingers(profile.gripper, reading.jaw_width).items()
        }
        groups = [arm, fingers] if profile.gripper.states_topic else [arm | fingers]
        self.streams["joints"].send(*(_alphabetical(group, now) for group in groups))
        wrench = self._quirks.wrench(reading.wrench) * profile.wrench_sign
        self.streams["wrench"].send(to_wrench(wrench, to_header(now, profile.wrench_frame)))

    def publish_links(self, reading: Reading) -> None:
        self._tf.publish(self._links.transforms(reading, time.time(), self._links.moving))

    def send_image(self, camera: str, frame: Frame, reading: Reading, stamp: float) -> None:
        header = to_header(stamp, f"{camera}_color_optical_frame")
        if camera not in self._current:
            self._current.add(camera)
            link = self._profile.tool_frame if camera == "wrist" else self._profile.base_frame
            pose = (
                inverse(self._links.kinematics.pose(reading.joints, link)) @ frame.base_from_camera
            )
            self._mounts[camera] = to_transform(pose, to_header(stamp, link), header.frame_id)
            static = self._links.transforms(reading, stamp, self._links.fixed)
            self._tf_static.publish(
                TFMessage(transforms=[*static.transforms, *self._mounts.values()])
            )
        self.streams[camera].send(
            to_image(self._quirks.color(frame.color), "rgb8", header),
            to_image(self._quirks.depth(frame.depth), "16UC1", header),
            to_camera_info(frame, header),
        )

    def forget_mounts(self) -> None:
        """Each scene has its camera somewhere else."""
        self._current.clear()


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
