"""What the robot sees and intends, as topics for RViz, `skill2real view` and recordings."""

import array
import textwrap
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from geometry_msgs.msg import Point
from rclpy.node import Node
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import ColorRGBA, Header, String
from visualization_msgs.msg import Marker, MarkerArray

from skill2real_ros.config import Bounds, Cell
from skill2real_ros.config.places import Place
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import from_offset, to_array, to_matrix, to_vec3, transform
from skill2real_ros.core.names import plain
from skill2real_ros.core.types import Detection, Grasp, Quaternion
from skill2real_ros.robot.display import Bodies, Display
from skill2real_ros.ros.conversions import fill
from skill2real_ros.ros.drivers.sensors import LATCHED
from skill2real_ros.ros.visualization.detections import DetectionPublisher
from skill2real_ros.ros.visualization.sights import SightPublisher

CLOUD = "robot/cloud"
STATUS = "skills/status"
MARKERS = {
    name: f"robot/markers/{name}" for name in ("cell", "objects", "grasps", "path", "status")
}
POINT = np.dtype([("xyz", "<f4", 3), ("bgra", "u1", 4)])
_STRIDE = 3  # pixels between the points of the cloud
_GRASPS = 6  # at most; more are a blur
_FINGER = 0.04  # metres
_SKIN = 0.02  # metres around the arm
_HEADROOM = 0.3  # from the workspace up to the status, which a white arm would hide
_LETTERS = 0.028  # their height, in metres
_LINE = 60  # characters
_GREEN, _GREY, _BLUE = (0.2, 0.8, 0.3, 0.4), (0.6, 0.6, 0.6, 0.4), (0.2, 0.5, 1.0, 1.0)
_RED, _ORANGE, _WHITE = (0.9, 0.2, 0.2, 0.4), (1.0, 0.6, 0.1, 1.0), (1.0, 1.0, 1.0, 1.0)
_AMBER, _CYAN = (1.0, 0.8, 0.2, 1.0), (0.4, 0.85, 0.9, 1.0)


