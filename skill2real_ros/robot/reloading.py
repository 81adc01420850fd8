"""Taking up edits to a running robot's places and catalogue, and naming those that must wait."""

import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from skill2real_ros.config import Cell
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.core.files import find, invalid_file
from skill2real_ros.robot.driven import DrivenRobot

_LIVE = ("catalogue", "places")
_SETTLE = 0.3  # seconds for which edited files must stay as they are
_PATIENCE = 3.0
_KEYS = {"profile": "the robot's profile"}  # as the user knows them
_Stamps = list[tuple[str, int, int]]


class Reloader:
    """`load` reads the cell anew. Make this before the robot, so that it misses no edit."""

    def __init__(self, load: Callable[[], Cell]) -> None:
        self._load, self._lock = load, threading.Lock()
        self.cell = load()  # as it is in force
        self._stamps = _stamps(self.cell)
        self.trouble = ""  # why what is in force is not what the files say

    def refresh(self, robot: DrivenRobot) -> str:
        """Call only between tasks. Returns what it has taken up, and sets `trouble`."""
        with self._lock:
            try:
                edited, stamps = self._settled()
                news = self._take_up(robot, edited, stamps)
            except Skill2RealError as error:
                self.trouble = f"the places and parts stay as they were: {error.message}"
                return ""
            fixed = [key for key in Cell.model_fields if key not in _LIVE]
            keys = [key for key in fixed if _differs(edited, self.cell, key)]
            names = ", ".join(_KEYS.get(key, key) for key in keys)
            self.trouble = names and f"start the stack again for the changes to: {names}"
            return news

    def _settled(self) -> tuple[Cell, _Stamps]:
        """Half of a file may be a valid one, so a change counts only once it has stopped."""
        earlier, deadline = (self.cell.places, self._stamps), time.monotonic() + _PATIENCE
        while True:
            edited = self._load()
            if (now := (edited.places, _stamps(edited))) == earlier:
                return edited, now[1]
            if time.monotonic() > deadline:
                raise invalid_file("the cell or its catalogue", "it is still being written")
            earlier = now
            time.sleep(_SETTLE)

    def _take_up(self, robot: DrivenRobot, edited: Cell, stamps: _Stamps) -> str:
        if (edited.places, stamps) == (self.cell.places, self._stamps):
            return ""
        for name, place in edited.places.items():
            workspace = self.cell.workspace
            if workspace.excess([*place.center, workspace.high[2]]):
                why = f"the {name} is outside the workspace that the stack was started with"
                raise invalid_file("the cell", why)
        cell = self.cell.model_copy(update={key: getattr(edited, key) for key in _LIVE})
        parts = robot.vision.catalogue.items
        robot.know(cell)
        news = _changes(self.cell.places, cell.places) + _changes(
            parts, robot.vision.catalogue.items
        )
        self.cell, self._stamps = cell, stamps
        return ", ".join(news)


def _differs(edited: Cell, running: Cell, key: str) -> bool:
    """A second arm has its own copy of the cell's keys."""
    if key == "second_arm" and edited.second_arm and running.second_arm:
        own = ("arm", "robot", "base", "profile")
        return any(_differs(edited.second_arm, running.second_arm, name) for name in own)
    return bool(getattr(edited, key) != getattr(running, key))


def _changes(old: Mapping[str, object], new: Mapping[str, object]) -> list[str]:
    return [
        f"{'removed' if name not in new else 'changed' if name in old else 'added'} {name}"
        for name in {**old, **new}
        if old.get(name) != new.get(name)
    ]


def _stamps(cell: Cell) -> _Stamps:
    """Of the catalogue's files."""
    folder = find(cell.catalogue, "catalogue", "catalogues")
    stamps = []
    for file in sorted(folder.glob("*")):
        with suppress(OSError):  # a lesson has just removed it
            stamps.append((str(file), file.stat().st_mtime_ns, file.stat().st_size))
    return stamps
