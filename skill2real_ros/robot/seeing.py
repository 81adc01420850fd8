"""The calls of the robot API that only look. `protocol.py` documents them."""

import re
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from skill2real_ros.core.checks import check_range, invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError, unknown_name
from skill2real_ros.core.geometry import to_vec3, transform
from skill2real_ros.core.images import to_jpeg
from skill2real_ros.core.names import plain
from skill2real_ros.core.phases import Phase
from skill2real_ros.core.protocol import SURE_ENOUGH, doubtful
from skill2real_ros.core.types import (
    Appearance,
    Box,
    Detection,
    ObjectPose,
    Observation,
    Part,
    Seat,
    Stance,
    Vec3,
)
from skill2real_ros.motion.arm import Arm
from skill2real_ros.perception import measurement
from skill2real_ros.perception.appearance import appearance, lacks_a_color
from skill2real_ros.perception.detection.open_vocabulary import OpenVocabulary
from skill2real_ros.perception.heights import filled_heights
from skill2real_ros.perception.marks import find_marks
from skill2real_ros.perception.registration.stances import stances, stances_of_box
from skill2real_ros.perception.scene import Scene
from skill2real_ros.robot.broken_grips import BrokenGrips
from skill2real_ros.robot.display import Display
from skill2real_ros.robot.vision import Vision

_MAX_AREAS = 2000
_ANY_RANGE = 10.0  # metres
_ROUND = 0.85
_MAX_FOOTPRINT = 5000  # points


