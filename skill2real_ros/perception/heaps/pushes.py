"""Dragging a thing by its top, which works where no finger fits between it and a wall."""

from itertools import product

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import rigid, to_pose, to_vec3
from skill2real_ros.core.types import Push
from skill2real_ros.perception.heaps.hand import pixels_of
from skill2real_ros.perception.heaps.picks import Picker
from skill2real_ros.perception.heaps.relief import CELL

_STROKE = 0.05  # metres
_ABOVE = 0.004  # the thing, where the stroke starts
_WAYS = np.array([(np.cos(a), np.sin(a), 0) for a in np.arange(12) * np.pi / 6])
_LEANS = (0.0, 0.3, 0.55, 0.8)
_OPEN = 0.06  # metres from walls, beyond which a spot is as good as any
_MOST_PIECES = 4


def pushes(picker: Picker, wanted: Array, most: int) -> list[Push]:
    """Toward open floor: the best way for each of the highest pieces, and then the next best."""
    relief, pieces = picker.relief, picker.pieces
    room = cv2.distanceTransform(relief.room.astype(np.uint8), cv2.DIST_L2, 3) * CELL
    labels = sorted(set(pieces.labels[wanted].tolist()) - {0}, key=lambda n: -pieces.tops[n])
    ranked = []
    for order, label in enumerate(labels[:_MOST_PIECES]):
        own = pieces.labels == label
        crowding = cv2.blur(np.where(own, 0, relief.heights * relief.loose), (15, 15))
        worth = np.minimum(room, _OPEN) + 0.1 * room - 3 * crowding
        cells = np.argwhere(own & (relief.heights > pieces.tops[label] - 0.002))
        offsets = np.linalg.norm(cells * CELL - pieces.middles[label], axis=1)
        spots = cells[[offsets.argmin(), (room[tuple(cells.T)] - 0.5 * offsets).argmax()]]
        ends = np.rint(spots[0] + _WAYS[:, :2] * _STROKE / CELL).astype(int)
        best = np.argsort(-worth[tuple(ends.T)], kind="stable")[[0, 2, 1]]
        for rank, way in enumerate(_WAYS[best[relief.room[tuple(ends[best].T)]]]):
            ranked.append((rank, order, spots, way))
    found: list[Push] = []
    for _, _, spots, way in sorted(ranked, key=lambda own: own[:2]):
        fitted = (_fitted(picker, spot, way) for spot in spots)
        if len(found) < most and (push := next(filter(None, fitted), None)):
            found.append(push)
    return found


def _fitted(picker: Picker, cell: Array, way: Array) -> Push | None:
    """The hand leans the way that it is to go, and so away from what the thing lies against."""
    relief, front = picker.relief, picker.hand.front(0.0)
    spot = np.append(cell * CELL, relief.heights[tuple(cell)] + _ABOVE)
    points, across = picker.around(spot, 0.04), np.cross([0, 0, 1], way)
    for lean, spin in product(_LEANS, (0, np.pi / 2, np.pi / 4, -np.pi / 4)):
        down = np.column_stack([-way, across, [0, 0, -1]])
        turn = Rotation.from_rotvec(across * lean).as_matrix() @ down
        turn = turn @ Rotation.from_euler("z", spin).as_matrix()
        tips = front.tips @ turn.T
        lowest = tips[tips[:, 2] < tips[:, 2].min() + 0.001].mean(axis=0)
        for tool in picker.ways_round(rigid(turn, spot - lowest)):
            start, end = ((points - tool[:3, 3] - way * s) @ tool[:3, :3] for s in (0, _STROKE))
            end = end[end[:, 2] < front.tip - 0.03]  # the fingertips may stir
            if any((front.tight.flat[pixels_of(own)] > own[:, 2]).any() for own in (start, end)):
                continue
            if picker.can_reach(pose := relief.pose @ tool):
                overlap = (front.roomy.flat[pixels_of(start)] - start[:, 2]).max(initial=0)
                shift = to_vec3(relief.pose[:3, :3] @ way * _STROKE)
                return Push(to_pose(pose, picker.frame), shift, float(overlap) + 0.006)
    return None