class RosDisplay(Display):
    """Markers are latched and in the base frame, with no stamp, so that it never expires."""

    def __init__(self, node: Node, cell: Cell, clock: Callable[[], float]) -> None:
        self._detections = DetectionPublisher(node, cell.profile.base_frame, clock)
        self._sights = SightPublisher(node)
        self._header = Header(frame_id=cell.profile.base_frame)
        self._workspace = cell.workspace
        self._cloud = node.create_publisher(PointCloud2, CLOUD, LATCHED)
        self._markers = {
            n: node.create_publisher(MarkerArray, t, LATCHED) for n, t in MARKERS.items()
        }
        self._status = {"skill": "", "robot": ""}
        self._shown: Sequence[Detection] = ()
        self.cell(cell.corrected())
        node.create_subscription(String, STATUS, lambda m: self.status("skill", m.data), LATCHED)

    def cell(self, cell: Cell) -> None:
        """What the arm may enter is an outline: a faint solid would tint all that is in it."""
        self._places = set(map(plain, cell.places))
        self._show(
            "cell",
            workspace=[self._outline(_corners(cell.workspace), _GREY)],
            obstacles=[self._bounds(box, _RED) for box in cell.obstacles.values()],
            zones=[self._outline(_corners(zone), _AMBER) for zone in cell.zones.values()],
            places=[m for named in cell.places.items() for m in self._place(*named, cell.table)],
        )

    def look(self, frames: Mapping[str, Frame], arms: Bodies = list) -> None:
        self._detections.note_look()
        self._sights.look(frames)
        self.grasps([])  # they were of an earlier look
        if not self._cloud.get_subscription_count():
            return
        sparse = [(f.points(_STRIDE), f.color[::_STRIDE, ::_STRIDE]) for f in frames.values()]
        xyz, rgb = (
            np.vstack([image.reshape(-1, 3) for image in kind])
            for kind in zip(*sparse, strict=True)
        )
        near = (
            np.abs(xyz - np.clip(xyz, self._workspace.low, self._workspace.high)).max(axis=1) < 0.2
        )
        for hull, pose in arms():  # or a ghost of the arm would stay where it was
            near[near] = hull.distances(pose, xyz[near], 2 * _SKIN) > _SKIN
        points = np.zeros(near.sum(), POINT)
        points["xyz"], points["bgra"][:, :3] = xyz[near], rgb[near, ::-1]
        fields = [
            PointField(name=name, offset=4 * index, datatype=PointField.FLOAT32, count=1)
            for index, name in enumerate(("x", "y", "z", "rgb"))
        ]
        cloud = PointCloud2(header=self._header, height=1, width=len(points), fields=fields)
        cloud.point_step, cloud.row_step, cloud.is_dense = POINT.itemsize, points.nbytes, True
        cloud.data = array.array("B", points.tobytes())
        self._cloud.publish(cloud)

    def objects(self, found: Sequence[Detection]) -> None:
        self._sights.objects(found)
        if found == self._shown:
            return
        self._detections.publish(found)
        self._shown, boxes, names = found, [], []
        for thing in found:
            box, center = thing.box, to_array(thing.box.center)
            size = (box.length, box.width, box.top - box.bottom)
            if plain(thing.name) in self._places:  # it has its name already, and things in it
                corners = _turned_corners(from_offset(center, (0, 0, box.yaw)), size)
                boxes.append(self._outline(corners, (*_GREEN[:3], 1.0)))
                continue
            color = _GREEN if thing.name else _GREY
            boxes.append(self._marker(Marker.CUBE, color, size, center, box.yaw))
            if thing.name:
                names.append(self._text(thing.name, [*center[:2], box.top + 0.03]))
        self._show("objects", boxes=boxes, names=names)

    def grasps(self, candidates: Sequence[Grasp]) -> None:
        ends = []
        for grasp in candidates[:: len(candidates) // _GRASPS + 1]:  # two fingers and a bar
            y = grasp.opening / 2
            corners = np.array([[0, -y, 0], [0, -y, -_FINGER], [0, y, -_FINGER], [0, y, 0]])
            ends += list(transform(to_matrix(grasp.pose), corners)[[0, 1, 1, 2, 2, 3]])
        self._show("grasps", grasps=[self._lines(Marker.LINE_LIST, _ORANGE, ends)] if ends else [])

    def paths(self, lines: Sequence[Array]) -> None:
        self._show("path", path=[self._lines(Marker.LINE_STRIP, _BLUE, x, 0.005) for x in lines])

    def status(self, about: str, text: str) -> None:
        if self._status[about] != text:
            self._status[about] = text
            words = "\n".join(textwrap.fill(own, _LINE) for own in self._status.values() if own)
            above = [
                *np.mean([self._workspace.low, self._workspace.high], axis=0)[:2],
                self._workspace.high[2] + _HEADROOM,
            ]
            self._show("status", status=[self._text(words, above, 1.2 * _LETTERS, _AMBER)])

    def _show(self, topic: str, **namespaces: list[Any]) -> None:
        """RViz has a checkbox for each namespace."""
        shown = [Marker(header=self._header, action=Marker.DELETEALL)]
        for name, markers in namespaces.items():
            for marker in markers:
                marker.ns, marker.id = name, len(shown)
                if marker.type != Marker.TEXT_VIEW_FACING or marker.text.strip():
                    shown.append(marker)
        self._markers[topic].publish(MarkerArray(markers=shown))

    def _place(self, name: str, place: Place, table: float) -> list[Any]:
        middle = place.pose(table + place.level + place.depth / 2)
        corners = _turned_corners(middle, (*place.size, place.depth))
        label = self._text(name, [*place.center, table + place.rim + 0.02], color=_CYAN)
        return [self._outline(corners, _CYAN), label]

    def _outline(self, corners: Array, color: Sequence[float]) -> Any:
        """Of a box. The bits of a corner's index say at which end of each axis it is."""
        edges = [corners[[a, a | bit]] for a in range(8) for bit in (1, 2, 4) if not a & bit]
        ends = [end for edge in edges if (edge[0] != edge[1]).any() for end in edge]
        return self._lines(Marker.LINE_LIST, color, ends)

    def _bounds(self, box: Bounds, color: Sequence[float]) -> Any:
        size, center = np.subtract(box.high, box.low), np.add(box.high, box.low) / 2
        return self._marker(Marker.CUBE, color, size, center)

    def _text(
        self, text: str, at: Any, height: float = _LETTERS, color: Sequence[float] = _WHITE
    ) -> Any:
        space = 0.45 * height  # RViz otherwise sizes it for letters a metre high
        marker = self._marker(Marker.TEXT_VIEW_FACING, color, (space, 0, height), at)
        marker.text = _drawable(text)
        return marker

    def _lines(self, kind: int, color: Sequence[float], points: Any, width: float = 0.002) -> Any:
        marker = self._marker(kind, color, (width, 0, 0), (0, 0, 0))
        marker.points = [Point(x=x, y=y, z=z) for x, y, z in np.array(points).tolist()]
        return marker

    def _marker(self, kind: int, color: Sequence[float], size: Any, at: Any, yaw: float = 0) -> Any:
        rgba = ColorRGBA(**dict(zip("rgba", color, strict=True)))
        marker = Marker(header=self._header, type=kind, color=rgba)
        turn = Quaternion(*Rotation.from_euler("z", yaw).as_quat().tolist())
        fill(marker.pose, {"position": to_vec3(at), "orientation": turn})
        return fill(marker, {"scale": to_vec3(size)})


def _corners(box: Bounds) -> Array:
    return np.array(list(product(*zip(box.low, box.high, strict=True))))


def _turned_corners(middle: Array, size: Sequence[float]) -> Array:
    return transform(middle, np.array(list(product((-0.5, 0.5), repeat=3))) * size)


def _drawable(text: str) -> str:
    """RViz draws only printable ASCII, and leaves a wide gap for each byte of anything else."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return "".join(c if " " <= c <= "~" or c == "\n" else "?" for c in letters)
