"""Whether a live cell is fit to move."""

import time
from collections.abc import Iterator
from typing import Any

from rclpy.node import Node
from std_msgs.msg import Bool, Empty

from skill2real_ros.config import Cell
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.ros.sensors import LATCHED, Sensors

API_HEARTBEAT = "robot/heartbeat"
WATCHDOG_HEARTBEAT = "robot/watchdog"
BEAT = 0.05  # seconds


class Health:
    def __init__(self, node: Node, cell: Cell, sensors: Sensors, mock: bool) -> None:
        self._sensors = sensors
        self._limits = limits = cell.watchdog
        profile = cell.profile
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
        self._running, self._watched = True, -float("inf")
        if profile.running_topic and not mock:  # a mock arm never runs its program
            node.create_subscription(Bool, profile.running_topic, self._on_running, LATCHED)
        node.create_subscription(Empty, WATCHDOG_HEARTBEAT, self._on_watchdog, 1)

    def faults(self) -> Iterator[Skill2RealError]:
        if not self._running:
            why = "the robot's program is not running; clear any stop on its pendant, and start it"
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

    def _on_running(self, message: Any) -> None:
        self._running = message.data

    def _on_watchdog(self, _message: Any) -> None:
        self._watched = time.monotonic()
