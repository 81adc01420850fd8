"""The ways in which a part can rest on a level surface, and what it then shows a pocket or jaws."""

from functools import lru_cache

import cv2
import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import box_faces, rigid, to_array, to_vec3
from skill2real_ros.core.types import Box, Pinch, Stance
from skill2real_ros.perception.registration.surfaces import PartSurface

_UP = np.array([0.0, 0.0, 1.0])
_MOST = 8
_NUDGE = 0.13  # radians; a stance is stable if tipping it this far lifts it
_ROLLS = 0.003  # share of its height by which the middle of a rolling part may sink
_APART = np.cos(0.35)
_LEVEL = np.cos(0.2)  # a part that leans less is measured as if it did not
_TOUCHES = 0.0008  # metres from the floor
_ABOVE_THE_RIM, _PAD = 0.003, 0.008  # where fingertips end, and how much they want to hold
_FINGERS = 0.03  # of a tall part that they take in
_EVEN = 0.8  # share of an outline that is left a little higher up
_ROUND = 1.04  # widest to narrowest
_STEPS = 180  # directions in half a turn


def stances(surface: PartSurface, pose: Array, fit: float, depth: float) -> list[Stance]:
    """Of a part whose surface has `pose`, and of which `depth` is to be sunk."""
    turn, origin = pose[:3, :3], pose[:3, 3]
    found = []
    for alike in _downs(surface):
        down = alike[(alike @ turn[2]).argmin()]
        tilt = float(np.arccos(np.clip(-alike[:, 2].min(), -1, 1)))
        found.append(_stance(surface, turn, origin, down, depth, tilt, fit))
    return sorted(found, key=lambda stance: stance.down.z)


def stances_of_box(box: Box, is_round: bool, depth: float) -> list[Stance]:
    """Of a thing with no taught shape, which is taken to fill its box."""
    size = np.round([box.length, box.width, box.top - box.bottom], 3).clip(0.002)
    pose = rigid(Rotation.from_euler("z", box.yaw).as_matrix(), to_array(box.center))
    return stances(_plain(*size, is_round), pose, 0.0, depth)


def images(down: Array, symmetries: list[tuple[Array, int]], steps: int = 24) -> Array:
    """The directions to which its symmetries take one. A full turn is taken in `steps`."""
    found = down[None]
    for axis, order in symmetries[:4]:
        turns = np.linspace(0, 2 * np.pi, order or steps, endpoint=False)
        found = np.vstack([Rotation.from_rotvec(axis * turn).apply(found) for turn in turns])
    return found


@lru_cache(maxsize=32)
def _plain(length: float, width: float, height: float, is_round: bool) -> PartSurface:
    half = np.array([length, width, height]) / 2
    points = box_faces(-half, half, half.max() / 12)
    normals = np.sign(points) * np.eye(3)[(np.abs(points) / half).argmax(axis=1)]
    if is_round:
        reach = np.linalg.norm(points[:, :2], axis=1, keepdims=True) + 1e-9
        outward = points[:, :2] / reach
        points[:, :2] = outward * half[1] * (np.abs(points) / half)[:, :2].max(1, keepdims=True)
        normals[:, :2] = outward * (normals[:, 2:] == 0)
    order = np.random.default_rng(0).permutation(len(points))
    return PartSurface(points[order], normals[order], exact=False)


@lru_cache(maxsize=256)
def _downs(surface: PartSurface) -> list[Array]:
    """For each stance, the directions in the part's frame that look alike when they point down."""
    hull = ConvexHull(surface.points)
    corners, facets = surface.points[hull.vertices], hull.equations
    tried = [-_UP, *surface.faces, *np.eye(3), *-np.eye(3)]
    if surface.exact:  # it may also lean on two edges
        tried += [*facets[np.argsort(-facets[:, 3])][:1500, :3]]
    downs: list[Array] = []
    for down in tried:
        is_new = all((alike @ down).max() < _APART for alike in downs)
        if is_new and len(downs) < _MOST and (not downs or _is_stable(down, corners)):
            downs.append(images(down, surface.symmetries, 360))
    return downs


def _is_stable(down: Array, corners: Array) -> bool:
    first = np.cross(down, np.eye(3)[np.abs(down).argmin()])
    first /= np.linalg.norm(first)
    around = np.linspace(0, 2 * np.pi, 16, endpoint=False)[:, None]
    tips = np.cos(around) * first + np.sin(around) * np.cross(down, first)
    tipped = np.cos(_NUDGE) * down + np.sin(_NUDGE) * tips
    return bool((tipped @ corners.T).max(axis=1).min() > (1 - _ROLLS) * (corners @ down).max())


