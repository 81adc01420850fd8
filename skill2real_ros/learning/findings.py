"""An attempt's trials, sorted so that the largest class of failure comes first."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from skill2real_ros.learning.trials import Trial
from skill2real_ros.sim.evidence import KeyFrame

_SHEET_COLUMNS = 3
_CAPTION_ROWS = 24  # pixels


def cause_of(trial: Trial) -> str:
    """Empty if nothing went wrong."""
    return trial.diagnosis.cause if trial.diagnosis else "" if trial.good else "failed"


def failures(trials: Sequence[Trial]) -> list[Trial]:
    """The commonest cause first. A success that the skill doubted is among them."""
    causes = Counter(filter(None, map(cause_of, trials))).most_common()
    return [trial for cause, _ in causes for trial in trials if cause_of(trial) == cause]


def tally(trials: Sequence[Trial], memory_sha256: str) -> dict[str, Any]:
    by_cause: dict[str, list[Trial]] = {}
    by_scene: dict[str, list[Trial]] = {}
    for trial in failures(trials):
        by_cause.setdefault(cause_of(trial), []).append(trial)
    for trial in trials:
        by_scene.setdefault(trial.episode.scene, []).append(trial)
    return {
        "format_version": 1,
        "memory_sha256": memory_sha256,
        "episodes": len(trials),
        "successes": sum(trial.good for trial in trials),
        "verdicts": dict(Counter(trial.verdict for trial in trials).most_common()),
        "false_claims": sum(trial.is_false_claim for trial in trials),
        "causes": [
            {
                "cause": cause,
                "count": len(group),
                "hint": group[0].diagnosis.hint if group[0].diagnosis else "",
                "calls": dict(Counter(filter(None, map(_failing_call, group))).most_common()),
                "scenes": dict(Counter(trial.episode.scene for trial in group).most_common()),
            }
            for cause, group in by_cause.items()
        ],
        "tasks": [
            {
                "scene": scene,
                "instruction": group[0].instruction,
                "episodes": len(group),
                "successes": sum(trial.good for trial in group),
                "causes": dict(Counter(map(cause_of, failures(group)))),
            }
            for scene, group in by_scene.items()
        ],
    }


def account(trial: Trial) -> str:
    """One episode as text, with its call trace."""
    episode, step = trial.episode, trial.diagnosis.step if trial.diagnosis else -1
    fault = f", planted fault {episode.fault}" * bool(episode.fault)
    ending = "success" if trial.error == "none" else f"{trial.error}: {trial.message}"
    lines = [
        f"{episode.scene}, state {episode.state}, placement {episode.placement}{fault}",
        f"instruction: {trial.instruction}",
        f"cause: {trial.diagnosis or cause_of(trial) or 'none'}",
        f"the skill ended with: {ending}",
        f"its verdict: {trial.verdict}",
        *(
            f"  {goal.verdict}: {goal.text}{goal.reason and ': '}{goal.reason}"
            for goal in trial.goals
        ),
        "calls (> marks where it went wrong):",
        *(
            f"{'>' if n == step else ' '}{n:3} {s.time:6.1f} s  {s}"
            for n, s in enumerate(trial.steps)
        ),
    ]
    return "\n".join(lines) + "\n"


def contact_sheet(frames: Sequence[KeyFrame]) -> bytes:
    """The frames, captioned, as one PNG."""
    tiles = []
    for frame in frames:
        image = cv2.imdecode(np.frombuffer(frame.jpeg, np.uint8), cv2.IMREAD_COLOR)
        tile = cv2.copyMakeBorder(image, _CAPTION_ROWS, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
        font = cv2.FONT_HERSHEY_SIMPLEX
        cv2.putText(tile, caption(frame), (6, 17), font, 0.5, (255, 255, 255), 1, cv2.LINE_AA)
        tiles.append(tile)
    columns = 2 if len(tiles) == 4 else min(len(tiles), _SHEET_COLUMNS)
    tiles += [np.zeros_like(tiles[0])] * (-len(tiles) % columns)
    rows = [np.hstack(tiles[start : start + columns]) for start in range(0, len(tiles), columns)]
    return cv2.imencode(".png", np.vstack(rows))[1].tobytes()


def caption(frame: KeyFrame) -> str:
    return f"{frame.time:.1f} s: {frame.caption}"


def _failing_call(trial: Trial) -> str:
    diagnosis = trial.diagnosis
    return f"{diagnosis.skill}: {diagnosis.call}" if diagnosis and diagnosis.skill else ""
