"""Memories on disk. Loading checks every frozen byte against the manifest."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Literal

from skill2real_ros.api.protocol import API_VERSION
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.files import Schema, find, read_text, sha256, validate
from skill2real_ros.memory.entry import LAYERS, Layer
from skill2real_ros.memory.memory import Memory, invalid_memory

_MANIFEST = "manifest.json"
_LEDGER = "ledger.jsonl"
_MAX_ENTRY_BYTES = 100_000
_MAX_LEDGER_BYTES = 200_000_000


class _Manifest(Schema):
    format_version: Literal[1]
    api_version: int
    parent: str | None
    frozen: list[Layer]
    files: dict[str, str]
    seal: str = ""  # hash of the fields above, so that the manifest cannot change unnoticed either

    def text(self) -> str:
        fields = self.model_dump(exclude={"seal"})
        return json.dumps(fields | {"seal": sha256(json.dumps(fields))}, indent=2) + "\n"


def memory_path(name_or_path: str | Path) -> Path:
    return find(name_or_path, "memory", "memories")


def load_memory(name_or_path: str | Path) -> Memory:
    folder = memory_path(name_or_path)
    manifest = _read_manifest(folder / _MANIFEST)
    present = {
        f"{layer}/{path.name}"
        for layer in LAYERS
        for path in (folder / layer).glob("[!.]*")
        if path.suffix in (".py", ".yaml")
    }
    sealed = (*(f"{layer}/" for layer in manifest.frozen), *([_LEDGER] if manifest.frozen else []))
    for name in sorted({*present, *manifest.files}):
        path = folder / name
        if name.startswith(sealed):
            if not path.is_file() or name not in manifest.files:
                raise _tampered(path, "added" if path.is_file() else "removed")
            if sha256(path.read_bytes()) != manifest.files[name]:
                raise _tampered(path, "changed")
    memory = Memory(
        files={name: read_text(folder / name, _MAX_ENTRY_BYTES) for name in sorted(present)},
        parent=manifest.parent,
        frozen=frozenset(manifest.frozen),
        ledger=read_text(folder / _LEDGER, _MAX_LEDGER_BYTES),
    )
    if not memory.entries:
        raise invalid_memory(f"{folder} has no entries")
    return memory


def save_memory(memory: Memory, folder: Path) -> None:
    """Write a new folder. It appears whole or not at all."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise Skill2RealError(ErrorCode.INVALID_ARGUMENT, f"{folder} already exists")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".draft-") as scratch:
        draft = Path(scratch, "memory")
        for name, text in _texts(memory).items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(text.encode())
        draft.replace(folder)


def update_memory(memory: Memory, before: Memory, folder: Path) -> None:
    """Bring the folder that `before` came from up to date, leaving other files in it alone."""
    with tempfile.TemporaryDirectory(dir=folder, prefix=".draft-") as scratch:
        draft = Path(scratch, "memory")
        save_memory(memory, draft)
        for name in _texts(memory):
            (folder / name).parent.mkdir(exist_ok=True)
            shutil.move(draft / name, folder / name)
    for name in before.files.keys() - memory.files.keys():
        (folder / name).unlink()


def _texts(memory: Memory) -> dict[str, str]:
    """Every file of the folder, the manifest last."""
    texts = {**memory.files, _LEDGER: memory.ledger}
    manifest = _Manifest(
        format_version=1,
        api_version=API_VERSION,
        parent=memory.parent,
        frozen=[layer for layer in LAYERS if layer in memory.frozen],
        files={name: sha256(texts[name]) for name in sorted(texts)},
    )
    return texts | {_MANIFEST: manifest.text()}


def _read_manifest(path: Path) -> _Manifest:
    if not path.is_file():
        raise invalid_memory(f"{path.parent} is not a memory: it has no {_MANIFEST}")
    try:
        manifest = validate(_Manifest, json.loads(read_text(path)), path)
    except (json.JSONDecodeError, Skill2RealError) as error:
        raise invalid_memory(f"{path} is damaged, or from a later release ({error})") from None
    exact = path.read_bytes() == manifest.text().encode()
    if manifest.seal != json.loads(manifest.text())["seal"] or (manifest.frozen and not exact):
        raise _tampered(path, "changed")
    if manifest.api_version > API_VERSION:
        raise invalid_memory(f"{path.parent} needs robot API {manifest.api_version}; upgrade")
    return manifest


def _tampered(path: Path, how: str) -> Skill2RealError:
    return Skill2RealError(
        ErrorCode.MEMORY_TAMPERED,
        f"{path} was {how} after it was sealed; restore it, and edit a fork (`memory fork`)",
    )
