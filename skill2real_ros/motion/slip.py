"""Noticing that a held thing has slipped, from the jaws' width and the weight on the wrist."""

from typing import Literal

from skill2real_ros.core.types import Motion, Purchase, RobotState

_GIVE = 0.003  # metres by which jaws may settle on a thing that has not moved
_LEAST_WEIGHT = 1.0  # newtons; less is lost in a sensor's noise


class SlipSense:
    def __init__(self, tolerance: float) -> None:
        self._tolerance = tolerance
        self._width: float | None = None  # at which the jaws met something
        self._carried = 0.0

    @property
    def has_closed(self) -> bool:
        """On something, the last time that the jaws moved."""
        return self._width is not None

    def note_grip(self, motion: Motion) -> None:
        self._width = motion.state.jaw_width if motion.outcome == "contact" else None
        self._carried = 0.0

    def note_motion(self, motion: Motion) -> None:
        if self._width is not None and motion.outcome == "arrived":
            self._carried = max(self._carried, -motion.state.force.z)

    def seal(self, holds: bool, state: RobotState) -> Purchase:
        """Of a suction cup, whose switch says whether it `holds`."""
        if holds:
            return Purchase("firm", 0.0, -state.force.z, self._carried)
        return Purchase("lost" if self.has_closed else "empty", 0.0, -state.force.z, self._carried)

    def purchase(self, state: RobotState) -> Purchase:
        load = -state.force.z
        if self._width is None:
            return Purchase("empty", 0.0, load, 0.0)
        change = self._width - state.jaw_width
        status: Literal["firm", "slipped", "lost"] = "firm"
        if state.jaw_width < self._tolerance:
            status = "lost"
        elif abs(change) > _GIVE or (self._carried > _LEAST_WEIGHT and load < self._carried / 2):
            status = "slipped"
        return Purchase(status, change, load, self._carried)