def _stance(
    surface: PartSurface,
    turn: Array,
    origin: Array,
    down: Array,
    depth: float,
    tilt: float,
    fit: float,
) -> Stance:
    seen = turn @ down
    levelled = Rotation.align_vectors([-_UP], [seen])[0].as_matrix()
    points = surface.points @ (levelled @ turn).T
    floor = points[:, 2].min()
    flat, heights = points[:, :2].astype(np.float32), points[:, 2] - floor
    back = np.eye(3) if -seen[2] > _LEVEL else levelled.T  # to the part as it lies

    sunk = flat[heights <= max(depth, _TOUCHES)] if depth else flat
    middle, (length, width), degrees = cv2.minAreaRect(sunk)
    if width > length:
        length, width, degrees = width, length, degrees + 90
    orders = [n for axis, n in surface.symmetries if abs(axis @ down) > _LEVEL]
    if [n for _, n in surface.symmetries] == [0, 2] and not orders:  # one flip stands for all
        orders = [2]
    order, yaw = orders[0] if orders else 1, np.radians(degrees)
    center, radius = cv2.minEnclosingCircle(sunk)
    middle = middle if order == 1 else center
    height = float(heights.max())
    level = _level(flat, heights, depth)
    pinches = [
        Pinch(to_vec3(origin + back @ [*at, floor + level]), to_vec3(back @ [*way, 0]), across)
        for at, way, across in _pinches(flat[heights >= level], yaw if order else 0.0)
    ]
    return Stance(
        down=to_vec3(seen),
        along=to_vec3(back @ [np.cos(yaw), np.sin(yaw), 0]),
        base=to_vec3(origin + back @ [*middle, floor]),
        length=length,
        width=width,
        diameter=2 * radius,
        bore=_bore(flat, middle, surface.spacing),
        height=height,
        foot=cv2.contourArea(cv2.convexHull(flat[heights <= _TOUCHES])),
        tilt=tilt,
        order=order,
        pinches=pinches,
        fit=fit,
    )


def _level(flat: Array, heights: Array, depth: float) -> float:
    """Where fingertips should end: above the rim if enough is left to hold, and not at a step."""

    def area(above: float) -> float:
        points = flat[heights >= min(above, top - _TOUCHES)]
        return cv2.contourArea(cv2.convexHull(points))

    top = float(heights.max())
    clear = max(depth + _ABOVE_THE_RIM, top - _FINGERS)
    levels = [own for own in (clear, clear + 0.003) if depth and own + _PAD < top]
    levels += [depth + _ABOVE_THE_RIM / 2] * (0 < depth < top - _PAD / 2 - _ABOVE_THE_RIM / 2)
    levels += [max(share * top, top - _FINGERS) for share in (0.4, 0.25, 0.55)]
    return next((z for z in levels if area(z + 0.004) > _EVEN * area(z - 0.002)), levels[0])


def _bore(flat: Array, middle: tuple[float, float], spacing: float) -> float:
    free = 2 * float(np.linalg.norm(flat - middle, axis=1).min())
    return free if free > 2 * spacing else 0.0


def _pinches(flat: Array, yaw: float) -> list[tuple[Array, Array, float]]:
    """Closing jaws turn an outline until its width is least nearby."""
    outline = cv2.convexHull(flat)[:, 0].astype(float)
    angles = yaw + np.arange(_STEPS) * np.pi / _STEPS
    ways = np.column_stack([np.cos(angles), np.sin(angles)])
    lows, highs = (ways @ outline.T).min(axis=1), (ways @ outline.T).max(axis=1)
    widths, middles, quarter = highs - lows, (highs + lows) / 2, _STEPS // 2
    nearby = np.min([np.roll(widths, shift) for shift in range(-12, 13)], axis=0)
    least = (
        [0, quarter]
        if widths.max() < _ROUND * widths.min()
        else [*np.flatnonzero(widths <= nearby)]
    )
    found = []
    for n in sorted(least, key=lambda n: widths[n])[:4]:
        other = (n + quarter) % _STEPS
        found.append(
            (ways[n] * middles[n] + ways[other] * middles[other], ways[n], float(widths[n]))
        )
    return found
