"""A program for a mechanism: touches, each with its moves. Any source may seed the search with one.

`Touch` and `Move` are the very classes that the written skill uses.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import inverse, rigid, to_array, to_vec3
from skill2real_ros.core.types import Part, Vec3
from skill2real_ros.learning.invention.work_link import Move, Touch

__all__ = ["STILL", "Move", "Program", "Touch", "frame_of", "move_through", "touch_at"]
Program = list[Touch]
STILL = Vec3(0.0, 0.0, 0.0)
_STRAIGHT = 0.25  # radians by which a path may bend and be taken for a line
_TIGHT = 0.08  # metres of radius
_SHORT = 0.03  # metres; no bend is measured on less


def frame_of(link: Part) -> Array:
    x, z = to_array(link.facing), to_array(link.axis)
    return rigid(np.column_stack([x, np.cross(z, x), z]), to_array(link.pivot))


def touch_at(
    fixture: str, link: Part, tool: Array, opening: float, moves: Sequence[Move] = ()
) -> Touch:
    """`tool` is the hand's pose in the base frame, and `link` is as it was seen beforehand."""
    _, closing, approach, at = map(to_vec3, (inverse(frame_of(link)) @ tool)[:3].T)
    return Touch(fixture, link.name, at, approach, closing, opening, list(moves))


def move_through(link: Part, poses: Array) -> Move:
    """The line, arc or twist that fits the tool's own path: (n, 4, 4), in the base frame."""
    path, to_link = poses[:, :3, 3], frame_of(link)[:3, :3].T
    gone = np.append(0, np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1)))
    turns = Rotation.from_matrix(poses[1:, :3, :3] @ poses[:-1, :3, :3].swapaxes(1, 2))
    turn = turns.as_rotvec().sum(axis=0)
    a, b, c = (path[np.searchsorted(gone, share * gone[-1])] for share in (0.2, 0.6, 1.0))
    normal = np.cross(b - a, c - b)
    bend = np.arctan2(np.linalg.norm(normal), (b - a) @ (c - b)) / 0.4  # over the whole path
    if _TIGHT * np.linalg.norm(turn) > gone[-1]:  # the hand's own turn says more than its path
        bend, normal = np.linalg.norm(turn), turn
    elif bend < _STRAIGHT or gone[-1] < _SHORT:
        return Move(to_vec3(to_link @ (path[-1] - path[0])), STILL)
    turn = normal / np.linalg.norm(normal) * bend
    travel = Rotation.from_rotvec(-0.4 * turn).apply(b - a) / (0.4 * np.sinc(0.2 * bend / np.pi))
    return Move(to_vec3(to_link @ travel), to_vec3(to_link @ turn))


def scaled(move: Move, share: float) -> Move:
    return replace(move, travel=move.travel * share, turn=move.turn * share)


def with_move(touch: Touch, move: Move) -> Touch:
    return replace(touch, moves=[*touch.moves, move])


def with_last_scaled(touch: Touch, share: float) -> Touch:
    return replace(touch, moves=[*touch.moves[:-1], scaled(touch.moves[-1], share)])


def rounded(touch: Touch) -> Touch:
    """As it is written, so that what was rehearsed is what runs."""

    def short(vector: Vec3, digits: int) -> Vec3:
        return to_vec3(to_array(vector).round(digits) + 0.0)

    moves = [replace(m, travel=short(m.travel, 4), turn=short(m.turn, 2)) for m in touch.moves]
    hand = short(touch.at, 3), short(touch.approach, 2), short(touch.closing, 2)
    return Touch(touch.fixture, touch.link, *hand, round(float(touch.opening), 3), moves)


def touches_in(code: str) -> Iterator[Touch]:
    """Those that a skill spells out in plain numbers."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "Touch":
            try:
                yield _value(node)
            except (KeyError, TypeError, ValueError):
                continue


def _value(node: ast.expr) -> Any:
    if isinstance(node, ast.List):
        return list(map(_value, node.elts))
    if not isinstance(node, ast.Call):
        return ast.literal_eval(node)
    kind = {"Touch": Touch, "Move": Move, "Vec3": Vec3}[ast.unparse(node.func)]
    return kind(*map(_value, node.args), **{str(k.arg): _value(k.value) for k in node.keywords})
