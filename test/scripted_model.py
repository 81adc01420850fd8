"""A language model that follows a script, as a real HTTP server on loopback.

It speaks OpenAI's chat protocol and Anthropic's messages protocol.
"""

import base64
import json
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from skill2real_ros.config.models import Model, Models

pytest.importorskip("pydantic_ai", reason="the llm extra is not installed")

TOKENS_IN, TOKENS_OUT = 100, 10  # of every reply
DONE = {"reasoning": "It looks done.", "status": "done", "code": ""}


def act(*lines):
    body = "".join(f"    {line}\n" for line in (*lines, "return 'ran'"))
    return {"reasoning": "Next.", "status": "act", "code": f"def next_stage() -> str:\n{body}"}


def edit(files, summary="a change", **more):
    """A distiller's reply or, given `tasks`, a Proposer's."""
    written = [{"path": path, "text": text} for path, text in files.items() if text is not None]
    gone = [path for path, text in files.items() if text is None]
    more = more and {"kind": "improve", "fault": ""} | more
    return {"diagnosis": "it fails", "summary": summary, "files": written, "delete": gone} | more


@dataclass
class Raw:
    """An HTTP response as it is. A body of None hangs, and sends a byte now and then."""

    status: int
    body: str | None = ""
    headers: dict = field(default_factory=dict)


REFUSAL = object()


class Request:
    def __init__(self, path, headers, body):
        self.path, self.headers, self.body = path, headers, body
        self.images, self.turns = [], []
        for message in [{"content": body.get("system", [])}, *body["messages"]]:
            content = message["content"]
            parts = [{"text": content}] if isinstance(content, str) else content
            for part in parts:
                if data := part.get("source", {}).get("data") or part.get("image_url", {}).get(
                    "url"
                ):
                    self.images.append(base64.b64decode(data.split(",")[-1]))
            self.turns += ["\n".join(part.get("text", "") for part in parts)] * bool(parts)
        self.instructions, self.facts = self.turns[:2]
        self.text = "\n".join(self.turns)
        self.wants = json.loads(self.instructions.splitlines()[-1])["title"]
        self.stage = self.facts.partition("# Stages so far")[2].count("## Stage ")


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        request = Request(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        self.server.requests.append(request)
        reply = self.server.script(request)
        raw = reply if isinstance(reply, Raw) else Raw(200, json.dumps(_wrapped(request, reply)))
        content = (raw.body or "").encode()
        length = {"content-length": 10**6 if raw.body is None else len(content)}
        with suppress(ConnectionError):
            self.send_response(raw.status)
            for name, value in (
                {"content-type": "application/json"} | length | raw.headers
            ).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)
            while raw.body is None and not self.server.closing.wait(0.05):
                self.wfile.write(b" ")

    def log_message(self, *_):
        pass


def _wrapped(request, reply):
    refused = reply is REFUSAL
    text = "" if refused else reply if isinstance(reply, str) else json.dumps(reply)
    common = {"id": "1", "model": request.body["model"]}
    if request.path.startswith("/v1/messages"):
        return common | {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "text", "text": text}],
            "stop_reason": "refusal" if refused else "end_turn",
            "usage": {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT},
        }
    message = {"role": "assistant"} | ({"refusal": "No."} if refused else {"content": text})
    usage = {"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT}
    return common | {
        "object": "chat.completion",
        "created": 1,
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": usage | {"total_tokens": TOKENS_IN + TOKENS_OUT},
    }


class _Server(ThreadingHTTPServer):
    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests, self.closing = script, [], threading.Event()
        self.root = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.root}/v1"

    def models(self, protocol="openai", **settings):
        url = self.url if protocol == "openai" else self.root
        settings = {"name": "scripted", "retries": 0} | settings
        return Models(default=Model(protocol=protocol, base_url=url, **settings))

    def outlast_every_request(self, monkeypatch):
        """The client's time is up once its request has arrived, and no sooner on a slow machine."""
        clock = SimpleNamespace(monotonic=lambda: time.monotonic() + 3600 * len(self.requests))
        monkeypatch.setattr("skill2real_ros.llm.wire.time", clock)

    def asked(self, wants):
        return [request for request in self.requests if request.wants == wants]


@contextmanager
def scripted(*script):
    """Give a function of the request, or replies in order, of which the last repeats."""

    def in_order(_request):
        return script[min(len(server.requests), len(script)) - 1]

    with _Server(script[0] if callable(script[0]) else in_order) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
