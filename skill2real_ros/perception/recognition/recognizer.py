"""The seam of recognition: from a thing to its name, with a score, or to "unknown".

Objects that have only crops, as a benchmark's have, are named here by features, colour and size.
Those that `teach` made are left to `TaughtParts`.
"""

import io
from collections.abc import Container, Sequence
from pathlib import Path

import cv2
import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import sha256
from skill2real_ros.core.types import Box
from skill2real_ros.perception.recognition import dinov2, networks, taught_parts
from skill2real_ros.perception.recognition.catalogue import Catalogue
from skill2real_ros.perception.recognition.crops import crops_of
from skill2real_ros.perception.recognition.template_matching import TemplateMatcher

__all__ = ["Recognizer", "crops_of", "describe", "is_prepared", "size_of"]
_DESCRIPTOR_VERSION = 2  # part of the cache key
_NOISE_ALLOWANCE = 0.05  # likeness that noise and ragged outlines cost every object
_MATCHES = 3
_COLOR_SHARE = 0.4
_SIZE_WEIGHT = 0.2
_FALLEN = (0.0, 0.1, 0.1)  # added to the misfit of each way to lie
_MIN_SCORE = 0.8
_MIN_IF_ALONE = 0.73  # where no other object comes near
_MIN_IF_EXPECTED = 0.3
_TIE, _SIZE_IN_A_TIE = 0.02, 0.5  # in poor light, size may be all that differs
_PLAIN = 0.88  # the score with which one view, and a lead, make the others needless
_AS_TAUGHT = 1.12  # times brighter or darker, within which one view of each thing will do
_LEAD = 0.08  # by which one object is clearly liker than another


class Recognizer:
    def __init__(self, catalogue: Catalogue) -> None:
        if catalogue.pictured:
            dinov2.session()
        self.noisy = False  # of the images that it is being shown
        self.sizes = {name: item.size for name, item in catalogue.items.items()}
        self.plans = TemplateMatcher(catalogue.plans)
        self.parts = taught_parts.TaughtParts(catalogue, self.plans)
        self._by_crops = [name for name in catalogue.pictured if name not in catalogue.plans]
        self._sizes = np.array([_ways_to_lie(*catalogue.items[n].size) for n in self._by_crops])
        described = [_described(catalogue, name) for name in self._by_crops]
        self._starts = np.cumsum([0, *map(len, described[:-1])])
        rows = np.vstack(described or [np.empty((0, 1))])
        self._taught, self._brightness = rows[:, :-1].astype(np.float32), rows[:, -1].copy()

    @property
    def reads_crops(self) -> bool:
        return bool(self._by_crops)

    def exposure(self, things: Sequence[Sequence[Array]]) -> float:
        """How much brighter things are than when they were taught, given the crops of each."""
        rough = self._exposure([crop for crops in things for crop in crops[:1]])
        if 1 / _AS_TAUGHT < rough < _AS_TAUGHT:
            return rough
        return self._exposure([crop for crops in things for crop in crops])

    def _exposure(self, crops: Sequence[Array]) -> float:
        """Going by their likest views."""
        if not crops:
            return 1.0
        features = slice(dinov2.WIDTH)
        likeness = describe(crops)[:, features] @ self._taught[:, features].T
        taught = self._brightness[np.argsort(-likeness, axis=1)[:, :_MATCHES]]
        seen = np.array(list(map(_brightness, crops)))[:, None]
        return float(np.median(seen / taught))

    def name(
        self, crops: Sequence[Array], box: Box, expected: str = "", thorough: bool = False
    ) -> tuple[str, float]:
        """The likest object and its score. The name is empty if nothing is like enough.

        Much less is asked of the object that is `expected` there, having been seen or put there.
        To compare one score with another, be `thorough`.
        """
        if not self.reads_crops:
            return "", 0.0
        plain = {} if thorough else self.plain_scores(crops, box, [expected] if expected else None)
        scores = plain or self.scores(crops, box)
        tied = [name for name, score in scores.items() if score > max(scores.values()) - _TIE]
        misfits = dict(zip(self._by_crops, self._misfits(box), strict=True))
        name = max(tied, key=lambda own: scores[own] - _SIZE_IN_A_TIE * misfits[own])
        is_other = scores[name] >= max(_MIN_SCORE, scores.get(expected, 0.0) + _LEAD)
        if expected in scores and scores[expected] >= _MIN_IF_EXPECTED and not is_other:
            return expected, scores[expected]
        is_alone = sum(score > scores[name] - _LEAD for score in scores.values()) == 1
        is_like = scores[name] >= (_MIN_IF_ALONE if is_alone else _MIN_SCORE)
        return name if is_like else "", scores[name]

    def plain_scores(
        self, crops: Sequence[Array], box: Box, among: Container[str] | None = None
    ) -> dict[str, float]:
        """By the best view alone, if that leaves no doubt that it is one of some objects."""
        scores = self.scores(crops[:1], box)
        best = max(scores, key=scores.__getitem__)
        is_alone = sum(score > scores[best] - _LEAD for score in scores.values()) == 1
        is_plain = is_alone and scores[best] >= _PLAIN and not self.noisy
        return scores if is_plain and (among is None or best in among) else {}

    def scores(self, crops: Sequence[Array], box: Box) -> dict[str, float]:
        if not crops:
            return dict.fromkeys(self._by_crops, 0.0)
        likeness = np.maximum.reduceat(describe(crops) @ self._taught.T, self._starts, axis=1)
        scores = likeness.mean(axis=0) - _SIZE_WEIGHT * self._misfits(box)
        scores += _NOISE_ALLOWANCE * self.noisy
        return dict(zip(self._by_crops, scores.tolist(), strict=True))

    def _misfits(self, box: Box) -> Array:
        """Hidden parts make a thing look smaller, never larger, so that counts for less."""
        misfit = np.log((np.array(size_of(box)) + 0.01) / (self._sizes + 0.01))
        return (np.maximum(misfit, -0.5 * misfit).mean(axis=2) + _FALLEN).min(axis=1)


