"""The simulator's topics: what an arm's driver, robot_state_publisher and cameras would publish."""

from xml.etree.ElementTree import fromstring

import numpy as np
from geometry_msgs.msg import WrenchStamped
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Header, String

from skill2real_ros.config import Cell
from skill2real_ros.geometry import inverse, to_vec3
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.ros.conversions import fill, to_camera_info, to_image, to_stamp, to_transform
from skill2real_ros.ros.sensors import LATCHED
from skill2real_ros.sim.simulator import Simulator
from tf2_msgs.msg import TFMessage

_DEPTH = 10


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
        self._kinematics = Kinematics(urdf, cell)
        self._parents = {
            child.attrib["link"]: parent.attrib["link"]
            for joint in fromstring(urdf).iter("joint")
            for parent, child in zip(joint.iter("parent"), joint.iter("child"), strict=True)
        }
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
        wrench = WrenchStamped(header=self._header(self._profile.wrench_frame))
        force, torque = map(to_vec3, np.split(reading.wrench, 2))
        fill(wrench.wrench, {"force": force, "torque": torque})
        self._wrench.publish(wrench)
        self._clock.publish(Clock(clock=to_stamp(reading.time)))

    def publish_links(self) -> None:
        reading = self._simulator.read()
        poses = {
            link: self._kinematics.pose(reading.joints, link, reading.jaw_width)
            for link in {*self._parents, *self._parents.values()}
        }
        transforms = [
            to_transform(inverse(poses[parent]) @ poses[child], self._header(parent), child)
            for child, parent in self._parents.items()
        ]
        self._tf.publish(TFMessage(transforms=transforms))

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
        return Header(stamp=to_stamp(self._simulator.time), frame_id=frame)
