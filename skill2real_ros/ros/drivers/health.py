"""Whether a live cell is fit to move."""

import time
from collections.abc import Iterator
from typing import Any

from rclpy.node import Node
from std_msgs.msg import Empty

from skill2real_ros.config import Cell
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.ros.drivers.pendant import Pendant
from skill2real_ros.ros.drivers.sensors import Sensors

API_HEARTBEAT = "robot/heartbeat"
WATCHDOG_HEARTBEAT = "robot/watchdog"
BEAT = 0.05  # seconds
_REFLEX = (
    "the arm's driver has stopped, as after a reflex or a user stop. Free the arm, and then, in "
    "order: send a goal to action_server/error_recovery, run `ros2 control "
    "set_hardware_component_state FrankaHardwareInterface active`, and activate the arm's "
    "controller and both broadcasters"
)


class Health:
    def __init__(self, node: Node, cell: Cell, sensors: Sensors, pendant: Pendant) -> None:
        self._sensors, self._pendant = sensors, pendant
        self._limits = limits = cell.watchdog
        self._profile = profile = cell.profile
        self._streams = {  # source: what to call it, and its greatest age
            n: (f"{n} on {profile.joint_states_topic}", limits.sensors) for n in profile.joints
        }
        if profile.wrench_topic:
            self._streams[profile.wrench_topic] = (profile.wrench_topic, limits.sensors)
        for finger in list(profile.gripper.joints)[:1]:
            self._streams[finger] = (f"{finger} on {sensors.gripper_topic}", limits.cameras)
        for camera in cell.cameras.values():
            self._streams |= {
                t: (t, limits.cameras) for t in (camera.color_topic, camera.depth_topic)
            }
        self._watched = -float("inf")
        node.create_subscription(Empty, WATCHDOG_HEARTBEAT, self._on_watchdog, 1)

    def faults(self) -> Iterator[Skill2RealError]:
        if why := self._pendant.stop() or self._reflex():
            yield Skill2RealError(ErrorCode.PROTECTIVE_STOP, why)
        for source, (name, limit) in self._streams.items():
            stamp, arrival = self._sensors.news(source)
            if (silence := time.time() - arrival) > limit:
                since = f"for {silence:.2f} s" if silence < float("inf") else "yet"
                yield Skill2RealError(ErrorCode.STALE_SENSOR, f"no fresh {name} {since}")
            elif abs(delay := arrival - stamp) > limit:
                why = f"{name} comes {delay:.2f} s after its stamp; is it late, or is a clock off?"
                yield Skill2RealError(ErrorCode.STALE_SENSOR, why)
        if time.monotonic() - self._watched > self._limits.nodes:
            yield Skill2RealError(ErrorCode.STALE_SENSOR, "the watchdog node is not running")

    def _reflex(self) -> str:
        """A Franka's takes every controller down, broadcasters too. Its hand has its own node."""
        profile, limit = self._profile, self._limits.sensors
        if not (profile.is_franka and profile.gripper.states_topic):
            return ""
        sources = (profile.joints[0], profile.wrench_topic, next(iter(profile.gripper.joints)))
        joints, wrench, hand = (self._sensors.news(source)[1] for source in sources)
        is_silent = limit < time.time() - joints < float("inf")
        return _REFLEX if is_silent and hand > max(joints, wrench) + limit / 2 else ""

    def _on_watchdog(self, _message: Any) -> None:
        self._watched = time.monotonic()
