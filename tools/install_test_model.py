"""Install llama-server and a small chat model, for the tests of the model protocol.

    python tools/install_test_model.py

Both go into the environment's llama/ folder, about 1.2 GB. The server is conda-forge's and needs
micromamba; without that this does nothing, and those tests skip.
"""

import json
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
from huggingface_hub import snapshot_download
from safetensors import deserialize

FOLDER = Path(sys.prefix, "llama")
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_ALIGNMENT = 32
_NAMES = {
    "model.embed_tokens": "token_embd",
    "model.layers": "blk",
    "model.norm": "output_norm",
    "input_layernorm": "attn_norm",
    "post_attention_layernorm": "ffn_norm",
    "self_attn.o_proj": "attn_output",
    **{f"self_attn.{x}_proj": f"attn_{x}" for x in "qkv"},
    **{f"mlp.{x}_proj": f"ffn_{x}" for x in ("gate", "up", "down")},
}
Value = str | int | float | bool | list[str] | list[int]
_KINDS = {int: (4, "<I"), float: (6, "<f"), bool: (7, "<?")}  # GGUF's number for each, and its form


def main() -> None:
    if not (FOLDER / "bin" / "llama-server").exists():
        if not shutil.which("micromamba"):
            print("micromamba is not installed, so the llama-server tests will skip.")
            return
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(FOLDER)]
        package = ["--override-channels", "--channel", "conda-forge", "llama.cpp=*=cpu*"]
        subprocess.run([*create, *package], check=True, timeout=900)
    if not (FOLDER / "model.gguf").exists():
        files = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
        write_gguf(Path(snapshot_download(MODEL, allow_patterns=files)), FOLDER / "model.draft")
        (FOLDER / "model.draft").rename(FOLDER / "model.gguf")
    print(f"llama-server and {MODEL} are in {FOLDER}")


def write_gguf(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_text())
    facts, tensors = _metadata(source, config), _tensors(source, config)
    head = [b"GGUF", struct.pack("<IQQ", 3, len(tensors), len(facts))]
    head += [_string(key) + _value(value) for key, value in facts.items()]
    offset = 0
    for name, tensor in tensors.items():
        shape = struct.pack(f"<I{tensor.ndim}Q", tensor.ndim, *reversed(tensor.shape))
        head.append(_string(name) + shape + struct.pack("<IQ", tensor.itemsize == 2, offset))
        offset += tensor.nbytes + -tensor.nbytes % _ALIGNMENT
    with target.open("wb") as file:
        for block in (b"".join(head), *tensors.values()):
            file.write(block)
            file.write(bytes(-file.tell() % _ALIGNMENT))


def _metadata(source: Path, config: dict) -> dict[str, Value]:
    tokenizer = json.loads((source / "tokenizer.json").read_text())
    chat = json.loads((source / "tokenizer_config.json").read_text())
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    special = {token["id"] for token in tokenizer["added_tokens"]}
    return {
        "general.architecture": "llama",
        "llama.context_length": config["max_position_embeddings"],
        "llama.embedding_length": config["hidden_size"],
        "llama.feed_forward_length": config["intermediate_size"],
        "llama.block_count": config["num_hidden_layers"],
        "llama.attention.head_count": config["num_attention_heads"],
        "llama.attention.head_count_kv": config["num_key_value_heads"],
        "llama.attention.layer_norm_rms_epsilon": config["rms_norm_eps"],
        "llama.rope.freq_base": float(config["rope_theta"]),
        "tokenizer.ggml.model": "gpt2",
        "tokenizer.ggml.pre": "smollm",
        "tokenizer.ggml.tokens": sorted(vocabulary, key=vocabulary.get),
        "tokenizer.ggml.token_type": [3 if n in special else 1 for n in range(len(vocabulary))],
        "tokenizer.ggml.merges": [m if isinstance(m, str) else " ".join(m) for m in merges],
        "tokenizer.ggml.bos_token_id": config["bos_token_id"],
        "tokenizer.ggml.eos_token_id": config["eos_token_id"],
        "tokenizer.ggml.add_bos_token": False,
        "tokenizer.chat_template": chat["chat_template"],
    }


def _tensors(source: Path, config: dict) -> dict[str, np.ndarray]:
    tensors = {}
    for name, stored in sorted(deserialize((source / "model.safetensors").read_bytes())):
        upper_halves = np.frombuffer(stored["data"], "<u2").astype("<u4")  # bfloat16
        tensor = (upper_halves << 16).view("<f4").reshape(stored["shape"])
        if "q_proj" in name or "k_proj" in name:  # llama.cpp rotates neighbouring rows, not halves
            half = config["hidden_size"] // config["num_attention_heads"] // 2
            tensor = tensor.reshape(-1, 2, half, tensor.shape[1]).swapaxes(1, 2)
            tensor = tensor.reshape(stored["shape"])
        for theirs, ours in _NAMES.items():
            name = name.replace(theirs, ours)
        tensors[name] = tensor.astype("<f2" if tensor.ndim == 2 else "<f4", order="C")
    return tensors


def _string(text: str) -> bytes:
    return struct.pack("<Q", len(text.encode())) + text.encode()


def _value(value: Value) -> bytes:
    if isinstance(value, str):
        return struct.pack("<I", 8) + _string(value)
    if not isinstance(value, list):
        kind, form = _KINDS[type(value)]
        return struct.pack("<I", kind) + struct.pack(form, value)
    if isinstance(value[0], str):
        return struct.pack("<IIQ", 9, 8, len(value)) + b"".join(map(_string, value))
    return struct.pack(f"<IIQ{len(value)}i", 9, 5, len(value), *value)


if __name__ == "__main__":
    main()
