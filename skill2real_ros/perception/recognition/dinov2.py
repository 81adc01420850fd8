"""DINOv2-small image features on ONNX Runtime.

The hub has the weights but no ONNX file, so the graph is assembled from them once and cached. That
keeps PyTorch out of the install.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import count
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnxruntime
import platformdirs
from filelock import FileLock

from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.outputs import write_whole

MODEL = "facebook/dinov2-small"
# Catalogues' cached features come from these weights: rename those caches along with a change.
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
WIDTH = 384  # of a token
SIDE = 112  # pixels
_PATCH, _WIDTH, _HEADS, _LAYERS = 14, 384, 6, 12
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
    return platformdirs.user_cache_path("skill2real") / f"dinov2-small-{SIDE}.onnx"


def prepare() -> Path:
    """Download the weights (88 MB) and assemble the graph, unless that was done before."""
    path = graph_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock"), timeout=900):
        if not path.exists():
            write_whole(path, _assemble(_download()))
    return path


@cache
def session() -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # episodes run side by side, one to a core
    # Only the onnxruntime-gpu package has the first, and a session falls back if it fails.
    wanted = ("CUDAExecutionProvider", "CPUExecutionProvider")
    providers = [name for name in wanted if name in onnxruntime.get_available_providers()]
    return onnxruntime.InferenceSession(prepare(), options, providers=providers)


def _download() -> dict[str, Array]:
    from huggingface_hub import hf_hub_download
    from safetensors.numpy import load_file

    try:
        return load_file(hf_hub_download(MODEL, "model.safetensors", revision=REVISION))
    except Exception as error:  # the hub's client passes on its transport's errors
        raise Skill2RealError(
            ErrorCode.UNAVAILABLE,
            f"cannot download {MODEL} ({error}); run `skill2real doctor --fix` with a network",
        ) from error


def _assemble(weights: dict[str, Array]) -> bytes:
    from onnx import TensorProto, helper, numpy_helper

    nodes, constants, serial = [], [], count()

    def op(kind: str, *inputs: str | Array, **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                constants.append(numpy_helper.from_array(value, f"c{next(serial)}"))
                value = constants[-1].name
            names.append(value)
        nodes.append(helper.make_node(kind, names, [f"v{next(serial)}"], **attributes))
        return nodes[-1].output[0]

    def affine(name: str) -> tuple[Array, Array]:
        return weights[f"{name}.weight"], weights[f"{name}.bias"]

    def linear(x: str, name: str) -> str:
        weight, bias = affine(name)
        return op("Add", op("MatMul", x, weight.T), bias)

    def norm(x: str, name: str) -> str:
        return op("LayerNormalization", x, *affine(name), epsilon=1e-6)

    def heads(x: str, name: str, order: list[int]) -> str:
        split = op("Reshape", linear(x, name), np.array([-1, _HEADS, _WIDTH // _HEADS]))
        return op("Transpose", split, perm=order)

    patches = op(
        "Conv", "image", *affine("embeddings.patch_embeddings.projection"), strides=[_PATCH] * 2
    )
    x = op("Transpose", op("Reshape", patches, np.array([_WIDTH, -1])), perm=[1, 0])
    x = op("Concat", weights["embeddings.cls_token"][0], x, axis=0)
    x = op("Add", x, _positions(weights["embeddings.position_embeddings"][0]))
    scale = np.array([(_WIDTH / _HEADS) ** -0.5], np.float32)
    for layer in (f"encoder.layer.{index}" for index in range(_LAYERS)):
        y, attention = norm(x, f"{layer}.norm1"), f"{layer}.attention.attention"
        query = heads(y, f"{attention}.query", [1, 0, 2])
        scores = op("MatMul", query, heads(y, f"{attention}.key", [1, 2, 0]))
        shares = op("Softmax", op("Mul", scores, scale), axis=-1)
        y = op("MatMul", shares, heads(y, f"{attention}.value", [1, 0, 2]))
        y = op("Reshape", op("Transpose", y, perm=[1, 0, 2]), np.array([-1, _WIDTH]))
        y = linear(y, f"{layer}.attention.output.dense")
        x = op("Add", x, op("Mul", y, weights[f"{layer}.layer_scale1.lambda1"]))
        y = op("Gelu", linear(norm(x, f"{layer}.norm2"), f"{layer}.mlp.fc1"))
        y = linear(y, f"{layer}.mlp.fc2")
        x = op("Add", x, op("Mul", y, weights[f"{layer}.layer_scale2.lambda1"]))
    token = op("Gather", norm(x, "layernorm"), np.array([0]), axis=0)

    image = helper.make_tensor_value_info("image", TensorProto.FLOAT, [1, 3, SIDE, SIDE])
    output = helper.make_tensor_value_info(token, TensorProto.FLOAT, [1, _WIDTH])
    graph = helper.make_graph(nodes, "dinov2", [image], [output], constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    return model.SerializeToString()


def _positions(trained: Array) -> Array:
    """Position embeddings, resampled from the training resolution to ours."""
    side = int(np.sqrt(len(trained) - 1))
    channels = trained[1:].T.reshape(_WIDTH, side, side)
    size = (SIDE // _PATCH,) * 2
    resized = [cv2.resize(grid, size, interpolation=cv2.INTER_CUBIC) for grid in channels]
    return np.vstack([trained[:1], np.reshape(resized, (_WIDTH, -1)).T])
