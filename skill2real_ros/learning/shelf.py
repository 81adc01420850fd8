"""Episodes kept in the user's cache, so that one proposal can use those of the last."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import skill2real_ros
from skill2real_ros.config import Cell
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.core.files import sha256, sha256_of_files
from skill2real_ros.core.outputs import write_whole
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.perception.recognition.networks import cache_path
from skill2real_ros.sim.simulator import mujoco_version
from skill2real_ros.suites.registry import load_task

_MOST_EPISODES = 5000
_MOST_LINES = 6  # of one episode, each by another memory


class Shelf:
    """An episode is found only with the same host, simulator, cell, catalogue and task.

    Whatever cannot be read or written is merely run again.
    """

    def __init__(self, memory: Path, cell: Callable[[str], Cell]) -> None:
        self._folder, self._memory, self._cell = cache_path("episodes-1"), memory.resolve(), cell
        self._setup = cache(self._setup_of)
        with suppress(OSError):
            files = sorted(self._folder.glob("*.jsonl"), key=lambda file: file.stat().st_mtime)
            for file in files[:-_MOST_EPISODES]:
                file.unlink()

    def read(self, episode: Episode) -> list[str]:
        with suppress(OSError, UnicodeError):
            return self._path(episode).read_text("utf-8").split("\n")
        return []

    def add(self, episode: Episode, line: str) -> None:
        lines = [*self.read(episode), line][-_MOST_LINES:]
        with suppress(OSError, Skill2RealError):
            write_whole(self._path(episode), "\n".join(lines).encode())

    def _path(self, episode: Episode) -> Path:
        return self._folder / f"{sha256(self._setup(episode.scene) + repr(episode))[:32]}.jsonl"

    def _setup_of(self, scene: str) -> str:
        cell = self._cell(scene)
        parts = cell.model_dump_json(), load_catalogue(cell.catalogue).sha256
        return repr((self._memory, _host(), mujoco_version(), load_task(scene).sha256, parts))


@cache
def _host() -> str:
    root = Path(skill2real_ros.__file__).parent
    return sha256_of_files({str(path): path.read_bytes() for path in root.rglob("*.py")})
