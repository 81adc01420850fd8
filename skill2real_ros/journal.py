"""Append-only files of JSON lines, which survive a kill or a full disk."""

from pathlib import Path
from typing import Generic

from filelock import FileLock
from pydantic import ValidationError

from skill2real_ros.files import SchemaT, explain, invalid_file

_LOCK_DEADLINE = 60.0  # wall seconds


class Journal(Generic[SchemaT]):
    """A line counts once its newline is written. Several processes may append."""

    def __init__(self, schema: type[SchemaT], path: Path) -> None:
        self._schema = schema
        self.path = path

    def read(self) -> list[SchemaT]:
        lines = self.path.read_bytes().split(b"\n")[:-1] if self.path.exists() else []
        try:
            return [self._schema.model_validate_json(line) for line in lines]
        except ValidationError as error:
            reason = f"damaged, or from a later release ({explain(error)})"
            raise invalid_file(self.path, reason) from None

    def append(self, item: SchemaT) -> None:
        lock = FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=_LOCK_DEADLINE)
        with lock, self.path.open("a+b") as file:
            file.seek(max(0, file.tell() - 1))
            if file.read(1) not in (b"", b"\n"):  # an earlier write was cut short
                file.truncate(self.path.read_bytes().rfind(b"\n") + 1)
            file.write(item.model_dump_json().encode() + b"\n")
