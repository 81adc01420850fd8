"""A training run's folder. Whatever is in it is whole, whenever the trainer is killed."""

import errno
import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from skill2real_ros.api.checks import invalid
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.files import Schema, dump_yaml, owning, read_yaml, write_whole
from skill2real_ros.journal import Journal
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import load_memory, remove_memory, save_memory, update_memory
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


class _Inputs(Schema):
    format_version: Literal[1] = 1
    sha256: dict[str, str]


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
        names = [path.name for path in self._checkpoints.glob("*")]
        ours = [name for name in names if re.fullmatch(r"[0-9]+(\+[0-9]+)?", name)]
        return sorted(Position(*map(int, name.split("+"))) for name in ours)

    def load(self, position: Position) -> Memory:
        return load_memory(self._checkpoints / str(position))

    def save(self, position: Position, memory: Memory) -> None:
        """Each round's last checkpoint is kept. Those within a round last until the next."""
        save_memory(memory, self._checkpoints / str(position))
        self.tidy()

    def tidy(self) -> None:
        """Remove superseded checkpoints, and the drafts of a trainer that was killed."""
        for earlier in self.positions()[:-1]:
            if earlier.decisions:
                remove_memory(self._checkpoints / str(earlier))
        for draft in self._checkpoints.glob(".*.draft-*"):
            shutil.rmtree(draft)

    def pin(self, inputs: Mapping[str, str]) -> None:
        """Remembered episodes hold only while the things with these hashes stay as they were."""
        path = self.path / "inputs.yaml"
        if not path.exists():
            write_whole(path, dump_yaml(_Inputs(sha256=dict(inputs))).encode())
        for name, before in read_yaml(_Inputs, path).sha256.items():
            if inputs.get(name) != before:
                raise invalid(f"{name} has changed since the run in {self.path} began")

    def save_result(self, memory: Memory) -> None:
        if self.result.exists():  # from a run that a budget had cut short
            update_memory(memory, self.result)
        else:
            save_memory(memory, self.result)
        for draft in self.path.glob(f".{self.result.name}.draft-*"):
            shutil.rmtree(draft)


@contextmanager
def open_run(path: Path, plan: Plan, resume: bool) -> Iterator[RunFolder]:
    """Own the folder for the length of the block."""
    folder = RunFolder(path)
    with _naming_a_full_disk(path), ExitStack() as held:
        path.mkdir(parents=True, exist_ok=True)
        held.enter_context(owning(path, "another trainer"))
        if folder.plan.exists() and resume:
            before, now = read_yaml(Plan, folder.plan), plan
            changed = [name for name, value in before if getattr(now, name) != value]
            if changed := [name for name in changed if name not in ("budget", "models")]:
                raise invalid(
                    f"only models and budgets may change, not {changed[0]}; see {folder.plan}"
                )
        elif folder.plan.exists() or folder.result.exists():
            raise invalid(f"{path} holds an earlier run; resume it or choose another folder")
        write_whole(folder.plan, dump_yaml(plan).encode())
        folder.tidy()
        yield folder


@contextmanager
def _naming_a_full_disk(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        message = f"the disk is full; make room, and resume the run in {path}"
        raise Skill2RealError(ErrorCode.UNAVAILABLE, message) from error
