"""The call `contents`: what the latest look shows in a space, and what one arm can do about it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from skill2real_ros.core.checks import check_range, check_vector
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import inverse, rigid, to_pose, to_vec3
from skill2real_ros.core.types import Box, Contents
from skill2real_ros.motion.arm import Arm
from skill2real_ros.perception.heaps.hand import HandShape
from skill2real_ros.perception.heaps.picks import Picker
from skill2real_ros.perception.heaps.pushes import pushes
from skill2real_ros.perception.heaps.relief import Relief, relief_of
from skill2real_ros.perception.heaps.seals import seals
from skill2real_ros.perception.scene import Region, Scene

_LONGEST = 1.0  # metres of a space's side
_MOST = 20
_RANGES = (0.27, 0.4)  # from the hand's camera to the floor: it has depth, and that is precise
_BORDER = 0.012  # around the rim, that a view also shows
_OVER = 0.06  # between the tool and what it looks at


class Look(NamedTuple):
    scene: Scene  # which may be older, and tells where the places are
    frames: Mapping[str, Frame]


class Rummager:
    def __init__(self, arms: Sequence[Arm], obstacles: Array, on_the_hand: Sequence[str]) -> None:
        """`on_the_hand` names the first arm's cameras."""
        self._arms, self._obstacles, self._on_the_hand = arms, obstacles, on_the_hand
        self._frame = arms[0].cell.profile.base_frame
        self._hands = {a: HandShape(a.body.hand_hulls, a.profile.gripper.max_width) for a in arms}
        self._frames: Mapping[str, Frame] = {}
        self._reliefs: dict[Box, Relief] = {}  # in those

    def contents(
        self,
        look: Look,
        space: Box,
        thing: Region | None,
        most: int,
        arm: Arm,
        can_reach: Callable[[Arm, Array], bool],
    ) -> Contents:
        _check(space, most)
        if look.frames is not self._frames or len(self._reliefs) > _MOST:
            self._frames, self._reliefs = look.frames, {}
        relief = self._reliefs[space] = self._reliefs.get(space) or self._measured(look, space)
        closing = arm.kinematics.pose(arm.driver.read().joints)[:3, 1]
        picker = Picker(
            relief, self._hands[arm], closing, lambda at: can_reach(arm, at), self._frame
        )
        wanted = picker.cells_of(thing.points) if thing else relief.loose
        is_asked = bool(most and wanted.any()) and (arm.info.has_jaws or arm.info.has_suction)
        if is_asked and arm.cup:
            picks = seals(picker, wanted, arm.cup.suction.diameter, most)
        else:
            picks = picker.picks(wanted, most) if is_asked else []
        if picks and not thing:
            look.scene.offer([(pick.pose.position, points) for pick, points in picks])
        lumps = relief.lumps()
        frames = [look.frames[name] for name in self._on_the_hand if name in look.frames]
        views = [view for frame in frames[:1] for view in self._views(frame, space, lumps)]
        return Contents(
            lumps,
            list(map(to_vec3, relief.unseen())),
            list(map(to_vec3, relief.levels(space.top))),
            [to_pose(view, self._frame) for view in views if can_reach(self._arms[0], view)],
            [pick for pick, _ in picks],
            pushes(picker, wanted, most) if is_asked else [],
        )

    def _measured(self, look: Look, space: Box) -> Relief:
        scene, frames = look
        readings = [(arm, arm.driver.read()) for arm in self._arms]
        robot = [
            hull for arm, now in readings for hull in arm.body.hulls(now.joints, now.jaw_width)
        ]
        fixed = [*scene.places(), *([self._obstacles] if len(self._obstacles) else [])]
        # With no camera to bring near, colour must help to tell what lies there.
        known = [] if self._on_the_hand else scene.loose()
        return relief_of(space, frames, robot, fixed, known)

    def _views(self, frame: Frame, space: Box, lumps: Sequence[Box]) -> list[Array]:
        """Straight down, with the image along the space. If that is too large, over its top."""
        arm = self._arms[0]
        now = arm.kinematics.pose(arm.driver.read().joints)
        mount = inverse(now) @ frame.base_from_camera
        spread = np.array(frame.depth.shape[::-1]) / 2 / frame.intrinsics.diagonal()[:2]
        half = np.array([space.length, space.width]) / 2 + _BORDER
        top = max([space.top, *(lump.top for lump in lumps)])
        needed = space.top + (half / spread).max() - space.bottom
        height = space.bottom + float(np.clip(needed, *_RANGES))
        axes = np.array([[np.cos(a), np.sin(a)] for a in (space.yaw, space.yaw + np.pi / 2)])
        middle = np.array([space.center.x, space.center.y])
        if lumps:
            play = np.maximum(0, half - spread * (height - space.bottom))
            offset = axes @ ([lumps[0].center.x, lumps[0].center.y] - middle)
            middle += offset.clip(-play, play) @ axes
        views = []
        for quarter in range(4):
            angle = space.yaw + quarter * np.pi / 2
            x = np.array([np.cos(angle), np.sin(angle), 0])
            turn = np.column_stack([x, np.cross([0, 0, -1], x), [0, 0, -1]])
            tool = rigid(turn, [*middle, height]) @ inverse(mount)
            tool[2, 3] = max(tool[2, 3], top + _OVER)
            is_cut = quarter % 2 and (half[::-1] / spread).max() > height - space.top + _BORDER
            views.append((4 * is_cut - tool[:3, 0] @ now[:3, 0], quarter, tool))
        return [tool for *_, tool in sorted(views)]


def _check(space: Box, most: int) -> None:
    check_vector("the space's center", space.center)
    check_range("the space's length", space.length, 0.001, _LONGEST)
    check_range("the space's width", space.width, 0.001, _LONGEST)
    check_range("the space's yaw", space.yaw, -2 * np.pi, 2 * np.pi)
    check_range("the space's bottom", space.bottom, -10, 10)
    check_range("the space's top", space.top, space.bottom, space.bottom + _LONGEST)
    check_range("most", most, 0, _MOST)
