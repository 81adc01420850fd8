"""One episode as a page that needs no other file: its video, what the robot saw, and its plan."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from skill2real_ros import __version__
from skill2real_ros.brain.forms import is_data
from skill2real_ros.core.outputs import require_file, require_folder, write_file
from skill2real_ros.core.verdicts import Progress
from skill2real_ros.evaluation.episode import EpisodeRecord
from skill2real_ros.reporting.templating import templates
from skill2real_ros.robot.sights import Picture

_VIDEO_BYTES = 30_000_000  # a longer one stays beside the page
_CALLS = 2000


def _is_own(head: bytes) -> bool:
    return head.lstrip().startswith(b"<!doctype html>") and b'"eyebrow">skill2real episode<' in head


class EpisodePage:
    def __init__(self, folder: Path) -> None:
        """Refuses now if the page could not be written afterwards."""
        self._path = require_file(require_folder(folder) / "episode.html", _is_own)
        self._sights: dict[str, list[Picture]] = {}

    def note_sight(self, pictures: list[Picture]) -> None:
        self._sights["Its last look" if self._sights else "Its first look"] = pictures

    def write(
        self,
        record: EpisodeRecord,
        told: Sequence[Progress],
        summary: Mapping[str, Any],
        is_judged: bool,
    ) -> Path:
        """The simulator judges only the scene's own instruction."""
        video = Path(summary["videos"][0])
        content = video.read_bytes() if video.stat().st_size <= _VIDEO_BYTES else b""
        served = [(now.goals[now.goal] if now.goal >= 0 else "", now.step) for now in told]
        words = record.instruction
        goals = {goal.text for goal in record.goals}
        html = (
            templates()
            .get_template("episode.html")
            .render(
                title="Goals given as data" if is_data(words) else f"“{words}”",
                record=record,
                summary=summary,
                is_judged=is_judged,
                video=base64.b64encode(content).decode(),
                video_name=video.name,
                sights=self._sights,
                steps=[(goal if goal in goals else "", step) for goal, step in served],
                calls=record.steps[:_CALLS],
                version=__version__,
            )
        )
        return write_file(self._path, html.encode(errors="replace"), _is_own)
