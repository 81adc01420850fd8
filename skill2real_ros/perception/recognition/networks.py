"""Pretrained transformers on ONNX Runtime.

The hub has their weights but no ONNX files, so each graph is assembled once and cached. That keeps
PyTorch out of the install.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import platformdirs
from filelock import FileLock

from skill2real_ros.core.driver import Array
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.outputs import write_whole

_CONTRIB = "com.microsoft"  # ONNX Runtime's own operators
_REACH = 5.0  # seconds in which the hub must answer


def cache_path(name: str) -> Path:
    return platformdirs.user_cache_path("skill2real") / name


def cached(path: Path, make: Callable[[], bytes]) -> Path:
    """Makes the file, unless this process or another has done so."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=900):
            if not path.exists():
                write_whole(path, make())
    return path


def download(model: str, revision: str, file: str, flag: str = "--fix") -> Path:
    import huggingface_hub as hub

    try:
        if not isinstance(hub.try_to_load_from_cache(model, file, revision=revision), str):
            # With no network this fails at once, where a download would try again and again.
            hub.get_hf_file_metadata(hub.hf_hub_url(model, file, revision=revision), timeout=_REACH)
        return Path(hub.hf_hub_download(model, file, revision=revision))
    except Exception as error:  # the hub's client passes on its transport's errors
        raise Skill2RealError(
            ErrorCode.UNAVAILABLE,
            f"cannot download {model} ({error}); run `skill2real doctor {flag}` with a network",
        ) from error


def open_session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # episodes run side by side, one to a core
    # Only the onnxruntime-gpu package has the first, and a session falls back if it fails.
    wanted = ("CUDAExecutionProvider", "CPUExecutionProvider")
    providers = [name for name in wanted if name in onnxruntime.get_available_providers()]
    return onnxruntime.InferenceSession(path, options, providers=providers)


class Graph:
    """Values are named by strings. Tokens are rows, and there is no batch."""

    def __init__(self, weights: Mapping[str, Array], heads: int, eight_bit: bool = False) -> None:
        self.weights, self._heads, self._eight_bit = weights, heads, eight_bit
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._serial = count()

    def op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        from onnx import helper, numpy_helper

        names = []
        for value in inputs:
            if not isinstance(value, str):
                self._constants.append(numpy_helper.from_array(value, f"c{next(self._serial)}"))
                value = self._constants[-1].name
            names.append(value)
        self._nodes.append(helper.make_node(kind, names, [f"v{next(self._serial)}"], **attributes))
        return self._nodes[-1].output[0]

    def affine(self, name: str) -> tuple[Array, Array]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def linear(self, x: str, name: str) -> str:
        weight, bias = self.affine(name)
        if not self._eight_bit:
            return self.op("Add", self.op("MatMul", x, weight.T), bias)
        # Each token is scaled by itself, since a few have huge activations. Weights keep to seven
        # bits, so that sums of two products cannot saturate on processors without VNNI.
        sizes = self.op("ReduceMax", self.op("Abs", x), np.array([-1]))
        scales = np.abs(weight).max(axis=1) / 63 + np.float32(1e-12)
        rounded = np.rint(weight.T / scales).astype(np.int8)
        product = self.op(
            "DynamicQuantizeMatMul", self.op("Div", x, sizes), rounded, scales, domain=_CONTRIB
        )
        return self.op("Add", self.op("Mul", product, sizes), bias)

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, *self.affine(name), epsilon=1e-6)

    def patches(self, image: str, name: str) -> str:
        kernel, bias = self.affine(name)
        grid = self.op("Conv", image, kernel, bias, strides=list(kernel.shape[2:]))
        return self.op(
            "Transpose", self.op("Reshape", grid, np.array([len(bias), -1])), perm=[1, 0]
        )

    def attention(self, query: str, key: str, value: str, width: int) -> str:
        def heads(x: str, order: list[int]) -> str:
            split = self.op("Reshape", x, np.array([-1, self._heads, width // self._heads]))
            return self.op("Transpose", split, perm=order)

        scores = self.op("MatMul", heads(query, [1, 0, 2]), heads(key, [1, 2, 0]))
        scale = np.array([(width / self._heads) ** -0.5], np.float32)
        shares = self.op("Softmax", self.op("Mul", scores, scale), axis=-1)
        mixed = self.op("MatMul", shares, heads(value, [1, 0, 2]))
        return self.op(
            "Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), np.array([-1, width])
        )

    def serialized(self, name: str, kind: type, shape: Sequence[int], output: str) -> bytes:
        """With one input, of this name, type and shape."""
        from onnx import TensorProto, helper

        given = helper.make_tensor_value_info(
            name, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), shape
        )
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, [None, None])
        graph = helper.make_graph(self._nodes, name, [given], [result], self._constants)
        sets = [helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=sets, ir_version=9).SerializeToString()
