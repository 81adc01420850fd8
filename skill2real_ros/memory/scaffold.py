"""A new skill's first files."""

import builtins
import keyword
import os
import re
from pathlib import Path
from string import Template

from skill2real_ros.core.checks import invalid
from skill2real_ros.core.files import read_text
from skill2real_ros.core.outputs import require_folder, write_whole
from skill2real_ros.memory.entry import Layer
from skill2real_ros.memory.memory import ENTRY_NAME, Memory
from skill2real_ros.memory.module import API, LIBRARY

_TAKEN = {*API, *LIBRARY, *dir(builtins), *keyword.kwlist, "pytest", "fake", "can"}
_LONGEST_NAME = 32  # with which the test's import fits on a line


def write_skill(memory: Memory, folder: Path, layer: Layer, name: str) -> list[Path]:
    """Into the memory's folder. Nothing is written unless all of it can be."""
    if not re.fullmatch(ENTRY_NAME, name) or len(name) > _LONGEST_NAME:
        raise invalid(
            f"a new skill's name is up to {_LONGEST_NAME} lower-case letters, digits and _, and "
            f"starts with a letter; {name[:80]!r} is not"
        )
    if name in _TAKEN or name.startswith("test"):
        raise invalid(f"{name} means something else to Python, pytest or the robot API")
    if name in memory.entries:
        raise invalid(f"the memory already has {memory.entry(name).code_path}")
    if not folder.name.isidentifier():
        raise invalid(f"Python cannot import a folder named {folder.name!r}; rename it")

    def filled(template: str) -> str:
        text = read_text(Path(__file__).with_name("templates") / f"{template}.txt")
        return Template(text).substitute(name=name, layer=layer)

    entry = {f"{layer}/{name}.{kind}": filled(f"skill.{kind}") for kind in ("py", "yaml")}
    memory.with_files(entry)  # a frozen layer refuses
    texts = entry | {f"tests/test_{name}.py": filled("test.py")}
    for path in (folder / file for file in texts):
        require_folder(path.parent)
        if os.path.lexists(path):
            raise invalid(f"{path} already exists")
    # With these, pytest and mypy take the memory for a package, as relative imports need.
    markers = [f for f in ("__init__.py", "tests/__init__.py") if not os.path.lexists(folder / f)]
    for file, text in (dict.fromkeys(markers, "") | texts).items():
        write_whole(folder / file, text.encode())
    return [folder / file for file in texts]
