"""What every motion goes through: its owner, the space around it, its pace and its guard."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from skill2real_ros.config import Cell
from skill2real_ros.core import checks
from skill2real_ros.core.checks import check_pose, check_range
from skill2real_ros.core.driver import Array, Driver, Trajectory
from skill2real_ros.core.errors import FAULTS, ErrorCode, Skill2RealError, unknown_name
from skill2real_ros.core.geometry import rigid, to_array, to_matrix, to_pose
from skill2real_ros.core.hull import Hull
from skill2real_ros.core.types import (
    Motion,
    Pose,
    Vec3,
)
from skill2real_ros.motion import contact, following, planner
from skill2real_ros.motion.arm import Arm
from skill2real_ros.motion.blending import Blended, Stretch, blended, roomy_in
from skill2real_ros.motion.interlock import Caution, Interlock
from skill2real_ros.motion.obstacles import obstacle_points
from skill2real_ros.motion.reach import require_reach
from skill2real_ros.motion.space import Space
from skill2real_ros.motion.timing import time_paced
from skill2real_ros.motion.zones import Zones
from skill2real_ros.perception.scene import Scene
from skill2real_ros.robot.display import Display
from skill2real_ros.robot.seeing import SeeingRobot

MAX_POSES = 100
_MIN_SPEED = 0.005
_FREE = 0.01  # metres from all that was seen


class MovingRobot(SeeingRobot):
    def __init__(
        self,
        driver: Driver,
        cell: Cell,
        caution: Caution | None = None,
        display: Display | None = None,
        plan_path: planner.Planner = planner.plan_path,
    ) -> None:
        cell = cell.corrected()
        self._plan_path = plan_path
        self._fixed = obstacle_points(cell)
        self.interlock = Interlock(caution or Caution())
        drivers = [driver, driver.second_arm()] if cell.second_arm else [driver]
        self._arms = [
            Arm(*own, self.interlock, cell.profile.base_frame)
            for own in zip(drivers, cell.arms, strict=True)
        ]
        self._zones = Zones(driver, cell)
        self._signalled = False  # since the latest look that a motion went by
        self._outdated: Scene | None = None  # the look before that signal
        super().__init__(self._arms, display or Display())
        require_reach([arm.kinematics for arm in self._arms], cell)

    def _go(self, arm: Arm, space: Space, goals: list[Array]) -> Motion:
        legs = self._plan_path(space, arm.driver.read().joints, goals)
        return self._follow_planned(arm, space, legs, 1.0, 0.0)

    def _follow_planned(
        self, arm: Arm, space: Space, legs: list[Array], speed: float, guard: float
    ) -> Motion:
        speed = self._speed(arm, speed, guard)
        path = self._blended(arm, space, [Stretch(leg, speed) for leg in legs]).trajectory
        shown = self._shown({arm: path}, guard)
        with self._phase("moving"):
            return following.follow(shown, guard)[0]

    def _blended(self, arm: Arm, space: Space, stretches: list[Stretch]) -> Blended:
        return blended(stretches, arm.kinematics, arm.profile.limits, roomy_in(space))

    def _grip(self, arm: Arm, width: float) -> Motion:
        self.vision.note_motion()
        with self._phase("gripping"), self._broken_grips.watching(arm, width):
            motion = arm.grip(width)
        self.vision.note_grip(arm, motion.outcome == "contact")
        return motion

    def _arm(self, name: str) -> Arm:
        named = {arm.info.name: arm for arm in self._arms}
        if not name or name in named:
            return named.get(name, self._arms[0])
        if len(named) > 1:
            raise unknown_name(ErrorCode.UNKNOWN_ARM, "arm", name, named)
        why = f"no arm {name[:80]!r}; this robot has one, so leave the name empty"
        raise Skill2RealError(ErrorCode.UNKNOWN_ARM, why)

    def _feeling(self, name: str, call: str, direction: Vec3) -> tuple[Arm, Array]:
        """An arm that has a force sensor, and the direction as a unit vector."""
        arm = self._arm(name)
        arm.require_wrench(call)
        return arm, to_array(checks.unit(direction))

    @contextmanager
    def _motion(self, arm: Arm) -> Iterator[Array]:
        """Own the robot, and give one arm's joints."""
        if not self._moving.acquire(blocking=False):
            raise Skill2RealError(ErrorCode.BUSY, "another motion is running; wait or cancel it")
        try:
            with self.interlock.until_stopped(), self._zones.watching():
                self._broken_grips.settle()
                yield arm.driver.read().joints
                self.vision.note_visit(arm)
        except Skill2RealError as error:
            if self.interlock.caution.live and error.code in FAULTS:
                self.interlock.stop(error)
            raise
        finally:
            self._moving.release()

    def _lines(self, arm: Arm, start: Array, poses: list[Pose]) -> list[Array]:
        check_range("the number of poses", len(poses), 1, MAX_POSES)
        legs: list[Array] = []
        for target in [self._in_base(arm, pose) for pose in poses]:
            legs.append(
                planner.plan_line(self._space(arm), legs[-1][-1] if legs else start, target)
            )
        return legs

    def _line_by(self, arm: Arm, start: Array, shift: Array) -> Array:
        target = rigid(np.eye(3), shift) @ arm.kinematics.pose(start)
        return planner.plan_line(self._space(arm), start, target)

    def _near_contact(self, arm: Arm, legs: list[Array], may_touch: bool) -> Array:
        """For each step of some lines. With no look to go by, a contact may come anywhere."""
        scene = self.vision.usable() if may_touch else self._usable_scene()
        if not scene:
            return np.ones(sum(len(leg) - 1 for leg in legs), bool)
        return self._contacts(arm, self._survey(arm, scene), scene, legs, may_touch)

    def _contacts(
        self, arm: Arm, space: Space, scene: Scene, legs: list[Array], may_touch: bool
    ) -> Array:
        grips = space.held is None and arm.grips(arm.driver.read())
        near, struck = contact.contacts(space, scene.solids(), legs, grips)
        if struck and not may_touch:
            why = f"the line runs into {struck}; if it is meant to touch, give it a max_force"
            raise Skill2RealError(ErrorCode.NO_PATH, why)
        return near

    def _landing(self, arm: Arm, space: Space, legs: list[Array]) -> Array:
        """Where a guarded line may set a held thing down on a seen one."""
        held = self.vision.held(arm, arm.driver.read())
        if not held or held.thing.underside is None:
            return np.zeros(sum(len(leg) - 1 for leg in legs), bool)
        whole = Hull(np.vstack([held.thing.points, held.thing.underside]))
        return contact.landing(space, whole, legs)

    def _shift(self, arm: Arm, shift: Array, speed: float, touch: float | None) -> Motion:
        """If it feels for something that was not seen, it is slow all the way."""
        reading = arm.driver.read()
        legs = [self._line_by(arm, reading.joints, shift)]
        near = self._near_contact(arm, legs, may_touch=True)
        if not self.vision.held(arm, reading):  # what it pushes may come to a stop at any point
            near = np.logical_or.accumulate(near)
        pieces = contact.paced(legs, near if near.any() else ~near, speed, arm.contact_speed)
        return self._follow(arm, pieces, self._cell.max_force, touch)

    def _follow(
        self, arm: Arm, legs: list[tuple[Array, float]], guard: float, touch: float | None = None
    ) -> Motion:
        path = self._timed(arm, legs, guard)
        with self._phase("moving"):
            return following.follow({arm: path}, guard, touch)[0]

    def _timed(self, arm: Arm, legs: list[tuple[Array, float]], guard: float = 0.0) -> Trajectory:
        """Each leg comes with its speed."""
        legs = [(leg, self._speed(arm, speed, guard)) for leg, speed in legs]
        return self._shown({arm: time_paced(legs, arm.kinematics, arm.profile.limits)}, guard)[arm]

    def _speed(self, arm: Arm, asked: float, guard: float) -> float:
        """A following error tells of a force only at a crawl."""
        most = arm.contact_speed if guard and not arm.info.has_wrench else 1.0
        return min(asked, most, self.interlock.caution.speed)

    def _shown(self, paths: Mapping[Arm, Trajectory], guard: float) -> Mapping[Arm, Trajectory]:
        """Of the motion that is about to run. With no sensor, a guard bounds its lag."""
        paths = {
            arm: replace(path, max_lag=arm.lag_at(guard))
            if guard and not arm.info.has_wrench
            else path
            for arm, path in paths.items()
        }
        for arm, path in paths.items() if self._zones else ():
            self._zones.admit(arm.driver, self._space(arm), path)
        self._display.paths(
            [np.array([a.kinematics.pose(q)[:3, 3] for q in t.positions]) for a, t in paths.items()]
        )
        self.vision.note_motion()
        return paths

    def _usable_scene(self) -> Scene:
        """For the owner of a motion that has not started."""
        scene = self.vision.recent() if self._signalled else self.vision.usable()
        if not scene or scene is self._outdated:
            scene = self.vision.look()
        self._signalled, self._outdated = False, None
        return scene

    def _survey(self, arm: Arm, scene: Scene) -> Space:
        """The space for a motion that is about to start. A free hand zeroes its force sensor."""
        space, reading = self._space(arm, scene), arm.driver.read()
        if space.clearance(reading.joints) > _FREE:
            arm.zero_if_free(reading)
        return space

    def _space(self, arm: Arm, scene: Scene | None = None) -> Space:
        reading = arm.driver.read()
        held = self.vision.held(arm, reading)
        space = Space(
            arm.kinematics,
            arm.body,
            self._cell.workspace,
            reading.jaw_width,
            scene.surface if scene else -np.inf,
            scene.obstacles() if scene else np.empty((0, 3)),
            held.hull if held else None,
            self._fixed,
        )
        for other in set(self._arms) - {arm}:
            theirs = other.driver.read()
            space.other_arm.extend(other.body.hulls(theirs.joints, theirs.jaw_width))
            if (load := self.vision.held(other, theirs)) and not (held and held.key is load.key):
                space.other_load.append((load.hull, other.kinematics.pose(theirs.joints)))
        if self._zones:
            space.zones.update(self._zones.barred(space, reading.joints))
        return space

    def _postures(self, arm: Arm, pose: Pose, most: int) -> list[Array]:
        target = self._in_base(arm, pose)
        try:
            return planner.solutions(self._space(arm), arm.driver.read().joints, target, most)
        except Skill2RealError as error:
            if error.code != ErrorCode.UNREACHABLE:
                raise
            return []

    def _in_base(self, arm: Arm, pose: Pose) -> Array:
        """Any frame but the first arm's base is a link of the arm that is to move."""
        check_pose(pose)
        if pose.frame in ("", self._cell.profile.base_frame):
            return to_matrix(pose)
        reading = arm.driver.read()
        return arm.kinematics.pose(reading.joints, pose.frame, reading.jaw_width) @ to_matrix(pose)

    def _as_now(self, arm: Arm, pose: Pose) -> Pose:
        """In the base frame, so that it stays put as the arm moves."""
        return to_pose(self._in_base(arm, pose), "")

    def _check_effort(self, speed: float, force: float) -> None:
        check_range("speed", speed, _MIN_SPEED, 1)
        check_range("the force", force, 0.5, self._cell.max_force)
