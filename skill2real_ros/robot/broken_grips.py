"""What became of a grip that a stop or a fault broke off, since the jaws go on by themselves."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.types import Motion
from skill2real_ros.motion.arm import TICK, Arm
from skill2real_ros.perception.scene import Scene
from skill2real_ros.robot.vision import Vision

_STILL, _STILL_TIME, _LONGEST = 0.0005, 0.25, 3.0  # metres, and seconds


@dataclass(frozen=True)
class _Grip:
    width: float
    before: float  # the jaws' width
    scene: Scene | None  # which a resume forgets


class BrokenGrips:
    """Otherwise the next task would carry off a part that it knows nothing of, and drop it."""

    def __init__(self, vision: Vision) -> None:
        self._vision = vision
        self._broken: dict[Arm, _Grip] = {}
        self._lock = threading.Lock()

    @contextmanager
    def watching(self, arm: Arm, width: float) -> Iterator[None]:
        grip = _Grip(width, arm.driver.read().jaw_width, self._vision.usable())
        try:
            yield
        except Skill2RealError as error:  # in simulation, any other ends the episode
            if arm.live or error.code in (ErrorCode.STOPPED, ErrorCode.CANCELLED):
                self._broken[arm] = grip
            raise

    def settle(self) -> None:
        """Before anything that depends on what is held. It raises while the sensors are stale."""
        with self._lock:
            for arm, grip in list(self._broken.items()):
                holds = _cup_holds(arm) if arm.cup else _jaws_hold(arm, grip)
                if holds is not None:
                    arm.slip.note_grip(Motion("contact" if holds else "arrived", arm.state()))
                    self._vision.note_grip(arm, holds, grip.scene if holds else None)
                del self._broken[arm]


def _cup_holds(arm: Arm) -> bool:
    assert arm.cup
    return arm.cup.await_switch(lambda: arm.driver.wait(TICK))


def _jaws_hold(arm: Arm, grip: _Grip) -> bool | None:
    """None if they never moved."""
    first = last_moved = now = arm.driver.read()
    while now.time < min(last_moved.time + _STILL_TIME, first.time + _LONGEST):
        now = arm.driver.wait(TICK)
        last_moved = now if abs(now.jaw_width - last_moved.jaw_width) > _STILL else last_moved
    if abs(now.jaw_width - grip.before) <= _STILL:
        return None
    gripper = arm.profile.gripper
    return grip.width + gripper.tolerance < now.jaw_width < gripper.max_width - gripper.tolerance
