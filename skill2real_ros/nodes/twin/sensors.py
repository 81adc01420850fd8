"""The twin's images and TF: the vendors' own topics, stamped by the wall clock."""

from collections.abc import Sequence
from typing import Any

from rclpy.node import Node

from skill2real_ros.config import Cell
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import inverse
from skill2real_ros.nodes.sim.sensors import camera_publishers, to_header
from skill2real_ros.nodes.twin.arm import TwinArm
from skill2real_ros.nodes.twin.streams import Stream
from skill2real_ros.ros.conversions import to_camera_info, to_image, to_transform
from skill2real_ros.ros.drivers.sensors import LATCHED
from skill2real_ros.sim.sensor_noise import SensorNoise
from tf2_msgs.msg import TFMessage


class TwinSensors:
    def __init__(self, node: Node, cell: Cell, arms: Sequence[TwinArm]) -> None:
        self._profile, self._arms = cell.profile, arms
        self._noise = SensorNoise()
        self.streams = {
            name: Stream(*reversed(camera_publishers(node, c))) for name, c in cell.cameras.items()
        }
        for arm in arms:
            self.streams |= arm.streams
        self._tf = node.create_publisher(TFMessage, "tf", 100)
        self._tf_static = node.create_publisher(TFMessage, "tf_static", LATCHED)
        self._mounts: dict[str, Any] = {}  # by camera
        self._current: set[str] = set()  # those of them that are this scene's

    def publish_links(self) -> None:
        links = [link for arm in self._arms for link in arm.moving_links()]
        self._tf.publish(TFMessage(transforms=links))

    def send_image(self, camera: str, frame: Frame, joints: Array | None, stamp: float) -> None:
        """`joints` are those of the arm, if the camera rides on it."""
        header = to_header(stamp, f"{camera}_color_optical_frame")
        if camera not in self._current:
            self._current.add(camera)
            link, pose = self._profile.base_frame, frame.base_from_camera
            if joints is not None:
                link = self._profile.tool_frame
                pose = inverse(self._arms[0].links.kinematics.pose(joints, link)) @ pose
            self._mounts[camera] = to_transform(pose, to_header(stamp, link), header.frame_id)
            static = [link for arm in self._arms for link in arm.links.fixed(stamp)]
            self._tf_static.publish(TFMessage(transforms=[*static, *self._mounts.values()]))
        self.streams[camera].send(  # the lens first, since a new scene may have changed it
            to_camera_info(frame, header),
            to_image(self._noise.depth(frame.depth), "16UC1", header),
            to_image(self._noise.color(frame.color), "rgb8", header),
        )

    def forget_mounts(self) -> None:
        """Each scene has its camera somewhere else."""
        self._current.clear()
