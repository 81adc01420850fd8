"""Memories on disk. Loading checks every frozen byte against the manifest."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import Schema, find, read_text, sha256, share_dir, validate
from skill2real_ros.core.outputs import owning, remove_folder, sync, write_folder, write_whole
from skill2real_ros.core.protocol import API_VERSION
from skill2real_ros.memory.entry import LAYERS, Layer, invalid_memory
from skill2real_ros.memory.memory import MAX_ENTRY_BYTES, Memory

_MANIFEST = "manifest.json"
_LEDGER = "ledger.jsonl"
_PENDING = ".pending"  # a whole copy of the memory, which counts while an update is under way
_MAX_LEDGER_BYTES = 200_000_000


class _Manifest(Schema):
    format_version: Literal[1, 2]  # 2 may hold modules, which the first release cannot run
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


def lasting_name(name_or_path: str) -> str:
    """A shipped name as it is, and a path in a form that holds from any directory."""
    shipped = [path.name for path in (share_dir() / "memories").iterdir()]
    if name_or_path in ("", *shipped):
        return name_or_path
    return str(Path(name_or_path).expanduser().resolve())


def load_memory(name_or_path: str | Path) -> Memory:
    folder = memory_path(name_or_path)
    if (folder / _PENDING).is_dir():
        folder /= _PENDING
    manifest = _read_manifest(folder / _MANIFEST)
    present = _entry_files(folder)
    sealed = (*(f"{layer}/" for layer in manifest.frozen), *([_LEDGER] if manifest.frozen else []))
    for name in sorted({*present, *manifest.files}):
        path = folder / name
        if name.startswith(sealed):
            if not path.is_file() or name not in manifest.files:
                raise _tampered(path, "added" if path.is_file() else "removed")
            if sha256(path.read_bytes()) != manifest.files[name]:
                raise _tampered(path, "changed")
    memory = Memory(
        files={name: read_text(folder / name, MAX_ENTRY_BYTES) for name in sorted(present)},
        parent=manifest.parent,
        frozen=frozenset(manifest.frozen),
        ledger=read_text(folder / _LEDGER, _MAX_LEDGER_BYTES),
    )
    _ = memory.entries  # a bad card is reported now
    return memory


def save_memory(memory: Memory, folder: Path) -> None:
    """Write a new folder. It appears whole or not at all."""
    write_folder(folder, {name: text.encode() for name, text in _texts(memory).items()})


def stored_ledger(folder: Path) -> str:
    """Of a folder that may be no memory at all, and then empty."""
    folder = folder / _PENDING if (folder / _PENDING).is_dir() else folder
    return read_text(folder / _LEDGER, _MAX_LEDGER_BYTES) if (folder / _LEDGER).is_file() else ""


def is_as_saved(folder: Path) -> bool:
    """Whether nothing in a memory's folder has been edited or added."""
    files = (path for path in folder.rglob("*") if not path.is_dir() and path.name != _MANIFEST)
    found = {str(path.relative_to(folder)): sha256(path.read_bytes()) for path in files}
    return found == _read_manifest(folder / _MANIFEST).files


@contextmanager
def editing(name_or_path: str | Path) -> Iterator[tuple[Memory, Path]]:
    """A memory and its folder, which no other command may write for the length of the block."""
    folder = memory_path(name_or_path)
    _read_manifest(folder / _MANIFEST)
    with owning(folder, "another command"):
        yield load_memory(folder), folder


def update_memory(memory: Memory, folder: Path, based_on: str = "") -> None:
    """Bring a folder up to date, leaving other files alone. It loads as before or as after.

    `based_on` is the hash that it had when it was read. An editor heeds no lock.
    """
    _finish_update(folder)
    if based_on and load_memory(folder).sha256 != based_on:
        raise invalid_memory(
            f"{folder} was edited while this command ran. The edits stay, and nothing was "
            "stored; make them in a draft, and try again"
        )
    save_memory(memory, folder / _PENDING)
    _finish_update(folder)


def _finish_update(folder: Path) -> None:
    pending = folder / _PENDING
    if not pending.is_dir():
        return
    entries = _entry_files(pending)
    for name in (*entries, _LEDGER, _MANIFEST):
        content = (pending / name).read_bytes()
        if not (folder / name).is_file() or (folder / name).read_bytes() != content:
            write_whole(folder / name, content)
    for name in _entry_files(folder) - entries:
        (folder / name).unlink()
        sync((folder / name).parent)
    remove_folder(pending)


def _entry_files(folder: Path) -> set[str]:
    return {
        f"{layer}/{path.name}"
        for layer in LAYERS
        for path in (folder / layer).glob("[!.]*")
        if path.suffix in (".py", ".yaml")
    }


def _texts(memory: Memory) -> dict[str, str]:
    """Every file of the folder, the manifest last."""
    texts = {**memory.files, _LEDGER: memory.ledger}
    manifest = _Manifest(
        format_version=2,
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
