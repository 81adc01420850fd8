"""Telling the work surface from what is on it, by height where that is sure and else by colour."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from skill2real_ros.config import Bounds
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.hull import PlacedHull
from skill2real_ros.perception.noise import EXACT, noise_of
from skill2real_ros.perception.segmentation.cloud import MIN_PIXELS, Cloud
from skill2real_ros.perception.segmentation.flat_things import flat_things, plates
from skill2real_ros.perception.segmentation.ground import Ground, fit_ground
from skill2real_ros.perception.segmentation.shades import apart_from_shadow, contrast, shades

_ROBOT_SKIN = 0.012  # points this near the robot's collision shapes are the robot
_RAISED = 0.005  # metres above the surface
_STEP = 0.015  # by which it cannot have risen since the look before
_STILL_SHOWN = 0.05  # if this share of the points still lies where it did
_LIKELY, _CERTAIN, _BARE = 2.7, 6.0, 1.0  # standard deviations of the surface's height
_PRECISE = 0.0004  # metres of noise at 1 m, below which depth needs no help from colour
_SWELLING = 0.013  # radians by which a stereo camera may widen a thing
_STEEP = 2.7  # the tangent of the angle past which a noisy camera's surface may be a veil
_SHADOW = 0.45  # the logarithm of how much darker a shadow makes the surface
_EDGE = 0.09  # contrast across an outline
_SQUARE = np.ones((3, 3), np.uint8)


def segment(
    frames: Mapping[str, Frame],
    workspace: Bounds,
    robot: Sequence[PlacedHull],
    earlier: float | None = None,
) -> Cloud:
    """`earlier` is the surface's height in the look before, if there was one."""
    low, high = np.array([workspace.low, workspace.high], float).tolist()
    clouds = [frame.points() for frame in frames.values()]
    insides = [
        cv2.inRange(p, tuple(low), tuple(high)).astype(bool) & (p[..., 2] < high[2]) for p in clouds
    ]
    heights = np.concatenate(
        [p[::2, ::2, 2][own[::2, ::2]] for p, own in zip(clouds, insides, strict=True)]
    )
    if len(heights) < MIN_PIXELS / 4:
        raise Skill2RealError(ErrorCode.NO_DEPTH, "no camera measures any depth in the workspace")
    surface, columns = _surface(heights, earlier), []
    for index, (frame, cloud, inside) in enumerate(
        zip(frames.values(), clouds, insides, strict=True)
    ):
        ground, tints = fit_ground(frame, cloud, inside, surface), shades(frame.color)
        noise = max(noise_of(frame), ground.noise)
        raised, fringe = _raised(frame, ground, tints)
        flat = flat_things(frame, ground, raised, tints) | plates(frame, ground, raised)
        pixels = np.flatnonzero(raised | flat)
        points = cloud.reshape(-1, 3).take(pixels, axis=0)
        errors = np.float32(noise) * frame.depth.ravel()[pixels] ** 2
        marks = flat.ravel()[pixels], (fringe | _veils(frame, noise)).ravel()[pixels]
        columns.append((points, np.full(len(pixels), index), pixels, errors, *marks))
    points, _, _, errors, *_ = fields = list(map(np.concatenate, zip(*columns, strict=True)))
    kept, skins = np.arange(len(points)), _ROBOT_SKIN + 2 * errors
    reach = float(skins.max(initial=0)) + 0.001
    for hull, pose in reversed(robot):  # the hand first: it fills much of the wrist image
        near, gaps = hull.near(pose, points, reach)
        if len(own := near[gaps < skins[kept[near]]]):
            rest = np.delete(np.arange(len(kept)), own)
            kept, points = kept[rest], points.take(rest, axis=0)
    return Cloud(surface, frames, *(own.take(kept, axis=0) for own in fields))


