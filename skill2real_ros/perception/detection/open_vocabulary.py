"""Finding what the catalogue does not know, from a model's boxes and masks.

A model only chooses among the points of a look's things, so neither the robot nor the work surface
can be an answer.
"""

import importlib.util
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from skill2real_ros.config import VisionModels
from skill2real_ros.core.cancellation import raise_if_cancelled
from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.types import Detection
from skill2real_ros.perception.detection.boxes import Detector, ImageBox, Masker, Rectangle, fit
from skill2real_ros.perception.instances import Instance
from skill2real_ros.perception.measurement import bounding_box, solid
from skill2real_ros.perception.recognition.recognizer import Recognizer, crops_of
from skill2real_ros.perception.scene import Region, Scene
from skill2real_ros.perception.splitting import part

_MIN_FIT = 0.4  # a box that fits a thing worse than this is about something else
_SAME_FIT = 0.7  # and one that fits a found thing this well needs no mask
_MIN_FILL = 0.1  # the share of a box that things must fill
_MIN_SHARE = 0.4  # of a mask that must lie on one thing; a plate's middle is too low to count
_MAX_BOXES = 30
_TURN = 50.0  # wall seconds that a call waits for another's


class _Pick(NamedTuple):
    handle: int  # of the look's thing
    thing: Instance  # that, or a piece of it
    rest: Array | None = None  # the points that a piece leaves


class OpenVocabulary:
    def __init__(
        self, models: VisionModels, detector: Detector | None, masker: Masker | None
    ) -> None:
        self.detects = detector is not None
        self._models = models
        self._detector = detector
        self._masker = masker
        self._lock = threading.Lock()
        self._scene: Scene | None = None
        self._named: dict[str, list[Detection]] = {}
        self._boxed: dict[tuple[str, Rectangle], Detection] = {}
        self._pieces: WeakKeyDictionary[Region, tuple[Region, Array]] = WeakKeyDictionary()

    def find(self, scene: Scene, name: str, recognizer: Recognizer) -> list[Detection]:
        """Everything that the detector takes for `name`, best first."""
        with self._answering(scene):
            if name not in self._named:
                self._named[name] = [
                    replace(self._detection(scene, pick, recognizer), name=name, score=score)
                    for pick, score in self._picks(scene, self._detect(scene, name))
                ]
            return list(self._named[name])

    def segment(
        self, scene: Scene, camera: str, box: list[int], recognizer: Recognizer
    ) -> Detection:
        by_depth = scene.detection_in(camera, box, recognizer)  # which also checks the arguments
        if not self._masker:
            return by_depth
        key = camera, _clipped(scene, camera, (box[0], box[1], box[2], box[3]))
        with self._answering(scene):
            if key not in self._boxed:
                if not (pick := _by_mask(scene, *key, self._masker)):
                    message = f"what is in {box} of {camera} is the robot or the background"
                    raise Skill2RealError(ErrorCode.NOT_FOUND, message)
                self._boxed[key] = self._detection(scene, pick, recognizer)
            return self._boxed[key]

    def obstacles(self, scene: Scene, apart_from: Region | None) -> Array:
        """As `Scene.obstacles`, to which two touching things are one."""
        if apart_from is None or apart_from not in self._pieces:
            return scene.obstacles(apart_from)
        whole, rest = self._pieces[apart_from]
        return np.vstack([scene.obstacles(whole), rest])

    @contextmanager
    def _answering(self, scene: Scene) -> Iterator[None]:
        if not self._lock.acquire(timeout=_TURN):
            raise Skill2RealError(ErrorCode.BUSY, "the vision models are busy with another call")
        try:
            if scene is not self._scene:
                self._scene, self._named, self._boxed = scene, {}, {}
            yield
        finally:
            self._lock.release()

    def _detect(self, scene: Scene, name: str) -> list[ImageBox]:
        cameras = [c for c in scene.frames if c in (self._models.cameras or scene.frames)]
        if not (self._detector and cameras and scene.things):
            return []
        detected = self._detector(name, {c: scene.frames[c].color for c in cameras})
        confident = [s for s in detected if s.score >= self._models.threshold]
        return sorted(confident, key=lambda box: -box.score)[:_MAX_BOXES]

    def _picks(self, scene: Scene, detected: list[ImageBox]) -> Iterator[tuple[_Pick, float]]:
        """Each thing once, however many boxes and cameras show it."""
        picks: list[_Pick] = []
        for camera, box, score in detected:
            raise_if_cancelled()
            box = _clipped(scene, camera, box)
            if _fill(scene, camera, box) < _MIN_FILL:
                continue
            if any(_fit(scene, camera, box, pick) > _SAME_FIT for pick in picks):
                continue
            pick = (
                _by_mask(scene, camera, box, self._masker)
                if self._masker
                else _by_depth(scene, camera, box)
            )
            fits = pick and _fit(scene, camera, box, pick) >= _MIN_FIT
            if pick and fits and not any(_same(pick, other) for other in picks):
                picks.append(pick)
                yield pick, score

    def _detection(self, scene: Scene, pick: _Pick, recognizer: Recognizer) -> Detection:
        if pick.rest is None:
            return next(d for d in scene.detections(recognizer) if d.region == pick.handle)
        handle, whole = scene.add_region(pick.thing), scene.regions[pick.handle]
        self._pieces[scene.regions[handle]] = whole, solid(pick.rest, whole.surface)
        box = bounding_box(pick.thing.cluster.points, pick.thing.support)
        name, score = recognizer.name(crops_of(pick.thing.cluster, scene.frames), box)
        return Detection(name, score, handle, box)


