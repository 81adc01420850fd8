"""The models of the `vision` extra. Importing this imports PyTorch."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import cv2
import numpy as np
import torch
import transformers

from skill2real_ros.core.cancellation import raise_if_cancelled
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.perception.detection.boxes import ImageBox, Rectangle

_QUERY = "a photo of a {}"  # OWL-ViT scores a bare name about a quarter as high
_MEAN, _SPREAD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)
_KEPT_IMAGES = 4  # each has 16 MB of features

transformers.logging.set_verbosity_error()  # `_weights` checks what it would warn of
transformers.logging.disable_progress_bar()


class ZeroShotDetector:
    """A `Detector` over any of transformers' zero-shot object detectors."""

    def __init__(self, name: str, min_score: float, download: bool = True) -> None:
        self._model = _weights(transformers.AutoModelForZeroShotObjectDetection, name, download)
        self._processor = _load(transformers.AutoProcessor, name, download)
        self._min_score = min_score

    def __call__(self, name: str, images: Mapping[str, Array]) -> list[ImageBox]:
        query, tokenizer = _QUERY.format(name), self._processor.tokenizer
        if len(tokenizer(query).input_ids) > tokenizer.model_max_length:
            raise invalid(f"{name[:80]!r} is too long a name for the detector")
        detected = []
        for camera, image in images.items():
            raise_if_cancelled()
            inputs = self._processor(text=[[query]], images=image, return_tensors="pt")
            with torch.inference_mode():
                [found] = self._processor.post_process_grounded_object_detection(
                    self._model(**inputs.to(self._model.device)),
                    threshold=self._min_score,
                    target_sizes=[image.shape[:2]],
                )
            pairs = zip(found["boxes"].tolist(), found["scores"].tolist(), strict=True)
            detected += [ImageBox(camera, tuple(box), score) for box, score in pairs]
        return detected


class Sam2:
    """A `Masker`. It resizes for itself, since transformers' processor needs torchvision."""

    def __init__(self, name: str, download: bool = True) -> None:
        self._model = _weights(transformers.Sam2Model, name, download)
        self._side = self._model.config.prompt_encoder_config.image_size
        self._features = lru_cache(_KEPT_IMAGES)(self._encode)  # nearly all of the time

    def __call__(self, image: Array, box: Rectangle) -> Array:
        rows, columns = image.shape[:2]
        corners = np.multiply(box, self._side) / [columns, rows, columns, rows]
        with torch.inference_mode():
            logits = self._model(
                image_embeddings=self._features(image.tobytes(), rows),
                input_boxes=self._tensor(corners[None, None]),
                multimask_output=False,
            ).pred_masks[0, 0, 0]
        return cv2.resize(logits.cpu().numpy(), (columns, rows)) > 0

    def _encode(self, pixels: bytes, rows: int) -> Any:
        image = np.frombuffer(pixels, np.uint8).reshape(rows, -1, 3)
        square = (cv2.resize(image, (self._side, self._side)) / 255 - _MEAN) / _SPREAD
        return self._model.get_image_embeddings(self._tensor(square.transpose(2, 0, 1)[None]))

    def _tensor(self, values: Array) -> Any:
        return torch.tensor(values, dtype=torch.float32, device=self._model.device)


def _weights(kind: Any, name: str, download: bool) -> Any:
    model, report = _load(
        kind, name, download, use_safetensors=True, dtype=torch.float32, output_loading_info=True
    )
    if report["missing_keys"]:  # they would be left random
        raise Skill2RealError(ErrorCode.UNAVAILABLE, f"{name} lacks weights of a {kind.__name__}")
    return model.to("cuda" if torch.cuda.is_available() else "cpu")


def _load(kind: Any, name: str, download: bool, **options: Any) -> Any:
    """The hub is asked only for what is not on this computer."""
    options["trust_remote_code"] = False
    try:
        try:
            return kind.from_pretrained(name, local_files_only=True, **options)
        except OSError:
            if not download:
                raise
            return kind.from_pretrained(name, **options)
    except Exception as error:  # each kind of bad name or file has its own
        reason = str(error).strip().partition("\n")[0]
        raise Skill2RealError(ErrorCode.UNAVAILABLE, f"cannot load {name}: {reason}") from error
