"""Which model answers for each role, and how to reach it."""

import os
import re
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, ValidationError, model_validator

from skill2real_ros.core.checks import invalid
from skill2real_ros.core.files import Schema, explain, read_yaml

Role = Literal["proposer", "verifier", "governor", "executor", "evaluator", "pointer"]
# auto: the Brain, and a model only for an instruction that the Brain cannot ground.
Execution = Literal["auto", "direct", "model"]
Recall = Literal["all", "cerebellum", "brain", "text"]  # what of the memory a model may use

MAX_TOKENS = 1_000_000
_HOSTED = {
    "anthropic": ("https://api.anthropic.com", "ANTHROPIC_API_KEY"),
    "openai": ("https://api.openai.com/v1", "OPENAI_API_KEY"),
}
HOSTED_KEYS = [variable for _, variable in _HOSTED.values()]
_FORMS = "anthropic:NAME, openai:NAME, a server's URL, NAME@URL or a YAML file"


class Model(Schema):
    format_version: Literal[1] = 1
    protocol: Literal["anthropic", "openai"] = "openai"
    """The chat protocol."""
    name: str = Field(default="local", min_length=1, max_length=200)
    """As the server knows it, and as the ledger records it."""
    base_url: str = ""
    """The server. Leave it out for the protocol's hosted service."""
    key_variable: str = Field(default="", pattern="^([A-Z_][A-Z0-9_]*)?$")
    """The environment variable that holds the server's key."""
    images: bool = True
    """`false` for a model that cannot see. It still gets the recognised objects."""
    constrained: bool = True
    """`false` for a server that cannot enforce a JSON schema."""
    temperature: float | None = Field(default=None, ge=0, le=2)
    """By default, the server's."""
    max_output_tokens: int = Field(default=8192, ge=16, le=128_000)
    """For one reply."""
    timeout: float = Field(default=300.0, gt=0, le=1200)
    """Seconds for one request."""
    retries: int = Field(default=3, ge=0, le=10)
    """After a time-out, a rate limit, a server error or a lost connection."""
    repairs: int = Field(default=2, ge=0, le=10)
    """After a reply that is cut off, breaks the schema or fails the type check."""

    @model_validator(mode="before")
    @classmethod
    def _from_short_form(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        if match := re.fullmatch(r"(?:(\S+?)@)??(https?://\S+)", given.strip()):
            return {"name": match[1] or "local", "base_url": match[2]}
        if match := re.fullmatch(r"(anthropic|openai): *([^\s@]+)", given.strip(), re.IGNORECASE):
            return {"protocol": match[1].lower(), "name": match[2]}
        raise ValueError(f"a model is {_FORMS}")

    @model_validator(mode="after")
    def _keeps_keys_apart(self) -> Self:
        if not self.base_url:
            if self.name == "local":
                raise ValueError("give a base_url, or the name of a hosted model")
            return self
        url = urlsplit(self.base_url)
        if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
            raise ValueError("base_url must look like http://127.0.0.1:8080/v1")
        if "@" in url.netloc or url.query:
            raise ValueError("base_url is recorded, so it may hold no secret; use key_variable")
        if self.key_variable in HOSTED_KEYS:
            raise ValueError(f"{self.key_variable} goes only to its own hosted service")
        return self

    @property
    def url(self) -> str:
        """Never taken from the environment, which could send a key to another server."""
        return self.base_url or _HOSTED[self.protocol][0]

    def key(self) -> str:
        """Empty for a server of one's own that names no variable."""
        variable = self.key_variable or ("" if self.base_url else _HOSTED[self.protocol][1])
        key = read_key(variable)
        if variable and not re.fullmatch("[!-~]+", key):
            raise invalid(f"set {variable} to the key for {self.name}")
        return key


class Models(Schema):
    default: Model | None = None
    """For each role that has none of its own."""
    proposer: Model | None = None
    """Writes changes."""
    verifier: Model | None = None
    """Words the hints."""
    governor: Model | None = None
    """Reviews decisions."""
    executor: Model | None = None
    """Carries out instructions."""
    evaluator: Model | None = None
    """Carries them out when a checkpoint is measured."""
    prompts: str = ""
    """A folder whose files replace the shipped prompts of the same names."""
    replay: str = ""
    """The folder of an earlier run, whose replies stand in for every model."""

    def of(self, role: Role) -> Model | None:
        return getattr(self, role, None) or self.default  # the pointer is named by the cell

    def anchored(self, folder: Path) -> Self:
        """With its paths made absolute, so that any process finds them."""
        paths = {"prompts": self.prompts, "replay": self.replay}
        whole = {k: str((folder / Path(v).expanduser()).resolve()) for k, v in paths.items() if v}
        return self.model_copy(update=whole)


def read_key(variable: str) -> str:
    return os.environ.get(variable, "").strip().strip("\"'")


def load_model(text: str) -> Model | None:
    """What `--model` names, or None if that is empty."""
    if not (text := text.strip()):
        return None
    if text.endswith((".yaml", ".yml")):
        return read_yaml(Model, Path(text).expanduser())
    try:
        return Model.model_validate(text)
    except ValidationError as error:
        raise invalid(explain(error)) from None