def _surface(heights: Array, earlier: float | None) -> float:
    """A raised top fills the image of a camera just above it, and must not be taken for it."""
    commonest = _commonest_height(heights)
    if earlier is None or commonest < earlier + _STEP:
        return commonest
    still = heights[np.abs(heights - earlier) < _STEP]
    return _commonest_height(still) if len(still) > _STILL_SHOWN * len(heights) else commonest


def _commonest_height(heights: Array) -> float:
    bins = ((heights - heights.min()) / 0.004).astype(int)
    return float(np.median(heights[np.abs(bins - np.bincount(bins).argmax()) <= 1]))


def _raised(frame: Frame, ground: Ground, tints: Array) -> tuple[Array, Array]:
    """What stands on the surface, and the fringe of that which has the surface's colour.

    Between what is surely raised and what is surely bare, the outline follows the colours.
    """
    heights, errors = ground.heights, ground.errors
    likely = heights > np.maximum(_RAISED, _LIKELY * errors)
    if not likely.any() or ground.noise < _PRECISE:
        return likely, np.zeros_like(likely)
    swelling = round(_SWELLING * frame.intrinsics[0, 0])
    near = _grown(likely, 3) | (_grown(likely, swelling) & (heights > _BARE * errors))
    beside = _mean_of(tints, ~near & (np.abs(heights) < 3 * errors + _RAISED), 8 * swelling)
    colored = apart_from_shadow(tints, beside, _SHADOW) > _EDGE
    inward = cv2.distanceTransform(np.uint8(likely | np.isnan(frame.depth)), cv2.DIST_L1, 3)
    doubtful = likely & ~colored & (inward <= swelling)
    fringe = doubtful & _grown(cv2.erode(np.uint8(likely & colored), _SQUARE), swelling)
    markers = np.where(near, np.int32(0), np.int32(1))
    markers[likely & ~fringe & (~doubtful | (inward > 1))] = 2
    flooded = cv2.watershed(cv2.GaussianBlur(frame.color, (3, 3), 0), markers)
    # Where no edge stopped the flood, it took bare table.
    raised = np.where(likely, flooded != 1, (flooded == 2) & colored & (heights > -errors))
    certain = heights > np.maximum(_RAISED + 2 * errors, _CERTAIN * errors)
    unlike = contrast(tints[raised], beside[raised], 0.4) > _EDGE
    count, labels = cv2.connectedComponents(np.uint8(raised))
    sizes, sure, seen = (
        np.bincount(labels[raised], m, count) for m in (None, certain[raised], unlike)
    )
    return raised & ((sure > 0.15 * sizes) | (seen > 0.6 * sizes))[labels], fringe


def _veils(frame: Frame, noise: float) -> Array:
    """Pixels on the ramps that a real camera makes of jumps in depth."""
    if noise < EXACT:
        return np.zeros(frame.depth.shape, bool)
    depth, veils = frame.depth, np.zeros(frame.depth.shape, bool)
    most = depth * np.float32(_STEEP / frame.intrinsics[0, 0])
    for lines, limits, found in ((depth, most, veils), (depth.T, most.T, veils.T)):
        steps = np.diff(lines, axis=0)
        found[1:-1] |= (np.minimum(steps[1:], steps[:-1]) > limits[1:-1]) | (
            np.maximum(steps[1:], steps[:-1]) < -limits[1:-1]
        )
    return veils


def _grown(mask: Array, pixels: int) -> Array:
    return cv2.dilate(np.uint8(mask), _SQUARE, iterations=pixels).astype(bool)


def _mean_of(image: Array, where: Array, reach: int) -> Array:
    """Around each pixel, over some of them. Far from those, it is their median."""
    some, known, size = image[::4, ::4], where[::4, ::4], (reach // 2 | 1,) * 2
    usual = np.median(some[known][::4], axis=0) if known.any() else np.zeros(3, np.float32)
    weights = known.astype(np.float32)
    sums, total = cv2.blur((some - usual) * weights[..., None], size), cv2.blur(weights, size)
    return cv2.resize(usual + sums / (total[..., None] + 0.01), where.shape[::-1])
