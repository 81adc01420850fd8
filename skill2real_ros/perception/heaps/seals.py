"""Picks for a suction cup: flat spots on the least covered pieces, with room for the hand."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import rigid, to_pose
from skill2real_ros.core.types import Pick
from skill2real_ros.perception.heaps.hand import pixels_of
from skill2real_ros.perception.heaps.picks import Picker
from skill2real_ros.perception.heaps.relief import CELL
from skill2real_ros.perception.sealing import Seat, seats, spread

_FOR_A_PIECE = 3
_LIP = 0.004  # metres behind its front, within which the cup may touch
_AMPLE = 0.008  # more than its diameter, of a flat spot
_ASKEW = 0.2  # radians by which a bellows may meet a surface
_SPINS = Rotation.from_euler("z", np.array([[0], [1], [-1], [2]]) * np.pi / 2).as_matrix()


def seals(picker: Picker, wanted: Array, diameter: float, most: int) -> list[tuple[Pick, Array]]:
    """The best first, each with the points of what it takes."""
    relief, pieces = picker.relief, picker.pieces
    exposure = 1 - 0.9 * np.minimum(1, 2 * pieces.covered)
    exposure *= 0.7 + 0.3 * pieces.tops / pieces.tops.max(initial=CELL)
    found: list[tuple[Pick, Array]] = []
    for label in sorted(set(pieces.labels[wanted].tolist()) - {0}, key=lambda n: -exposure[n]):
        if len(found) >= most:
            break
        own = wanted & (pieces.labels == label)
        cells = np.argwhere(own)
        flat = seats(np.column_stack([cells * CELL, relief.heights[own]]), diameter)
        fitted = (_fitted(picker, seat) for seat in spread(flat, diameter / 3, 4 * _FOR_A_PIECE))
        for (seat, tool, depth), _ in zip(filter(None, fitted), range(_FOR_A_PIECE), strict=False):
            lever = np.linalg.norm(seat.point[:2] - pieces.middles[label]) / pieces.radii[label]
            margin = 0.5 + 0.5 * min(1, (seat.width - diameter) / _AMPLE)
            score = exposure[label] * margin * max(0.3, 1 - lever) * (seat.normal @ -tool[:3, 2])
            pose, box = to_pose(relief.pose @ tool, picker.frame), relief.box(own)
            pick = Pick(pose, seat.width, diameter, depth, 0.0, float(score), box)
            found.append((pick, relief.at(cells)))
    return sorted(found, key=lambda pair: -pair[0].score)[:most]


def _fitted(picker: Picker, seat: Seat) -> tuple[Seat, Array, float] | None:
    """With the tool's pose, and the depth of the approach in which the hand may touch."""
    front, points = picker.hand.front(0.0), picker.around(seat.point, 0.04)
    for tool in _poses(seat, picker.closing @ picker.relief.pose[:3, :3]):
        local = (points - tool[:3, 3]) @ tool[:3, :3]
        local = local[local[:, 2] < -_LIP]
        pixels, depths = pixels_of(local), local[:, 2]
        if (front.tight.take(pixels) <= depths).all() and picker.can_reach(
            picker.relief.pose @ tool
        ):
            return seat, tool, float((front.roomy.take(pixels) - depths).max(initial=0)) + 0.006
    return None


def _poses(seat: Seat, across: Array) -> Iterator[Array]:
    """Square to the surface, and then as much nearer to upright as still seals."""
    square = seat.tool(across)[:3, :3]
    axis = np.cross(square[:, 2], [0, 0, -1.0])
    tilt = float(np.arcsin(min(1.0, float(np.linalg.norm(axis)))))
    turns = [square]
    if tilt:
        turns.append(
            Rotation.from_rotvec(axis / np.sin(tilt) * min(tilt, _ASKEW)).as_matrix() @ square
        )
    for turn in turns:
        for spin in _SPINS:
            yield rigid(turn @ spin, seat.point)
