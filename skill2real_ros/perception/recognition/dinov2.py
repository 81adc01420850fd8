"""DINOv2-small image features."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
from safetensors.numpy import load_file

from skill2real_ros.core.driver import Array
from skill2real_ros.perception.recognition import networks

MODEL = "facebook/dinov2-small"
# Catalogues' cached features come from these weights: rename those caches along with a change.
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
WIDTH = 384  # of a token
SIDE = 112  # pixels
_PATCH, _HEADS, _LAYERS = 14, 6, 12
_MEAN, _SPREAD = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)


def embed(images: Sequence[Array]) -> Array:
    """The class token for each RGB image of SIDE x SIDE bytes, shaped (images, 384)."""
    return np.vstack([_token(np.asarray(image, np.uint8).tobytes()) for image in images])


@lru_cache(maxsize=1024)
def _token(pixels: bytes) -> Array:
    """Learning runs one episode with many candidates, and their first looks are all alike."""
    image = np.frombuffer(pixels, np.uint8).reshape(1, SIDE, SIDE, 3).astype(np.float32)
    return session().run(None, {"image": ((image / 255 - _MEAN) / _SPREAD).transpose(0, 3, 1, 2)})[
        0
    ]


def graph_path() -> Path:
    return networks.cache_path(f"dinov2-small-{SIDE}.onnx")


def prepare() -> Path:
    """Download the weights (88 MB) and assemble the graph, unless that was done before."""
    return networks.cached(graph_path(), _assemble)


@cache
def session() -> onnxruntime.InferenceSession:
    return networks.open_session(prepare())


def _assemble() -> bytes:
    weights = load_file(networks.download(MODEL, REVISION, "model.safetensors"))
    graph = networks.Graph(weights, _HEADS)
    op, linear, norm = graph.op, graph.linear, graph.norm
    x = graph.patches("image", "embeddings.patch_embeddings.projection")
    x = op("Concat", weights["embeddings.cls_token"][0], x, axis=0)
    x = op("Add", x, _positions(weights["embeddings.position_embeddings"][0]))
    for layer in (f"encoder.layer.{index}" for index in range(_LAYERS)):
        y, own = norm(x, f"{layer}.norm1"), f"{layer}.attention.attention"
        query, key, value = (linear(y, f"{own}.{role}") for role in ("query", "key", "value"))
        y = linear(graph.attention(query, key, value, WIDTH), f"{layer}.attention.output.dense")
        x = op("Add", x, op("Mul", y, weights[f"{layer}.layer_scale1.lambda1"]))
        y = op("Gelu", linear(norm(x, f"{layer}.norm2"), f"{layer}.mlp.fc1"))
        y = linear(y, f"{layer}.mlp.fc2")
        x = op("Add", x, op("Mul", y, weights[f"{layer}.layer_scale2.lambda1"]))
    token = op("Gather", norm(x, "layernorm"), np.array([0]), axis=0)
    return graph.serialized("image", np.float32, [1, 3, SIDE, SIDE], token)


def _positions(trained: Array) -> Array:
    """Position embeddings, resampled from the training resolution to ours."""
    side = int(np.sqrt(len(trained) - 1))
    channels = trained[1:].T.reshape(WIDTH, side, side)
    size = (SIDE // _PATCH,) * 2
    resized = [cv2.resize(grid, size, interpolation=cv2.INTER_CUBIC) for grid in channels]
    return np.vstack([trained[:1], np.reshape(resized, (WIDTH, -1)).T])
