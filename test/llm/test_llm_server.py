"""The protocol, against a real llama-server. Its model is too small to say anything useful."""

import secrets
import socket
import sys
from pathlib import Path
from typing import Literal

import pytest
from helpers import background, refused, wait_until

from skill2real_ros.config.models import Model, Models
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.files import Schema
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.llm.client import Client
from skill2real_ros.llm.prompt import Picture

httpx2 = pytest.importorskip("httpx2", reason="the llm extra is not installed")
FOLDER = Path(sys.prefix, "llama")
KEY = secrets.token_hex(12)
needs_server = pytest.mark.skipif(
    not (FOLDER / "model.gguf").exists(), reason="run tools/install_test_model.py for llama-server"
)
pytestmark = [needs_server, pytest.mark.slow]


class Choice(Schema):
    gripper: Literal["open", "closed"]
    sure: bool
    holding: bool
    moving: bool


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [FOLDER / "bin/llama-server", "--model", FOLDER / "model.gguf", "--offline"]
    options = f"--host 127.0.0.1 --port {port} --ctx-size 1024 --parallel 1 --threads 1"
    log, url = tmp_path_factory.mktemp("llama") / "log", f"http://127.0.0.1:{port}"

    def ready():
        assert process.poll() is None, log.read_text()
        try:
            return httpx2.get(f"{url}/health", trust_env=False).is_success
        except httpx2.TransportError:
            return False

    with background([*command, *options.split(), "--api-key", KEY], log) as process:
        wait_until(ready)
        yield url


@pytest.fixture
def ask(server, tmp_path, monkeypatch):
    monkeypatch.setenv("LLAMA_KEY", KEY)
    (tmp_path / "verifier.md").write_text("You watch a robot.")

    def ask(question="Is the gripper open?", pictures=(), **settings):
        usual = {"base_url": f"{server}/v1", "key_variable": "LLAMA_KEY", "temperature": 0}
        model = Model(**usual | {"max_output_tokens": 64, "retries": 0, "repairs": 0} | settings)
        models = Models(default=model, prompts=str(tmp_path))
        client = Client("verifier", models, CallLog.of_run(tmp_path), 100_000)
        return client.ask(["verifier"], {"Question": question}, Choice, pictures)

    return ask


def test_a_reply_fits_the_schema_and_its_tokens_are_counted(ask, tmp_path):
    assert ask().gripper in ("open", "closed")
    usage = CallLog.of_run(tmp_path).usage()
    assert (usage.calls, usage.held_tokens) == (1, 0)
    assert 50 < usage.input_tokens < 400 and 5 < usage.output_tokens <= 64


def test_a_repair_is_a_conversation_that_the_server_accepts(ask, server, tmp_path):
    """Over Anthropic's protocol. No reply is long enough to be the object."""
    brief = {"max_output_tokens": 16, "repairs": 1, "temperature": None}
    with refused(ErrorCode.MODEL_FAILED, "cannot be used"):
        ask("Tell a story.", protocol="anthropic", base_url=server, **brief)
    first, second = CallLog.of_run(tmp_path).read()
    assert first.state == second.state == "answered" and first.text and second.output_tokens


def test_a_model_that_cannot_see_says_so_and_works_without_images(ask):
    pictures = [Picture("The scene:", b"\xff\xd8")]
    with refused(ErrorCode.MODEL_FAILED, "image"):
        ask(pictures=pictures)
    assert ask(pictures=pictures, images=False).gripper in ("open", "closed")


def test_a_wrong_key_and_an_overlong_prompt_are_named(ask):
    with refused(ErrorCode.MODEL_FAILED, "HTTP 401"):
        ask(key_variable="")
    with refused(ErrorCode.MODEL_FAILED, "HTTP 400.*context"):
        ask("Is it open? " * 1000)
