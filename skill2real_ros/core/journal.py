"""Append-only files of JSON lines, which survive a kill, a full disk or a power cut."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Generic

from pydantic import ValidationError

from skill2real_ros.core.files import SchemaT, explain, invalid_file
from skill2real_ros.core.outputs import foreign, locked, require_file, sync

_OPENING = b'{"format_version":1,'  # of every line


class Journal(Generic[SchemaT]):
    """A line that was cut short does not count. Several processes may append."""

    def __init__(self, schema: type[SchemaT], path: Path) -> None:
        self._schema = schema
        self.path = path
        self._is_own = False

    def read(self) -> list[SchemaT]:
        *lines, tail = (self.path.read_bytes() if self.path.exists() else b"").split(b"\n")
        try:
            items = [self._schema.model_validate_json(line) for line in lines]
        except ValidationError as error:
            reason = f"damaged, or from a later release ({explain(error)})"
            raise invalid_file(self.path, reason) from None
        return items + self._whole(tail)

    def require_own(self) -> None:
        """Refuse to add to any other file that has this name."""
        require_file(self.path, _opens_a_line)
        if self.path.exists():
            with self.path.open("rb") as file:
                first = file.readline()
            if first.endswith(b"\n") and not self._whole(first):
                raise foreign(self.path)
        self._is_own = True

    def append(self, item: SchemaT) -> None:
        if not self._is_own:
            self.require_own()
        self.path.touch()
        with locked(self.path, "another command") as descriptor, self.path.open("a+b") as file:
            line, size = item.model_dump_json().encode() + b"\n", file.seek(0, os.SEEK_END)
            if size and os.pread(descriptor, 1, size - 1) != b"\n":
                tail = self.path.read_bytes().rpartition(b"\n")[2]
                if self._whole(tail):
                    line = b"\n" + line
                else:
                    file.truncate(size := size - len(tail))
            file.write(line)
            file.flush()
            os.fsync(descriptor)
        if not size:
            sync(self.path.parent)

    def _whole(self, line: bytes) -> list[SchemaT]:
        with suppress(ValidationError):
            return [self._schema.model_validate_json(line)]
        return []


def _opens_a_line(head: bytes) -> bool:
    """A power cut may leave zeros where a line was to be."""
    return _OPENING.startswith(head[: len(_OPENING)].rstrip(b"\0"))
