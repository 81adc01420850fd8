"""Grasp candidates from above, from measured shape. Choosing among them is a skill's business."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import rigid, thin, to_pose
from skill2real_ros.core.hull import PlacedHull, clearance
from skill2real_ros.core.types import Grasp
from skill2real_ros.perception.measurement import bounding_box, opening

_DEPTHS = (0.008, 0.016, 0.024, 0.032, 0.044)  # metres of the tool point below the top
_TURNS = 12  # closing directions in half a circle
_PAD_HALF_WIDTH = 0.01
_FROM_EDGE = 0.012
_SLACK = 0.03  # how much wider than the thing the jaws open, if they can
_MIN_SLACK = 0.004
_SURFACE_GAP = 0.003
_LEDGE = 0.006
_UNSEEN_SUPPORT = 0.015
_BITE = 0.003  # of a thin thing's side that the fingertips cover, if its support allows
_THINNEST = 0.005  # of which they cover 2 mm
_FAR = 0.05  # clearances are capped here
_Kind = Literal["body", "rim", "edge"]


@dataclass(frozen=True)
class Hand:
    base_frame: str
    max_width: float
    hulls: Callable[[float], list[PlacedHull]]  # for a jaw width, in the tool's frame
    closing: Array  # of two opposite closing directions, the one nearer this is used


def propose_grasps(
    points: Array, others: Array, surface: float, hand: Hand, edges: bool = False
) -> list[Grasp]:
    """Every sampled grasp in which the open hand clears the thing itself and the surface."""
    box = bounding_box(points, surface)
    if box.top - surface < _THINNEST:
        return []
    center = np.array([box.center.x, box.center.y])
    others = others[np.linalg.norm(others[:, :2] - center, axis=1) < box.length / 2 + 0.2]
    sparse = thin(points, 0.005)
    fingertips, when_open = (
        max((hull.vertices @ pose[2, :3]).max() + pose[2, 3] for hull, pose in hand.hulls(jaws))
        for jaws in (0.0, hand.max_width)
    )
    # Fingers that advance as they close would bear on a foot that is too thin to be seen.
    ledge = min(fingertips - when_open, _LEDGE) if box.top - surface > 4 * _LEDGE else 0.0
    # A thing may rest on something too low or too clear to see, so trust its own base more.
    base = min(points[:, 2].min(), surface + _UNSEEN_SUPPORT)
    if box.top - surface < _UNSEEN_SUPPORT:  # the cameras show little but a thin thing's top
        base = min(base, max(surface, box.top - _BITE - _SURFACE_GAP))
    lowest = float(base + fingertips + _SURFACE_GAP + ledge)
    heights = sorted({max(box.top - depth, lowest) for depth in _DEPTHS})
    is_hollow = opening(points, surface) is not None

    grasps = []
    for height in heights:
        swept = points[points[:, 2] > height - fingertips, :2]
        for angle in box.yaw + np.arange(_TURNS) * np.pi / _TURNS:
            across = np.array([np.cos(angle), np.sin(angle)])
            across *= 1 if across @ hand.closing[:2] >= 0 else -1
            for kind, middle, width in _pinches(swept, across, is_hollow, edges):
                if width > hand.max_width - _MIN_SLACK:
                    continue
                down, y = np.array([0.0, 0.0, -1.0]), np.append(across, 0.0)
                tool = rigid(np.column_stack([np.cross(y, down), y, down]), [*middle, height])
                jaws = min(hand.max_width, width + _SLACK)
                hulls = [(hull, tool @ pose) for hull, pose in hand.hulls(jaws)]
                if clearance(hulls, sparse, 0.001) > 0:
                    room = clearance(hulls, others, _FAR)
                    pose = to_pose(tool, hand.base_frame)
                    grasps.append(Grasp(pose, kind, width, jaws, box.top - height, room))
    return grasps


def _pinches(
    outline: Array, across: Array, is_hollow: bool, edges: bool
) -> Iterator[tuple[_Kind, Array, float]]:
    """Middles and widths of what jaws closing along `across` would meet."""
    if not len(outline):
        return
    axes = np.array([across, [-across[1], across[0]]])
    lengthwise, sideways = axes @ outline.T
    low, high = sideways.min(), sideways.max()
    for side in (low + _FROM_EDGE, high - _FROM_EDGE) if edges else ((low + high) / 2,):
        spans = lengthwise[np.abs(sideways - side) < _PAD_HALF_WIDTH]
        if not len(spans):
            continue
        middle = (spans.min() + spans.max()) / 2
        parts: list[tuple[_Kind, Array]] = [("edge" if edges else "body", spans)]
        if is_hollow and not edges:
            parts += [("rim", spans[spans < middle]), ("rim", spans[spans > middle])]
        for kind, part in parts:
            if len(part):
                center = np.array([(part.min() + part.max()) / 2, side]) @ axes
                yield kind, center, float(np.ptp(part))
