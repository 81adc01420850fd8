"""The record of a command's calls. It is also the account, for all processes and resumptions."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import Schema, invalid_file
from skill2real_ros.core.journal import Journal
from skill2real_ros.core.outputs import owning, write_whole
from skill2real_ros.llm.prompt import Prompt

FOLDER = "model"  # within a run's
_LOCK_DEADLINE = 60.0  # wall seconds


class Call(Schema):
    """One request. A later line with the same number says how it ended."""

    format_version: Literal[1] = 1
    number: int = 0
    key: str  # the prompt is in prompts/KEY.json
    role: str
    model: str
    state: Literal["sent", "answered", "failed", "replayed", "over_budget"]
    text: str = ""  # the reply, or why there is none
    input_tokens: int = 0
    output_tokens: int = 0
    held_tokens: int = 0  # the most that it can have cost, while the server has not said


@dataclass(frozen=True)
class Usage:
    calls: int
    failed_calls: int
    replayed_calls: int
    input_tokens: int
    output_tokens: int
    held_tokens: int
    folder: str

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens + self.held_tokens

    def __str__(self) -> str:
        held = f", up to {self.held_tokens:,} more unanswered" if self.held_tokens else ""
        return (
            f"{self.calls} model calls ({self.failed_calls} failed, {self.replayed_calls} replayed)"
            f", {self.input_tokens:,} tokens in and {self.output_tokens:,} out{held}: {self.folder}"
        )


@dataclass(frozen=True)
class CallLog:
    folder: Path

    @classmethod
    def of_run(cls, out: Path | str | None) -> "CallLog":
        """A command with no folder of its own gets one under runs/, once it makes a call."""
        out = out or Path("runs", time.strftime(f"%Y%m%d-%H%M%S-{os.getpid()}"))
        return cls(Path(out).expanduser().resolve() / FOLDER)

    @classmethod
    def recorded(cls, path: str) -> "CallLog":
        for log in (cls.of_run(Path(path)), cls(Path(path).expanduser().resolve())):
            if log._journal.path.is_file():
                return log
        raise invalid_file(path, "holds no recorded calls to replay")

    def require_own(self) -> None:
        """Prompts and pictures are named by their hashes, so only the journal's name can clash."""
        self._journal.require_own()

    def read(self) -> list[Call]:
        return list({call.number: call for call in self._journal.read()}.values())

    def latest(self, key: str) -> Call | None:
        """The answer to a prompt or, failing that, the last attempt at it."""
        calls = [call for call in self.read() if call.key == key]
        answers = [call for call in calls if call.state in ("answered", "replayed")]
        return answers[0] if answers else calls[-1] if calls else None

    def as_corrected(self, repair: Prompt) -> Prompt:
        """With the recorded correction, since another release may word a fault otherwise."""
        for file in sorted(self.folder.glob("prompts/*.json")):
            with suppress(ValueError, LookupError):
                correction = json.loads(file.read_bytes())["turns"][-1]
                recorded = replace(repair, turns=(*repair.turns[:-1], correction))
                if recorded.key == file.stem:
                    return recorded
        return repair

    def usage(self) -> Usage:
        calls = [call for call in self.read() if call.state != "over_budget"]
        return Usage(
            calls=len(calls),
            failed_calls=sum(call.state in ("sent", "failed") for call in calls),
            replayed_calls=sum(call.state == "replayed" for call in calls),
            input_tokens=sum(call.input_tokens for call in calls),
            output_tokens=sum(call.output_tokens for call in calls),
            held_tokens=sum(call.held_tokens for call in calls),
            folder=str(self.folder),
        )

    def open(self, prompt: Prompt, call: Call, max_tokens: int) -> Call:
        """Enter a call before it is made. Raises if what it holds would pass the cap."""
        with self._alone():
            write_whole(self.folder / "prompts" / f"{call.key}.json", prompt.to_json().encode())
            for picture in prompt.pictures:
                write_whole(self.folder / "prompts" / picture.file, picture.jpeg)
            earlier = self.read()
            used = sum(c.input_tokens + c.output_tokens + c.held_tokens for c in earlier)
            call = call.model_copy(update={"number": len(earlier)})
            if call.held_tokens and used + call.held_tokens > max_tokens:
                text = (
                    f"the budget of tokens is spent: {used:,} of {max_tokens:,} are used, "
                    f"and the next call may take {call.held_tokens:,}"
                )
                self.close(call, state="over_budget", text=text, held_tokens=0)
                raise Skill2RealError(ErrorCode.BUDGET_SPENT, text)
            self._journal.append(call)
        return call

    def close(self, call: Call, **ending: object) -> Call:
        call = call.model_copy(update=ending)
        self._journal.append(call)
        return call

    @property
    def _journal(self) -> Journal[Call]:
        return Journal(Call, self.folder / "calls.jsonl")

    @contextmanager
    def _alone(self) -> Iterator[None]:
        self.require_own()
        with owning(self.folder, "another command", _LOCK_DEADLINE):
            yield
