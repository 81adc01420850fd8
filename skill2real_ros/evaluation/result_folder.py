"""An evaluation's folder: episodes.jsonl and any videos as episodes end, and then summary.json."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from skill2real_ros.config.scenes import short_name
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.journal import Journal
from skill2real_ros.core.outputs import owning, require_file, set_aside, write_file
from skill2real_ros.evaluation.episode import Episode, EpisodeRecord


class ResultFolder:
    def __init__(self, path: Path, episodes: Sequence[Episode]) -> None:
        """Sets an interrupted evaluation aside. Refuses if any of its names is otherwise taken."""
        self.summary = path / "summary.json"
        self.videos: list[Path] = []
        self._journal = Journal(EpisodeRecord, path / "episodes.jsonl")
        self._journal.require_own()
        earlier = self._journal.read()
        if earlier and self.summary.is_file() and self.summary.stat().st_size:
            raise invalid(f"{path} holds the results of an earlier run; choose another folder")
        require_file(self.summary)
        left, names = video_names(earlier), video_names(episodes)
        for episode, name in zip(episodes, names, strict=True):
            if episode.video and name not in left:
                require_file(path / name)
        if earlier:
            set_aside(path, [*left, self._journal.path.name])
        self._names = iter(names)

    def add(self, record: EpisodeRecord, video: bytes) -> None:
        """In the order of the episodes. The record comes first, since it accounts for the video."""
        self._journal.append(record)
        file = self.summary.with_name(next(self._names))
        if video:
            self.videos.append(write_file(file, video))

    def finish(self, summary: Mapping[str, Any]) -> None:
        write_file(self.summary, json.dumps(summary, indent=2).encode() + b"\n")


@contextmanager
def open_results(path: Path, episodes: Sequence[Episode]) -> Iterator[ResultFolder]:
    with owning(path, "another command") as owned:
        yield ResultFolder(owned, episodes)


def video_names(episodes: Iterable[Episode | EpisodeRecord]) -> list[str]:
    """Task files in different folders may have one name."""
    names, counts = [], Counter[str]()
    for episode in episodes:
        counts[stem := f"{short_name(episode.scene)}-state-{episode.state}"] += 1
        names.append(f"{stem}.mp4" if counts[stem] == 1 else f"{stem}-{counts[stem]}.mp4")
    return names
