"""The last RGB-D frames of a bag, and where the robot stood in them."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_typestore
from rosbags.typesys.store import Typestore

from skill2real_ros.config import Camera, Cell
from skill2real_ros.core.driver import Frame
from skill2real_ros.core.errors import ErrorCode, Skill2RealError, unknown_name
from skill2real_ros.core.files import invalid_file
from skill2real_ros.core.hull import PlacedHull
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.ros.drivers.cameras import Shot
from skill2real_ros.ros.drivers.frames import Frames
from skill2real_ros.ros.pixels import DEPTHS
from skill2real_ros.transfer import bags

_RECENT = 200  # messages of a topic that several nodes publish, each with a part of the whole


class Bag:
    def __init__(self, path: Path, until: float = np.inf) -> None:
        """It is taken to end at `until`, in nanoseconds on the recorder's clock."""
        self._path, self._until = path, until
        self._images = self._last("sensor_msgs/msg/Image")
        self._infos = self._last("sensor_msgs/msg/CameraInfo")
        self._frames = Frames()
        for topic, messages in self._recent("tf2_msgs/msg/TFMessage", _RECENT).items():
            for message in messages:
                self._frames.note(topic.endswith("static"), message)

    def frame(self, camera: str = "") -> Frame:
        """In its own frame, by the camera whose topics have this word in their names."""
        depths = [t for t, m in self._images.items() if m.encoding in DEPTHS and "depth" in t]
        if not depths:
            topics = ", ".join(self._images) or "none, and compressed ones are not read"
            raise invalid_file(self._path, f"it has no depth images; its image topics: {topics}")
        if not (meant := [topic for topic in sorted(depths) if camera in topic]):
            raise unknown_name(ErrorCode.UNKNOWN_CAMERA, "depth topic with", camera, depths)
        depth = min(meant, key=lambda topic: not re.search("align|regist|to_(rgb|color)", topic))
        colors = [t for t in self._images if t not in depths and not re.search("infra|/ir/", t)]
        if not colors or not self._infos:
            lacks = "CameraInfo" if colors else "colour images that are not compressed"
            raise invalid_file(self._path, f"it has no {lacks}")
        color = max(colors, key=lambda t: (_shared(t, depth), bool(re.search("color|rgb", t))))
        info = max(self._infos, key=lambda topic: _shared(topic, color))
        own = Camera.model_construct(color_topic=color, depth_topic=depth, info_topic=info)
        return self._shot(depth, own).aligned(self._frames)

    def frames(self, cell: Cell) -> dict[str, Frame]:
        """By those of the cell's cameras that it has."""
        frames = {}
        for name, camera in cell.cameras.items():
            if _ending(self._images, camera.depth_topic):
                shot = self._shot(name, camera)
                try:
                    pose = shot.pose(self._frames, cell.profile.base_frame, -np.inf)
                except LookupError as error:
                    why = (
                        f"it has no {error.args[0]}; record /tf and /tf_static, or leave out --cell"
                    )
                    raise invalid_file(self._path, why) from None
                frames[name] = replace(shot.pinhole(), base_from_camera=pose)
        if not frames:
            wanted = ", ".join(camera.depth_topic for camera in cell.cameras.values())
            raise invalid_file(self._path, f"it has none of the cell's depth topics: {wanted}")
        return frames

    def robot(self, cell: Cell) -> list[PlacedHull]:
        """The shapes of the arms whose description and joints it has."""
        texts, hulls = self._last("std_msgs/msg/String"), []
        states = self._recent("sensor_msgs/msg/JointState", _RECENT)
        for arm in cell.arms:
            profile, positions = arm.profile, dict[str, float]()
            for topic in filter(None, (profile.joint_states_topic, profile.gripper.states_topic)):
                for state in _ending(states, topic) or ():
                    positions |= dict(zip(state.name, state.position.tolist(), strict=False))
            urdf = _ending(texts, arm.own("robot_description"))
            if urdf and positions.keys() >= set(profile.joints):
                with suppress(Skill2RealError):  # its meshes are on another computer
                    joints = np.array([positions[joint] for joint in profile.joints])
                    body = Body(Kinematics(urdf.data, arm))
                    hulls += body.hulls(joints, profile.gripper.width(positions))
        return hulls

    def _shot(self, name: str, camera: Camera) -> Shot:
        sources = (self._images, self._images, self._infos)
        topics = (camera.color_topic, camera.depth_topic, camera.info_topic)
        messages = list(map(_ending, sources, topics))
        if None in messages:
            raise invalid_file(self._path, f"it has no message on {topics[messages.index(None)]}")
        return Shot(name, camera, *messages)

    def _last(self, kind: str) -> dict[str, Any]:
        return {topic: messages[-1] for topic, messages in self._recent(kind, 1).items()}

    def _recent(self, kind: str, most: int) -> dict[str, list[Any]]:
        kept: dict[str, list[bags.Message]] = {}
        for message in bags.messages(self._path, kind):
            if message.received > self._until:
                continue
            own = kept.setdefault(message.topic, [])
            own.append(message)
            if len(own) > most:
                own.remove(min(own, key=lambda message: message.received))
        return {t: [_decoded(m, kind, self._path) for m in own] for t, own in kept.items()}


def history(path: Path, kind: str, topic: str) -> Iterator[tuple[int, Any]]:
    """Each message of a topic, in whichever namespace, and when it was received."""
    found = [m for m in bags.messages(path, kind) if _ending({m.topic: True}, topic)]
    nearest = min((message.topic for message in found), key=len, default="")
    for message in sorted(found, key=lambda message: message.received):
        if message.topic == nearest:
            yield message.received, _decoded(message, kind, path)


def _decoded(message: bags.Message, kind: str, path: Path) -> Any:
    try:
        return _types().deserialize_cdr(message.data, kind)
    except (struct.error, ValueError, IndexError, AssertionError, SerdeError):
        raise invalid_file(path, f"a {kind} in it is damaged") from None


@cache
def _types() -> Typestore:
    return get_typestore(Stores.LATEST)


def _ending(by_topic: dict[str, Any], topic: str) -> Any:
    """What is on a topic, in whichever namespace it was recorded."""
    found = [name for name in by_topic if f"/{name}".endswith(f"/{topic.lstrip('/')}")]
    return by_topic[min(found, key=len)] if found else None


def _shared(a: str, b: str) -> int:
    """How many of their first parts two topics have in common."""
    return [*map(str.__eq__, a.split("/"), b.split("/")), False].index(False)
