"""How probable it is that a thing is what a phrase names, by an image-text model."""

import io
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future, wait
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from scipy.special import expit, logsumexp

from skill2real_ros.core.cancellation import raise_if_cancelled
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import sha256
from skill2real_ros.perception.appearance import lacks_a_color
from skill2real_ros.perception.detection import siglip
from skill2real_ros.perception.detection.vocabulary import BACKGROUND, is_a
from skill2real_ros.perception.recognition import networks

MIN_PIXELS = 120
_VIEWS = 3
_PROMPT = "a photo of a {}"
_SCALE, _BIAS = 117.3, -12.9  # SigLIP's own, from a cosine to a logit
_SYNONYM = 0.95  # cosine between two texts, such as "mug" and "cup"
# By logistic regression on real and rendered things, for one of about seven being the one meant.
_LEAD, _LOGIT, _PRIOR = 0.7, 0.25, 2.9
_OTHER_COLOR = -3.5  # the model goes mostly by the noun
_PATIENCE = 45.0  # wall seconds; a caller over ROS waits for 60
_RETRY = 60.0


def looks_of(pixels: Mapping[str, Array], frames: Mapping[str, Frame]) -> Array:
    """The mean of a thing's embeddings, from the cameras that see it best."""
    views = sorted(pixels.items(), key=lambda view: -len(view[1]))[:_VIEWS]
    pictures = (_picture(frames[name].color, own) for name, own in views if len(own) >= MIN_PIXELS)
    return np.mean(list(map(siglip.embed_image, pictures)), axis=0)


def probability(phrase: str, looks: Array, colors: Array) -> float:
    """By the phrase's lead over the background. `colors` are the thing's pixels."""
    text, others = siglip.embed_text(_PROMPT.format(phrase)), _background()
    logits = _SCALE * others @ looks + _BIAS
    cases = np.array([is_a(name, phrase) for name in BACKGROUND])
    own = logits[cases].max(initial=_SCALE * text @ looks + _BIAS)
    lead = own - logsumexp(logits[~cases & (others @ text < _SYNONYM)])
    odds = _LEAD * lead + _LOGIT * own + _PRIOR + _OTHER_COLOR * lacks_a_color(phrase, colors)
    return float(expit(odds))


def is_prepared() -> bool:
    return _background_path().exists()


def prepare() -> None:
    siglip.prepare()
    _background()


class _Loader:
    """It prepares the model in a thread, so that a caller can give up and ask again."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._attempt: Future[None] | None = None
        self._began = 0.0

    def require(self) -> None:
        with self._lock:
            failed = self._attempt and self._attempt.done() and self._attempt.exception()
            if not self._attempt or (failed and time.monotonic() > self._began + _RETRY):
                self._attempt, self._began = Future(), time.monotonic()
                threading.Thread(target=self._load, args=(self._attempt,), daemon=True).start()
            attempt, deadline = self._attempt, self._began + _PATIENCE
        while wait([attempt], 0.1).not_done:
            raise_if_cancelled()
            if time.monotonic() > deadline:
                why = "is on its way (813 MB); ask again, or run `skill2real doctor --all-models`"
                raise Skill2RealError(ErrorCode.UNAVAILABLE, f"{siglip.MODEL} {why}")
        attempt.result()

    @staticmethod
    def _load(attempt: Future[None]) -> None:
        try:
            prepare()
            attempt.set_result(None)
        except Skill2RealError as error:
            attempt.set_exception(error)
        except Exception as error:  # such as a full disk, or a damaged file
            why = f"cannot load {siglip.MODEL} from {siglip.path_of('')}: {error}"
            attempt.set_exception(Skill2RealError(ErrorCode.UNAVAILABLE, why))


loader = _Loader()


def _background_path() -> Path:
    return siglip.path_of(f"background-{sha256(repr((_PROMPT, *BACKGROUND)))[:12]}.npy")


@cache
def _background() -> Array:
    def make() -> bytes:
        texts = [siglip.embed_text(_PROMPT.format(name)) for name in BACKGROUND]
        np.save(content := io.BytesIO(), texts)
        return content.getvalue()

    return np.load(networks.cached(_background_path(), make))


def _picture(color: Array, pixels: Array) -> Array:
    """All within its hull, since depth misses thin and shiny parts, on the colour around it."""
    spots = np.column_stack(np.divmod(pixels, color.shape[1])[::-1]).astype(np.int32)
    hull = cv2.fillConvexPoly(np.zeros(color.shape[:2], np.uint8), cv2.convexHull(spots), 255)
    hull = cv2.dilate(hull, np.ones((7, 7), np.uint8))
    zoom, size = siglip.SIDE / (1.25 * np.ptp(spots, axis=0).max() + 4), (siglip.SIDE,) * 2
    shift = (siglip.SIDE - 1 - zoom * (spots.min(axis=0) + spots.max(axis=0))) / 2
    warp = np.column_stack([zoom * np.eye(2), shift])
    color = cv2.GaussianBlur(color, (0, 0), 0.4 / zoom) if zoom < 0.7 else color
    image = cv2.warpAffine(color, warp, size, None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
    own = cv2.GaussianBlur(cv2.warpAffine(hull, warp, size), (0, 0), 4)[..., None] / 255
    around = image[own[..., 0] <= own.min() + 0.1]
    return (image * own + np.median(around, axis=0) * (1 - own)).astype(np.uint8)
