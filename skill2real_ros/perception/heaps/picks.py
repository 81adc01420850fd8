"""Fitting the whole hand to the best pinches, from whichever side leaves it room."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import rigid, to_pose
from skill2real_ros.core.types import Box, Pick, Vec3
from skill2real_ros.perception.heaps.hand import HandShape, pixels_of
from skill2real_ros.perception.heaps.pieces import Pieces, pieces_of
from skill2real_ros.perception.heaps.pinches import TOUCH_LEVEL, Pinch, pinches
from skill2real_ros.perception.heaps.relief import CELL, PRECISE, Relief
from skill2real_ros.perception.measurement import from_above

_MOST_FITTED, _MOST_FOR_A_PIECE = 120, 14
_PLAYS = (0.02, 0.013, 0.007)  # metres by which the jaws open wider than the thing
_APART = 0.012  # between two picks that are not alike
_NEAR, _FAR = 0.02, 0.13  # beyond a thing's sides: where every point counts, and where any does
_COARSE = 0.005
_PAD_LENGTH = 0.03
_CONTACT = 0.003
_CRAMPED = 0.8  # what a pick is worth that must be made slowly
# Leans about the line between the jaws, with tilts of that line, and the worth of each pair.
_ANGLES = sorted(
    {
        (1 - 0.4 * min(lean, 1) - 0.1 * max(0, lean - 1) - 0.8 * tilt, lean * a, tilt * b)
        for lean, tilt in [
            *product((0, 0.25, 0.5), (0, 0.22)),
            *[(0.75, 0), (0.4, 0.45), (0, 0.45), (0.7, 0.3), (1.15, 0), (np.pi / 2, 0)],
        ]
        for a, b in product((1, -1), repeat=2)
    },
    reverse=True,
)
_DOWN = np.array([[0, 1, 0], [1, 0, 0], [0, 0, -1.0]])  # the jaws close along x
_SWINGS = _DOWN @ Rotation.from_euler("YX", np.array(_ANGLES)[:, 1:]).as_matrix()
_HALF_TURN = np.diag([-1.0, -1.0, 1.0])
_NOWHERE = Box(Vec3(0, 0, 0), 0, 0, 0, 0, 0)


@dataclass(frozen=True, eq=False)
class Picker:
    relief: Relief
    hand: HandShape
    closing: Array  # of two opposite closing directions, the one nearer this is liked better
    can_reach: Callable[[Array], bool]
    frame: str

    @cached_property
    def pieces(self) -> Pieces:
        return pieces_of(self.relief)

    @cached_property
    def _coarse(self) -> Array:
        """Tops alone, since the hand is above whatever is far from its fingers."""
        return from_above(self.relief.points, _COARSE)

    def cells_of(self, points: Array) -> Array:
        """Of a thing that may have been seen from afar: the pieces that it mostly covers."""
        labels, relief = self.pieces.labels, self.relief
        covered = np.bincount(labels.ravel(), relief.covered_by(points, 2 * CELL).ravel())
        is_own = covered > 0.5 * np.bincount(labels.ravel())
        return relief.loose & np.where(
            is_own[labels], relief.covered_by(points, 5 * CELL), relief.covered_by(points, 0)
        )

    def picks(self, wanted: Array, most: int) -> list[tuple[Pick, Array]]:
        """The best first, each with the points of what it takes."""
        found: list[tuple[Pick, Array]] = []
        taken: list[Pinch] = []
        tried: set[tuple[int, ...]] = set()
        tries: Counter[float] = Counter()
        for pinch in pinches(self.relief, self.pieces, wanted, self.hand.pad, self.hand.max_width):
            if len(tried) >= _MOST_FITTED or (
                len(found) >= most and _CRAMPED * pinch.score < found[most - 1][0].score
            ):
                break
            if tries[pinch.piece] >= max(_MOST_FOR_A_PIECE, _MOST_FITTED // 3 * (len(tries) < 3)):
                continue
            key = tuple(int(own) for own in np.divide(pinch[1:5], (0.008, 0.008, 0.008, 0.3)))
            if key in tried or any(_are_alike(pinch, other) for other in taken):
                continue
            tried.add(key)
            tries[pinch.piece] += 1
            if pick := self._fitted(pinch):
                taken.append(pinch)
                found.append(self._with_load(pick, pinch))
                found.sort(key=lambda pair: -pair[0].score)
        return found[:most]

    def around(self, spot: Array, near: float) -> Array:
        """The points that the hand may meet there, thinned further off than `near`."""
        fine, coarse = self.relief.points, self._coarse
        own, others = (
            np.maximum(np.abs(p[:, 0] - spot[0]), np.abs(p[:, 1] - spot[1])) for p in (fine, coarse)
        )
        return np.vstack([fine[own < near], coarse[(others >= near) & (others < _FAR)]])

    def ways_round(self, tool: Array) -> list[Array]:
        """A pose and the one with the jaws exchanged, first the one that is nearer to `closing`."""
        other = rigid(tool[:3, :3] @ _HALF_TURN, tool[:3, 3])
        is_nearer = (self.relief.pose @ tool)[:3, 1] @ self.closing >= 0
        return [tool, other] if is_nearer else [other, tool]

    def _fitted(self, pinch: Pinch) -> Pick | None:
        points = self.around(np.array([pinch.x, pinch.y]), pinch.width / 2 + _NEAR).T.copy()
        best = None
        for worth, tool in self._poses(pinch):
            if best and best.score >= pinch.score * worth:
                break
            turn, at = tool[:3, :3].T.astype(np.float32), tool[:3, 3:].astype(np.float32)
            local = (turn @ (points - at)).T
            if not (grip := self._grip(local, pinch)):
                continue
            pixels = pixels_of(local)
            for order, pose in enumerate(self.ways_round(tool)):
                own = pixels if pose is tool else self.hand.front(0).exact.size - 1 - pixels
                score = pinch.score * worth * grip * (1 - 0.15 * order)
                pick = self._opened(pinch, pose, own, local[:, 2], score)
                is_better = pick and (not best or pick.score > best.score)
                if is_better and self.can_reach(self.relief.pose @ pose):
                    best = pick
                    break
        return best

    def _poses(self, pinch: Pinch) -> Iterator[tuple[float, Array]]:
        """With the lowest corner of the closed fingertips at the pinch's level."""
        front, rise = self.hand.front(pinch.width), pinch.top - pinch.level
        yaw = Rotation.from_euler("z", pinch.angle).as_matrix()
        for (worth, lean, tilt), swing in zip(_ANGLES, _SWINGS, strict=True):
            if pinch.width * abs(np.sin(tilt)) > rise - 0.003 and tilt:
                continue  # one finger would pass over it
            turn = yaw @ swing
            tips = front.tips @ turn.T
            lowest = tips[tips[:, 2] < tips[:, 2].min() + 0.0005].mean(axis=0)
            # A leaning pad reaches a thin thing only with its corner.
            share = 1.0 if rise < 0.01 else 0.4
            held = np.array([0, 0, front.tip - min(rise, _PAD_LENGTH) / 2]) @ turn.T
            aside = share * lowest + (1 - share) * held if abs(lean) < 1 else turn[:, 2] * -0.005
            aside -= yaw[:, 0] * ((aside - held) @ yaw[:, 0])
            at = np.array([pinch.x - aside[0], pinch.y - aside[1], pinch.level - tips[:, 2].min()])
            if (front.corners @ turn[2]).min() + at[2] > min(pinch.level - 1e-4, 0.01):
                yield worth, rigid(turn, at)

    def _grip(self, local: Array, pinch: Pinch) -> float:
        """How well the pads cover both sides, from 0 to 1."""
        tip, (x, y, z) = self.hand.front(pinch.width).tip, local.T
        is_between = (np.abs(x) < self._breadth / 2) & (np.abs(y) < pinch.width / 2 + _PLAYS[-1])
        y, z = (own[is_between & (z < tip) & (z > tip - _PAD_LENGTH)] for own in (y, z))
        if not len(y) or np.ptp(y) < 0.6 * pinch.width - CELL:
            return 0.0
        bite = tip - max(z[y < y.min() + _CONTACT].min(), z[y > y.max() - _CONTACT].min())
        share = bite / min(0.006, 0.6 * (pinch.top - pinch.level))
        return float(min(1, share)) if share > 0.4 else 0.0

    @cached_property
    def _breadth(self) -> float:
        return self.hand.pad[0]

    def _opened(
        self, pinch: Pinch, tool: Array, pixels: Array, depths: Array, score: float
    ) -> Pick | None:
        """With the jaws as wide as there is room for."""
        hand, relief = self.hand, self.relief
        shut = hand.front(pinch.width)
        found = []
        for play in _PLAYS:
            opening = min(hand.max_width, pinch.width + play)
            front = hand.front(opening)
            if (front.tight.take(pixels) > depths - (shut.tip - front.tip)).any():
                continue
            closed = shut.exact.take(pixels)  # in which only the pads may touch
            if ((closed < shut.tip - _PAD_LENGTH) & (closed > depths + _CONTACT)).any():
                return None
            overlap = float((front.roomy.take(pixels) - depths).max(initial=0))
            fingers = [pinch.x, pinch.y] + np.outer([-0.5, 0.5], tool[:2, 1]) * (opening + CELL)
            if (relief.errors[tuple(np.rint(fingers / CELL).astype(int).T)] > 2 * PRECISE).any():
                overlap = max(overlap, pinch.top - pinch.level + 0.01)
            worth = (_CRAMPED if overlap else 1) * (0.8 if play == _PLAYS[-1] else 1)
            gap = (front.tips @ tool[2, :3]).min() + tool[2, 3]
            pick = Pick(
                to_pose(relief.pose @ tool, self.frame),
                pinch.width,
                opening,
                overlap + 0.006,
                float(gap) if pinch.level <= TOUCH_LEVEL else 0.0,
                score * worth,
                _NOWHERE,
            )
            if not overlap:
                return pick
            found.append(pick)
        return max(found, key=lambda pick: pick.score, default=None)

    def _with_load(self, pick: Pick, pinch: Pinch) -> tuple[Pick, Array]:
        """All pieces that the pads' line crosses, since one thing may be in several."""
        along = np.linspace(-0.5, 0.5, 9)[:, None] * pinch.width
        line = [pinch.x, pinch.y] + along * [np.cos(pinch.angle), np.sin(pinch.angle)]
        cells = tuple(np.rint(line / CELL).astype(int).T)
        labels = self.pieces.labels
        crossed = labels[cells][self.relief.heights[cells] > pinch.level]
        own = np.isin(labels, [pinch.piece, *crossed]) & (labels > 0)
        if not own.any():
            own[cells] = True
        box = self.relief.box(self.pieces.with_spurs(own))
        return replace(pick, box=box), self.relief.at(np.argwhere(own))


def _are_alike(a: Pinch, b: Pinch) -> bool:
    return bool(np.hypot(a.x - b.x, a.y - b.y) < _APART and abs(np.cos(a.angle - b.angle)) > 0.8)
