"""A memory as an immutable value, and the operations that make one from another."""

import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any, cast

from pydantic import ValidationError

from skill2real_ros.config.rewriting import rewritten
from skill2real_ros.core.errors import ErrorCode, Skill2RealError, unknown_name
from skill2real_ros.core.files import explain, parse_yaml, sha256_of_files
from skill2real_ros.memory.entry import LAYERS, Entry, Layer, invalid_memory
from skill2real_ros.memory.ledger import Change, Experiment, Record
from skill2real_ros.memory.migration import migrated
from skill2real_ros.skill.card import Card, Value

MAX_ENTRY_BYTES = 100_000
ENTRY_NAME = "[a-z][a-z0-9_]{0,79}"
_ENTRY_PATH = re.compile(rf"(cerebellum|brain)/({ENTRY_NAME})\.(py|yaml)")
# The hashes of `empty` and of `starter` in format 1, at which every validated lineage begins.
_ORIGINS = (
    "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
    "bdd2de32c0fc6b4d74d77991f665af6aebedec85c7cf75a58570f4f71f6bea9f",
)


def _as_read(text: str) -> str:
    """The text as it will be read back from a file, so that saving does not change the hash."""
    encodable = text.encode(errors="replace").decode().lstrip("\ufeff")
    return re.sub("\r\n?", "\n", encodable)


