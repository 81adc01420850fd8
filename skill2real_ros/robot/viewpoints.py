"""Where to take a wrist camera next: to the pose that shows the most of what is unseen."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice, product

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.config import Bounds
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.geometry import inverse, rigid
from skill2real_ros.core.types import Motion
from skill2real_ros.motion import planner
from skill2real_ros.motion.arm import Arm
from skill2real_ros.motion.space import MARGIN, Space
from skill2real_ros.perception.projection import project
from skill2real_ros.robot.cameras import Cameras
from skill2real_ros.robot.vision import Vision

_RANGE = 0.85  # metres beyond which depth is too coarse to count as seen
_HEIGHTS = (0.38, 0.48)  # of the tool over the surface, which keep it above what is not yet seen
_TALL = 0.15  # of the things that a survey must see whole
_MAX_TILT = 0.65  # radians
_BORDER = 0.04  # of an image, in which a thing would be cut off
_LEAST = 0.04  # share of the workspace that is worth a detour
_TRAVEL = 0.15  # share of a view's worth that a metre's way takes off
_GRID = 14  # points along each side of the workspace
_MOST = 5  # viewpoints in one sweep
_TRIES = 40  # poses for each of them

Go = Callable[[Space, list[Array]], Motion]  # to one of some postures


def sweep(arm: Arm, vision: Vision, space: Space, go: Go) -> tuple[Space, Motion | None]:
    """Look at what is unseen or disturbed. Gives the new space, and any motion that failed."""
    kinematics, cameras, known = arm.kinematics, vision.cameras, space.obstacles
    viewpoints = Viewpoints(
        cameras, space.workspace, space.surface, kinematics.pose(kinematics.home)
    )
    for done in range(_MOST + 1):
        if done:
            vision.glance()
            points = cameras.memory.points()
            raised = points[points[:, 2] > space.surface + MARGIN]
            space = replace(space, obstacles=np.vstack([known, raised]))
        elif not vision.current():
            vision.glance()
        tool = kinematics.pose(arm.driver.read().joints)
        poses = viewpoints.ranked(tool) if done < _MOST else iter(())
        motions = (_tried(space, pose, go) for pose in islice(poses, _TRIES))
        if not (motion := next(filter(None, motions), None)):
            break
        if motion.outcome != "arrived":
            return space, motion
    cameras.disturbed = cameras.disturbed[:0]  # the rest cannot be seen
    return space, None


def _tried(space: Space, pose: Array, go: Go) -> Motion | None:
    """Only in the posture that the arm has at home, so that it never swings round to look."""
    joints = space.kinematics.solve(pose, space.kinematics.home)
    if joints is None or np.abs(joints - space.kinematics.home).max() > np.pi / 2:
        return None
    try:
        return go(space, planner.solutions(space, joints, pose, 1))
    except Skill2RealError as error:
        if error.code not in (ErrorCode.UNREACHABLE, ErrorCode.NO_PATH):
            raise
        return None


class Viewpoints:
    def __init__(self, cameras: Cameras, workspace: Bounds, surface: float, home: Array) -> None:
        """`home` is the tool's pose there, whose turn about the vertical every viewpoint keeps."""
        self._cameras, self._workspace, self._surface = cameras, workspace, surface
        self._home = home
        shares = (np.arange(_GRID) + 0.5) / _GRID
        self._targets = np.vstack([self._grid(shares, surface + up) for up in (0, _TALL)])

    def ranked(self, tool: Array) -> Iterator[Array]:
        """Poses worth going to, the best first. The tool is where the latest image was taken."""
        cameras, memory = self._cameras, self._cameras.memory
        unseen = self._targets
        for kept in memory.kept:
            unseen = unseen[~_shows(memory.frame(kept), _usable(kept.clear), unseen)]
        frame, usable = memory.frame(memory.kept[-1]), _usable(memory.kept[-1].clear)
        cameras.disturbed = cameras.disturbed[~_shows(frame, usable, cameras.disturbed)]
        mount, worths = inverse(tool) @ frame.base_from_camera, []
        poses = list(self._candidates(mount))
        for pose in poses:
            there = replace(frame, base_from_camera=pose @ mount)
            new = _shows(there, usable, unseen).sum() / len(self._targets)
            again = _shows(there, usable, cameras.disturbed).sum() / max(len(cameras.disturbed), 1)
            way = np.linalg.norm(pose[:3, 3] - tool[:3, 3]) + np.linalg.norm(
                pose[:3, 2] - tool[:3, 2]
            )
            worths.append((new * (new > _LEAST) + again) * (1 - _TRAVEL * way))
        return (poses[i] for i in np.argsort(worths)[::-1] if worths[i] > 0)

    def _candidates(self, mount: Array) -> Iterator[Array]:
        axis = (self._home @ mount)[:3, 2]
        aims = self._grid(np.linspace(0.1, 0.9, 5), self._surface)
        for height in _HEIGHTS:
            height = min(self._surface + height, self._workspace.high[2] - 0.01)
            for place in self._grid(np.linspace(0.2, 0.8, 4), height):
                ways = aims - place - self._home[:3, :3] @ mount[:3, 3]
                ways /= np.linalg.norm(ways, axis=1, keepdims=True)
                ways = ways[-ways[:, 2] > np.cos(_MAX_TILT)]
                # The shortest turn from the axis to each way.
                turns = Rotation.from_quat(np.column_stack([np.cross(axis, ways), 1 + ways @ axis]))
                yield from (rigid(turn @ self._home[:3, :3], place) for turn in turns.as_matrix())

    def _grid(self, shares: Array, height: float) -> Array:
        low, high = np.array([self._workspace.low, self._workspace.high])[:, :2]
        return np.array([[*(low + (high - low) * at), height] for at in product(shares, shares)])


def _usable(clear: Array) -> Array:
    side = 2 * round(_BORDER * len(clear)) + 1
    return cv2.erode(clear.astype(np.uint8), np.ones((side, side)), borderValue=0) > 0


def _shows(frame: Frame, usable: Array, points: Array) -> Array:
    pixels, depths = project(frame, points)
    return usable.ravel()[pixels] & (depths < _RANGE)
