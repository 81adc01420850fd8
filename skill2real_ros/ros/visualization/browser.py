"""What RViz would show, as a page for this machine's browser. It cannot command the robot."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import viser
from rclpy.node import Node
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import PointCloud2
from visualization_msgs.msg import Marker, MarkerArray

from skill2real_ros.config import Cell
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.ros.conversions import from_image
from skill2real_ros.ros.drivers.sensors import LATCHED, Sensors
from skill2real_ros.ros.visualization.display import CLOUD, MARKERS, POINT

_HOST = "127.0.0.1"
_PATIENCE = 10.0  # seconds
_ARM = (225, 225, 230)


class BrowserView:
    def __init__(self, node: Node, cell: Cell, port: int) -> None:
        self._cell = cell
        self._sensors = Sensors(node, cell, reliable=False)
        self._body = Body(Kinematics(self._sensors.description(_PATIENCE), cell))
        self._news: dict[str, Any] = {}  # messages that are yet to be drawn, by topic
        self._drawn: dict[str, list[Any]] = {}
        self._images_shown: dict[str, Any] = {}
        for topic, kind in {
            CLOUD: PointCloud2,
            **dict.fromkeys(MARKERS.values(), MarkerArray),
        }.items():
            node.create_subscription(kind, topic, partial(self._news.__setitem__, topic), LATCHED)

        self._server = server = viser.ViserServer(_HOST, port, "skill2real", verbose=False)
        self.url = f"http://{_HOST}:{server.get_port()}"
        server.gui.configure_theme(show_share_button=False, show_logo=False)
        server.initial_camera.position, server.initial_camera.look_at = (
            (1.3, 0.7, 0.8),
            (0.45, 0, 0.15),
        )
        server.scene.world_axes.visible = True
        server.scene.world_axes.axes_length, server.scene.world_axes.axes_radius = 0.15, 0.003
        self._status: Any = server.gui.add_text("Status", "idle", multiline=True, disabled=True)
        blank = np.zeros((3, 4, 3), np.uint8)
        self._images = {
            n: server.gui.add_image(blank, label=n, format="jpeg") for n in cell.cameras
        }
        self._links = [
            server.scene.add_mesh_simple(
                f"/arm/{index}",
                hull.vertices,
                ConvexHull(hull.vertices).simplices,
                color=_ARM,
                flat_shading=True,
                side="double",
            )
            for index, (hull, _) in enumerate(self._body.hulls(np.array(cell.profile.home), 0.0))
        ]

    def refresh(self) -> None:
        with suppress(Skill2RealError):  # the status names a stream that has stopped
            reading = self._sensors.reading(-np.inf, 0)
            placed = self._body.hulls(reading.joints, reading.jaw_width)
            for link, (_, pose) in zip(self._links, placed, strict=True):
                link.position, link.wxyz = (
                    pose[:3, 3],
                    np.roll(Rotation.from_matrix(pose[:3, :3]).as_quat(), 1),
                )
        for name, camera in self._cell.cameras.items():
            if (image := self._sensors.latest(camera.color_topic)) is not self._images_shown.get(
                name
            ):
                self._images_shown[name] = image
                self._images[name].image = from_image(image, is_color=True)
        for topic in list(self._news):
            self._draw(topic, self._news.pop(topic))

    def close(self) -> None:
        self._server.stop()

    def _draw(self, topic: str, message: Any) -> None:
        for handle in self._drawn.pop(topic, []):
            handle.remove()
        if topic == CLOUD:
            points = np.frombuffer(message.data, POINT)
            colors = points["bgra"][:, 2::-1]
            cloud = self._server.scene.add_point_cloud(
                "/cloud", points["xyz"], colors, point_size=0.005
            )
            self._drawn[topic] = [cloud]
            return
        markers = [marker for marker in message.markers if marker.action == Marker.ADD]
        if topic == MARKERS["status"]:
            self._status.value = markers[0].text if markers else "idle"
        else:
            self._drawn[topic] = list(map(self._add, markers))

    def _add(self, marker: Any) -> Any:
        scene, name = self._server.scene, f"/{marker.ns}/{marker.id}"
        position, turn, rgba = _xyz(marker.pose.position), marker.pose.orientation, marker.color
        color = (round(255 * rgba.r), round(255 * rgba.g), round(255 * rgba.b))
        if marker.type == Marker.TEXT_VIEW_FACING:
            return scene.add_label(name, marker.text, position=position)
        if marker.type == Marker.CUBE:
            wxyz = (turn.w, *_xyz(turn))
            return scene.add_box(
                name,
                color,
                _xyz(marker.scale),
                opacity=rgba.a,
                wxyz=wxyz,
                position=position,
                cast_shadow=False,
            )
        points = np.array(list(map(_xyz, marker.points)))
        if marker.type == Marker.LINE_STRIP:
            points = np.repeat(points, 2, axis=0)[1:-1]
        return scene.add_line_segments(name, points.reshape(-1, 2, 3), color)


def _xyz(vector: Any) -> tuple[float, float, float]:
    return vector.x, vector.y, vector.z
