"""What commissioning stores. A folder holds trials.jsonl and stages.jsonl."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from skill2real_ros.core.errors import FAULTS, ErrorCode
from skill2real_ros.core.files import Schema
from skill2real_ros.core.journal import Journal
from skill2real_ros.core.protocol import MOTIONS
from skill2real_ros.executor.trace import Step

PLAIN = "plain"  # the condition of an undisturbed trial
SAFETY_STOPS = [code.label for code in (*FAULTS, ErrorCode.STOPPED)]


class TrialRecord(Schema):
    format_version: Literal[1] = 1
    setup: str = ""  # a hash of the memory and the cell
    stage: str = ""
    condition: str
    instruction: str
    success: bool
    error: str
    seconds: float
    tracking_error: float | None = None  # radians, root mean square
    interventions: int = 0
    recoveries: int
    safety_stop: bool


class StageRecord(Schema):
    format_version: Literal[1] = 1
    setup: str
    stage: str
    passed: bool
    finding: str
    trials: int  # that the folder held by then


def journals(folder: Path) -> tuple[Journal[TrialRecord], Journal[StageRecord]]:
    return Journal(TrialRecord, folder / "trials.jsonl"), Journal(
        StageRecord, folder / "stages.jsonl"
    )


def require_own(folder: Path) -> None:
    for journal in journals(folder):
        journal.require_own()


def recoveries(steps: Sequence[Step]) -> int:
    """Motions that were refused or blocked, and after which the task moved again."""
    motions = [step.result for step in steps if step.call in MOTIONS and "signal" not in step.call]
    return sum(not result.startswith(("arrived", "contact")) for result in motions[:-1])
