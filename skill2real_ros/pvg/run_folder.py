"""A training run's folder. Whatever is in it is whole, whenever the trainer is killed."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from skill2real_ros.api.checks import invalid
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.files import Schema, dump_yaml, owning, read_yaml, write_whole
from skill2real_ros.journal import Journal
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import load_memory, save_memory, update_memory
from skill2real_ros.pvg.plan import Plan


class Position(NamedTuple):
    rounds: int  # that are finished
    decisions: int = 0  # made in the next

    def __str__(self) -> str:
        return f"{self.rounds}+{self.decisions}" if self.decisions else str(self.rounds)


class Result(Schema):
    episode: Episode
    instruction: str
    success: bool
    cause: str  # empty if nothing went wrong


class CurvePoint(Schema):
    """A checkpoint's results on the same episodes as every other's. Nothing learns from them."""

    format_version: Literal[1] = 1
    rounds: int
    memory_sha256: str
    episodes: int  # that training had used
    results: list[Result]


class FailureVideo(Schema):
    format_version: Literal[1] = 1
    file: str  # relative to the run's folder
    memory_sha256: str
    result: Result


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.plan = path / "plan.yaml"
        self.result = path / "memory"
        self.trials = path / "trials.jsonl"
        self.curve_trials = path / "curve-trials.jsonl"
        self.curve = Journal(CurvePoint, path / "curve.jsonl")
        self.videos = Journal(FailureVideo, path / "videos.jsonl")
        self._checkpoints = path / "checkpoints"

    def positions(self) -> list[Position]:
        names = [path.name for path in self._checkpoints.glob("[0-9]*")]
        return sorted(Position(*map(int, name.split("+"))) for name in names)

    def load(self, position: Position) -> Memory:
        return load_memory(self._checkpoints / str(position))

    def save(self, position: Position, memory: Memory) -> None:
        """Each round's last checkpoint is kept. Those within a round last until the next."""
        save_memory(memory, self._checkpoints / str(position))
        for earlier in self.positions():
            if earlier.decisions and earlier < position:
                hidden = self._checkpoints / f".{earlier}"  # so that none is ever seen in part
                shutil.rmtree((self._checkpoints / str(earlier)).rename(hidden))

    def save_result(self, memory: Memory) -> None:
        if self.result.exists():  # from a run that a budget had cut short
            update_memory(memory, self.result)
        else:
            save_memory(memory, self.result)


@contextmanager
def open_run(path: Path, plan: Plan, resume: bool) -> Iterator[RunFolder]:
    """Own the folder for the length of the block."""
    folder = RunFolder(path)
    path.mkdir(parents=True, exist_ok=True)
    with owning(path, "another trainer"):
        if folder.plan.exists() and resume:
            before, now = read_yaml(Plan, folder.plan), plan
            changed = [name for name, value in before if getattr(now, name) != value]
            if changed := [name for name in changed if name != "budget"]:
                raise invalid(
                    f"only a run's budget may change, not {changed[0]}; see {folder.plan}"
                )
        elif folder.plan.exists() or folder.result.exists():
            raise invalid(f"{path} holds an earlier run; resume it or choose another folder")
        write_whole(folder.plan, dump_yaml(plan).encode())
        yield folder
