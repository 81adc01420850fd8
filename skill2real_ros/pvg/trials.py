"""Episodes as the learning loop sees them: diagnosed, remembered, and stripped of the truth."""

import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from pydantic import Field

from skill2real_ros.api.types import Box
from skill2real_ros.cancellation import raise_if_cancelled
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.evaluation.episode import Actor, Bench, Episode, Job, Rollout, act_directly
from skill2real_ros.evidence import KeyFrame
from skill2real_ros.executor.trace import Step
from skill2real_ros.files import Schema
from skill2real_ros.journal import Journal
from skill2real_ros.memory.memory import Memory
from skill2real_ros.pvg.diagnosis import Diagnosis, Verifier, screened


class Trial(Schema):
    """All that a Proposer may know of an episode."""

    episode: Episode
    instruction: str = ""
    success: bool  # the benchmark's verdict
    unsafe: bool = False  # the wrist passed the cell's force limit
    error: str = "none"  # how the skill itself ended: an ErrorCode's label
    message: str = ""
    diagnosis: Diagnosis | None = None
    steps: list[Step] = Field(default_factory=list)
    functions: list[str] = Field(default_factory=list)  # of the memory, that ran
    sizes: dict[str, Box] = Field(default_factory=dict)  # see Outcome
    frames: list[KeyFrame] = Field(default_factory=list)  # of a failure, if the episode asked

    @property
    def good(self) -> bool:
        return self.success and not self.unsafe


class _Line(Schema):
    format_version: Literal[1] = 1
    memory_sha256: str
    seconds: float  # of wall time that the run had used
    trial: Trial


class Trials:
    """Runs each episode of each memory once. With a `journal`, that holds across restarts."""

    def __init__(
        self,
        bench: Bench,
        verifier: Verifier,
        max_force: float,
        journal: Path | None = None,
        actor: Actor = act_directly,
        on_episode: Callable[[], None] = lambda: None,
    ) -> None:
        self._bench = bench
        self._verifier = verifier
        self._max_force = max_force
        self._actor = actor
        self._on_episode = on_episode
        self._journal = Journal(_Line, journal) if journal else None
        lines = self._journal.read() if self._journal else []
        self._known = {(line.memory_sha256, line.trial.episode): line.trial for line in lines}
        self._began = time.monotonic() - (lines[-1].seconds if lines else 0)
        self._caps = math.inf, math.inf

    def __len__(self) -> int:
        return len(self._known)

    def cap(self, episodes: float, seconds: float) -> None:
        """From now on, raise BUDGET_SPENT in place of passing these totals."""
        self._caps = episodes, seconds

    def run(self, memory: Memory, episodes: Sequence[Episode]) -> list[Trial]:
        return self.run_each([memory], episodes)[0]

    def run_each(
        self, memories: Sequence[Memory], episodes: Sequence[Episode]
    ) -> list[list[Trial]]:
        """For each memory, its trials of all the episodes. One batch keeps the workers busy."""
        wanted = {(m.sha256, e): Job(m, e) for e in episodes for m in memories}
        new = [key for key in wanted if key not in self._known]
        if new:
            self._afford(len(new))
        rollouts = self._bench.run([wanted[key] for key in new], self._actor)
        for key, rollout in zip(new, rollouts, strict=True):
            trial = self._known[key] = self._strip(rollout)
            if self._journal:
                seconds = time.monotonic() - self._began
                self._journal.append(_Line(memory_sha256=key[0], seconds=seconds, trial=trial))
            self._on_episode()
            raise_if_cancelled()
            self._afford(0)
        return [[self._known[m.sha256, e] for e in episodes] for m in memories]

    def _afford(self, episodes: int) -> None:
        most_episodes, most_seconds = self._caps
        if len(self) + episodes > most_episodes:
            raise Skill2RealError(ErrorCode.BUDGET_SPENT, "the budget of episodes is spent")
        if time.monotonic() - self._began > most_seconds:
            raise Skill2RealError(ErrorCode.BUDGET_SPENT, "the budget of time is spent")

    def _strip(self, rollout: Rollout) -> Trial:
        record, outcome, evidence = rollout.record, rollout.outcome, rollout.evidence
        diagnosis = self._verifier.diagnose(outcome, evidence)
        return Trial(
            episode=rollout.episode,
            instruction=record.instruction,
            success=record.success,
            unsafe=evidence.peak_force > self._max_force,
            error=record.error,
            message=record.message,
            diagnosis=diagnosis and screened(diagnosis, evidence),
            steps=outcome.steps,
            functions=outcome.functions,
            sizes=outcome.sizes,
            frames=evidence.frames,
        )
