"""The skills that a memory's latest generation gained, each with the films of what it changed."""

import base64
from dataclasses import dataclass

from skill2real_ros.learning.run_folder import Take
from skill2real_ros.memory.entry import Entry
from skill2real_ros.memory.ledger import Record
from skill2real_ros.reporting.sources import Source

_MOST_CODE = 300_000  # characters


@dataclass(frozen=True)
class Gain:
    record: Record
    entries: list[Entry]  # as they are now
    instruction: str
    takes: list[tuple[str, Take, bytes]]  # when, what happened, and the film in Base64 if it fits


def gains(source: Source, video_bytes: int, sharers: int) -> tuple[list[Gain], list[str]]:
    """And what was left out."""
    if not (memory := source.memory):
        return [], []
    forks = [n for n, record in enumerate(memory.records) if record.event == "fork"]
    standing = {record.result_sha256 for record in memory.standing}
    found, left_out, code = [], [], _MOST_CODE // sharers
    for record in memory.records[max(forks, default=0) :]:
        entries = [memory.entries[name] for name in record.new_entries if name in memory.entries]
        if record.event != "admit" or record.result_sha256 not in standing or not entries:
            continue
        if (code := code - sum(len(entry.code) for entry in entries)) < 0:
            left_out.append(f"the code of {entries[0].name} and of later new skills")
            break
        takes, filmed = [], source.comparisons.get(record.result_sha256)
        for when, take in (("Before", filmed.before), ("After", filmed.after)) if filmed else ():
            film = source.film(source.path / take.file, video_bytes)
            video_bytes -= len(film)
            left_out += [] if film else [f"the video {take.file}"]
            takes.append((when, take, base64.b64encode(film)))
        found.append(Gain(record, entries, filmed.instruction if filmed else "", takes))
    return found, left_out