def load_open_vocabulary(models: VisionModels | None, download: bool = True) -> OpenVocabulary:
    """Loads what a cell names, now, so that a fault shows at start-up."""
    models = models or VisionModels()
    detector: Detector | None = None
    masker: Masker | None = None
    if models.pointer:
        from skill2real_ros.perception.detection.vlm import Pointer

        detector = Pointer(models)
    if models.detector or models.masks:
        if not all(map(importlib.util.find_spec, ("torch", "transformers", "PIL"))):
            raise Skill2RealError(
                ErrorCode.UNAVAILABLE,
                f"the cell's {models.detector or models.masks} needs an extra; "
                'in the checkout, run `pip install ".[vision]"`',
            )
        from skill2real_ros.perception.detection import pretrained

        if models.detector:
            detector = pretrained.ZeroShotDetector(models.detector, models.threshold, download)
        if models.masks:
            masker = pretrained.Sam2(models.masks, download)
    return OpenVocabulary(models, detector, masker)


def _by_depth(scene: Scene, camera: str, box: Rectangle) -> _Pick:
    picks = (_Pick(handle, thing) for handle, thing in scene.things.items())
    return max(picks, key=lambda pick: _fit(scene, camera, box, pick))


def _by_mask(scene: Scene, camera: str, box: Rectangle, masker: Masker) -> _Pick | None:
    mask = masker(scene.frames[camera].color, box)
    shares = {h: mask.flat[t.cluster.pixels[camera]].sum() for h, t in scene.things.items()}
    handle = max(shares, key=shares.__getitem__)
    if shares[handle] <= _MIN_SHARE * mask.sum():
        return None
    parted = part(scene.things[handle], scene.frames, camera, mask)
    return _Pick(handle, *parted) if parted else _Pick(handle, scene.things[handle])


def _clipped(scene: Scene, camera: str, box: Rectangle) -> Rectangle:
    rows, columns = scene.frames[camera].depth.shape
    return tuple(np.clip(box, 0, [columns, rows, columns, rows]).tolist())


def _fit(scene: Scene, camera: str, box: Rectangle, pick: _Pick) -> float:
    return fit(box, pick.thing.cluster.pixels[camera], scene.frames[camera].depth.shape[1])


def _fill(scene: Scene, camera: str, box: Rectangle) -> float:
    taken = np.zeros(scene.frames[camera].depth.shape, bool)
    for thing in scene.things.values():
        taken.flat[thing.cluster.pixels[camera]] = True
    left, top, right, bottom = map(round, box)
    within = taken[top:bottom, left:right]
    return float(within.mean()) if within.size else 0.0


def _same(one: _Pick, other: _Pick) -> bool:
    ours, theirs = one.thing.cluster.pixels, other.thing.cluster.pixels
    shared = sum(len(np.intersect1d(ours[camera], theirs[camera])) for camera in ours)
    return 2 * shared > min(sum(map(len, pixels.values())) for pixels in (ours, theirs))
