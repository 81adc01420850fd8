"""The simulator's topics: what an arm's driver, robot_state_publisher and cameras would publish."""

from typing import Any
from xml.etree.ElementTree import fromstring

import numpy as np
from geometry_msgs.msg import WrenchStamped
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Header, String

from skill2real_ros.config import Camera, Cell
from skill2real_ros.driver import Array, Reading
from skill2real_ros.geometry import inverse, to_vec3
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.ros.conversions import fill, to_camera_info, to_image, to_stamp, to_transform
from skill2real_ros.ros.sensors import LATCHED
from skill2real_ros.sim.simulator import SimulatedArm, Simulator
from tf2_msgs.msg import TFMessage

_DEPTH = 10


class LinkTree:
    """What robot_state_publisher makes of a URDF. A second arm's name prefixes its frames."""

    def __init__(self, node: Node, urdf: str, cell: Cell, frame: str) -> None:
        self.kinematics = Kinematics(urdf, cell)
        self._cell, self._frame = cell, frame
        self._joints: dict[bool, list[tuple[str, str]]] = {True: [], False: []}  # fixed, or not
        for joint in fromstring(urdf).findall("joint"):
            parent, child = (next(joint.iter(end)).attrib["link"] for end in ("parent", "child"))
            self._joints[joint.get("type") == "fixed"].append((parent, child))
        description = node.create_publisher(String, cell.own("robot_description"), LATCHED)
        description.publish(String(data=urdf))

    def fixed(self, stamp: float) -> list[Any]:
        links = self._transforms(self.kinematics.home, 0.0, stamp, self._joints[True])
        if self._cell.namespace:
            base = self._cell.own(self._cell.profile.base_frame)
            links.append(to_transform(self.kinematics.base, to_header(stamp, self._frame), base))
        return links

    def moving(self, reading: Reading, stamp: float) -> list[Any]:
        return self._transforms(reading.joints, reading.jaw_width, stamp, self._joints[False])

    def _transforms(
        self, positions: Array, jaw_width: float, stamp: float, joints: list[tuple[str, str]]
    ) -> list[Any]:
        links, own = {link for joint in joints for link in joint}, self._cell.own
        poses = {link: self.kinematics.pose(positions, link, jaw_width) for link in links}
        return [
            to_transform(inverse(poses[a]) @ poses[b], to_header(stamp, own(a)), own(b))
            for a, b in joints
        ]


def camera_publishers(node: Node, camera: Camera) -> list[Any]:
    kinds = {camera.color_topic: Image, camera.depth_topic: Image, camera.info_topic: CameraInfo}
    return [node.create_publisher(kind, topic, 1) for topic, kind in kinds.items()]


def to_header(stamp: float, frame: str = "") -> Header:
    return Header(stamp=to_stamp(stamp), frame_id=frame)


def to_wrench(values: Array, header: Header) -> Any:
    message = WrenchStamped(header=header)
    force, torque = map(to_vec3, np.split(values, 2))
    fill(message.wrench, {"force": force, "torque": torque})
    return message


class _ArmSensors:
    def __init__(self, node: Node, arm: SimulatedArm, cell: Cell, frame: str) -> None:
        self._arm, self._cell = arm, cell
        profile, urdf = cell.profile, arm.description()
        self._joints = node.create_publisher(JointState, profile.joint_states_topic, _DEPTH)
        self._wrench = profile.wrench_topic and node.create_publisher(
            WrenchStamped, profile.wrench_topic, _DEPTH
        )
        self._links = LinkTree(node, urdf, cell, frame)

    def publish_state(self) -> None:
        reading, profile = self._arm.read(), self._cell.profile
        fingers = profile.gripper.positions(reading.jaw_width)
        self._joints.publish(
            JointState(
                header=to_header(reading.time),
                name=[*profile.joints, *fingers],
                position=[*reading.joints.tolist(), *fingers.values()],
                velocity=[*reading.velocities.tolist(), *[0.0] * len(fingers)],
            )
        )
        if self._wrench:
            header = to_header(reading.time, self._cell.own(profile.wrench_frame))
            self._wrench.publish(to_wrench(reading.wrench * profile.wrench_sign, header))

    def links(self) -> list[Any]:
        reading = self._arm.read()
        return self._links.fixed(reading.time) + self._links.moving(reading, reading.time)


class SimSensors:
    def __init__(self, node: Node, simulator: Simulator, cell: Cell) -> None:
        self._simulator = simulator
        self._frame = cell.profile.base_frame
        self._clock = node.create_publisher(Clock, "clock", _DEPTH)
        self._tf = node.create_publisher(TFMessage, "tf", 100)
        self._arms = [
            _ArmSensors(node, *own, self._frame)
            for own in zip(simulator.arms, cell.arms, strict=True)
        ]
        self._cameras = {name: camera_publishers(node, c) for name, c in cell.cameras.items()}

    def publish_state(self) -> None:
        for arm in self._arms:
            arm.publish_state()
        self._clock.publish(Clock(clock=to_stamp(self._simulator.time)))

    def publish_links(self) -> None:
        self._tf.publish(TFMessage(transforms=[link for arm in self._arms for link in arm.links()]))

    def publish_camera(self, camera: str) -> None:
        frame = self._simulator.capture(camera)
        header = to_header(self._simulator.time, f"{camera}_optical_frame")
        base = to_header(self._simulator.time, self._frame)
        pose = to_transform(frame.base_from_camera, base, header.frame_id)
        self._tf.publish(TFMessage(transforms=[pose]))
        color, depth, info = self._cameras[camera]
        color.publish(to_image(frame.color, "rgb8", header))
        depth.publish(to_image(frame.depth, "32FC1", header))
        info.publish(to_camera_info(frame, header))
