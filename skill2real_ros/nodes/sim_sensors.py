"""The simulator's topics: what an arm's driver, robot_state_publisher and cameras would publish."""

from typing import Any
from xml.etree.ElementTree import fromstring

import numpy as np
from geometry_msgs.msg import WrenchStamped
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Header, String

from skill2real_ros.config import Cell
from skill2real_ros.driver import Array, Reading
from skill2real_ros.geometry import inverse, to_vec3
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.ros.conversions import fill, to_camera_info, to_image, to_stamp, to_transform
from skill2real_ros.ros.sensors import LATCHED
from skill2real_ros.sim.simulator import Simulator
from tf2_msgs.msg import TFMessage

_DEPTH = 10


class LinkTree:
    """What robot_state_publisher makes of a URDF. Joints are pairs of parent and child link."""

    def __init__(self, urdf: str, cell: Cell) -> None:
        self.kinematics = Kinematics(urdf, cell)
        self.fixed: list[tuple[str, str]] = []
        self.moving: list[tuple[str, str]] = []
        for joint in fromstring(urdf).findall("joint"):
            parent, child = (next(joint.iter(end)).attrib["link"] for end in ("parent", "child"))
            (self.fixed if joint.get("type") == "fixed" else self.moving).append((parent, child))

    def transforms(self, reading: Reading, stamp: float, joints: list[tuple[str, str]]) -> Any:
        links = {link for joint in joints for link in joint}
        poses = {n: self.kinematics.pose(reading.joints, n, reading.jaw_width) for n in links}
        return TFMessage(
            transforms=[
                to_transform(inverse(poses[a]) @ poses[b], to_header(stamp, a), b)
                for a, b in joints
            ]
        )


def to_header(stamp: float, frame: str = "") -> Header:
    return Header(stamp=to_stamp(stamp), frame_id=frame)


def to_wrench(values: Array, header: Header) -> Any:
    message = WrenchStamped(header=header)
    force, torque = map(to_vec3, np.split(values, 2))
    fill(message.wrench, {"force": force, "torque": torque})
    return message


class SimSensors:
    def __init__(self, node: Node, simulator: Simulator, cell: Cell) -> None:
        self._simulator = simulator
        self._profile = profile = cell.profile
        self._clock = node.create_publisher(Clock, "clock", _DEPTH)
        self._joints = node.create_publisher(JointState, profile.joint_states_topic, _DEPTH)
        self._wrench = node.create_publisher(WrenchStamped, profile.wrench_topic, _DEPTH)
        self._tf = node.create_publisher(TFMessage, "tf", 100)
        self._cameras = {
            name: (
                node.create_publisher(Image, camera.color_topic, 1),
                node.create_publisher(Image, camera.depth_topic, 1),
                node.create_publisher(CameraInfo, camera.info_topic, 1),
            )
            for name, camera in cell.cameras.items()
        }
        urdf = simulator.description()
        self._links = LinkTree(urdf, cell)
        node.create_publisher(String, "robot_description", LATCHED).publish(String(data=urdf))

    def publish_state(self) -> None:
        reading = self._simulator.read()
        fingers = self._profile.gripper.positions(reading.jaw_width)
        self._joints.publish(
            JointState(
                header=self._header(""),
                name=[*self._profile.joints, *fingers],
                position=[*reading.joints.tolist(), *fingers.values()],
                velocity=[*reading.velocities.tolist(), *[0.0] * len(fingers)],
            )
        )
        wrench = reading.wrench * self._profile.wrench_sign
        self._wrench.publish(to_wrench(wrench, self._header(self._profile.wrench_frame)))
        self._clock.publish(Clock(clock=to_stamp(reading.time)))

    def publish_links(self) -> None:
        reading = self._simulator.read()
        self._tf.publish(
            self._links.transforms(reading, reading.time, [*self._links.fixed, *self._links.moving])
        )

    def publish_camera(self, camera: str) -> None:
        frame = self._simulator.capture(camera)
        header = self._header(f"{camera}_optical_frame")
        base = self._header(self._profile.base_frame)
        pose = to_transform(frame.base_from_camera, base, header.frame_id)
        self._tf.publish(TFMessage(transforms=[pose]))
        color, depth, info = self._cameras[camera]
        color.publish(to_image(frame.color, "rgb8", header))
        depth.publish(to_image(frame.depth, "32FC1", header))
        info.publish(to_camera_info(frame, header))

    def _header(self, frame: str) -> Header:
        return to_header(self._simulator.time, frame)
