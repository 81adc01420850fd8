"""What a model is sent, and the files that hold its instructions."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.files import invalid_file, read_text, sha256

_MAX_PROMPT_BYTES = 100_000


class Picture(NamedTuple):
    caption: str
    jpeg: bytes

    @property
    def file(self) -> str:
        return f"{sha256(self.jpeg)[:32]}.jpg"


@dataclass(frozen=True)
class Prompt:
    role: str
    instructions: str
    turns: tuple[str, ...]  # ours, and then by turns the model's reply and our correction
    pictures: tuple[Picture, ...]  # shown with the first turn
    schema: dict[str, Any]  # of the reply

    def to_json(self) -> str:
        pictures = [{"caption": p.caption, "file": p.file} for p in self.pictures]
        return json.dumps({"format_version": 1} | vars(self) | {"pictures": pictures}, indent=1)

    @property
    def key(self) -> str:
        return sha256(self.to_json())[:32]


def load_prompts(own_folder: str = "") -> dict[str, str]:
    """The shipped prompts by name, with a user's own laid over them."""
    paths = {path.name: path for path in Path(__file__).with_name("prompts").glob("*.md")}
    if own_folder:
        own = sorted(Path(own_folder).expanduser().glob("[!.]*.md"))
        if not own:
            raise invalid_file(own_folder, f"holds none of {', '.join(sorted(paths))}")
        for path in own:
            if path.name not in paths:
                raise unknown_name(ErrorCode.INVALID_FILE, "prompt", path.name, paths)
            paths[path.name] = path
    return {path.stem: _tidy(read_text(path, _MAX_PROMPT_BYTES)) for path in paths.values()}


def sections(facts: Mapping[str, str]) -> str:
    """Each fact under its heading. Empty ones are left out."""
    return "\n\n".join(f"# {title}\n\n{text.strip()}" for title, text in facts.items() if text)


def fenced(text: str, language: str = "python") -> str:
    return f"```{language}\n{text.strip()}\n```"


def _tidy(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.strip().split("\n"))
