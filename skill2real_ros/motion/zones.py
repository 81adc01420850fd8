"""Boxes that the arm may enter only while the cell's inputs say so."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from skill2real_ros.config import Cell
from skill2real_ros.config.signals import in_words
from skill2real_ros.core.cancellation import interruptible
from skill2real_ros.core.driver import Array, Driver, Trajectory
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.hull import Hull
from skill2real_ros.motion.obstacles import KEEP_OUT
from skill2real_ros.motion.space import Space, zone_gap

_STEP = 0.02  # radians between the checked postures of a path
_SAME_PLACE = 0.05  # radians within which two of them cannot be told apart


@dataclass(frozen=True)
class _Course:
    """One arm's part in the motion that is under way."""

    driver: Driver
    space: Space
    postures: Array
    last_near: dict[str, int]  # by zone that was open, the last posture that is near it, or -1

    def meets(self, name: str, box: Hull) -> bool:
        """From here on. A motion by touch leaves its path, so the arm itself is checked too."""
        joints = self.driver.read().joints
        away = np.abs(self.postures - joints).max(axis=1)
        here = int(np.argmax(away <= away.min() + _SAME_PLACE))  # the first, if it comes by twice
        return here <= self.last_near[name] or zone_gap(self.space.hulls(joints), box) < KEEP_OUT


class Zones:
    def __init__(self, driver: Driver, cell: Cell) -> None:
        self._driver, self._zones = driver, cell.zones
        self._boxes = {
            name: Hull(np.array(list(product(*zip(zone.low, zone.high, strict=True)))))
            for name, zone in cell.zones.items()
        }
        self._courses: dict[Driver, _Course] = {}
        self._breach: Skill2RealError | None = None

    def __bool__(self) -> bool:
        return bool(self._zones)

    def barred(self, space: Space, joints: Array) -> dict[str, Hull]:
        """For `Space.zones`: the closed ones, apart from any that the arm has first to leave."""
        hulls = space.hulls(joints)
        closed = {_called(name, why): self._boxes[name] for name, why in self._closed().items()}
        return {words: box for words, box in closed.items() if zone_gap(hulls, box) >= 0}

    @contextmanager
    def watching(self) -> Iterator[None]:
        """In the block, a motion that was admitted ends once a zone closes on the rest of it."""
        self._courses, self._breach = {}, None
        with interruptible(self._look_ahead):
            yield

    def admit(self, driver: Driver, space: Space, path: Trajectory) -> None:
        """Refuses a path that enters a closed zone, or that starts in one and does not leave it."""
        postures = _evenly(path.positions)
        placed, closed = list(map(space.hulls, postures)), self._closed()
        last_near = {}
        for name, box in self._boxes.items():
            gaps = np.array([zone_gap(hulls, box) for hulls in placed])
            inside = gaps < 0
            if name not in closed:
                last_near[name] = int(np.flatnonzero(gaps < KEEP_OUT).max(initial=-1))
            elif inside[-1] or (inside[1:] > inside[:-1]).any():
                words = _called(name, closed[name])
                why = f"the arm is in {words}, so it may only move right out of it"
                raise Skill2RealError(
                    ErrorCode.NO_PATH, why if inside[0] else f"the path enters {words}"
                )
        self._courses[driver] = _Course(driver, space, postures, last_near)

    def _look_ahead(self) -> Skill2RealError | None:
        if self._courses and not self._breach:
            for (name, why), course in product(self._closed().items(), self._courses.values()):
                if name in course.last_near and course.meets(name, self._boxes[name]):
                    words = f"the {name} zone closed with the arm in it or on its way there: {why}"
                    self._breach = Skill2RealError(ErrorCode.ZONE_CLOSED, words)
        return self._breach

    def _closed(self) -> dict[str, str]:
        """Each with the reason."""
        closed = {}
        for name, zone in self._zones.items():
            try:
                for signal, wanted in zone.open_when.items():
                    if self._driver.signal(signal) != wanted:
                        closed[name] = f"{signal} is {in_words(not wanted)}"
            except Skill2RealError as error:
                closed[name] = error.message
        return closed


def _called(name: str, why: str) -> str:
    return f"the closed {name} zone ({why})"


def _evenly(postures: Array) -> Array:
    """The same path, in steps of `_STEP` at most."""
    lengths = np.cumsum([0.0, *(np.abs(b - a).max() for a, b in pairwise(postures))])
    along = np.linspace(0, lengths[-1], int(lengths[-1] / _STEP) + 2)
    return np.column_stack([np.interp(along, lengths, joint) for joint in postures.T])
