"""The one implementation of the robot API, over any driver. `protocol.py` documents the calls."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache

import numpy as np

from skill2real_ros.api.checks import check_arm, check_pose, check_range, check_vector, invalid
from skill2real_ros.api.display import Display
from skill2real_ros.api.types import (
    Appearance,
    Box,
    Detection,
    Grasp,
    Motion,
    Observation,
    Part,
    Pose,
    RobotState,
    Vec3,
)
from skill2real_ros.config import Cell
from skill2real_ros.driver import Array, Driver
from skill2real_ros.errors import FAULTS, ErrorCode, Skill2RealError, unknown_name
from skill2real_ros.geometry import rigid, to_array, to_matrix, to_vec3
from skill2real_ros.images import to_jpeg
from skill2real_ros.motion import planner
from skill2real_ros.motion.arm import Arm
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.interlock import Caution, Interlock
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.motion.obstacles import obstacle_points
from skill2real_ros.motion.space import Space
from skill2real_ros.motion.timing import time_legs
from skill2real_ros.perception import measurement
from skill2real_ros.perception.appearance import appearance
from skill2real_ros.perception.catalogue import plain
from skill2real_ros.perception.grasping import Hand, propose_grasps
from skill2real_ros.perception.open_vocabulary import load_open_vocabulary
from skill2real_ros.perception.scene import Scene
from skill2real_ros.perception.vision import Vision

_MAX_POSES = 100
_MIN_SPEED = 0.005
_HOME_FORCE = 40.0


class DrivenRobot:
    """Safe to call from several threads: one may move while others read state or stop it."""

    def __init__(
        self,
        driver: Driver,
        cell: Cell,
        caution: Caution | None = None,
        display: Display | None = None,
        plan_path: planner.Planner = planner.plan_path,
    ) -> None:
        self._driver = driver
        self._cell = cell
        self._display = display or Display()
        self._plan_path = plan_path
        self._open = load_open_vocabulary(cell.vision)
        self._kinematics = Kinematics(driver.description(), cell)
        self._body = Body(self._kinematics)
        self._fixed = obstacle_points(cell)
        self.interlock = Interlock(caution or Caution())
        self._arm = Arm(driver, self._kinematics, cell, self.interlock)
        self.vision = Vision(driver, cell, self._kinematics, self._body, self._display.look)
        self._moving = threading.Lock()

    @property
    def moving(self) -> bool:
        return self._moving.locked()

    def stop(self) -> None:
        """End any motion and refuse further ones until `resume`. The jaws keep their hold."""
        self.interlock.stop()

    def resume(self) -> None:
        """Someone may have been in the cell meanwhile, so what was seen before is forgotten."""
        self.vision.forget()
        self.interlock.resume()

    def views(self) -> dict[str, bytes]:
        """A JPEG from each camera, for a language model. Skills cannot call this."""
        return {name: to_jpeg(frame.color) for name, frame in self._current_scene().frames.items()}

    def observe(self, cameras: list[str] | None = None) -> Observation:
        scene = self._look(cameras or ())
        viewpoint = next(iter(self._cell.cameras))
        frame = scene.frames.get(viewpoint) or self._driver.capture(viewpoint)
        right = frame.base_from_camera[:3, 0] * [1, 1, 0]
        right /= np.linalg.norm(right)
        front = to_vec3(np.cross(right, [0, 0, 1]))
        return Observation(scene.time, list(scene.frames), scene.surface, to_vec3(-right), front)

    def objects(self, name: str = "") -> list[Detection]:
        names = self._taught_as(name) if name else None
        if name and names is None:
            return self._open.find(self._current_scene(), plain(name), self.vision.recognizer)
        found = self._current_scene().detections(self.vision.recognizer)
        self._display.objects(found)
        return [thing for thing in found if names is None or thing.name in names]

    def locate(self, name: str, part: str = "") -> Detection:
        self._taught_as(name)
        if found := self.objects(name):
            return _part_of(found[0], self.parts(found[0].region), part) if part else found[0]
        seen = ", ".join(sorted({thing.name for thing in self.objects() if thing.name}))
        raise Skill2RealError(ErrorCode.NOT_FOUND, f"no {name} in view; seen: {seen or 'nothing'}")

    def parts(self, region: int) -> list[Part]:
        return list(self.vision.region(region).parts)

    def appearance(self, region: int) -> Appearance:
        thing = self.vision.region(region)
        return appearance(thing.points, thing.colors)

    def segment(self, camera: str, box: list[int]) -> Detection:
        return self._open.segment(self._current_scene(), camera, box, self.vision.recognizer)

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

    def state(self, arm: str = "") -> RobotState:
        check_arm(arm)
        return self._arm.state(self._driver.read())

    def grasps(self, region: int, arm: str = "", edges: bool = False) -> list[Grasp]:
        check_arm(arm)
        thing = self.vision.region(region)
        closing = self._kinematics.pose(self._kinematics.home)[:3, 1]
        hulls = lru_cache(self._body.hand_hulls)
        profile = self._cell.profile
        hand = Hand(profile.base_frame, profile.gripper.max_width, hulls, closing)
        others = self._open.obstacles(self.vision.usable() or self._look(), apart_from=thing)
        candidates = propose_grasps(thing.points, others, thing.surface, hand, edges)
        self._display.grasps(candidates)
        return candidates

    def reachable(self, pose: Pose, arm: str = "") -> bool:
        check_arm(arm)
        return bool(self._postures(pose, 1))

    def clearance(self, pose: Pose, width: float, apart_from: int = 0, arm: str = "") -> float:
        check_arm(arm)
        check_range("width", width, 0, self._cell.profile.gripper.max_width)
        scene = self.vision.usable() or self._look()
        others = self._open.obstacles(scene, self.vision.region(apart_from) if apart_from else None)
        space = replace(self._space(scene), jaw_width=width, obstacles=others, held=None)
        return max(map(space.clearance, self._postures(pose, 2)), default=-1.0)

    def move_to(
        self,
        pose: Pose,
        straight: bool = False,
        speed: float = 1.0,
        max_force: float = 40.0,
        arm: str = "",
    ) -> Motion:
        if straight:
            return self.move_along([pose], speed, max_force, arm)
        self._check_effort(speed, max_force)
        with self._motion(arm) as start:
            goals = planner.solutions(self._space(), start, self._in_base(pose))
            legs = self._plan_path(self._space(self._usable_scene()), start, goals)
            return self._follow(legs, speed, max_force)

    def move_along(
        self, poses: list[Pose], speed: float = 1.0, max_force: float = 40.0, arm: str = ""
    ) -> Motion:
        check_range("the number of poses", len(poses), 1, _MAX_POSES)
        self._check_effort(speed, max_force)
        with self._motion(arm) as start:
            legs: list[Array] = []
            for target in [self._in_base(pose) for pose in poses]:
                legs.append(
                    planner.plan_line(self._space(), legs[-1][-1] if legs else start, target)
                )
            return self._follow(legs, speed, max_force)

    def move_until(
        self,
        direction: Vec3,
        distance: float,
        force: float = 5.0,
        speed: float = 0.1,
        arm: str = "",
    ) -> Motion:
        check_vector("the direction", direction)
        if direction.norm() < 1e-9:
            raise invalid("the direction must not be zero")
        check_range("distance", distance, 0, 2)
        self._check_effort(speed, force)
        with self._motion(arm) as start:
            shift = rigid(np.eye(3), to_array(direction) * distance / direction.norm())
            line = planner.plan_line(self._space(), start, shift @ self._kinematics.pose(start))
            return self._follow([line], speed, self._cell.max_force, touch=force)

    def grip(self, width: float, arm: str = "") -> Motion:
        check_range("width", width, 0, self._cell.profile.gripper.max_width)
        with self._motion(arm):
            self.vision.note_motion()
            motion = self._arm.grip(width)
            self.vision.note_grip(self._driver.read(), motion.outcome == "contact")
            return motion

    def home(self, arm: str = "") -> Motion:
        with self._motion(arm) as start:
            space = self._space(self._usable_scene())
            legs = self._plan_path(space, start, [self._kinematics.home])
            return self._follow(legs, 1.0, min(_HOME_FORCE, self._cell.max_force))

    @contextmanager
    def _motion(self, arm: str) -> Iterator[Array]:
        """Own the arm, and give its joints."""
        check_arm(arm)
        if not self._moving.acquire(blocking=False):
            raise Skill2RealError(ErrorCode.BUSY, "another motion is running; wait or cancel it")
        try:
            self.interlock.require_released()
            yield self._driver.read().joints
        except Skill2RealError as error:
            if self.interlock.caution.live and error.code in FAULTS:
                self.interlock.stop(error)
            raise
        finally:
            self._moving.release()

    def _follow(
        self, legs: list[Array], speed: float, max_force: float, touch: float | None = None
    ) -> Motion:
        speed = min(speed, self.interlock.caution.speed)
        trajectory = time_legs(legs, self._kinematics, self._cell.profile.limits, speed)
        self._display.path(
            np.array([self._kinematics.pose(q)[:3, 3] for q in trajectory.positions])
        )
        self.vision.note_motion()
        return self._arm.follow(trajectory, max_force, touch)

    def _taught_as(self, name: str) -> set[str] | None:
        """None for a name that is left to the detector. Raises if there is none to leave it to."""
        try:
            return self.vision.catalogue.resolve(name)
        except Skill2RealError:
            if self._open.detects and plain(name):
                return None
            raise

    def _look(self, cameras: Sequence[str] = ()) -> Scene:
        if self.moving:
            raise Skill2RealError(ErrorCode.BUSY, "cannot look while the arm moves")
        return self.vision.look(cameras)

    def _current_scene(self) -> Scene:
        return self.vision.current() or self._look()

    def _usable_scene(self) -> Scene:
        """For the owner of a motion that has not started."""
        return self.vision.usable() or self.vision.look()

    def _space(self, scene: Scene | None = None) -> Space:
        reading = self._driver.read()
        return Space(
            self._kinematics,
            self._body,
            self._cell.workspace,
            reading.jaw_width,
            scene.surface if scene else -np.inf,
            scene.obstacles() if scene else np.empty((0, 3)),
            self.vision.held(reading),
            self._fixed,
        )

    def _postures(self, pose: Pose, most: int) -> list[Array]:
        target = self._in_base(pose)
        try:
            return planner.solutions(self._space(), self._driver.read().joints, target, most)
        except Skill2RealError as error:
            if error.code != ErrorCode.UNREACHABLE:
                raise
            return []

    def _in_base(self, pose: Pose) -> Array:
        check_pose(pose)
        reading = self._driver.read()
        frame = pose.frame or self._cell.profile.base_frame
        return self._kinematics.pose(reading.joints, frame, reading.jaw_width) @ to_matrix(pose)

    def _check_effort(self, speed: float, force: float) -> None:
        check_range("speed", speed, _MIN_SPEED, 1)
        check_range("the force", force, 0.5, self._cell.max_force)


def _part_of(thing: Detection, parts: list[Part], name: str) -> Detection:
    boxes = {plain(part.name): part.box for part in parts}
    if plain(name) not in boxes:
        raise unknown_name(ErrorCode.NOT_FOUND, f"part of the {thing.name} called", name, boxes)
    return replace(thing, box=boxes[plain(name)])
