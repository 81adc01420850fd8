"""An attempt's folder, which receives each episode as it ends."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from skill2real_ros.config.scenes import short_name
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.files import Schema
from skill2real_ros.core.journal import Journal
from skill2real_ros.core.outputs import SET_ASIDE, is_draft, owning, set_aside, write_file
from skill2real_ros.learning.findings import account, cause_of, contact_sheet, failures, tally
from skill2real_ros.learning.trials import Trial

_JOURNAL = "attempt.jsonl"
_SUCCEEDED = "succeeded"


class _Line(Schema):
    format_version: Literal[1] = 1
    memory_sha256: str
    trial: Trial  # without its frames


class AttemptFolder:
    def __init__(self, path: Path, memory_sha256: str) -> None:
        self._path = path
        self._memory_sha256 = memory_sha256
        self._journal = Journal(_Line, path / _JOURNAL)
        self._trials: list[Trial] = []
        self._failures: dict[object, dict[str, Any]] = {}  # by episode

    def clear(self) -> None:
        """Set an interrupted attempt aside. Refuses a folder that holds anything else."""
        self._journal.require_own()
        causes = {cause_of(line.trial) or _SUCCEEDED for line in self._journal.read()}
        names = {path.name for path in self._path.iterdir() if not is_draft(path)}
        left = {name for name in names if not re.fullmatch(rf"{SET_ASIDE}\d+", name)}
        if left - {*causes, _JOURNAL}:
            raise invalid(f"{self._path} is not empty; choose another folder")
        if causes:
            set_aside(self._path, [*sorted(left - {_JOURNAL}), _JOURNAL])

    def add(self, trial: Trial) -> None:
        """The journal comes first, since it tells a later attempt what this one wrote."""
        bare = trial.model_copy(update={"frames": []})
        self._journal.append(_Line(memory_sha256=self._memory_sha256, trial=bare))
        self._trials.append(bare)
        if cause_of(trial):
            self._failures[trial.episode] = self._write_failure(trial)
        else:
            self._write_trace(trial, len(self._trials) - len(self._failures))

    def finish(self) -> dict[str, Any]:
        """Write attempt.json, and return it."""
        found = [self._failures[trial.episode] for trial in failures(self._trials)]
        findings = tally(self._trials, self._memory_sha256)
        findings |= {"out": str(self._path), "failures": found}
        write_file(self._path / "attempt.json", json.dumps(findings, indent=2).encode() + b"\n")
        return findings

    def _write_trace(self, trial: Trial, number: int) -> Path:
        """Returns the episode's folder."""
        name = f"{number:03}-{short_name(trial.episode.scene)[:120]}-state-{trial.episode.state}"
        folder = self._path / (cause_of(trial) or _SUCCEEDED) / name
        write_file(folder / "trace.txt", account(trial).encode())
        return folder

    def _write_failure(self, trial: Trial) -> dict[str, Any]:
        folder = self._write_trace(trial, len(self._failures) + 1)
        frames = []
        for index, frame in enumerate(trial.frames):
            file = write_file(folder / f"frame-{index}.jpg", frame.jpeg)
            frames.append({"time": frame.time, "caption": frame.caption, "file": str(file)})
        if frames:
            write_file(folder / "sheet.png", contact_sheet(trial.frames))
        return {
            "cause": cause_of(trial),
            "folder": str(folder),
            "sheet": str(folder / "sheet.png") if frames else None,
            "frames": frames,
        } | trial.model_dump(mode="json", exclude={"frames"})


@contextmanager
def open_attempt(path: Path, memory_sha256: str) -> Iterator[AttemptFolder]:
    with owning(path, "another command") as owned:
        folder = AttemptFolder(owned, memory_sha256)
        folder.clear()
        yield folder
