"""Where a hand could take hold of a link or push it, going by the shape that the robot sees."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import rigid, thin, to_pose, to_vec3, transform
from skill2real_ros.core.hull import clearance
from skill2real_ros.learning.invention.program import STILL, Move, Touch, frame_of, touch_at
from skill2real_ros.learning.invention.rehearsal import Link, Rehearsal

PUSH = 0.04  # metres of a first push, the gap before it included
_DOWN = np.array([0.0, 0.0, -1.0])
_SPOTS = 90  # on a link
_AROUND = 0.05
_PAD = (0.011, 0.014)  # half of a finger's pad, across and along
_GAP = 0.012  # that parts two things between the jaws
_ROOM = 0.0025  # from the hand to all that is seen
_SAME = 0.035  # metres within which two contacts are much alike
_MOST = 14  # of each kind, on a link


class _Contact(NamedTuple):
    merit: float
    tool: Array
    openings: tuple[float, ...]  # to try in turn
    push: Array  # its direction, or zeros for a grasp
    eases: tuple[Array, ...]  # shifts to try in turn, to make room


def contacts(rehearsal: Rehearsal, links: list[Link], is_pushy: bool) -> Iterator[Touch]:
    """Links take turns, and each offers two grasps for every push, or else four pushes a grasp.

    Ask for the next one only at the moment at which this was called.
    """
    shapes = [_Shape(rehearsal, link) for link in links]
    grasps = [shape.fitting(shape.grasps()) for shape in shapes]
    pushes = [shape.fitting(shape.pushes()) for shape in shapes]
    sources = 4 * pushes + grasps if is_pushy else 2 * grasps + pushes
    while sources:
        for source in list(sources):
            if touch := next(source, None):
                yield touch
            else:
                sources = [own for own in sources if own is not source]


class _Shape:
    def __init__(self, rehearsal: Rehearsal, key: Link) -> None:
        self._rehearsal, self._fixture, self._link = rehearsal, key[0], rehearsal.links()[key]
        robot = rehearsal.robot
        scene, placed = (
            robot.vision.usable(),
            robot.vision.region(robot.locate(key[0]).region).fixture,
        )
        assert scene and placed
        self._table, self._obstacles = scene.surface, scene.obstacles()
        self._points = thin(transform(placed.pose(key[1]), placed.shape.points[key[1]]), 0.004)
        self._hand = cache(rehearsal.arm.body.hand_hulls)
        self._widest = rehearsal.arm.profile.gripper.max_width
        self._axes = frame_of(self._link)[:3, :3].T
        self._outward = self._points.mean(axis=0) * [1, 1, 0]
        self._outward /= np.linalg.norm(self._outward)
        self._home = rehearsal.arm.kinematics.pose(rehearsal.arm.kinematics.home)[:3, :3]
        self._tree = KDTree(self._points)
        self._spots = _spread(self._points[self._points[:, 2] > self._table + 0.004])

    def grasps(self) -> Iterator[_Contact]:
        """Across bars, knobs and edges. What stands out from the rest is likeliest a handle."""
        around = [self._points[own] for own in self._tree.query_ball_point(self._spots, _AROUND)]
        fullest = max(map(len, around), default=1)
        for turn in self._orientations(self._approaches()):
            for spot, near in zip(self._spots, around, strict=True):
                if (held := _pinched((near - spot) @ turn)) is None:
                    continue
                middle, (across, width, depth) = held
                if width < self._widest - 0.01:
                    merit = self._ease(turn) - 0.8 * len(near) / fullest - 5 * abs(width - 0.015)
                    merit += 0.3 * min(across / 0.018, 1) + 0.4 * min(depth / 0.016, 1)
                    openings = tuple(min(self._widest, width + more) for more in (0.03, 0.018))
                    eases = tuple(-back * turn[:, 2] for back in (0, 0.005, 0.01, 0.015))
                    tool = rigid(turn, spot + turn @ middle)
                    yield _Contact(merit, tool, openings, np.zeros(3), eases)

    def pushes(self) -> Iterator[_Contact]:
        """On faces, with the fingertips or their sides. Far from its middle, a hinge gives most."""
        middle = self._points.mean(axis=0)
        radius = np.linalg.norm(self._points - middle, axis=1).max()
        for spot in self._spots:
            patch = self._points[self._tree.query(spot, min(14, len(self._points)))[1]]
            spreads, axes = np.linalg.eigh(np.cov(patch.T))
            merit = 0.4 * np.linalg.norm(spot - middle) / radius - 2 * spreads[0] / spreads[1]
            for push in (axes[:, 0], -axes[:, 0]):
                ways = [own for own in [push, *self._approaches()] if own @ push > -0.1]
                for turn in self._orientations([way for way in ways if way[2] < 0.3])[::2]:
                    eases = tuple(-gap * push for gap in (0.012, 0.018, 0.025))
                    tool = rigid(turn, patch.mean(axis=0))
                    own = merit + self._ease(turn) + 0.2 * turn[:, 2] @ push
                    yield _Contact(own, tool, (0.0,), push, eases)

    def fitting(self, found: Iterator[_Contact]) -> Iterator[Touch]:
        """The best first, of those for which there is room. Each makes its likes less promising."""
        every = list(found)
        merits = np.array([own.merit for own in every])
        tools, pushes = np.array([own.tool for own in every]), np.array([own.push for own in every])
        given = 0
        while given < _MOST and len(every) and merits.max() > -np.inf:
            best = every[merits.argmax()]
            apart = np.linalg.norm(tools[:, :3, 3] - best.tool[:3, 3], axis=1)
            is_turned_alike = (
                np.abs((tools[:, :3, 1:3] * best.tool[:3, 1:3]).sum(axis=1)).min(1) > 0.95
            )
            is_alike = is_turned_alike & (pushes @ best.push >= 0.9 * best.push @ best.push)
            merits[is_alike & (apart < 0.006)] = -np.inf
            if touch := self._with_room(best):
                merits[is_alike & (apart < _SAME / 2)] = -np.inf
                merits -= 0.25 * (apart < _SAME) + 0.15 * is_turned_alike
                merits -= 0.6 * (pushes @ best.push > 0.7)
                given += 1
                yield touch

    def _with_room(self, contact: _Contact) -> Touch | None:
        near = self._obstacles[np.abs(self._obstacles - contact.tool[:3, 3]).max(axis=1) < 0.25]
        robot, standoff = self._rehearsal.robot, self._rehearsal.skill.STANDOFF
        for ease, opening in product(contact.eases, contact.openings):
            tool = rigid(np.eye(3), ease) @ contact.tool
            way = [tool @ rigid(np.eye(3), [0, 0, -share * standoff]) for share in (0, 0.3, 0.6, 1)]
            if all(self._is_free(pose, round(opening, 3), near) for pose in way):
                for spin in (np.eye(4), np.diag([-1.0, -1, 1, 1])):
                    ends = (to_pose(pose @ spin, "") for pose in way[::3])
                    if all(robot.clearance(pose, opening) > 0.001 for pose in ends):
                        first = Move(to_vec3(self._axes @ contact.push * PUSH), STILL)
                        moves = [] if opening else [first]
                        return touch_at(self._fixture, self._link, tool @ spin, opening, moves)
                return None
        return None

    def _is_free(self, tool: Array, opening: float, points: Array) -> bool:
        hulls = [(hull, tool @ pose) for hull, pose in self._hand(opening)]
        if min(hull.lowest(pose) for hull, pose in hulls) < self._table + _ROOM:
            return False
        return clearance(hulls, points, 2 * _ROOM) > _ROOM

    def _approaches(self) -> list[Array]:
        """From above, along the link's own axes, and halfway between."""
        own = [way for way in (*self._axes, *-self._axes) if -0.98 < way[2] < 0.3]
        own = [way for way in own if way @ self._outward > -0.6]
        return [_DOWN, *own, *((way + _DOWN) / np.linalg.norm(way + _DOWN) for way in own)]

    def _orientations(self, approaches: list[Array]) -> list[Array]:
        """Two for each, with the jaws along the link's axes and the wrist near to how it rests."""
        turns = []
        for ahead in approaches:
            first = np.cross(ahead, self._axes[np.abs(self._axes @ ahead).argmin()])
            first /= np.linalg.norm(first)
            for closing in (np.cross(ahead, first), first):
                turn = np.column_stack([np.cross(closing, ahead), closing, ahead])
                turns.append(max(turn, turn * [-1, -1, 1], key=lambda t: np.sum(t * self._home)))
        return turns

    def _ease(self, turn: Array) -> float:
        """An arm reaches best from above, and from its own side."""
        askew = 1 - np.abs(self._axes @ turn[:, 2]).max()
        return float(0.3 * turn[:, 2] @ _DOWN + 0.25 * turn[:, 2] @ self._outward - 0.8 * askew)


def _pinched(points: Array) -> tuple[Array, Array] | None:
    """The middle and the size of what jaws would close on, of points in their frame."""
    middle = np.zeros(3)
    for _ in range(2):
        own = points[(np.abs(points - middle)[:, ::2] < _PAD).all(axis=1)]
        own = own[np.argsort(own[:, 1])]
        runs = np.append(0, np.cumsum(np.diff(own[:, 1]) > _GAP))
        if len(own) < 6:
            return None
        own = own[runs == runs[np.abs(own[:, 1] - middle[1]).argmin()]]
        middle = (own.min(axis=0) + own.max(axis=0)) / 2
    size = np.ptp(own, axis=0)
    return (middle, size) if len(own) >= 6 and np.abs(own[:, 1]).max() < _AROUND - 0.008 else None


def _spread(points: Array) -> Array:
    """Each is the farthest from those before it, so that whatever sticks out is among them."""
    chosen, gaps = list[Array](), np.ones(len(points))
    while len(chosen) < _SPOTS and len(points) and gaps.max() > 0.008:
        chosen.append(points[gaps.argmax()])
        gaps = np.minimum(gaps, np.linalg.norm(points - chosen[-1], axis=1))
    return np.reshape(chosen, (-1, 3))
