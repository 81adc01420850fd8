"""Faults planted behind a skill's back, so that its recovery code can be seen to run."""

from typing import Any, Literal, cast

from skill2real_ros.core.protocol import MOTIONS, Robot
from skill2real_ros.core.types import Motion

# drop: the first load is let go after the motion that lifts it.
# miss: the first time that the jaws should close, they do not, and report having shut.
Fault = Literal["", "drop", "miss"]


def with_fault(robot: Robot, fault: Fault) -> Robot:
    return cast(Robot, _FaultyRobot(robot, fault)) if fault else robot


class _FaultyRobot:
    def __init__(self, robot: Robot, fault: Fault) -> None:
        self._robot = robot
        self._fault = fault
        self._holding: str | None = None  # the arm
        self._numb = False

    def grip(self, width: float, arm: str = "") -> Motion:
        state = self._robot.state(arm)
        if self._fault == "miss" and width < state.jaw_width / 2:
            self._fault, self._numb = "", True
        if self._numb:
            return Motion("arrived", state)
        motion = self._robot.grip(width, arm)
        self._holding = arm if motion.outcome == "contact" else None
        return motion

    def __getattr__(self, call: str) -> Any:
        method = getattr(self._robot, call)
        if call not in MOTIONS or "signal" in call:
            return method

        def move(*args: Any, **kwargs: Any) -> Any:
            motion = method(*args, **kwargs)
            self._numb = False
            if self._fault == "drop" and self._holding is not None:
                self._fault = ""
                self._robot.grip(self._robot.state(self._holding).max_jaw_width, self._holding)
            return motion

        return move
