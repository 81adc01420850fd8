"""The cell's cameras as a look needs them: checked, corrected and, if all move, remembered."""

from collections.abc import Sequence

import numpy as np

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.geometry import inverse
from skill2real_ros.core.hull import PlacedHull
from skill2real_ros.motion.arm import Arm, at_rest
from skill2real_ros.perception.alignment.check import CameraCheck
from skill2real_ros.perception.alignment.samples import View
from skill2real_ros.perception.view_memory import ViewMemory
from skill2real_ros.perception.white_balance import balanced, light_color

_RECHECK = 30.0  # seconds after which a camera may have been knocked
_IDLE = 60.0  # and after which anything may have happened
_AROUND = 0.06 * np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-0.5, 1)])


class Cameras:
    """For one thread at a time, but for `forget`."""

    is_surveyed: bool
    disturbed: Array  # points to look at again

    def __init__(self, arms: Sequence[Arm]) -> None:
        self._arms, self._driver, self._cell = arms, arms[0].driver, arms[0].cell
        self.on_the_hand = [name for name in self._cell.cameras if _rides(arms[0], name)]
        self.all_move = len(self.on_the_hand) == len(self._cell.cameras)
        self.forget()
        self._begin()

    def forget(self) -> None:
        """From the next image on."""
        self._latest = -np.inf

    def is_fresh(self) -> bool:
        """Whether what it remembers still holds."""
        return bool(0 <= self._driver.read().time - self._latest <= _IDLE)

    def frames(self, names: Sequence[str], others: Sequence[PlacedHull]) -> dict[str, Frame]:
        """New images, then any earlier ones as `wrist@1` and so on. `others` are no things."""
        views = self.glance(names, others)
        frames = {view.camera: self._check.corrected(view.camera, view.frame) for view in views}
        for age, kept in enumerate(reversed(self.memory.kept[: -len(views)]), 1):
            if kept.view.camera in names:
                frames[f"{kept.view.camera}@{age}"] = self.memory.frame(kept)
        return {name: balanced(frame, self._light) for name, frame in frames.items()}

    def glance(self, names: Sequence[str], others: Sequence[PlacedHull]) -> list[View]:
        """Take images. Raises `MISCALIBRATED` if a camera is too far from its stated pose."""
        if not self.is_fresh():
            self._begin()
        try:
            views = self._checked(names)
        except Skill2RealError as error:
            if error.code != ErrorCode.MISCALIBRATED or not self._arms[0].live:
                raise
            views = self._checked(names)  # something may have moved between two cameras' images
        self._latest = self._driver.read().time
        if self.all_move:
            self.memory.add(views, [*others, *views[0].robot], self._latest)
        return views

    def check_together(self) -> None:
        """Images from several poses show more of a hand-eye error than any one does."""
        self._check.check([kept.view for kept in self.memory.kept])

    def note_visit(self, point: Array) -> None:
        """The hand may have changed what is around a point."""
        if self.is_surveyed:
            self.disturbed = np.vstack([self.disturbed, point + _AROUND])

    def _begin(self) -> None:
        self._check = CameraCheck(self._cell.workspace)
        self._checked_at: dict[str, float] = {}
        self.memory = ViewMemory(self._cell.workspace, self._check.corrected)
        self._light = np.ones(3)
        self.is_surveyed = False
        self.disturbed = np.empty((0, 3))

    def _checked(self, names: Sequence[str]) -> list[View]:
        before = [arm.driver.read() for arm in self._arms]
        frames = {name: self._driver.capture(name) for name in names}
        readings = [arm.driver.read() for arm in self._arms]
        robot = [
            hull
            for arm, reading in zip(self._arms, readings, strict=True)
            for hull in arm.body.hulls(reading.joints, reading.jaw_width)
        ]
        views, now = [View(name, frame, robot) for name, frame in frames.items()], readings[0].time
        is_still = all(map(at_rest, before + readings))
        is_empty = not any(map(Arm.grips, self._arms, readings))  # a load would pass for the arm
        wait = _RECHECK if is_empty else np.inf
        is_due = any(now - self._checked_at.get(name, -np.inf) >= wait for name in names)
        if is_due and (is_still or not self._arms[0].live):
            self._check.check(views)
            if not self._checked_at:  # once, so that a thing keeps its colours
                self._light = light_color(list(map(self._check.corrected_view, views)))
            self._checked_at |= dict.fromkeys(names, now)
        return views


def _rides(arm: Arm, camera: str) -> bool:
    """Whether it is fixed to the hand. One whose pose comes from TF has only its name to say so."""
    if not (mount := arm.cell.cameras[camera].mount):
        return not {"wrist", "hand"}.isdisjoint(camera.lower().split("_"))
    kinematics = arm.kinematics
    here, there = (
        inverse(kinematics.pose(joints)) @ kinematics.pose(joints, mount.link)
        for joints in (kinematics.home, kinematics.home + 0.5)
    )
    return bool(np.allclose(here, there, atol=1e-6))
