"""What a report is made from: a training run, an evaluation or a memory, read without a lock."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.core.files import find, invalid_file, read_text, read_yaml
from skill2real_ros.core.journal import Journal
from skill2real_ros.core.verdicts import GoalReport
from skill2real_ros.evaluation.episode import EpisodeRecord
from skill2real_ros.evaluation.result_folder import video_names
from skill2real_ros.learning.run_folder import Comparison, Result, RunFolder
from skill2real_ros.learning.training_config import Plan
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import load_memory

_MAX_SUMMARY_BYTES = 20_000_000
_SUMMARY_FACTS = {
    "command": "Command",
    "memory_sha256": "Memory",
    "catalogue_sha256": "Catalogue",
    "tasks_sha256": "Task files",
    "successes_within_30_s": "Successes within 30 s",
    "false_claims": "False claims of success",
    "successes_reported_done": "Successes reported as done",
    "via": "Via",
    "executor": "Executor",
    "recall": "Recall",
    "model_episodes": "Episodes that used a model",
    "host_version": "Host",
    "mujoco_version": "MuJoCo",
    "hardware": "Hardware",
}


@dataclass(frozen=True)
class Score:
    """One episode."""

    scene: str
    state: int
    instruction: str
    success: bool
    cause: str  # empty for a success
    message: str = ""
    video: Path | None = None
    verdict: str = ""  # the robot's own, where it is recorded
    goals: Sequence[GoalReport] = ()


@dataclass(frozen=True)
class Checkpoint:
    rounds: int
    episodes: int  # that training had used
    scores: list[Score]


@dataclass(frozen=True)
class Source:
    path: Path
    kind: str
    status: str
    facts: dict[str, str]
    scores: list[Score] = field(default_factory=list)
    curve: list[Checkpoint] = field(default_factory=list)
    memory: Memory | None = None
    inherited: int = 0  # lines of the ledger that are older than the run
    comparisons: dict[str, Comparison] = field(default_factory=dict)  # by the changed memory's hash

    def film(self, file: Path, most_bytes: int) -> bytes:
        """A folder from someone else must not put other files of this machine into the page."""
        file = file.resolve()
        is_own = file.is_relative_to(self.path.resolve()) and file.is_file()
        return file.read_bytes() if is_own and file.stat().st_size <= most_bytes else b""


def read_source(name_or_path: str) -> Source:
    path = find(name_or_path, "run or memory", "memories")
    if (path / "plan.yaml").is_file():
        return _training(RunFolder(path))
    if (path / "episodes.jsonl").is_file():
        return _evaluation(path)
    if (path / "manifest.json").is_file():
        memory = load_memory(path)
        status = f"frozen: {', '.join(sorted(memory.frozen))}" if memory.frozen else "not frozen"
        status += memory.unvalidated and f"; it {memory.unvalidated}"
        return Source(path, "Memory", status, {"Memory": memory.sha256}, memory=memory)
    raise invalid_file(path, "not a folder from `train --out` or `eval --out`, nor a memory")


def _training(folder: RunFolder) -> Source:
    plan = read_yaml(Plan, folder.plan)
    points = {point.rounds: point for point in folder.curve.read()}  # a later one wins
    memory, rounds = _latest_checkpoint(folder)
    progress = f"{rounds} of {len(plan.schedule)} rounds"
    status = f"running or interrupted, after {progress}"
    if folder.result.exists():
        result = load_memory(folder.result)
        if memory is None or result.ledger.startswith(memory.ledger):  # else it has been resumed
            memory = result
            status = "finished" if rounds == len(plan.schedule) else f"stopped after {progress}"

    films = {
        (video.memory_sha256, video.result.episode): folder.path / video.file
        for video in folder.videos.read()
    }
    curve = [
        Checkpoint(
            point.rounds,
            point.episodes,
            [_score(r, films.get((point.memory_sha256, r.episode))) for r in point.results],
        )
        for _, point in sorted(points.items())
    ]
    facts = {
        "Started from": plan.memory,
        "Roles": f"Proposer {plan.proposer}, Verifier {plan.verifier}, Governor {plan.governor}",
        "Execution": f"executor {plan.executor}, recall {plan.recall}",
        "Schedule": f"{plan.cerebellum_rounds} Cerebellum and {plan.brain_rounds} Brain rounds; "
        f"rollouts a task a round: {plan.rollouts}; tasks: {len(plan.scenes)}; seed: {plan.seed}",
        "Measured on states": ", ".join(map(str, plan.curve_states)) or "none",
        "Memory": memory.sha256 if memory else "none yet",
    }
    forks = [
        n for n, record in enumerate(memory.records if memory else []) if record.event == "fork"
    ]
    scores = curve[-1].scores if curve else []
    inherited = max(forks, default=0)
    filmed = {own.memory_sha256: own for own in folder.comparisons.read()}
    return Source(folder.path, "Training", status, facts, scores, curve, memory, inherited, filmed)


def _latest_checkpoint(folder: RunFolder) -> tuple[Memory | None, int]:
    while positions := folder.positions():
        try:
            return folder.load(positions[-1]), positions[-1].rounds
        except (Skill2RealError, OSError):
            if folder.positions()[-1:] == positions[-1:]:  # else a trainer has just replaced it
                raise
    return None, 0


def _score(result: Result, video: Path | None) -> Score:
    episode, cause = result.episode, "" if result.success else result.cause or "failed"
    return Score(episode.scene, episode.state, result.instruction, result.success, cause, "", video)


def _evaluation(path: Path) -> Source:
    scores = []
    records = Journal(EpisodeRecord, path / "episodes.jsonl").read()
    for record, name in zip(records, video_names(records), strict=True):
        cause = record.diagnosis.cause if record.diagnosis else "failed"
        video = path / name
        scores.append(
            Score(
                record.scene,
                record.state,
                record.instruction,
                record.success,
                "" if record.success else cause,
                record.message,
                video if video.exists() else None,
                record.verdict,
                record.goals,
            )
        )
    file = path / "summary.json"
    if not file.exists():
        return Source(path, "Evaluation", "running or interrupted", {}, scores)
    try:
        summary = dict(json.loads(read_text(file, _MAX_SUMMARY_BYTES)))
    except (ValueError, TypeError) as error:
        raise invalid_file(file, f"damaged ({error})") from None
    facts = {label: str(summary[key]) for key, label in _SUMMARY_FACTS.items() if key in summary}
    return Source(path, "Evaluation", "finished", facts, scores)
