"""Things too low to stand out, such as a card or a washer: by their colour, or from near."""

import cv2
import numpy as np

from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.perception.segmentation.ground import Ground
from skill2real_ros.perception.segmentation.shades import apart_from_shadow, contrast

_STRIDE = 8
_AROUND = 0.12  # radians over which the surface's colour is averaged
_CONTRAST, _PATTERNS = 0.14, 4.0  # the least, and times that of the surface's own pattern
_SHADOW = 0.6  # the logarithm of how much darker a shadow makes it
_NARROWEST, _LONGEST = 0.009, 0.4  # metres
_THINNEST = 0.0016
_SHARP = 0.55  # share of a thing's contrast that shows within two pixels of its outline
_PRECISE, _STEP = 0.001, 0.002  # the error of depth that shows a plate, and its least height
_SQUARE = np.ones((3, 3), np.uint8)


def flat_things(frame: Frame, ground: Ground, raised: Array, tints: Array) -> Array:
    """Patches with sharp outlines, unless depth is precise enough to show that they are print.

    The low parts of raised things, such as the floor of a bowl, are among them.
    """
    level = ~raised & (ground.heights > -5 * ground.errors - 0.003)
    found = np.zeros_like(level)
    low = level & (ground.heights > _THINNEST - 4 * ground.errors)
    if level[::_STRIDE, ::_STRIDE].sum() < 60 or not low.any():
        return found
    focal = frame.intrinsics[0, 0]
    usual, pattern = _usual(tints, level, _AROUND * focal / _STRIDE)
    unlike = apart_from_shadow(tints, usual, _SHADOW)
    odd = cv2.morphologyEx(
        np.uint8(low & (unlike > max(_CONTRAST, _PATTERNS * pattern))), cv2.MORPH_OPEN, _SQUARE
    )
    if not odd.any():
        return found
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(odd)
    for label in np.flatnonzero(boxes[1:count, 4] >= 20) + 1:
        left, top, width, height, _ = boxes[label]
        window = np.s_[max(0, top - 5) : top + height + 5, max(0, left - 5) : left + width + 5]
        own = labels[window] == label
        pixel = np.median(frame.depth[window][own]) / focal
        inward = cv2.distanceTransform(np.uint8(own), cv2.DIST_L2, 3)
        outward = cv2.distanceTransform(np.uint8(~own), cv2.DIST_L2, 3)
        ring = (outward > 1.5) & (outward < 3.5)
        bare, beside = ring & level[window], ring & raised[window]
        if 2 * inward.max() * pixel < _NARROWEST or max(width, height) * pixel > _LONGEST:
            continue
        if (bare | beside | np.isnan(frame.depth[window]))[ring].mean() < 0.85:
            continue  # the surface's edge
        shade = np.median(tints[window][own], axis=0)
        if beside.sum() > 0.1 * ring.sum():  # a thing's low part, or else its shadow or reflection
            is_thing = np.percentile(contrast(tints[window][beside], shade), 30) < 0.08
        else:
            is_thing = False
        if not is_thing and bare.sum() > 0.5 * ring.sum():
            edge = np.median(unlike[window][own & (inward < 3)])
            outside = np.percentile(unlike[window][bare], 75)
            is_thing = edge - outside > _SHARP * np.median(unlike[window][own])
        found[window] |= own & is_thing
    return found


def plates(frame: Frame, ground: Ground, raised: Array) -> Array:
    """Whatever its colour, what a near camera shows to step up from bare surface all around."""
    found, is_near = np.zeros_like(raised), ground.errors < _PRECISE
    if not is_near.any():
        return found
    heights = cv2.medianBlur(cv2.patchNaNs(ground.heights.astype(np.float32), 0), 5)
    if not ((heights > _THINNEST) & is_near & ~raised).any():
        return found
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(np.uint8(heights > _THINNEST))
    for label in np.flatnonzero(boxes[1:count, 4] >= 60) + 1:
        left, top, width, height, _ = boxes[label]
        window = np.s_[max(0, top - 5) : top + height + 5, max(0, left - 5) : left + width + 5]
        own = labels[window] == label
        if raised[window][own].mean() > 0.05 or is_near[window][own].mean() < 0.7:
            continue
        pixel = np.nanmedian(frame.depth[window][own]) / frame.intrinsics[0, 0]
        inward = cv2.distanceTransform(np.uint8(own), cv2.DIST_L2, 3)
        outward = cv2.distanceTransform(np.uint8(~own), cv2.DIST_L2, 3)
        if 2 * inward.max() * pixel < _NARROWEST * 0.7 or max(width, height) * pixel > _LONGEST / 2:
            continue
        edge, ring = heights[window][own & (inward < 4)], heights[window][~own & (outward < 4)]
        if np.median(edge) - np.median(ring) > _STEP and np.median(edge) > 1.15 * _STEP:
            found[window] |= own & ~raised[window] & (ground.heights[window] > 0)
    return found


def _usual(tints: Array, level: Array, reach: float) -> tuple[Array, float]:
    """The surface's shade at each pixel, and the contrast of its pattern."""
    some, on_it = tints[::_STRIDE, ::_STRIDE], level[::_STRIDE, ::_STRIDE]
    middle = np.median(some[on_it], axis=0)
    usual = np.broadcast_to(middle, some.shape)
    for _ in range(2):
        gaps = contrast(some, usual)
        weights = (on_it & (gaps < 3 * np.median(gaps[on_it]) + 0.03)).astype(np.float32)
        sums = cv2.GaussianBlur((some - middle) * weights[..., None], (0, 0), reach)
        usual = middle + sums / (cv2.GaussianBlur(weights, (0, 0), reach) + 0.01)[..., None]
    pattern = float(np.median(contrast(some, usual)[on_it]))
    return cv2.resize(usual, level.shape[::-1]), pattern
