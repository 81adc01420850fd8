"""Writing a copy of a cell's file with some of it changed. Comments are not kept."""

from pathlib import Path

import yaml

from skill2real_ros.config.cell import Mount
from skill2real_ros.files import find, read_text, write_whole

_PATHS = ("robot", "catalogue", "kinematics", "residual", "model", "detector", "masks", "prompts")


def write_with_mount(cell: str, camera: str, mount: Mount, out: Path) -> None:
    source = find(cell, "cell", "config/cells", ".yaml")
    content = yaml.safe_load(read_text(source))
    content["cameras"][camera]["mount"] = mount.model_dump(mode="json")
    if out.resolve().parent != source.parent:
        _anchor(content, source.parent)
    text = yaml.safe_dump(content, sort_keys=False, default_flow_style=None, width=100)
    write_whole(out, text.encode())


def _anchor(content: object, folder: Path) -> None:
    if isinstance(content, dict):
        for key, value in content.items():
            if key in _PATHS and isinstance(value, str) and value and (folder / value).exists():
                content[key] = str(folder / value)
            _anchor(value, folder)
