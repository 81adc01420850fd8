"""Checks of a live cell's drivers. They only listen."""

import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from geometry_msgs.msg import WrenchStamped
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image, JointState

from skill2real_ros.config import Cell
from skill2real_ros.config.signals import in_words
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.ros.conversions import to_seconds
from skill2real_ros.ros.drivers.cameras import MIN_IN_VIEW, share_in
from skill2real_ros.ros.drivers.controllers import ArmController, GripperController
from skill2real_ros.ros.drivers.pendant import Pendant
from skill2real_ros.ros.drivers.sensors import Sensors
from skill2real_ros.ros.drivers.wiring import Wiring
from skill2real_ros.ros.pixels import depth_of

# It raises, or says what it found; and the remedy, which a DRIVER_FAULT brings along itself.
Check = tuple[Callable[[], str], str]

_DISCOVERY = 8.0  # seconds
_LISTEN = 2.0
_MIN_RATE = 50.0  # Hz, of joints and wrench: at 0.1 m/s, 2 mm between two looks at the force
_DEPTHS = (0.05, 5.0)  # metres between which a cell's median depth lies
_MIN_FILLED = 0.3  # share of pixels with a depth


class Checkup:
    def __init__(self, node: Node, cell: Cell) -> None:
        self._node, self._cell = node, cell
        profile = cell.profile
        self._sensors = Sensors(node, cell, reliable=False)
        self._actions = [
            ArmController(node, profile, 0).action,
            *GripperController(node, profile.gripper, 0).actions,
        ]
        self._heard: dict[str, list[tuple[float, float]]] = defaultdict(list)  # arrival and stamp
        self._topics = {profile.joint_states_topic: JointState}
        if profile.wrench_topic:
            self._topics[profile.wrench_topic] = WrenchStamped
        for camera in cell.cameras.values():
            self._topics |= {camera.color_topic: Image, camera.depth_topic: Image}
        for topic, kind in self._topics.items():
            node.create_subscription(
                kind, topic, partial(self._note, topic), qos_profile_sensor_data
            )
        self._pendant = Pendant(profile, self._sensors)
        self._wiring = None if cell.namespace else Wiring(node, cell, self._sensors, 0)
        deadline = time.monotonic() + _DISCOVERY
        while time.monotonic() < deadline and not all(
            len(self._heard[t]) > 1 for t in self._topics
        ):
            time.sleep(0.1)
        time.sleep(_LISTEN)

    def checks(self) -> dict[str, Check]:
        profile = self._cell.profile
        attach = "start the arm's driver, in this ROS_DOMAIN_ID and namespace"
        checks: dict[str, Check] = {
            "controllers": (
                self._controllers,
                f"{attach}, and see `ros2 control list_controllers`",
            ),
            "program": (self._program, "clear any stop on the pendant, and start External Control"),
            "description": (
                self._description,
                f"{attach}, and make the profile's names the URDF's",
            ),
            "joints": (self._joints, f"{attach}, and check the profile's joints and topics"),
            "wrench": (
                self._wrench,
                "activate the force sensor's broadcaster",
            ),
            "clocks": (
                self._clocks,
                "synchronise the computers with chrony, and turn use_sim_time off",
            ),
        }
        if not profile.wrench_topic:
            del checks["wrench"]
        for name in self._cell.cameras:
            checks |= {
                f"{name} images": (
                    partial(self._images, name),
                    "start its driver on USB 3 (a RealSense's with align_depth.enable:=true), and "
                    "check the cell's topics",
                ),
                f"{name} depth": (
                    partial(self._depth, name),
                    "publish 16UC1 in millimetres or 32FC1 in metres, and uncover the lenses",
                ),
                f"{name} pose": (
                    partial(self._pose, name),
                    "give the camera's `mount` in the cell, or publish its optical frame in TF",
                ),
            }
        for name, wire in self._cell.signals.items():
            if self._wiring and not (wire.topic and name in self._cell.outputs):
                remedy = f"have {wire.address} published more often than every {wire.max_age:g} s"
                checks[f"signal {name}"] = partial(_signal, self._wiring, name), remedy
        return {self._cell.own(name): check for name, check in checks.items()}

    def _note(self, topic: str, message: Any) -> None:
        self._heard[topic].append((time.time(), to_seconds(message.header.stamp)))

    def _controllers(self) -> str:
        if absent := [action.name for action in self._actions if not action.ready()]:
            raise LookupError(f"no controller offers {', '.join(absent)}")
        # An inactive one still offers its action and its state, and sends no state.
        topic = self._cell.profile.controller_state_topic
        if not self._pendant.has_state and self._node.get_publishers_info_by_topic(topic):
            name = self._actions[0].name.split("/")[-2]
            raise _explained(
                f"{name} is inactive; start the arm's program, or run "
                f"`ros2 control switch_controllers --activate {name}`"
            )
        return ", ".join(action.name for action in self._actions)

    def _program(self) -> str:
        if why := self._pendant.stop():
            raise _explained(why)
        if not self._cell.profile.running_topic:
            return "this driver does not say whether the arm is stopped"
        return f"it runs, at {self._pendant.pace:.0%} speed"

    def _description(self) -> str:
        kinematics = Kinematics(self._sensors.description(0), self._cell)
        profile = self._cell.profile
        kinematics.pose(kinematics.home, profile.wrench_frame)
        shapes = Body(kinematics).hulls(kinematics.home, 0.0)
        if not shapes:
            raise LookupError("the URDF has no collision shapes")
        return f"{profile.base_frame} to {profile.tool_frame}, with {len(shapes)} collision shapes"

    def _joints(self) -> str:
        profile = self._cell.profile
        rate = self._rate(profile.joint_states_topic, _MIN_RATE)
        names = [*profile.joints, *list(profile.gripper.joints)[:1]]
        if missing := [name for name in names if self._sensors.news(name)[1] < 0]:
            raise LookupError(f"no state of {', '.join(missing)}")
        return rate

    def _wrench(self) -> str:
        topic, tcp = self._cell.profile.wrench_topic, self._sensors.tcp
        rate, sample = self._rate(topic, _MIN_RATE), self._sensors.latest(topic)
        if not np.isfinite(sample.wrench.force.x):
            raise _explained(f"{topic} has NaN for a force, as mock hardware has")
        if tcp.is_frame_of(sample) and tcp.pose is None:
            why = f"the wrench is about {sample.header.frame_id}, which TF does not place"
            raise _explained(f"{why}; activate tcp_pose_broadcaster, and keep the arm still")
        return rate

    def _rate(self, topic: str, least: float) -> str:
        arrivals = [arrival for arrival, _ in self._heard[topic]]
        if len(arrivals) < 2:
            raise self._silence(topic, self._topics[topic])
        rate = 1 / np.median(np.diff(arrivals))
        if rate < least:
            raise ValueError(f"{topic} comes at {rate:.1f} Hz, and {least:g} Hz are needed")
        return f"{topic} at {rate:.0f} Hz"

    def _silence(self, topic: str, kind: Any) -> Exception:
        for offer in self._node.get_publishers_info_by_topic(topic):
            if not offer.topic_type.endswith(f"/{kind.__name__}"):
                return _explained(f"{topic} is a {offer.topic_type}; name one of {kind.__name__}")
            if kind is CameraInfo:
                return _explained(f"{topic} is neither latched nor repeated; have its driver do so")
        return LookupError(f"nothing comes on {topic}")

    def _clocks(self) -> str:
        lags = {
            t: float(np.median(np.subtract(*np.transpose(h[:]))))
            for t, h in self._heard.items()
            if h
        }
        if not lags:
            raise LookupError("no stamps to compare")
        limits = self._cell.watchdog
        for topic, lag in lags.items():
            if abs(lag) > (limits.cameras if self._topics[topic] is Image else limits.sensors) / 2:
                side = "behind" if lag > 0 else "ahead of"
                raise ValueError(f"{topic} is stamped {abs(lag):.2f} s {side} this clock")
        return f"stamps are within {max(map(abs, lags.values())):.3f} s of this clock"

    def _images(self, name: str) -> str:
        camera, least = self._cell.cameras[name], 1 / self._cell.watchdog.cameras
        rates = [self._rate(topic, least) for topic in (camera.color_topic, camera.depth_topic)]
        try:
            shot = self._sensors.shot(name, -np.inf, _LISTEN)
        except Skill2RealError:
            raise self._silence(camera.info_topic, CameraInfo) from None
        shot.pinhole()
        lens = shot.info.distortion_model if any(shot.info.d) else "no"
        return f"{rates[0]}, {shot.color.encoding}, from a lens with {lens} distortion"

    def _depth(self, name: str) -> str:
        topic = self._cell.cameras[name].depth_topic
        if not (image := self._sensors.latest(topic)):
            raise self._silence(topic, Image)
        metres = depth_of(image)
        if (filled := np.isfinite(metres).mean()) < _MIN_FILLED:
            raise ValueError(f"only {filled:.0%} of its pixels have a depth")
        found = f"{image.encoding}, with a median of {np.nanmedian(metres):.3g} m"
        if not _DEPTHS[0] < np.nanmedian(metres) < _DEPTHS[1]:
            raise ValueError(f"{found}, so its units are wrong or its lens is covered")
        return found

    def _pose(self, name: str) -> str:
        try:
            self._sensors.shot(name, -np.inf, 0)
        except Skill2RealError:
            raise _explained(f"it cannot be checked until `{name} images` passes") from None
        inside = share_in(self._cell.workspace, self._sensors.frame(name, -np.inf, 0))
        found = f"{inside:.0%} of what it sees is in the workspace"
        if inside < MIN_IN_VIEW:
            raise ValueError(
                f"{found}; is its pose given in another frame, such as `base` for `base_link`?"
            )
        return found


def _signal(wiring: Wiring, name: str) -> str:
    return in_words(wiring.read(name))


def _explained(why: str) -> Skill2RealError:
    return Skill2RealError(ErrorCode.DRIVER_FAULT, why)
