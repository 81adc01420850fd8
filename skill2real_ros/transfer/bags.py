"""The raw messages of a rosbag2, as far as its files go.

A recorder that is killed writes no metadata.yaml and no index, and libraries need those. So the
storage files are read from their start, and nothing else is.
"""

import io
import shutil
import sqlite3
import struct
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import IO, NamedTuple

import lz4.frame
import zstandard

from skill2real_ros.core.files import invalid_file

_STORAGES = (".mcap", ".db3")
_ZSTD = b"\x28\xb5\x2f\xfd"
_MCAP = b"\x89MCAP0\r\n"
_SCHEMA, _CHANNEL, _MESSAGE, _CHUNK, _DATA_END = 3, 4, 5, 6, 15  # MCAP's opcodes
_LARGEST_RECORD = 1 << 30
_UNWRITTEN = bytes(512)  # a power cut can leave zeros at a file's end


class Message(NamedTuple):
    topic: str
    received: int  # nanoseconds
    data: bytes


def is_bag(path: Path) -> bool:
    return path.is_dir() or path.name == "metadata.yaml" or _storage(path) in _STORAGES


def messages(path: Path, kind: str) -> Iterator[Message]:
    """Those of one type, from a folder or from one of its files."""
    try:
        for file in _files(path):
            read = _from_mcap if _storage(file) == ".mcap" else _from_sqlite
            for topic, received, data in read(file, kind):
                yield Message(topic, received, _unzstd(data) if data.startswith(_ZSTD) else data)
    except (OSError, struct.error, UnicodeError, zstandard.ZstdError) as error:
        raise invalid_file(path, f"not a readable bag: {error}") from None


def _storage(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".zstd")).suffix


def _files(path: Path) -> list[Path]:
    if _storage(path) in _STORAGES and not path.is_dir():
        return [path]
    folder = path if path.is_dir() else path.parent
    found = {p for p in folder.iterdir() if _storage(p) in _STORAGES and p.name[0] != "."}
    if not found:
        raise invalid_file(folder, "not a bag: it holds no .mcap or .db3 file")
    # Where both are left, the compressed copy is the unfinished one.
    return sorted(p for p in found if p.with_suffix("") not in found)


def _open(path: Path) -> IO[bytes]:
    file = path.open("rb")
    if path.suffix.lower() != ".zstd":
        return file
    return zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)


def _unzstd(data: bytes) -> bytes:
    return zstandard.ZstdDecompressor().decompressobj().decompress(data)


def _from_mcap(path: Path, kind: str) -> Iterator[Message]:
    schemas: set[int] = set()
    topics: dict[int, str] = {}
    last = None  # held back until the next record shows that it was written whole
    with _open(path) as file:
        if not _MCAP.startswith(file.read(len(_MCAP))):
            raise invalid_file(path, "not an MCAP file")
        for opcode, body in _records(file, path):
            if last:
                yield last
            last, number = None, int.from_bytes(body[:2], "little")
            if opcode == _DATA_END:
                return
            if opcode == _SCHEMA and _text(body, 2) == kind:
                schemas.add(number)
            elif opcode == _CHANNEL and int.from_bytes(body[2:4], "little") in schemas:
                topics[number] = _text(body, 4)
            elif opcode == _MESSAGE and number in topics:
                last = Message(topics[number], struct.unpack_from("<Q", body, 6)[0], body[22:])


def _records(file: IO[bytes], path: Path) -> Iterator[tuple[int, bytes]]:
    """The whole ones, and those within a chunk even if that is cut short."""
    while len(head := file.read(9)) == 9 and head[0]:
        opcode, length = struct.unpack("<BQ", head)
        body = file.read(min(length, _LARGEST_RECORD))
        if opcode == _CHUNK and len(body) > 64:
            whole = len(body) == length and not body.endswith(_UNWRITTEN)
            yield from _records(io.BytesIO(_unpacked(body, whole, path)), path)
        elif len(body) == length:
            yield opcode, body


def _unpacked(chunk: bytes, whole: bool, path: Path) -> bytes:
    compression = _text(chunk, 28)
    if compression not in ("", "zstd", "lz4"):
        raise invalid_file(path, f"its compression, {compression[:20]!r}, is not zstd or lz4")
    packed, content = (chunk if whole else chunk.rstrip(b"\0"))[40 + len(compression) :], b""
    with suppress(zstandard.ZstdError, RuntimeError):  # the second is lz4's
        if compression == "lz4":
            content = lz4.frame.LZ4FrameDecompressor().decompress(packed)
        else:
            content = _unzstd(packed) if compression else packed
    size, checksum = struct.unpack_from("<QI", chunk, 16)
    if whole and (len(content) != size or checksum not in (0, zlib.crc32(content))):
        raise invalid_file(path, "a chunk of it is damaged")
    return content


def _text(body: bytes, at: int) -> str:
    return body[at + 4 : at + 4 + struct.unpack_from("<I", body, at)[0]].decode()


def _from_sqlite(path: Path, kind: str) -> Iterator[Message]:
    with tempfile.TemporaryDirectory() as scratch:
        address = _database(path, Path(scratch) / "copy.db3")
        # The error comes at the first page that is missing, after all the rows before it.
        with closing(sqlite3.connect(address, uri=True)) as db, suppress(sqlite3.DatabaseError):
            db.execute("PRAGMA writable_schema = ON")  # or a file that is cut short does not open
            topics = dict(db.execute("SELECT id, name FROM topics WHERE type = ?", [kind]))
            wanted = ", ".join(map(str, topics))
            query = f"SELECT topic_id, timestamp, data FROM messages WHERE topic_id IN ({wanted})"
            for topic, received, data in db.execute(query):
                yield Message(topics[topic], received, data)


def _database(path: Path, copy: Path) -> str:
    """Its address. One that must be unpacked or mended is copied, so the bag is never changed."""
    with _open(path) as file:
        head = file.read(18)
        if not b"SQLite format 3".startswith(head[:15]):
            raise invalid_file(path, "not an SQLite file")
        page, log = max(512, int.from_bytes(head[16:], "big")), Path(f"{path}-wal")
        if path.suffix.lower() == ".db3" and not path.stat().st_size % page and not log.exists():
            return f"{path.resolve().as_uri()}?immutable=1"
        with copy.open("wb") as out:
            out.write(head)
            shutil.copyfileobj(file, out)
            out.truncate(out.tell() // page * page)
    if log.exists():
        shutil.copyfile(log, f"{copy}-wal")
    return copy.as_uri()