def _ways_to_lie(length: float, width: float, height: float) -> list[tuple[float, ...]]:
    """Its size as it was taught, on its side and on its end."""
    sides = [(length, width, height), (length, height, width), (width, height, length)]
    return [(max(a, b), min(a, b), up) for a, b, up in sides]


def size_of(box: Box) -> tuple[float, float, float]:
    return box.length, box.width, box.top - box.bottom


def is_prepared(catalogue: Catalogue) -> bool:
    return all(
        (taught_parts.cache_path if name in catalogue.plans else _cache_path)(image).exists()
        for name, image in catalogue.images.items()
        if name in catalogue.pictured
    )


def _cache_path(image: bytes) -> Path:
    return networks.cache_path(f"descriptors-{_DESCRIPTOR_VERSION}") / f"{sha256(image)[:24]}.npy"


def _described(catalogue: Catalogue, name: str) -> Array:
    """For each of an object's crops, its descriptor and then its brightness. One takes 40 ms."""

    def make() -> bytes:
        crops = catalogue.crops(name)
        rows = np.column_stack([describe(crops), list(map(_brightness, crops))])
        np.save(content := io.BytesIO(), rows)
        return content.getvalue()

    return np.load(networks.cached(_cache_path(catalogue.images[name]), make))


def describe(crops: Sequence[Array]) -> Array:
    """Unit vectors whose dot product blends the likeness of features and of colours."""
    masks = [crop[..., 3:] > 127 for crop in crops]
    images = [np.where(mask, crop[..., :3], 127) for crop, mask in zip(crops, masks, strict=True)]
    colors = [_colors(image, mask) for image, mask in zip(images, masks, strict=True)]
    parts = [(dinov2.embed(images), 1 - _COLOR_SHARE), (np.array(colors), _COLOR_SHARE)]
    return np.hstack(
        [part * share**0.5 / np.linalg.norm(part, axis=1, keepdims=True) for part, share in parts]
    )


def _brightness(crop: Array) -> float:
    """Of its dimmer parts, which glare and overexposure reach last."""
    return max(1.0, float(np.percentile(crop[crop[..., 3] > 127][::7, :3].mean(axis=1), 40)))


def _colors(image: Array, mask: Array) -> Array:
    hsv = cv2.cvtColor(image, cv2.COLOR_RGB2HSV)
    counts = cv2.calcHist([hsv], [0, 1, 2], np.uint8(mask), [12, 4, 3], [0, 180, 0, 256, 0, 256])
    counts[:, 0] = counts[:, 0].mean(axis=0)  # grey has no hue
    return np.sqrt(counts.ravel()) + 1e-6
