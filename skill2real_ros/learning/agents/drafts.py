"""A draft: an edited copy of a memory, which the memory may have outgrown since it was made."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Literal

from skill2real_ros.core.checks import invalid
from skill2real_ros.core.files import Schema
from skill2real_ros.core.journal import Journal
from skill2real_ros.memory.entry import LAYERS
from skill2real_ros.memory.ledger import Record
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import load_memory, memory_path

Files = Mapping[str, str | None]  # new texts by path; None deletes
_SHORTEST_HASH = 8


class _Admission(Schema):
    """A line of a memory's ledger that came from this draft, which therefore knows of it."""

    format_version: Literal[1] = 1
    line: int
    result_sha256: str


@dataclass(frozen=True)
class Edits:
    files: Files
    outdated: list[str]  # untouched in the draft and changed in the memory, whose text stays


class Draft:
    def __init__(self, name_or_path: str | Path) -> None:
        self.folder = memory_path(name_or_path)
        self._copy = load_memory(self.folder)
        self._admissions = Journal(_Admission, self.folder / ".admitted.jsonl")

    def edits_to(self, memory: Memory) -> Edits:
        """What was edited in the draft. Raises if that would overwrite a change it never saw."""
        lines = zip(memory.records, self._copy.records, strict=False)
        shared = len(list(takewhile(lambda pair: pair[0] == pair[1], lines)))
        own = {(admission.line, admission.result_sha256) for admission in self._admissions.read()}
        unseen: dict[str, list[Record]] = {}  # for each file, the changes that the draft missed
        for line, record in enumerate(memory.records[shared:], shared):
            for path in _changed(record):
                if (line, record.result_sha256) in own:
                    unseen.pop(path, None)
                else:
                    unseen.setdefault(path, []).append(record)

        files, outdated = {}, []
        for path, change in memory.changes_to(self._copy).items():
            copied = unseen[path][0].changes[path].before if path in unseen else change.before
            rivals = [record for record in unseen.get(path, ()) if record.event != "migrate"]
            if copied == change.after:
                outdated += [path] * bool(rivals)
            elif copied == change.before or not rivals:
                files[path] = change.after
            else:
                raise invalid(
                    f"{_overwrites(path, rivals[0])} since the draft was copied; fork the "
                    "memory again (`memory fork`) and carry the edit over"
                )
        return Edits(files, outdated)

    def note_admission(self, memory: Memory) -> None:
        """Lets the same draft be edited further, and proposed again."""
        if self._copy.frozen != set(LAYERS):
            line = len(memory.records) - 1
            self._admissions.append(_Admission(line=line, result_sha256=memory.sha256))


def require_current(memory: Memory, files: Files, based_on: str) -> None:
    """Refuse texts that were written against the memory `based_on`, if they have changed since."""
    based_on = based_on.strip().lower()
    if len(based_on) < _SHORTEST_HASH:
        raise invalid(f"give at least {_SHORTEST_HASH} characters of the memory's hash")
    if memory.sha256.startswith(based_on):
        return
    later = []
    for record in reversed(memory.records):
        later.append(record)
        if record.parent_sha256.startswith(based_on):
            break
    else:
        raise invalid(f"this memory never had the hash {based_on[:64]!r}; it has {memory.sha256}")
    for record in (record for record in later if record.event != "migrate"):
        for path in sorted(files.keys() & _changed(record)):
            raise invalid(f"{_overwrites(path, record)} since it was read; read it again")


def _changed(record: Record) -> list[str]:
    return [] if record.event == "reject" else list(record.changes)


def _overwrites(path: str, record: Record) -> str:
    return f'the edit to {path} would overwrite "{record.summary}", by {record.author}, made'
