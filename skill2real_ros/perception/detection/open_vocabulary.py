"""Finding things by a name that nobody taught.

A model only chooses among a look's things, so neither the robot nor the work surface can be an
answer.
"""

import logging
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from skill2real_ros.config import VisionModels
from skill2real_ros.core.cancellation import raise_if_cancelled
from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.types import Box, Detection
from skill2real_ros.perception.detection import zero_shot
from skill2real_ros.perception.detection.boxes import Detector, Rectangle, fit
from skill2real_ros.perception.scene import Scene, unmoved

_POSSIBLE = 0.2  # probability below which a thing is not offered
_LONGEST = 200  # characters of a phrase
_LARGEST = 0.6  # metres; what is longer is a wall or the table's rim
_MOST_THINGS = 30  # which take about 30 s
_MIN_FIT = 0.4  # a box that fits a thing worse than this is about something else
_MIN_FILL = 0.1  # the share of a box that things must fill
_MAX_BOXES = 30
_TURN = 50.0  # wall seconds that a call waits for another's
_log = logging.getLogger(__name__)


class OpenVocabulary:
    """By the cell's pointer if it has one, and otherwise by the image-text model."""

    def __init__(self, models: VisionModels | None) -> None:
        self._models = models = models or VisionModels()
        self._pointer: Detector | None = None
        if models.pointer:
            from skill2real_ros.perception.detection.vlm import Pointer

            self._pointer = Pointer(models)
        if models.detector or models.masks:
            _log.warning("vision.detector and vision.masks are no longer used; remove them")
        self._lock = threading.Lock()
        self._scene: Scene | None = None
        self._scores: dict[str, dict[int, float]] = {}  # by phrase and region
        self._looks: list[tuple[Box, Array, Array]] = []  # with the mean colour and the embedding

    @property
    def points(self) -> bool:
        return self._pointer is not None

    def find(self, scene: Scene, phrase: str, seen: Sequence[Detection]) -> list[Detection]:
        """Those of `seen` that may be what the phrase names, best first."""
        with self._answering(scene):
            if phrase not in self._scores:
                self._scores[phrase] = (
                    self._pointed(scene, phrase, self._pointer)
                    if self._pointer
                    else self._described(scene, phrase, seen)
                )
            scores = self._scores[phrase]
        found = (
            replace(d, name=phrase, score=scores[d.region]) for d in seen if d.region in scores
        )
        return sorted(found, key=lambda thing: -thing.score)

    @contextmanager
    def _answering(self, scene: Scene) -> Iterator[None]:
        if not self._lock.acquire(timeout=_TURN):
            raise Skill2RealError(ErrorCode.BUSY, "the vision models are busy with another call")
        try:
            if scene is not self._scene:
                self._scene, self._scores = scene, {}
            yield
        finally:
            self._lock.release()

    def _cameras(self, scene: Scene) -> list[str]:
        return [name for name in scene.frames if name in (self._models.cameras or scene.frames)]

    def _described(self, scene: Scene, phrase: str, seen: Sequence[Detection]) -> dict[int, float]:
        cameras = self._cameras(scene)
        sizes = {
            d: max((len(scene.things[d.region].cluster.pixels[c]) for c in cameras), default=0)
            for d in seen
            if not d.name and d.region in scene.things and d.box.length < _LARGEST
        }
        unnamed = [d for d in sizes if sizes[d] >= zero_shot.MIN_PIXELS]
        if not unnamed or len(phrase) > _LONGEST or not re.search(r"[^\W\d]{2}", phrase):
            return {}
        zero_shot.loader.require()
        scores = {}
        for thing in sorted(unnamed, key=lambda own: -sizes[own])[:_MOST_THINGS]:
            raise_if_cancelled()
            colors = scene.regions[thing.region].colors
            scores[thing.region] = zero_shot.probability(
                phrase, self._looks_of(scene, thing), colors
            )
        least = self._models.min_score or _POSSIBLE
        return {region: score for region, score in scores.items() if score >= least}

    def _looks_of(self, scene: Scene, thing: Detection) -> Array:
        """Kept for as long as it stays as it is, since each view takes 0.3 s."""
        color = scene.regions[thing.region].colors.mean(axis=0)
        for box, earlier, looks in self._looks:
            if unmoved(box, thing.box) and np.abs(color - earlier).max() < 8:
                return looks
        pixels = scene.things[thing.region].cluster.pixels
        looks = zero_shot.looks_of({c: pixels[c] for c in self._cameras(scene)}, scene.frames)
        self._looks = [(thing.box, color, looks), *self._looks[: 2 * _MOST_THINGS]]
        return looks

    def _pointed(self, scene: Scene, phrase: str, pointer: Detector) -> dict[int, float]:
        """Each thing once, however many boxes and cameras show it."""
        if not (scene.things and (cameras := self._cameras(scene))):
            return {}
        boxes = pointer(phrase, {camera: scene.frames[camera].color for camera in cameras})
        scores: dict[int, float] = {}
        for camera, box, score in sorted(boxes, key=lambda own: -own.score)[:_MAX_BOXES]:
            columns = scene.frames[camera].depth.shape[1]
            fits = {h: fit(box, t.cluster.pixels[camera], columns) for h, t in scene.things.items()}
            best = max(fits, key=fits.__getitem__)
            is_thing = fits[best] >= _MIN_FIT and _fill(scene, camera, box) >= _MIN_FILL
            if is_thing and score >= (self._models.min_score or 0.5):
                scores.setdefault(best, score)
        return scores


def _fill(scene: Scene, camera: str, box: Rectangle) -> float:
    taken = np.zeros(scene.frames[camera].depth.shape, bool)
    for thing in scene.things.values():
        taken.flat[thing.cluster.pixels[camera]] = True
    left, top, right, bottom = map(round, box)
    within = taken[top:bottom, left:right]
    return float(within.mean()) if within.size else 0.0
