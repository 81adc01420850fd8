"""A training run's folder. Whatever is in it is whole, whenever the trainer is killed."""

import errno
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from skill2real_ros.config.rewriting import rewritten
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import Schema, dump_yaml, parse_yaml, read_text, read_yaml
from skill2real_ros.core.journal import Journal
from skill2real_ros.core.outputs import (
    foreign,
    owning,
    remove_drafts,
    remove_folder,
    require_file,
    require_folder,
    write_whole,
)
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.learning.training_config import Plan
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import (
    is_as_saved,
    load_memory,
    save_memory,
    stored_ledger,
    update_memory,
)

_FORK = '"event":"fork"'  # in a ledger's line; within a text, the quotes would be escaped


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


class Take(Schema):
    file: str  # relative to the run's folder
    success: bool
    verdict: str
    message: str


class Comparison(Schema):
    """One episode, filmed without a change and with it."""

    format_version: Literal[1] = 1
    memory_sha256: str  # that the change made
    instruction: str
    before: Take
    after: Take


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
        self.survey_trials = path / "survey-trials.jsonl"
        self.curve = Journal(CurvePoint, path / "curve.jsonl")
        self.videos = Journal(FailureVideo, path / "videos.jsonl")
        self.comparisons = Journal(Comparison, path / "comparisons.jsonl")
        self._checkpoints = path / "checkpoints"
        self._inputs = path / "inputs.yaml"

    def positions(self) -> list[Position]:
        names = [path.name for path in self._checkpoints.glob("*")]
        ours = [n for n in names if re.fullmatch(r"(0|[1-9][0-9]*)(\+[1-9][0-9]*)?", n)]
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
            folder = self._checkpoints / str(earlier)
            if earlier.decisions and self._descends(folder) and is_as_saved(folder):
                remove_folder(folder)
        remove_drafts(self._checkpoints)

    def pin(self, inputs: Mapping[str, str]) -> None:
        """Remembered episodes hold only while the things with these hashes stay as they were."""
        if not (self._inputs.exists() and self.positions()):
            write_whole(self._inputs, dump_yaml(_Inputs(sha256=dict(inputs))).encode())
        for name, before in read_yaml(_Inputs, self._inputs).sha256.items():
            if inputs.get(name) != before:
                raise invalid(f"{name} has changed since the run in {self.path} began")

    def save_result(self, memory: Memory) -> None:
        if self.result.exists():  # from a run that a budget had cut short
            update_memory(memory, self.result)
        else:
            save_memory(memory, self.result)

    def claim(self, plan: bytes) -> bool:
        """Whether a run has begun here. Raises if a name that a run writes is something else's."""
        for folder in (self._checkpoints, self.path / "videos", self.result):
            require_folder(folder)
        require_file(self._inputs, lambda head: bool(parse_yaml(_Inputs, head.decode(), "")))
        marked = self._inputs.exists() and self._inputs.stat().st_size > 0
        begun = marked and bool(self.positions())
        if not begun:
            require_file(self.plan, lambda head: marked or head == plan)
            journals = self.trials, self.curve_trials, self.survey_trials
            for path in (*journals, self.curve.path, self.videos.path, self.comparisons.path):
                require_file(path)
        for folder in (*(self._checkpoints / str(p) for p in self.positions()), self.result):
            if os.path.lexists(folder) and not (begun and self._descends(folder)):
                raise foreign(folder)
        if not marked:
            self.pin({})
        return begun

    def _descends(self, folder: Path) -> bool:
        """Whether its ledger is this run's, as far as the fork with which the run began."""
        first = self._checkpoints / str(self.positions()[0])
        own, other = (stored_ledger(path).rpartition(_FORK)[0] for path in (first, folder))
        return bool(own) and own == other and not folder.is_symlink()


@contextmanager
def open_run(path: Path, plan: Plan, resume: bool) -> Iterator[RunFolder]:
    """Own the folder for the length of the block."""
    with _naming_a_full_disk(path), owning(path, "another trainer") as owned:
        folder, text = RunFolder(owned), dump_yaml(plan)
        if folder.claim(text.encode()):
            if not resume:
                raise invalid(f"{path} holds an earlier run; resume it or choose another folder")
            before = read_yaml(Plan, folder.plan)
            changed = [name for name, value in before if getattr(plan, name) != value]
            if changed := [name for name in changed if name not in ("budget", "models")]:
                raise invalid(
                    f"only models and budgets may change, not {changed[0]}; see {folder.plan}"
                )
            text = rewritten(read_text(folder.plan), before, plan)
        write_whole(folder.plan, text.encode())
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