class SeeingRobot:
    def __init__(self, arms: Sequence[Arm], display: Display) -> None:
        self._driver, self._cell = arms[0].driver, arms[0].cell
        self._display = display
        self._reach = partial(_fingertip_reach, arms[0])
        self._open = OpenVocabulary(self._cell.vision)
        self.vision = Vision(arms, display.look)
        self._phase = self.vision.stopwatch.phase
        self._broken_grips = BrokenGrips(self.vision)
        self._moving = threading.Lock()

    @property
    def moving(self) -> bool:
        return self._moving.locked()

    def phases(self) -> list[Phase]:
        """Totals since it was made. Skills cannot call this."""
        return self.vision.stopwatch.totals()

    def views(self) -> dict[str, bytes]:
        """A JPEG from each camera, for a language model. Skills cannot call this."""
        scene = self._current_scene()
        return {name: to_jpeg(scene.frames[name].color) for name in self.vision.cameras_of(scene)}

    def observe(self, cameras: list[str] | None = None, brief: bool = False) -> Observation:
        kept = self.vision.confirm(cameras or ()) if brief and not self.moving else None
        scene = kept or self._look(cameras or ())
        viewpoint = next(iter(self._cell.cameras))
        if viewpoint in self.vision.cameras.on_the_hand:  # as for someone who faces the robot
            x, y, _ = np.add(self._cell.workspace.low, self._cell.workspace.high)
            right = np.array([0, np.copysign(1, x), 0] if abs(x) >= abs(y) else [-np.sign(y), 0, 0])
        else:
            frame = scene.frames.get(viewpoint) or self._driver.capture(viewpoint)
            right = frame.base_from_camera[:3, 0] * [1, 1, 0]
        right /= np.linalg.norm(right)
        front, names = to_vec3(np.cross(right, [0, 0, 1])), self.vision.cameras_of(scene)
        return Observation(scene.time, names, scene.surface, to_vec3(-right), front)

    def names(self) -> list[str]:
        return self.vision.names()

    def objects(self, name: str = "") -> list[Detection]:
        try:
            names = self.vision.resolve(name) if name else None
        except Skill2RealError as unknown:
            return self._untaught(plain(name), unknown)
        with self._phase("looking"):
            scene = self.vision.confirmed() or self._current_scene()
            found = scene.detections(self.vision.recognizer)
        self._display.objects(found)
        return [thing for thing in found if names is None or thing.name in names]

    def locate(self, name: str, part: str = "") -> Detection:
        if not name:
            self.vision.resolve(name)
        if not (found := self.objects(name)):
            seen = ", ".join(sorted({thing.name for thing in self.objects() if thing.name}))
            raise Skill2RealError(
                ErrorCode.NOT_FOUND, f"no {name} in view; seen: {seen or 'nothing'}"
            )
        best = found[0]
        if best.score < SURE_ENOUGH and not (self._open.points or best.name in self.names()):
            raise doubtful(best)
        return _part_of(best, self.parts(best.region), part) if part else best

    def parts(self, region: int) -> list[Part]:
        return list(self.vision.region(region).parts)

    def pose_of(self, region: int) -> ObjectPose:
        if fixture := self.vision.region(region).fixture:
            return fixture.object_pose(self._cell.profile.base_frame)
        if not (part := self.vision.region(region).part):
            why = "only a part that `teach` has made known, and that is not in the hand, has a pose"
            raise Skill2RealError(ErrorCode.NOT_FOUND, why)
        return self.vision.recognizer.parts.pose(part[1], part[0], self._cell.profile.base_frame)

    def stances(self, region: int, depth: float = 0.0) -> list[Stance]:
        check_range("depth", depth, 0, 1)
        thing = self.vision.region(region)
        if thing.part:
            surface = self.vision.recognizer.parts.surface(thing.part[0])
            found = stances(surface, *thing.part[1].registered(surface), depth)
        else:
            box = measurement.bounding_box(thing.points, thing.surface)
            found = stances_of_box(box, self.appearance(region).roundness > _ROUND, depth)
        return [
            replace(own, pinches=[replace(p, reach=self._reach(p.width)) for p in own.pinches])
            for own in found
        ]

    def seats(self, region: int) -> list[Seat]:
        return list(self.vision.region(region).seats())

    def heights(self, areas: list[Box], within: float = _ANY_RANGE) -> list[float]:
        check_range("within", within, 0, _ANY_RANGE)
        check_range("the number of areas", len(areas), 0, _MAX_AREAS)
        for area in areas:
            for side in (area.length, area.width, area.top - area.bottom):
                check_range("each side of an area", side, 0, 2)
            for value in (area.center.x, area.center.y, area.yaw):
                check_range("an area's position and yaw", value, -10, 10)
        scene = self._current_scene()
        names = self.vision.cameras_of(scene) if within < _ANY_RANGE else scene.frames
        return filled_heights([scene.frames[name] for name in names], areas, within)

    def appearance(self, region: int) -> Appearance:
        thing = self.vision.region(region)
        return appearance(thing.points, thing.colors)

    def segment(self, camera: str, box: list[int]) -> Detection:
        return self._current_scene().detection_in(camera, box, self.vision.recognizer)

    def split(self, region: int) -> list[Detection]:
        scene = self.vision.usable() or self._look()
        return scene.split(region, self.vision.recognizer)

    def marks(self) -> list[Detection]:
        scene = self._current_scene()
        return [
            Detection("", 0.0, scene.add_region(m), measurement.bounding_box(m.cluster.points))
            for m in find_marks(scene.frames, self._cell.workspace, scene.surface)
        ]

    def footprint(self, region: int, spacing: float = 0.01) -> list[Vec3]:
        check_range("spacing", spacing, 0.002, 1)
        tops = measurement.from_above(self.vision.region(region).points, spacing)
        if len(tops) > _MAX_FOOTPRINT:
            raise invalid(f"that makes over {_MAX_FOOTPRINT:,} points; choose a wider spacing")
        return list(map(to_vec3, tops))

    def measure(self, region: int, low: float = 0.0, high: float = 1.0) -> Box:
        check_range("low", low, 0, 1)
        check_range("high", high, low, 1)
        thing = self.vision.region(region)
        heights = thing.points[:, 2]
        bottom, top = np.interp([low, high], [0, 1], [thing.surface, heights.max()]).tolist()
        points = thing.points[(heights >= bottom) & (heights <= top)]
        if not len(points):
            raise Skill2RealError(ErrorCode.NOT_FOUND, "no camera saw that slice of the region")
        return measurement.bounding_box(points, bottom)

    def opening(self, region: int) -> Box:
        thing = self.vision.region(region)
        if hollow := measurement.opening(thing.points, thing.surface):
            return hollow
        raise Skill2RealError(ErrorCode.NOT_FOUND, "the region has no opening at its top")

    def _untaught(self, phrase: str, unknown: Skill2RealError) -> list[Detection]:
        if not phrase:
            raise unknown
        scene, seen = self._current_scene(), self.objects()
        if self._open.points:
            return self._open.find(scene, phrase, seen)
        try:
            if not self._means_a_taught_thing(phrase, seen) and (
                found := self._open.find(scene, phrase, seen)
            ):
                return found
        except Skill2RealError as error:
            if error.code != ErrorCode.UNAVAILABLE:
                raise
            why = f"{unknown.message}. Nor can it be sought by its looks: {error.message}"
            raise Skill2RealError(unknown.code, why) from error
        raise unknown

    def _means_a_taught_thing(self, phrase: str, seen: Sequence[Detection]) -> bool:
        """As "bowls" does, or "ketchup bottle" and "red block" with such a thing in view."""
        for name in self.names():
            if not re.search(rf"\b{re.escape(plain(name))}(e?s)?\b", phrase):
                continue
            if re.fullmatch(f"{re.escape(plain(name))}e?s", phrase):
                return True
            for thing in (own for own in seen if own.name in self.vision.resolve(name)):
                if not lacks_a_color(phrase, self.vision.region(thing.region).colors):
                    return True
        return False

    def _look(self, cameras: Sequence[str] = ()) -> Scene:
        if self.moving:
            raise Skill2RealError(ErrorCode.BUSY, "cannot look while the arm moves")
        self._broken_grips.settle()
        return self.vision.look(cameras)

    def _current_scene(self) -> Scene:
        return self.vision.current() or self._look()


def _part_of(thing: Detection, parts: list[Part], name: str) -> Detection:
    boxes = {plain(part.name): part.box for part in parts}
    if plain(name) not in boxes:
        raise unknown_name(ErrorCode.NOT_FOUND, f"part of the {thing.name} called", name, boxes)
    return replace(thing, box=boxes[plain(name)])


def _fingertip_reach(arm: Arm, width: float) -> float:
    hulls = arm.body.hand_hulls(min(width, arm.profile.gripper.max_width))
    return max(float(transform(pose, hull.vertices)[:, 2].max()) for hull, pose in hulls)
