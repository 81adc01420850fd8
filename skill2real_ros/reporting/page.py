"""One HTML page that needs no other file, no network and no script."""

import base64
import difflib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from skill2real_ros import __version__
from skill2real_ros.core.checks import invalid
from skill2real_ros.evaluation.diagnosis import HINTS
from skill2real_ros.learning.agents.workbench import by_task
from skill2real_ros.memory.ledger import Record
from skill2real_ros.reporting import figures as figures
from skill2real_ros.reporting.new_skills import gains
from skill2real_ros.reporting.sources import Score, Source
from skill2real_ros.reporting.templating import LONGEST_TEXT, templates

Item = TypeVar("Item")
MAX_SOURCES = 24  # as many as the chart has styles of line
# Shared among the sources of a page.
_VIDEOS, _VIDEO_BYTES, _DIFF_CHARACTERS, _LEDGER_LINES = 24, 12_000_000, 1_500_000, 480
# Of each source.
_TASKS, _FAILURES, _ENTRIES = 200, 40, 200
_DIFF_LINES, _PAIRS = 400, 200  # of each decision
_DIFF_STYLES = {"+": "added", "-": "removed", "@": "place"}


@dataclass(frozen=True)
class Report:
    html: str
    left_out: list[str]


def is_report(head: bytes) -> bool:
    return head.lstrip().startswith(b"<!doctype html>") and b'"eyebrow">skill2real report<' in head


def render(sources: Sequence[Source]) -> Report:
    if not 0 < len(sources) <= MAX_SOURCES:
        raise invalid(f"a report covers 1 to {MAX_SOURCES} folders")
    sections = [
        _Section(source, name, sources)
        for source, name in zip(sources, _names(sources), strict=True)
    ]
    left_out = [f"{section.name}: {what}" for section in sections for what in section.left_out]
    html = (
        templates()
        .get_template("report.html")
        .render(
            sections=sections,
            curves=[section for section in sections if section.curve],
            left_out=left_out,
            hints=HINTS,
            by_task=by_task,
            most_pairs=_PAIRS,
            version=__version__,
        )
    )
    return Report(html, left_out)


class _Section:
    """What the page shows of one source, within its share of the page."""

    def __init__(self, source: Source, name: str, everyone: Sequence[Source]) -> None:
        self.source = source
        self.name = name
        self.left_out: list[str] = []
        self.rate = figures.rate(source.scores) if source.scores else None
        self.curve = [(point, figures.rate(point.scores)) for point in source.curve]
        self.causes = figures.causes(source.scores)
        self.tasks = self._first(figures.task_rows(source), _TASKS, "tasks, the most successful")
        self.verdicts = figures.verdicts(source.scores)
        self.failures = self._first(figures.troubled(source.scores), _FAILURES, "error messages")
        entries = list(source.memory.entries.values()) if source.memory else []
        self.entries = self._first(entries, _ENTRIES, "entries")
        self.videos = self._videos(sum(bool(_filmed(other)) for other in everyone) or 1)
        memories = sum(other.memory is not None for other in everyone) or 1
        self.gains, unshown = gains(source, _VIDEO_BYTES // memories, memories)
        self.left_out += unshown
        self.ledger = self._ledger(memories)
        own = source.memory.records[source.inherited :] if source.memory else []
        self.events = [record.event for record in own]

    def _first(self, items: list[Item], most: int, what: str) -> list[Item]:
        if len(items) > most:
            self.left_out.append(f"{len(items) - most} of {len(items)} {what}")
        return items[:most]

    def _videos(self, sharers: int) -> list[tuple[Score, bytes]]:
        filmed, room = _filmed(self.source), _VIDEO_BYTES // sharers
        shown: list[tuple[Score, bytes]] = []
        for score in filmed:
            assert score.video
            if len(shown) < _VIDEOS // sharers and (film := self.source.film(score.video, room)):
                room -= len(film)
                shown.append((score, base64.b64encode(film)))
        if missing := len(filmed) - len(shown):
            self.left_out.append(f"{missing} of {len(filmed)} videos of failures")
        return shown

    def _ledger(self, sharers: int) -> list[dict[str, Any]]:
        """The latest lines have the first claim on the room."""
        records = list(enumerate(self.source.memory.records if self.source.memory else []))
        kept = self._first(records[::-1], _LEDGER_LINES // sharers, "ledger lines, the oldest")
        room, lines, cut = _DIFF_CHARACTERS // sharers, [], 0
        for index, record in kept:
            whole, diff = _diff(record), []
            for style, text in whole[:_DIFF_LINES]:
                if (cost := min(len(text), LONGEST_TEXT) + 30) > room:  # with its markup
                    break
                room -= cost
                diff.append((style, text))
            cut += len(diff) < len(whole)
            lines.append(
                {
                    "number": index + 1,
                    "record": record,
                    "inherited": index < self.source.inherited,
                    "diff": diff,
                    "cut": len(whole) - len(diff),
                }
            )
        if cut:
            self.left_out.append(f"the end of {cut} of {len(kept)} diffs")
        return lines[::-1]


def _filmed(source: Source) -> list[Score]:
    return figures.varied_failures([score for score in source.scores if score.video])


def _diff(record: Record) -> list[tuple[str, str]]:
    """Each line, after the name of its style."""
    lines = []
    for path, change in record.changes.items():
        fate = " (new)" if change.before is None else " (deleted)" if change.after is None else ""
        before, after = ((text or "").splitlines() for text in (change.before, change.after))
        body = list(difflib.unified_diff(before, after, lineterm=""))[2:]
        lines += [("file", path + fate), *((_DIFF_STYLES.get(text[0], ""), text) for text in body)]
    return lines


def _names(sources: Sequence[Source]) -> list[str]:
    """Folders' names or, if two are alike, as much of their paths as tells them apart."""
    names = [source.path.name for source in sources]
    if len(set(names)) == len(names):
        return names
    common = os.path.commonpath([source.path.parent for source in sources])
    return [os.path.relpath(source.path, common) for source in sources]