@dataclass(frozen=True)
class Memory:
    files: Mapping[str, str]  # the entries' texts, by path
    parent: str | None = None  # hash of the memory that this one was forked from
    frozen: frozenset[Layer] = frozenset()
    ledger: str = ""

    @cached_property
    def sha256(self) -> str:
        """Covers what the memory does, and so leaves out its history."""
        return sha256_of_files(self.files)

    @cached_property
    def entries(self) -> dict[str, Entry]:
        entries: dict[str, Entry] = {}
        for path in sorted(self.files, key=lambda path: (path.startswith("brain"), path)):
            if not (match := _ENTRY_PATH.fullmatch(path)):
                raise invalid_memory(f"{path}: entry names are lower-case letters, digits and _")
            if len(self.files[path].encode()) > MAX_ENTRY_BYTES:
                raise invalid_memory(f"{path}: larger than the limit of {MAX_ENTRY_BYTES:,} bytes")
            layer, name, suffix = match.groups()
            partner = f"{layer}/{name}.{'yaml' if suffix == 'py' else 'py'}"
            if partner not in self.files:
                raise invalid_memory(f"{path} has no {partner}")
            if suffix == "py":
                if name in entries:
                    raise invalid_memory(f"both layers have an entry named {name}")
                card = parse_yaml(Card, self.files[partner], partner)
                entries[name] = Entry(name, cast(Layer, layer), card, self.files[path])
        return entries

    @cached_property
    def records(self) -> list[Record]:
        try:
            return [Record.model_validate_json(line) for line in self.ledger.split("\n") if line]
        except ValidationError as error:
            raise invalid_memory(f"the ledger is damaged: {explain(error)}") from None

    @property
    def standing(self) -> list[Record]:
        """The admitted changes that no rollback has undone, oldest first."""
        return [admitted for admitted, *_ in self._undoable]

    @property
    def _undoable(self) -> list[list[Record]]:
        """Each standing change, with the migrations since, which were made on its texts."""
        undoable: list[list[Record]] = []
        for record in self.records:
            if record.event == "admit":
                undoable.append([record])
            elif record.event == "migrate" and undoable:
                undoable[-1].append(record)
            elif record.event == "rollback":
                undoable.pop()
        return undoable

    @property
    def unvalidated(self) -> str:
        """Empty if validated changes alone lead from a shipped memory to these entries.

        It is read from the ledger's hashes, so it holds for every descendant until it is undone.
        """
        validated, cause = set(_ORIGINS), "edits by hand"
        for record in self.records:
            if record.parent_sha256 not in validated:
                continue
            cause = "edits by hand"
            if record.event == "migrate" or (record.event == "admit" and record.validation):
                validated.add(record.result_sha256)
            elif record.event == "admit":
                cause = "an admitted change"
        return "" if self.sha256 in validated else f"has {cause} that no Governor validated"

    @property
    def experiment(self) -> Experiment | None:
        return next((r.experiment for r in reversed(self.records) if r.event == "fork"), None)

    @property
    def episodes_noted(self) -> int:
        """That its experiment had spent at the latest decision."""
        own = self.experiment
        since = takewhile(lambda r: r.event != "fork" or r.experiment == own, self.records[::-1])
        return max((record.episodes_spent or 0 for record in since), default=0)

    def copy(self) -> "Memory":
        """For a plug-in, whose writes to `files` must not reach the original."""
        return replace(self, files=dict(self.files))

    def entry(self, name: str) -> Entry:
        if name not in self.entries:
            raise unknown_name(ErrorCode.UNKNOWN_SKILL, "skill", name, self.entries)
        return self.entries[name]

    def with_files(self, texts: Mapping[str, str | None]) -> "Memory":
        """Write files, or delete those set to None. Frozen layers refuse."""
        merged = {**self.files, **texts}
        kept = {path: _as_read(text) for path, text in merged.items() if text is not None}
        changed = [path for path in texts if kept.get(path) != self.files.get(path)]
        for layer in sorted(self.frozen):
            if any(path.startswith(f"{layer}/") for path in changed):
                raise Skill2RealError(
                    ErrorCode.MEMORY_FROZEN, f"the {layer} is frozen; change a fork of the memory"
                )
        return replace(self, files=kept)

    def tuned(self, name: str, values: Mapping[str, Value]) -> dict[str, str]:
        """The file change that gives new values to parameters of an entry."""
        entry = self.entry(name)
        card = entry.card.model_dump()
        for parameter, value in values.items():
            card["parameters"][parameter]["value"] = value
        return self.carded(name, Card.model_validate(card))

    def carded(self, name: str, card: Card) -> dict[str, str]:
        """The file change that gives an entry this card, and keeps its author's comments."""
        entry = self.entry(name)
        return {entry.card_path: rewritten(self.files[entry.card_path], entry.card, card)}

    def with_record(self, record: Record) -> "Memory":
        return replace(self, ledger=f"{self.ledger}{record.line()}\n")

    def changes_to(self, other: "Memory") -> dict[str, Change]:
        return {
            path: Change(before=self.files.get(path), after=other.files.get(path))
            for path in sorted({*self.files, *other.files})
            if self.files.get(path) != other.files.get(path)
        }

    def diff(self, other: "Memory") -> str:
        return "".join(
            line
            for path, change in self.changes_to(other).items()
            for line in difflib.unified_diff(
                (change.before or "").splitlines(keepends=True),
                (change.after or "").splitlines(keepends=True),
                f"a/{path}",
                f"b/{path}",
            )
        )

    def fork(self, author: str, experiment: Experiment | None = None) -> "Memory":
        """A new generation with nothing frozen. It keeps the ledger.

        It also keeps an experiment's terms, until both layers have been frozen.
        """
        inherited = None if self.frozen == set(LAYERS) else self.experiment
        if inherited and experiment:
            raise invalid_memory(f"it is in {inherited}, until both its layers are frozen")
        experiment = experiment or inherited
        child = replace(self, parent=self.sha256, frozen=frozenset())
        summary = f"new generation, in {experiment}" if experiment else "new generation"
        return self._leading_to(
            child, event="fork", author=author, summary=summary, experiment=experiment
        )

    def freeze(self, author: str, layers: Iterable[Layer] = LAYERS, reason: str = "") -> "Memory":
        newly = [layer for layer in layers if layer not in self.frozen]
        if not newly:
            return self
        summary = f"froze the {' and the '.join(newly)}"
        frozen = replace(self, frozen=self.frozen | set(newly))
        return self._leading_to(
            frozen, event="freeze", author=author, summary=summary, reason=reason
        )

    def migrate(self, author: str) -> "Memory":
        """Write out the imports that the loader adds, and tell errors by type where it is safe."""
        result = self.with_files(migrated(self.entries.values()))
        if result.sha256 == self.sha256:
            return self
        summary = "wrote the entries as modules (format 2)"
        return self._leading_to(result, event="migrate", author=author, summary=summary)

    def rollback(self, author: str) -> "Memory":
        """Undo the latest admitted change that still stands, and any migration since."""
        if not (undoable := self._undoable):
            raise Skill2RealError(ErrorCode.INVALID_ARGUMENT, "no admitted change is left to undo")
        earlier, (admitted, *migrations) = self, undoable[-1]
        for record in reversed(undoable[-1]):
            edited = [p for p, c in record.changes.items() if earlier.files.get(p) != c.after]
            if edited and record is admitted:
                raise invalid_memory(
                    f"{edited[0]} was edited since; a rollback would lose the edit"
                )
            texts = {p: change.before for p, change in record.changes.items() if p not in edited}
            earlier = earlier.with_files(texts)
        summary = f"undid: {admitted.summary}{'; and the migration since' * bool(migrations)}"
        return self._leading_to(earlier, event="rollback", author=author, summary=summary)

    def _leading_to(self, result: "Memory", **facts: Any) -> "Memory":
        if result.unvalidated:
            facts["summary"] += f"; it {result.unvalidated}"
        hashes = {"parent_sha256": self.sha256, "result_sha256": result.sha256}
        changes = {"changes": self.changes_to(result)}
        return result.with_record(Record.model_validate(facts | hashes | changes))
