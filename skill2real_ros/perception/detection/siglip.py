"""SigLIP, which puts images and texts in one space. Its weights are kept in eight bits."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from safetensors import safe_open

from skill2real_ros.core.driver import Array
from skill2real_ros.perception.recognition import networks

MODEL = "google/siglip-base-patch16-224"
REVISION = "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
SIDE = 224  # pixels
_WIDTH, _HEADS, _LAYERS, _TOKENS = 768, 12, 12, 64
_END = 1  # the token that ends a text, and pads it


def embed_image(image: Array) -> Array:
    """A unit vector, for an RGB image of SIDE x SIDE bytes."""
    pixels = (image.astype(np.float32) / 127.5 - 1).transpose(2, 0, 1)[None]
    return _unit(_session("image").run(None, {"image": pixels})[0][0])


@lru_cache(maxsize=1024)
def embed_text(text: str) -> Array:
    tokens = list(_tokenizer().encode(text).ids)[: _TOKENS - 1]
    padded = np.array(tokens + [_END] * (_TOKENS - len(tokens)), np.int64)
    return _unit(_session("text").run(None, {"text": padded})[0][0])


def path_of(file: str) -> Path:
    return networks.cache_path(f"siglip-{REVISION[:8]}") / file


def prepare() -> None:
    """Download the weights (813 MB) and assemble the graphs, unless that was done before."""
    for tower in ("text", "image"):
        _session(tower)
    _tokenizer()


def _download(file: str) -> Path:
    return networks.download(MODEL, REVISION, file, "--all-models")


def _unit(vector: Array) -> Array:
    return vector / np.linalg.norm(vector)


@cache
def _session(tower: str) -> onnxruntime.InferenceSession:
    assemble = _image_tower if tower == "image" else _text_tower
    return networks.open_session(networks.cached(path_of(f"{tower}.onnx"), assemble))


@cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer

    path = networks.cached(
        path_of("tokenizer.json"), lambda: _download("tokenizer.json").read_bytes()
    )
    return Tokenizer.from_file(str(path)).compile()


def _weights(prefix: str) -> dict[str, Array]:
    with safe_open(_download("model.safetensors"), "np") as file:
        names = file.keys()
        return {n.removeprefix(prefix): file.get_tensor(n) for n in names if n.startswith(prefix)}


def _image_tower() -> bytes:
    weights = _weights("vision_model.")
    joined = (np.split(weights[f"head.attention.in_proj_{own}"], 3) for own in ("weight", "bias"))
    for role, weight, bias in zip("qkv", *joined, strict=True):
        weights[f"head.{role}.weight"], weights[f"head.{role}.bias"] = weight, bias
    graph = networks.Graph(weights, _HEADS, eight_bit=True)
    x = _encoder(graph, graph.patches("image", "embeddings.patch_embedding"))
    x = graph.norm(x, "post_layernorm")
    query = graph.linear(graph.op("Identity", weights["head.probe"][0]), "head.q")
    x = graph.attention(query, graph.linear(x, "head.k"), graph.linear(x, "head.v"), _WIDTH)
    x = graph.linear(x, "head.attention.out_proj")
    x = graph.op("Add", x, _mlp(graph, graph.norm(x, "head.layernorm"), "head.mlp"))
    return graph.serialized("image", np.float32, [1, 3, SIDE, SIDE], x)


def _text_tower() -> bytes:
    graph = networks.Graph(_weights("text_model."), _HEADS, eight_bit=True)
    table = graph.weights["embeddings.token_embedding.weight"].astype(np.float16)
    x = _encoder(graph, graph.op("Cast", graph.op("Gather", table, "text"), to=1))
    last = graph.op("Gather", graph.norm(x, "final_layer_norm"), np.array([-1]), axis=0)
    return graph.serialized("text", np.int64, [_TOKENS], graph.linear(last, "head"))


def _encoder(graph: networks.Graph, x: str) -> str:
    x = graph.op("Add", x, graph.weights["embeddings.position_embedding.weight"])
    for layer in (f"encoder.layers.{index}" for index in range(_LAYERS)):
        y = graph.norm(x, f"{layer}.layer_norm1")
        query, key, value = (graph.linear(y, f"{layer}.self_attn.{role}_proj") for role in "qkv")
        y = graph.linear(graph.attention(query, key, value, _WIDTH), f"{layer}.self_attn.out_proj")
        x = graph.op("Add", x, y)
        x = graph.op("Add", x, _mlp(graph, graph.norm(x, f"{layer}.layer_norm2"), f"{layer}.mlp"))
    return x


def _mlp(graph: networks.Graph, x: str, name: str) -> str:
    hidden = graph.op("Gelu", graph.linear(x, f"{name}.fc1"), approximate="tanh")
    return graph.linear(hidden, f"{name}.fc2")
