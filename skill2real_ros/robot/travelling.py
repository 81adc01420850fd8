"""The call `travel`: planned and straight legs as one motion, with the jaws moving on the way."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from skill2real_ros.core.checks import check_range
from skill2real_ros.core.driver import Array
from skill2real_ros.core.types import Leg, Motion
from skill2real_ros.motion import contact, following, planner
from skill2real_ros.motion.arm import Arm
from skill2real_ros.motion.blending import Stretch
from skill2real_ros.motion.space import Space
from skill2real_ros.robot.moving import MAX_POSES, MovingRobot

_JAW_ROOM = 0.005  # metres that jaws must have from everything, to move while the arm does
_JAW_CHECK = 0.1  # radians between the postures at which that is checked


class _Piece(NamedTuple):
    stretch: Stretch
    leg: int
    guard: float


class TravellingRobot(MovingRobot):
    def travel(self, legs: list[Leg], width: float = -1.0, arm: str = "") -> Motion:
        own = self._arm(arm)
        check_range("the number of legs", len(legs), 1, MAX_POSES)
        for leg in legs:
            self._check_effort(leg.speed, leg.max_force or own.usual_guard)
        jaws = None if width < 0 else width
        if jaws is not None:
            own.require_jaws()
            check_range("width", width, 0, own.widest)
        with self._motion(own) as start:
            legs = [replace(leg, pose=self._as_now(own, leg.pose)) for leg in legs]
            space = self._survey(own, self._usable_scene())
            if jaws is not None and own.grips(own.driver.read()):
                self._lay_out(own, space, start, legs)  # so that a refusal drops nothing
                if (let_go := self._grip(own, jaws)).outcome != "arrived":
                    return let_go
                space, jaws = self._survey(own, self._usable_scene()), None
            before = space
            if jaws is not None and not own.cup:
                space = replace(space, jaw_width=jaws)
            pieces = self._lay_out(own, space, start, legs)
            if jaws is not None and not self._may_grip_on(own, before, space, legs[0], pieces):
                if (gripped := self._grip(own, jaws)).outcome != "arrived":
                    return gripped
                jaws = None
            return self._run(own, space, legs, pieces, jaws)

    def _lay_out(self, arm: Arm, space: Space, start: Array, legs: Sequence[Leg]) -> list[_Piece]:
        bare = replace(space, surface=-np.inf, obstacles=np.empty((0, 3)))
        pieces: list[_Piece] = []
        for number, leg in enumerate(legs):
            target = self._in_base(arm, leg.pose)
            if leg.straight:
                line = [planner.plan_line(bare, start, target)]
                near = self._contacts(arm, space, self._usable_scene(), line, bool(leg.max_force))
                near |= self._landing(arm, space, line) if leg.max_force else False
                paced = contact.paced(line, near, leg.speed, arm.contact_speed)
            else:
                path = self._plan_path(space, start, planner.solutions(bare, start, target))
                paced = [(joints, leg.speed) for joints in path]
            for joints, speed in paced:
                # A crawl is for a contact that may come at once, so nothing faster runs into it.
                stops = speed <= arm.contact_speed
                stretch = Stretch(joints, self._speed(arm, speed, leg.max_force), stops)
                pieces.append(_Piece(stretch, number, leg.max_force))
            start = pieces[-1].stretch.joints[-1]
        return pieces

    def _may_grip_on(
        self, arm: Arm, before: Space, after: Space, first: Leg, pieces: list[_Piece]
    ) -> bool:
        """Whether the first leg has room for the jaws at both widths."""
        if arm.cup or first.straight or self.interlock.caution.mode != "run":
            return False
        postures = np.vstack(
            [
                np.linspace(a, b, int(np.abs(b - a).max() / _JAW_CHECK) + 2)
                for piece in pieces
                if piece.leg == 0
                for a, b in pairwise(piece.stretch.joints)
            ]
        )
        return after.clearance(postures[0]) > _JAW_ROOM and all(
            before.clearance(joints) > _JAW_ROOM for joints in postures
        )

    def _run(
        self, arm: Arm, space: Space, legs: list[Leg], pieces: list[_Piece], jaws: float | None
    ) -> Motion:
        """All at once, but for a guard that goes by lag, or jaws that the second leg must await."""
        first = sum(piece.leg == 0 for piece in pieces)
        by_lag = not arm.info.has_wrench and any(piece.guard for piece in pieces)
        count = first if by_lag else len(pieces)
        path, spans = self._blended(arm, space, [piece.stretch for piece in pieces[:count]])
        due = spans[first, 0] if first < count else np.inf
        if jaws is not None and due < arm.jaw_seconds(jaws):
            count, due = first, np.inf
            path, spans = self._blended(arm, space, [piece.stretch for piece in pieces[:count]])
        guards = np.array([piece.guard or arm.usual_guard for piece in pieces[:count]])
        within = (spans[:, :1] - 1e-6 <= path.times) & (path.times <= spans[:, 1:] + 1e-6)
        course = following.Course(np.where(within, guards[:, None], np.inf).min(axis=0), jaws, due)
        guard = max(piece.guard for piece in pieces[:count])
        shown = self._shown({arm: path}, guard)
        with self._phase("moving"):
            [motion] = following.follow(shown, guard, course=course)
        rest = legs[1:] if count < len(pieces) else []
        if course.was_late:
            arm.note_slow_jaws()
            rest = legs
        elif motion.outcome != "arrived":
            rest = []
        if jaws is not None:
            with self._phase("gripping"):
                gripped = arm.await_jaws(jaws)
            if gripped.outcome != "arrived":
                return Motion("blocked", gripped.state)
        if not rest:
            return motion
        start = arm.driver.read().joints
        return self._run(arm, space, rest, self._lay_out(arm, space, start, rest), None)
