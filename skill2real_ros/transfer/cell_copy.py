"""The cell's file that `calibrate` writes."""

from pathlib import Path
from typing import Any

from skill2real_ros.config.cell import Mount, load_cell
from skill2real_ros.config.rewriting import overlaid
from skill2real_ros.core.files import find, load_yaml, read_text
from skill2real_ros.core.outputs import require_file, write_whole

_PATHS = ("robot", "catalogue", "kinematics", "residual", "model", "detector", "masks", "prompts")


class CellCopy:
    """`out` is new, the cell's own file, or an earlier copy that differs only in its mounts.

    In one that exists, only the camera's mount changes, so other cameras keep their calibration.
    """

    def __init__(self, cell: str, out: Path) -> None:
        self._source = find(cell, "cell", "config/cells", ".yaml")
        self.path = out.expanduser().resolve()
        self._text = read_text(self._source)
        if self.path.parent != self._source.parent:
            moved = _anchors(load_yaml(self._text, self._source), self._source.parent)
            self._text = overlaid(self._text, moved)
        require_file(out, self._is_own)

    def write(self, camera: str, mount: Mount) -> None:
        require_file(self.path, self._is_own)
        text = self.path.exists() and read_text(self.path)
        change = {"cameras": {camera: {"mount": mount.model_dump(mode="json")}}}
        write_whole(self.path, overlaid(text or self._text, change).encode())

    def _is_own(self, _head: bytes) -> bool:
        if self.path == self._source:
            return True
        found, wanted = load_cell(self.path), load_cell(self._source)
        calibrated = any(mount.uncertainty for mount in found.mounts.values())
        return calibrated and _essence(found.model_dump()) == _essence(wanted.model_dump())


def _essence(content: Any) -> Any:
    """Without the mounts, and the names that depend on where the file is."""
    if not isinstance(content, dict):
        return content
    ignored = ("mount", "robot", "model", "out")
    return {key: _essence(value) for key, value in content.items() if key not in ignored}


def _anchors(content: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The paths that are relative to `folder`, as they must read from anywhere else."""
    changes: dict[str, Any] = {}
    for key, value in content.items():
        if isinstance(value, dict) and (inner := _anchors(value, folder)):
            changes[key] = inner
        elif key in _PATHS and isinstance(value, str) and value and (folder / value).exists():
            changes[key] = str(folder / value)
    return changes
