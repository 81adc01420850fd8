"""The cell as the page draws it: the arms, the cameras' images, the cloud and the markers."""

import math
import time
from collections import Counter
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
from rclpy.node import Node
from scipy.spatial import ConvexHull
from sensor_msgs.msg import PointCloud2
from visualization_msgs.msg import Marker, MarkerArray

from skill2real_ros.config import Cell
from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.core.images import to_jpeg
from skill2real_ros.core.types import Box, Vec3
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.robot.sights import labels
from skill2real_ros.ros.drivers.sensors import LATCHED, Sensors
from skill2real_ros.ros.visualization.detections import DETECTIONS
from skill2real_ros.ros.visualization.display import CLOUD, MARKERS, POINT
from vision_msgs.msg import Detection3DArray

_PATIENCE = 10.0  # seconds
_MOST_POINTS = 30_000
_ANY_TIME = -np.inf


@dataclass
class _Image:
    color: Array
    intrinsics: Array
    pose: Array | None  # when it came, since a lockstep simulator sends one only for a look
    came: float = field(default_factory=time.monotonic)

    @cached_property
    def jpeg(self) -> bytes:
        return to_jpeg(self.color)


class Scene:
    """Call `refresh` often. The rest may be called from any thread, and never waits."""

    def __init__(self, node: Node, cell: Cell) -> None:
        self._cell = cell
        self._sensors = [Sensors(node, arm, reliable=False) for arm in cell.arms]
        self._bodies = [
            Body(Kinematics(sensors.description(_PATIENCE), arm))
            for sensors, arm in zip(self._sensors, cell.arms, strict=True)
        ]
        self._hulls = [
            [_hull(hull.vertices) for hull, _ in body.hulls(np.array(arm.profile.home), 0.0)]
            for body, arm in zip(self._bodies, cell.arms, strict=True)
        ]
        self._poses: list[list[Any]] = [[] for _ in cell.arms]  # none until an arm is heard
        self._images: dict[str, _Image] = {}
        self._faults: dict[str, str] = {}  # by camera
        self._taken: dict[str, Any] = {}  # the message that each image is from
        self._latest: dict[str, Any] = {}
        self._versions = Counter[str]()
        node.create_subscription(PointCloud2, CLOUD, partial(self._note, "cloud"), LATCHED)
        node.create_subscription(
            Detection3DArray, DETECTIONS, partial(self._note, "things"), LATCHED
        )
        for name in ("cell", "grasps", "path"):
            node.create_subscription(MarkerArray, MARKERS[name], partial(self._note, name), LATCHED)

    def refresh(self) -> None:
        for index, (sensors, body) in enumerate(zip(self._sensors, self._bodies, strict=True)):
            with suppress(Skill2RealError):  # the robot's status names a stream that has stopped
                reading = sensors.reading(_ANY_TIME, 0)
                placed = body.hulls(reading.joints, reading.jaw_width)
                self._poses[index] = [pose[:3].round(4).ravel().tolist() for _, pose in placed]
        for name, camera in self._cell.cameras.items():
            if (message := self._sensors[0].latest(camera.color_topic)) is not self._taken.get(
                name
            ):
                try:
                    self._images[name] = self._image(name)
                    self._taken[name], self._faults[name] = message, ""
                except Skill2RealError as error:
                    self._faults[name] = error.message

    def state(self) -> dict[str, Any]:
        things = self._things()
        return {
            "poses": self._poses,
            "cameras": [self._camera(name, things) for name in self._cell.cameras],
            "cloud": self._versions["cloud"],
            "shapes": self._versions.copy().total(),
        }

    def read(self, name: str) -> bytes | dict[str, Any] | None:
        if name == "arms":
            return {"hulls": self._hulls, "workspace": self._cell.workspace.model_dump()}
        if name == "shapes":
            return {
                "obstacles": [
                    asdict(_box(marker.pose, marker.scale))
                    for marker in self._markers("cell")
                    if marker.ns == "obstacles"
                ],
                "things": [{"name": name, **asdict(box)} for name, box in self._things()],
                "grasps": [_points(marker) for marker in self._markers("grasps")],
                "paths": [_points(marker) for marker in self._markers("path")],
            }
        if name == "cloud":
            cloud = self._latest.get(name)
            points = np.frombuffer(cloud.data if cloud else b"", POINT)
            return points[:: len(points) // _MOST_POINTS + 1].tobytes()
        image = self._images.get(name.removeprefix("cameras/"))
        return image.jpeg if image else None

    def _note(self, name: str, message: Any) -> None:
        self._latest[name] = message
        self._versions[name] += 1

    def _image(self, camera: str) -> _Image:
        image = _Image(*self._sensors[0].picture(camera, _ANY_TIME, 0), None)
        with suppress(Skill2RealError):  # it is shown without names
            image.pose = self._sensors[0].camera_pose(camera, _ANY_TIME, 0)
        return image

    def _camera(self, name: str, things: list[tuple[str, Box]]) -> dict[str, Any]:
        state: dict[str, Any] = {"name": name, "fault": self._faults.get(name, ""), "labels": []}
        if image := self._images.get(name):
            state |= {"version": image.came, "age": round(time.monotonic() - image.came)}
            if image.pose is not None:
                named = labels(things, image.intrinsics, image.pose, np.array(image.color.shape))
                state["labels"] = list(map(asdict, named))
        return state

    def _markers(self, name: str) -> list[Any]:
        markers = self._latest[name].markers if name in self._latest else []
        return [marker for marker in markers if marker.action == Marker.ADD]

    def _things(self) -> list[tuple[str, Box]]:
        found = self._latest["things"].detections if "things" in self._latest else []
        return [
            (own.results[0].hypothesis.class_id, _box(own.bbox.center, own.bbox.size))
            for own in found
        ]


def _hull(vertices: Array) -> dict[str, Any]:
    hull = ConvexHull(vertices)
    return {
        "vertices": vertices.round(4).tolist(),
        "faces": hull.simplices.tolist(),
        "normals": hull.equations[:, :3].round(3).tolist(),
    }


def _box(pose: Any, size: Any) -> Box:
    at, turn = pose.position, pose.orientation
    yaw, half = 2 * math.atan2(turn.z, turn.w), size.z / 2
    return Box(Vec3(at.x, at.y, at.z), size.x, size.y, yaw, at.z - half, at.z + half)


def _points(marker: Any) -> list[list[float]]:
    return [[round(axis, 4) for axis in (point.x, point.y, point.z)] for point in marker.points]
