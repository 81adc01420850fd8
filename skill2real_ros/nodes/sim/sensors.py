"""The simulator's topics: what an arm's driver, robot_state_publisher and cameras would publish."""

from array import array
from typing import Any
from xml.etree.ElementTree import fromstring

from geometry_msgs.msg import WrenchStamped
from rclpy.event_handler import PublisherEventCallbacks
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Header, String

from skill2real_ros.config import Camera, Cell
from skill2real_ros.core.driver import Array, Reading
from skill2real_ros.core.geometry import inverse
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.ros.conversions import (
    to_camera_info,
    to_image,
    to_stamp,
    to_transform,
    to_transforms,
)
from skill2real_ros.ros.drivers.sensors import LATCHED
from skill2real_ros.sim.simulator import SimulatedArm, Simulator
from tf2_msgs.msg import TFMessage

_DEPTH = 10


class LinkTree:
    """What robot_state_publisher makes of a URDF. A second arm's name prefixes its frames."""

    def __init__(self, node: Node, urdf: str, cell: Cell, frame: str) -> None:
        self.kinematics = Kinematics(urdf, cell)
        self._cell = cell
        self._joints: dict[bool, list[tuple[str, str]]] = {True: [], False: []}  # fixed, or not
        for joint in fromstring(urdf).findall("joint"):
            parent, child = (next(joint.iter(end)).attrib["link"] for end in ("parent", "child"))
            self._joints[joint.get("type") == "fixed"].append((parent, child))
        description = advertise(node, String, cell.own("robot_description"), LATCHED)
        description.publish(String(data=urdf))
        self._fixed = self._poses(self.kinematics.home, 0.0, self._joints[True])
        if cell.namespace:
            self._fixed[frame, cell.own(cell.profile.base_frame)] = self.kinematics.base

    def fixed(self, stamp: float) -> list[Any]:
        return to_transforms(self._fixed, stamp)

    def moving(self, reading: Reading, stamp: float) -> list[Any]:
        poses = self._poses(reading.joints, reading.jaw_width, self._joints[False])
        return to_transforms(poses, stamp)

    def _poses(
        self, positions: Array, jaw_width: float, joints: list[tuple[str, str]]
    ) -> dict[tuple[str, str], Array]:
        links, own = {link for joint in joints for link in joint}, self._cell.own
        poses = {link: self.kinematics.pose(positions, link, jaw_width) for link in links}
        return {(own(a), own(b)): inverse(poses[a]) @ poses[b] for a, b in joints}


def advertise(node: Node, kind: Any, topic: str, qos: Any) -> Any:
    """With no handlers of QoS events, over which the executor would pass at every step."""
    events = PublisherEventCallbacks(use_default_callbacks=False)
    return node.create_publisher(kind, topic, qos, event_callbacks=events)


def camera_publishers(node: Node, camera: Camera) -> list[Any]:
    kinds = {camera.color_topic: Image, camera.depth_topic: Image, camera.info_topic: CameraInfo}
    return [advertise(node, kind, topic, 1) for topic, kind in kinds.items()]


def to_header(stamp: float, frame: str = "") -> Header:
    return Header(stamp=to_stamp(stamp), frame_id=frame)


def to_wrench(values: Array, header: Header) -> Any:
    return _with_wrench(WrenchStamped(header=header), values)


def _with_wrench(message: Any, values: Array) -> Any:
    force, torque = message.wrench.force, message.wrench.torque
    force.x, force.y, force.z, torque.x, torque.y, torque.z = values.tolist()
    return message


class _ArmSensors:
    def __init__(self, node: Node, arm: SimulatedArm, cell: Cell, frame: str) -> None:
        self._arm, self._cell = arm, cell
        profile, urdf = cell.profile, arm.description_with_visuals()
        self._joints = advertise(node, JointState, profile.joint_states_topic, _DEPTH)
        self._wrench = profile.wrench_topic and advertise(
            node, WrenchStamped, profile.wrench_topic, _DEPTH
        )
        self._links = LinkTree(node, urdf, cell, frame)
        # Making a message costs more than sending it, so these are filled anew at every step.
        self._state = JointState(name=[*profile.joints, *profile.gripper.joints])
        self._load = WrenchStamped(header=to_header(0.0, cell.own(profile.wrench_frame)))

    def publish_state(self) -> None:
        reading, profile = self._arm.read(), self._cell.profile
        fingers = profile.gripper.positions(reading.jaw_width)
        state, stamp = self._state, to_stamp(reading.time)
        state.header.stamp = stamp
        state.position = array("d", [*reading.joints.tolist(), *fingers.values()])
        state.velocity = array("d", [*reading.velocities.tolist(), *[0.0] * len(fingers)])
        self._joints.publish(state)
        if self._wrench:
            self._load.header.stamp = stamp
            self._wrench.publish(_with_wrench(self._load, reading.wrench * profile.wrench_sign))

    def links(self) -> list[Any]:
        reading = self._arm.read()
        return self._links.fixed(reading.time) + self._links.moving(reading, reading.time)


class SimSensors:
    def __init__(self, node: Node, simulator: Simulator, cell: Cell) -> None:
        self._simulator = simulator
        self._frame = cell.profile.base_frame
        self._clock = advertise(node, Clock, "clock", _DEPTH)
        self._tf = advertise(node, TFMessage, "tf", 100)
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
