"""A stack's topics, written as a rosbag2 folder with one MCAP file."""

import time
from collections import Counter, deque
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import WrenchStamped
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rosbags import interfaces
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore
from sensor_msgs.msg import CameraInfo, Image, JointState, PointCloud2
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

from skill2real_ros.config import Cell
from skill2real_ros.core.files import invalid_file
from skill2real_ros.core.outputs import SET_ASIDE, owning, require_file, require_folder, unused
from skill2real_ros.ros.visualization.display import CLOUD, MARKERS, STATUS
from tf2_msgs.msg import TFMessage

_DEPTH = 100
_STREAMED = QoSProfile(depth=_DEPTH, reliability=ReliabilityPolicy.BEST_EFFORT)
_LATCHED = QoSProfile(depth=_DEPTH, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_DISCOVERY = 20.0  # seconds
_BACKLOG = 2000  # messages that may wait for the disk


class Recorder:
    def __init__(self, node: Node, cell: Cell, folder: Path) -> None:
        folder = _vacated(folder)
        self.counts: Counter[str] = Counter()
        self.dropped = 0
        self._pending: deque[tuple[Any, int, bytes]] = deque()
        self._writer = Writer(folder, version=9, storage_plugin=StoragePlugin.MCAP)
        self._writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
        self._writer.open()
        self._held = ExitStack()
        self._held.enter_context(owning(folder, "another command"))
        images = [t for c in cell.cameras.values() for t in (c.color_topic, c.depth_topic)]
        self._needed = list(
            map(node.resolve_topic_name, [cell.profile.joint_states_topic, *images])
        )
        types = get_typestore(Stores.ROS2_JAZZY)
        for topics, qos in ((_streamed(cell), _STREAMED), (_latched(cell), _LATCHED)):
            for topic, kind in topics.items():
                connection = self._writer.add_connection(
                    node.resolve_topic_name(topic),
                    f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}",
                    typestore=types,
                    offered_qos_profiles=[_offered(qos is _LATCHED)],
                )
                node.create_subscription(
                    kind, topic, partial(self._keep, connection), qos, raw=True
                )

    def await_streams(self) -> list[str]:
        """Until the joints and the images arrive. Returns the topics that stay silent."""
        deadline = time.monotonic() + _DISCOVERY
        while True:
            self.write_pending()
            silent = [topic for topic in self._needed if self.counts[topic] < 2]
            if not silent or time.monotonic() > deadline:
                return silent
            time.sleep(0.05)

    def write_pending(self) -> None:
        for _ in range(len(self._pending)):
            connection, stamp, data = self._pending.popleft()
            self._writer.write(connection, stamp, data)
            self.counts[connection.topic] += 1

    def close(self) -> None:
        with self._held:
            self.write_pending()
            self._writer.close()

    def _keep(self, connection: Any, data: bytes) -> None:
        if len(self._pending) < _BACKLOG:
            self._pending.append((connection, time.time_ns(), data))
        else:
            self.dropped += 1


def _vacated(folder: Path) -> Path:
    """rosbags makes the folder itself. A recording that was cut short moves to one beside it."""
    folder = require_folder(folder)
    if folder.exists():
        with owning(folder, "another command"):
            bag = folder / f"{folder.name}.mcap"
            if list(folder.iterdir()) != [bag]:
                raise invalid_file(folder, "exists already; name a new folder")
            require_file(bag, lambda head: b"rosbags" in head[:100])  # its header's library
            folder.rename(unused(folder.with_name(f"{folder.name}-{SET_ASIDE}")))
    return folder


def _streamed(cell: Cell) -> dict[str, Any]:
    topics = {"tf": TFMessage, "diagnostics": DiagnosticArray}
    for profile in (arm.profile for arm in cell.arms):
        topics |= dict.fromkeys(
            [profile.joint_states_topic, profile.gripper.states_topic], JointState
        )
        topics[profile.wrench_topic] = WrenchStamped
    topics.pop("", None)
    for camera in cell.cameras.values():
        topics |= {
            camera.color_topic: Image,
            camera.depth_topic: Image,
            camera.info_topic: CameraInfo,
        }
    return topics


def _latched(cell: Cell) -> dict[str, Any]:
    topics = {
        **{arm.own("robot_description"): String for arm in cell.arms},
        STATUS: String,
        "tf_static": TFMessage,
        CLOUD: PointCloud2,
    }
    return topics | dict.fromkeys(MARKERS.values(), MarkerArray)


def _offered(latched: bool) -> interfaces.Qos:
    """How a player should publish. Reliable suits every subscriber."""
    durability, unset = interfaces.QosDurability, interfaces.QosTime(0, 0)
    return interfaces.Qos(
        interfaces.QosHistory.KEEP_LAST,
        _DEPTH,
        interfaces.QosReliability.RELIABLE,
        durability.TRANSIENT_LOCAL if latched else durability.VOLATILE,
        unset,
        unset,
        interfaces.QosLiveliness.AUTOMATIC,
        unset,
        avoid_ros_namespace_conventions=False,
    )
