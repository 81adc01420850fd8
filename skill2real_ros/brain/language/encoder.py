"""A small sentence encoder, for words that the lexicon lacks.

It cannot tell siblings apart, such as a glass and a mug. So it suggests, and never decides.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")


def fetch(may_download: bool) -> list[str]:
    """The paths of its files. Raises OSError if they are not to be had."""
    from huggingface_hub import hf_hub_download

    return [
        hf_hub_download(MODEL, name, revision=REVISION, local_files_only=not may_download)
        for name in _FILES
    ]


def likeness(text: str, others: Sequence[str]) -> list[float]:
    """Cosines, or none at all until `doctor --fix` has fetched the model."""
    return [float(_vector(text) @ _vector(other)) for other in others] if _model() else []


@cache
def _model() -> Any:
    import onnxruntime
    from tokenizers import Tokenizer

    try:
        graph, vocabulary = fetch(may_download=False)
    except OSError:
        return None
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    return session, Tokenizer.from_file(vocabulary).compile()


@lru_cache(4096)
def _vector(text: str) -> NDArray[np.float32]:
    session, tokenizer = _model()
    ids = np.array([[number for number in tokenizer.encode(text).ids if number][:64]], np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
    mean = session.run(None, inputs)[0][0].mean(axis=0)
    return mean / np.linalg.norm(mean)
