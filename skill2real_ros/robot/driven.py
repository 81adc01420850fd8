"""The one implementation of the robot API, over any driver. `protocol.py` documents the calls."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, lru_cache, partial

import numpy as np

from skill2real_ros.config import Cell
from skill2real_ros.core.checks import check_range
from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.geometry import to_array, to_pose
from skill2real_ros.core.types import (
    ArmInfo,
    Box,
    Contents,
    Grasp,
    Machine,
    Motion,
    Pose,
    Purchase,
    RobotState,
    SignalState,
    Vec3,
)
from skill2real_ros.motion import contact, following, guided, planner, touch
from skill2real_ros.motion.arm import Arm
from skill2real_ros.motion.reach import require_reach
from skill2real_ros.motion.timing import time_together
from skill2real_ros.perception.grasping import Hand, propose_grasps
from skill2real_ros.perception.sealing import propose_seals
from skill2real_ros.robot.contents import Look, Rummager
from skill2real_ros.robot.machines import described
from skill2real_ros.robot.signals import Signals
from skill2real_ros.robot.travelling import TravellingRobot
from skill2real_ros.robot.viewpoints import sweep

_PROBE_SPEEDS = (0.025, 0.006)  # m/s of the first touch and of the second
_PROBE_BACK = 0.004  # metres between them


class DrivenRobot(TravellingRobot):
    """Safe to call from several threads: one may move while others read state or stop it."""

    @cached_property
    def _signals(self) -> Signals:
        return Signals(self._arms[0])

    @cached_property
    def _rummager(self) -> Rummager:
        return Rummager(self._arms, self._fixed, self.vision.cameras.on_the_hand)

    def stop(self) -> None:
        """End any motion and refuse further ones until `resume`. The jaws keep their hold."""
        self.interlock.stop()

    def resume(self) -> None:
        """Someone may have been in the cell meanwhile, so what was seen before is forgotten."""
        self.vision.forget()
        self.interlock.resume()

    def know(self, cell: Cell) -> None:
        """Take up the places and the catalogue of a cell that is otherwise this one."""
        cell = cell.corrected()
        require_reach([arm.kinematics for arm in self._arms], cell)
        self.vision.know(cell)
        self._cell = cell
        self._display.cell(cell)

    def arms(self) -> list[ArmInfo]:
        first, *others = (arm.info for arm in self._arms)
        return [replace(first, carries_all_cameras=self.vision.cameras.all_move), *others]

    def state(self, arm: str = "") -> RobotState:
        return self._arm(arm).state()

    def slip(self, arm: str = "") -> Purchase:
        own = self._arm(arm)
        own.require_jaws()
        self._broken_grips.settle()
        return own.purchase()

    def grasps(self, region: int, arm: str = "", edges: bool = False) -> list[Grasp]:
        own = self._arm(arm)
        own.require_jaws()
        thing = self.vision.region(region)
        closing = own.kinematics.pose(own.kinematics.home)[:3, 1]
        hulls = lru_cache(own.body.hand_hulls)
        hand = Hand(self._cell.profile.base_frame, own.profile.gripper.max_width, hulls, closing)
        others = (self.vision.usable() or self._look()).obstacles(apart_from=thing)
        if own.cup:
            candidates = propose_seals(thing.points, others, hand, own.cup.suction.diameter)
        else:
            candidates = propose_grasps(thing.points, others, thing.surface, hand, edges)
        self._display.grasps(candidates)
        return candidates

    def contents(self, space: Box, region: int = 0, most: int = 8, arm: str = "") -> Contents:
        def can_reach(own: Arm, tool: Array) -> bool:
            return bool(self._postures(own, to_pose(tool, ""), 1))

        own, thing = self._arm(arm), self.vision.region(region) if region else None
        if self.moving:
            raise Skill2RealError(ErrorCode.BUSY, "cannot look while the arm moves")
        # Without a camera on the hand, it needs what a whole look makes out.
        known = self.vision.usable() if self.vision.cameras.on_the_hand else self.vision.current()
        look = Look(known or self._look(), self.vision.images())
        return self._rummager.contents(look, space, thing, most, own, can_reach)

    def reachable(self, pose: Pose, arm: str = "") -> bool:
        return bool(self._postures(self._arm(arm), pose, 1))

    def clearance(self, pose: Pose, width: float, apart_from: int = 0, arm: str = "") -> float:
        own = self._arm(arm)
        check_range("width", width, 0, own.widest)
        scene = self.vision.usable() or self._look()
        others = scene.obstacles(self.vision.region(apart_from) if apart_from else None)
        space = self._space(own, scene)
        space = replace(space, jaw_width=width, obstacles=others, held=None, other_load=[])
        return max(map(space.clearance, self._postures(own, pose, 2)), default=-1.0)

    def move_to(
        self,
        pose: Pose,
        straight: bool = False,
        speed: float = 1.0,
        max_force: float = 0.0,
        arm: str = "",
    ) -> Motion:
        if straight:
            return self.move_along([pose], speed, max_force, arm)
        own = self._arm(arm)
        self._check_effort(speed, max_force or self._arms[0].usual_guard)
        with self._motion(own) as start:
            goals = planner.solutions(self._space(own), start, self._in_base(own, pose))
            space = self._survey(own, self._usable_scene())
            legs = self._plan_path(space, start, goals)
            return self._follow_planned(own, space, legs, speed, max_force)

    def move_along(
        self, poses: list[Pose], speed: float = 1.0, max_force: float = 0.0, arm: str = ""
    ) -> Motion:
        own = self._arm(arm)
        self._check_effort(speed, max_force or self._arms[0].usual_guard)
        with self._motion(own) as start:
            legs = self._lines(own, start, poses)
            near = self._near_contact(own, legs, may_touch=bool(max_force))
            if max_force:
                near |= self._landing(own, self._space(own, self.vision.usable()), legs)
            return self._follow(own, contact.paced(legs, near, speed, own.contact_speed), max_force)

    def move_until(
        self,
        direction: Vec3,
        distance: float,
        force: float = 5.0,
        speed: float = 0.1,
        arm: str = "",
    ) -> Motion:
        own, unit = self._feeling(arm, "move_until", direction)
        check_range("distance", distance, 0, 2)
        self._check_effort(speed, force)
        with self._motion(own):
            return self._shift(own, unit * distance, speed, force)

    def move_both(
        self, first: Pose, second: Pose, speed: float = 1.0, max_force: float = 0.0
    ) -> list[Motion]:
        arms = self._arms
        if len(arms) < 2:
            raise Skill2RealError(ErrorCode.UNKNOWN_ARM, "move_both needs two arms; this has one")
        self._check_effort(speed, max_force or self._arms[0].usual_guard)
        with self._motion(arms[0]):
            legs = planner.plan_lines(
                [self._space(arm) for arm in arms],
                [arm.driver.read().joints for arm in arms],
                [self._in_base(arms[0], first), self._in_base(arms[1], second)],
            )
            for arm, leg in zip(arms, legs, strict=True):
                touches = self._near_contact(arm, [leg], may_touch=bool(max_force)).any()
                speed = self._speed(
                    arm, min(speed, arm.contact_speed) if touches else speed, max_force
                )
            runs = [
                (leg, a.kinematics, a.profile.limits) for leg, a in zip(legs, arms, strict=True)
            ]
            timed = dict(zip(arms, time_together(runs, speed), strict=True))
            with self._phase("moving"):
                return following.follow(self._shown(timed, max_force), max_force)

    def probe(self, direction: Vec3, distance: float, force: float = 3.0, arm: str = "") -> Motion:
        own, unit = self._feeling(arm, "probe", direction)
        check_range("distance", distance, 0, 2)
        self._check_effort(1.0, force)
        quick, slow = np.minimum(np.divide(_PROBE_SPEEDS, own.profile.limits.tool_speed), 1)
        with self._motion(own):
            if (first := self._shift(own, unit * distance, quick, force)).outcome != "contact":
                return first
            self._shift(own, -unit * _PROBE_BACK, 2 * quick, None)
            return self._shift(own, unit * 2 * _PROBE_BACK, slow, force)

    def press_along(
        self,
        poses: list[Pose],
        direction: Vec3,
        force: float = 10.0,
        speed: float = 0.2,
        arm: str = "",
    ) -> Motion:
        own, unit = self._feeling(arm, "press_along", direction)
        self._check_effort(speed, force)
        with self._motion(own) as start:
            path = self._timed(own, [(leg, speed) for leg in self._lines(own, start, poses)])
            with self._phase("moving"):
                return touch.press_along(own, self._space(own), path, unit, force)

    def insert(
        self,
        direction: Vec3,
        distance: float,
        force: float = 5.0,
        radius: float = 0.01,
        arm: str = "",
        pitch: float = 0.003,
    ) -> Motion:
        own, unit = self._feeling(arm, "insert", direction)
        check_range("distance", distance, 0.001, 0.5)
        check_range("radius", radius, 0, 0.03)
        check_range("pitch", pitch, 0.0002, 0.01)
        self._check_effort(1.0, force)
        with self._motion(own) as start:
            self._timed(own, [(self._line_by(own, start, unit * distance), 1.0)])  # to show it
            way = unit * distance
            with self._phase("moving"):
                return touch.insert(own, self._space(own), start, way, force, radius, pitch)

    def follow(
        self, travel: Vec3, turn: Vec3, force: float = 25.0, speed: float = 0.1, arm: str = ""
    ) -> Motion:
        own = self._arm(arm)
        own.require_wrench("follow")
        check_range("the length of travel", travel.norm(), 0, 2)
        check_range("the angle of turn", turn.norm(), 0, 2 * np.pi)
        self._check_effort(speed, force)
        with self._motion(own) as start:
            self.vision.note_motion()
            way = to_array(travel), to_array(turn)
            with self._phase("moving"):
                return guided.follow(own, self._space(own), start, *way, force, speed)

    def grip(self, width: float, arm: str = "") -> Motion:
        own = self._arm(arm)
        own.require_jaws()
        check_range("width", width, 0, own.widest)
        with self._motion(own):
            return self._grip(own, width)

    def home(self, arm: str = "", survey: bool = False) -> Motion:
        own, cameras = self._arm(arm), self.vision.cameras
        survey = survey and own is self._arms[0] and cameras.all_move
        with self._motion(own):
            if survey:
                self.vision.forget()
            space = self._survey(own, self._usable_scene())
            if survey or (own is self._arms[0] and cameras.is_surveyed and space.held is None):
                space, ended = sweep(own, self.vision, space, partial(self._go, own))
                if ended:
                    return ended
            motion = self._go(own, space, [own.kinematics.home])
            if survey:
                self.vision.end_survey()
            return motion

    def signals(self) -> list[str]:
        return list(self._cell.signals)

    def machines(self) -> list[Machine]:
        return [described(*own) for own in self._cell.machines.items()]

    def read_signal(self, name: str) -> bool:
        return self._signals.read(name)

    def set_signal(self, name: str, value: bool) -> SignalState:
        with self._signalling():
            return self._signals.set(name, bool(value))

    def pulse_signal(
        self, name: str, seconds: float, value: bool = True, until: str = ""
    ) -> SignalState:
        with self._signalling():
            return self._signals.pulse(name, seconds, bool(value), until)

    def wait_signal(self, name: str, value: bool, timeout: float) -> SignalState:
        with self._signalling():
            return self._signals.wait(name, bool(value), timeout)

    @contextmanager
    def _signalling(self) -> Iterator[None]:
        """A machine may move its door or a part meanwhile, so the next motion looks again."""
        with self._motion(self._arms[0]), self._phase("waiting"):
            self.vision.note_motion()
            self._signalled, self._outdated = True, self.vision.usable()
            yield
