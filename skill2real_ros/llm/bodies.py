"""What we need of a response's body, in either protocol.

pydantic-ai's own reading refuses a body that lacks what we do not need, and drops a `<think>` that
is never closed, after which a draft looks like the answer.
"""

import json
from typing import Any

from pydantic import BaseModel, Field


class _Part(BaseModel):
    type: str = "text"
    text: str | None = None


class _Message(BaseModel):
    content: str | list[_Part | str] | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Chat(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: dict[str, Any] | None = None


class _Messages(BaseModel):
    content: str | list[_Part | str] | None
    stop_reason: str | None = None
    usage: dict[str, Any] | None = None


class Body(BaseModel):
    text: str
    refused: bool
    cut_off: bool
    tokens: tuple[int, int] | None  # in and out, if the server counted both


def read_body(protocol: str, content: bytes) -> Body:
    """Raises ValueError or RecursionError if it is no reply in that protocol."""
    given = json.loads(content.decode("utf-8-sig", "replace"), strict=False)
    if protocol == "anthropic":
        reply = _Messages.model_validate(given)
        message, ending = _Message(content=reply.content), reply.stop_reason
        tokens = _tokens(reply.usage or {}, "input_tokens", "output_tokens")
    else:
        chat = _Chat.model_validate(given)
        message, ending = chat.choices[0].message, chat.choices[0].finish_reason
        tokens = _tokens(chat.usage or {}, "prompt_tokens", "completion_tokens")
    return Body(
        text=_text(message),
        refused=bool(message.refusal) or ending in ("content_filter", "refusal"),
        cut_off=ending in ("length", "model_length", "max_tokens", "model_context_window_exceeded"),
        tokens=tokens,
    )


def _text(message: _Message) -> str:
    parts = message.content if isinstance(message.content, list) else [message.content or ""]
    text = "".join(
        part if isinstance(part, str) else part.text or ""
        for part in parts
        if isinstance(part, str) or part.type in ("text", "output_text")
    )
    # A server that waits for `</think>` files a constrained reply, which has none, as reasoning.
    thought = message.reasoning_content or message.reasoning
    return thought if not text.strip() and _is_object(thought) else text


def _is_object(text: Any) -> bool:
    try:
        return isinstance(text, str) and isinstance(json.loads(text), dict)
    except ValueError:
        return False


def _tokens(usage: dict[str, Any], *names: str) -> tuple[int, int] | None:
    read, written = map(usage.get, names)
    if isinstance(read, int) and isinstance(written, int) and read > 0 and written >= 0:
        return read, written
    return None
