"""The things in view, in the standard forms: a Detection3DArray, and a TF frame for each."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from geometry_msgs.msg import TransformStamped
from rclpy.node import Node
from std_msgs.msg import Header

from skill2real_ros.core.types import Detection, Quaternion, Vec3
from skill2real_ros.ros.conversions import fill, to_stamp
from skill2real_ros.ros.drivers.sensors import LATCHED
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection3D, Detection3DArray, ObjectHypothesisWithPose

DETECTIONS = "robot/detections"
_REPEAT = 1.0  # wall seconds, since TF is not latched


class DetectionPublisher:
    """Both carry the time of the look, so a listener can tell how old a pose is."""

    def __init__(self, node: Node, base_frame: str, clock: Callable[[], float]) -> None:
        self._base_frame, self._clock = base_frame, clock
        self._detections = node.create_publisher(Detection3DArray, DETECTIONS, LATCHED)
        self._tf = node.create_publisher(TFMessage, "tf", 10)
        self._frames, self._looked = TFMessage(), 0.0
        node.create_timer(_REPEAT, self._send_frames)

    def note_look(self) -> None:
        self._looked = self._clock()

    def publish(self, found: Sequence[Detection]) -> None:
        header = Header(stamp=to_stamp(self._looked), frame_id=self._base_frame)
        detections = [_detection(thing, name, header) for name, thing in _framed(found).items()]
        self._detections.publish(Detection3DArray(header=header, detections=detections))
        self._frames = TFMessage(transforms=list(map(_transform, detections)))
        self._send_frames()

    def _send_frames(self) -> None:
        if self._frames.transforms:
            self._tf.publish(self._frames)


def _framed(found: Sequence[Detection]) -> dict[str, Detection]:
    """Those of one name are numbered outward from the base, so that a still scene keeps them."""
    counts, frames = Counter[str](), {}
    for thing in sorted(found, key=lambda thing: thing.box.center.with_z(0).norm()):
        counts[name := re.sub(r"\W+", "_", thing.name or "unknown")] += 1
        frames[f"objects/{name}_{counts[name]}"] = thing
    return frames


def _detection(thing: Detection, frame: str, header: Header) -> Any:
    box, result = thing.box, ObjectHypothesisWithPose()
    turn = Quaternion(0.0, 0.0, math.sin(box.yaw / 2), math.cos(box.yaw / 2))
    fill(result.hypothesis, {"class_id": thing.name, "score": thing.score})
    fill(result.pose.pose, {"position": box.center, "orientation": turn})
    detection = Detection3D(header=header, id=frame, results=[result])
    detection.bbox.center = result.pose.pose
    fill(detection.bbox, {"size": Vec3(box.length, box.width, box.top - box.bottom)})
    return detection


def _transform(detection: Any) -> TransformStamped:
    message = TransformStamped(header=detection.header, child_frame_id=detection.id)
    at, shift = detection.bbox.center.position, message.transform.translation
    shift.x, shift.y, shift.z = at.x, at.y, at.z
    message.transform.rotation = detection.bbox.center.orientation
    return message
