"""The one rule for writing: never replace or delete what this command did not write.

A command knows its own earlier output by the content, and checks before its long work. What it
writes is on the disk, whole, before it goes on. Locks are held on the folder or file itself, and
end with the process, so the only names that this adds are those of drafts.
"""

import fcntl
import itertools
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import sha256

Recognizer = Callable[[bytes], bool]  # whether a file that begins so is this command's own
SET_ASIDE = "interrupted-"  # and a number
_DRAFT = ".skill2real-draft-"
_HEAD = 1_000_000  # bytes that a recognizer is shown
_PATIENCE = 60.0  # wall seconds, for a lock that is only ever held briefly
_POLL = 0.005


def foreign(path: Path) -> Skill2RealError:
    why = f"{path} already exists, and this command did not write it; move it, or write elsewhere"
    return Skill2RealError(ErrorCode.INVALID_ARGUMENT, why)


def require_folder(path: Path) -> Path:
    """Its real path, if it is a folder that can be written or could be made one."""
    path = path.expanduser().absolute()
    nearest = next(place for place in (path, *path.parents) if os.path.lexists(place))
    if not nearest.is_dir():
        what = "is a file, not a folder" if nearest.exists() else "is a link that leads nowhere"
        raise Skill2RealError(ErrorCode.INVALID_ARGUMENT, f"{nearest} {what}")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise Skill2RealError(ErrorCode.INVALID_ARGUMENT, f"{nearest} is read-only")
    return path.resolve()


def require_file(path: Path, is_own: Recognizer = lambda _: False) -> Path:
    """Its real path, if writing there loses nothing: it is absent, empty or the command's own."""
    path = path.expanduser()
    if os.path.lexists(path):
        if not path.is_file():
            what = "is not a plain file" if path.exists() else "is a link that leads nowhere"
            raise Skill2RealError(ErrorCode.INVALID_ARGUMENT, f"{path} {what}")
        with path.open("rb") as file:
            head = file.read(_HEAD)
        try:
            own = is_own(head) if head else not path.is_symlink()
        except (Skill2RealError, ValueError):  # it cannot even be read as such
            own = False
        if not own:
            raise foreign(path)
        if not os.access(path, os.W_OK):
            raise Skill2RealError(ErrorCode.INVALID_ARGUMENT, f"{path} is read-only")
        path = path.resolve()
    return require_folder(path.parent) / path.name


def write_file(path: Path, content: bytes, is_own: Recognizer = lambda _: False) -> Path:
    """Checks again, since a file may have appeared during the work."""
    write_whole(path := require_file(path, is_own), content)
    return path


def write_whole(path: Path, content: bytes) -> None:
    """For a name that is known to be ours. A kill leaves the old content or the new."""
    make_folder(path.parent)
    with _drafting(path, lambda draft: draft.touch()) as draft:
        _write_synced(draft, content)
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)
    sync(path.parent)


def write_folder(path: Path, files: dict[str, bytes]) -> None:
    """A new folder, which appears whole or not at all."""
    path = require_folder(path)
    make_folder(path.parent)
    with _drafting(path, lambda draft: draft.mkdir(exist_ok=True)) as draft:
        if path.exists() and any(path.iterdir()):
            raise Skill2RealError(ErrorCode.INVALID_ARGUMENT, f"{path} already exists")
        for left in draft.iterdir():  # by a writer that was killed
            _delete(left)
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            _write_synced(draft / name, content)
        for folder in {draft, *((draft / name).parent for name in files)}:
            sync(folder)
        draft.replace(path)
    sync(path.parent)


def remove_folder(path: Path) -> None:
    """One that is known to be ours, within an owned folder. It is never seen in part."""
    _delete(draft := _draft_of(path))
    path.rename(draft)
    sync(path.parent)
    _delete(draft)


def remove_drafts(folder: Path) -> None:
    """Those that killed writers left in an owned folder."""
    for draft in folder.glob(f"{_DRAFT}*"):
        _delete(draft)


def is_draft(path: Path) -> bool:
    return path.name.startswith(_DRAFT)


def set_aside(folder: Path, names: Iterable[str]) -> Path:
    """Move what an interrupted command left to a new subfolder, in this order."""
    aside = unused(folder / SET_ASIDE)
    make_folder(aside)
    for name in names:
        if os.path.lexists(folder / name):
            (folder / name).rename(aside / name)
    sync(aside)
    sync(folder)
    return aside


def unused(stem: Path) -> Path:
    numbered = (stem.with_name(f"{stem.name}{number}") for number in itertools.count(1))
    return next(path for path in numbered if not os.path.lexists(path))


@contextmanager
def owning(path: Path, rival: str, patience: float = 0.0) -> Iterator[Path]:
    """Be the only writer of a folder, which is made if need be. Yields its real path."""
    folder = path.resolve() if path.is_dir() else require_folder(path)
    make_folder(folder)
    with locked(folder, rival, patience):
        yield folder


@contextmanager
def locked(path: Path, rival: str, patience: float = _PATIENCE) -> Iterator[int]:
    deadline = time.monotonic() + patience
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        while True:
            with suppress(BlockingIOError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            if time.monotonic() >= deadline:
                raise Skill2RealError(ErrorCode.BUSY, f"{rival} is writing {path}")
            time.sleep(_POLL)
        yield descriptor
    finally:
        os.close(descriptor)


def make_folder(path: Path) -> None:
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(exist_ok=True)
        sync(path.parent)


def sync(path: Path) -> None:
    """A file's content, or a folder's names, then survive a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _write_synced(path: Path, content: bytes) -> None:
    path.write_bytes(content)
    sync(path)


def _draft_of(path: Path) -> Path:
    """Always the same, so that the next try takes over what a killed one left."""
    return path.with_name(f"{_DRAFT}{sha256(os.fsencode(path.name))[:12]}")


@contextmanager
def _drafting(path: Path, make: Callable[[Path], None]) -> Iterator[Path]:
    """Writers of one path take turns at its draft."""
    draft, deadline = _draft_of(path), time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        with ExitStack() as held:
            with suppress(FileExistsError):  # a race within `make`
                make(draft)
            try:
                lock = held.enter_context(locked(draft, "another command"))
                if not os.path.samestat(os.fstat(lock), draft.lstat()):
                    continue
            except FileNotFoundError:  # the writer before has just put it in place
                continue
            try:
                yield draft
            except BaseException:
                _delete(draft)
                raise
            return
    raise Skill2RealError(ErrorCode.BUSY, f"another command is writing {path}")


def _delete(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
