"""Every level line along which two pads could close on something, found for all heights at once."""

from typing import NamedTuple

import cv2
import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.perception.heaps.pieces import Pieces
from skill2real_ros.perception.heaps.relief import CELL, PRECISE, Relief

TOUCH_LEVEL = 0.0007  # metres between the fingertips and a floor that they have felt for
_SEEN_LEVEL = 0.003  # and one that was only seen
_THIN = 0.009  # things lower than this are worth feeling for
_LEVEL_STEP = 0.004
_TURNS = 18  # in half a circle
_STRIDE = 2  # cells between lines
_BORDER = 12  # cells
_FIRM = 0.008  # metres of a side that the pads should cover
_LEAST_PLAY = 0.004
_BLADE = 0.0115  # as seen; on less, the jaws may read as shut
_ACROSS_TWO = 0.25  # the worth of a line whose ends are on different pieces


class Pinch(NamedTuple):
    """In the relief's frame."""

    score: float
    x: float
    y: float
    level: float  # of the fingertips
    angle: float  # of the line
    width: float
    top: float
    piece: float


def pinches(
    relief: Relief, pieces: Pieces, wanted: Array, pad: tuple[float, float], max_width: float
) -> list[Pinch]:
    """On the `wanted` cells, the best first. `pad` is a fingertip's breadth and thickness."""
    cells = np.argwhere(wanted)
    if not len(cells):
        return []
    middle = (cells.min(axis=0) + cells.max(axis=0)) / 2
    highest = float(relief.heights[wanted].max())
    step = max(_LEVEL_STEP, highest / 25)
    levels = np.append(TOUCH_LEVEL, np.arange(_SEEN_LEVEL, highest - 0.003, step))
    errors = np.nan_to_num(relief.errors, posinf=2 * PRECISE)
    layers = np.dstack([relief.heights, pieces.labels, wanted, errors]).astype(np.float32)
    found = []
    for angle in np.arange(_TURNS) * np.pi / _TURNS:
        along = np.array([np.cos(angle), np.sin(angle)])
        axes = np.array([[-along[1], along[0]], along])  # of the rows and columns when turned
        spread = (cells[:: max(1, len(cells) // 2000)] - middle) @ axes.T
        low = spread.min(axis=0) - _BORDER
        rows, columns = (spread.max(axis=0) + _BORDER - low).astype(int)
        origin = middle + low @ axes
        turned = cv2.warpAffine(
            layers,
            np.column_stack([axes[1], axes[0], origin])[::-1].copy(),
            (int(columns), int(rows)),
            flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP,
        )
        score, row, column, level, width, top, piece = _lines(turned, levels, pad, max_width)
        at = (origin + np.column_stack([row, column]) @ axes) * CELL
        piece = piece.astype(int)
        lever = np.abs((at - pieces.middles[piece]) @ axes[0])
        score *= 0.25 + 0.75 * np.exp(-((lever / (0.006 + 0.25 * pieces.radii[piece])) ** 2))
        score *= (1 - 0.9 * np.minimum(1, 2 * pieces.covered[piece])) * (0.7 + 0.3 * top / highest)
        found.append(np.column_stack([score, at, level, 0 * level + angle, width, top, piece]))
    rated = np.vstack(found)
    return [Pinch(*own) for own in rated[np.argsort(-rated[:, 0], kind="stable")[:4000]].tolist()]


def _lines(turned: Array, levels: Array, pad: tuple[float, float], max_width: float) -> list[Array]:
    """The runs of each row that rise above a level, with room for a finger at both ends."""
    heights, labels, wanted, errors = (np.ascontiguousarray(turned[..., n]) for n in range(4))
    half, finger = round(pad[0] / 2 / CELL), int(np.ceil(pad[1] / CELL))
    breadth = np.ones((2 * half + 1, 1))
    margin = half + 3
    rows = np.arange(margin, len(heights) - margin, _STRIDE)
    swept = cv2.dilate(heights, breadth)[rows]
    swept[:, [0, -1]] = 0
    edges = np.diff(swept > levels[:, None, None], axis=2)
    step, line, column = np.unravel_index(np.flatnonzero(edges), edges.shape)
    step, line, first, last = step[::2], line[::2], column[::2] + 1, column[1::2]
    is_next = (step[1:] == step[:-1]) & (line[1:] == line[:-1])
    gaps = np.concatenate([[99], np.where(is_next, first[1:] - last[:-1] - 1, 99), [99]])
    room = np.minimum(gaps[:-1], gaps[1:])[: len(first)]
    width = (last - first + 0.3) * CELL  # the cells at its ends are only partly covered
    kept = (room > finger) & (width < max_width - _LEAST_PLAY) & (last > first)
    kept &= (first > finger) & (last < heights.shape[1] - finger - 1)
    row, level, first, last, room, width = (
        own[kept] for own in (rows[line], levels[step], first, last, room, width)
    )
    is_wanted = wanted[row[:, None], np.linspace(first, last, 7).T.astype(int)].any(axis=1)
    row, level, first, last, room, width = (
        own[is_wanted] for own in (row, level, first, last, room, width)
    )

    across, each = row[:, None] + np.arange(-half, half + 1), np.arange(len(row))
    top = heights[row[:, None], np.linspace(first, last, 9).T.astype(int)].max(axis=1)
    spans, bites, owners, score = [], [], [], np.ones(len(row))
    for end, way in ((first, 1), (last, -1)):
        outer, inner = (heights[across, (end + way * n)[:, None]] - level[:, None] for n in (0, 1))
        touches = (outer > 0) | (inner > 0)
        spans.append((touches.argmax(axis=1), 2 * half - touches[:, ::-1].argmax(axis=1)))
        bites.append(np.maximum(outer, 0.7 * inner).max(axis=1))
        best = across[each, np.maximum(outer, inner).argmax(axis=1)]
        owners.append(labels[best, end + way])
        # A side that goes on outward past the pad's edge is aslant.
        beyond = heights[row[:, None] + [-half - 3, half + 3], (end - way)[:, None]]
        is_aslant = (beyond > level[:, None]).any(axis=1) & ~touches[:, half]
        score *= np.where(is_aslant, 0.6, 1) * np.sqrt(touches.mean(axis=1).clip(0.1, 0.9) / 0.9)
        score *= (wanted[best, end] + wanted[best, end + way]) > 0
    (low_a, high_a), (low_b, high_b) = spans
    offset = np.maximum(0, np.maximum(low_a, low_b) - np.minimum(high_a, high_b) + 1) * CELL
    score *= np.exp(-((offset / (0.2 * width + CELL)) ** 2))
    rise = top - level
    firmness = np.minimum(*bites) / np.minimum(_FIRM, 0.6 * top + 1e-6)
    score *= firmness.clip(0, 1) ** 1.5
    # Deep enough to pass the middle of what is round, and no deeper than need be.
    enough = np.minimum(np.maximum(0.012, 0.55 * width), 0.75 * top + 1e-6)
    score *= (rise / enough).clip(0, 1) * (1 - 4 * np.maximum(0, rise - enough).clip(0, 0.1))
    score *= np.where(owners[0] == owners[1], 1, _ACROSS_TWO) * (
        0.7 + 0.1 * (room - finger).clip(0, 3)
    )
    score *= np.where(width < _BLADE, 0.25, 1 - 0.3 * (width / max_width) ** 2)
    score *= np.where(errors[row, (first + last) // 2] > 2 * PRECISE, 0.5, 1)
    score *= np.where(level < _SEEN_LEVEL, 0.9 * (top < _THIN), 1)
    piece = np.where(bites[0] > bites[1], *owners)
    good = score > 0.02
    return [own[good] for own in (score, row, (first + last) / 2, level, width, top, piece)]
