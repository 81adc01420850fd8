"""Episodes as the learning loop sees them: diagnosed, remembered, and stripped of the truth."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError, model_validator

from skill2real_ros.config.randomization import Conditions, Purpose, Randomization
from skill2real_ros.core.cancellation import raise_if_cancelled
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import Schema
from skill2real_ros.core.journal import Journal
from skill2real_ros.core.types import Box
from skill2real_ros.core.verdicts import GoalReport, Verdict
from skill2real_ros.evaluation.causes import forced
from skill2real_ros.evaluation.diagnosis import Diagnosis, Verifier, screened
from skill2real_ros.evaluation.episode import (
    Actor,
    Bench,
    Episode,
    Job,
    Rollout,
    act_directly,
    with_verdict,
)
from skill2real_ros.executor.trace import Step
from skill2real_ros.learning.coverage import footprint
from skill2real_ros.learning.shelf import Shelf
from skill2real_ros.memory.memory import Memory
from skill2real_ros.sim.evidence import KeyFrame


class Trial(Schema):
    """All that a Proposer may know of an episode."""

    episode: Episode
    instruction: str = ""
    success: bool  # the benchmark's verdict
    unsafe: bool = False  # the wrist passed the cell's force limit, or two arms touched
    seconds: float = 0.0  # on the robot's clock; 0 if that was not noted
    error: str = "none"  # how the skill itself ended: an ErrorCode's label
    message: str = ""
    verdict: Verdict = "done"  # the robot's own
    goals: list[GoalReport] = Field(default_factory=list)  # as the robot understood and judged them
    diagnosis: Diagnosis | None = None
    steps: list[Step] = Field(default_factory=list)
    functions: list[str] = Field(default_factory=list)  # of the memory, that ran
    sizes: dict[str, Box] = Field(default_factory=dict)  # see Outcome
    frames: list[KeyFrame] = Field(default_factory=list)  # of a failure, if the episode asked

    @model_validator(mode="before")
    @classmethod
    def _with_a_verdict(cls, fields: Any) -> Any:
        return with_verdict(fields)

    @property
    def good(self) -> bool:
        return self.success and not self.unsafe

    @property
    def claimed(self) -> bool:
        return self.verdict == "done"

    @property
    def is_false_claim(self) -> bool:
        return self.claimed and not self.success


OnTrial = Callable[[Trial], None]  # hears of each episode that is really run, as it ends


class _Line(Schema):
    format_version: Literal[1] = 1
    memory_sha256: str
    footprint: str = ""  # empty if the trial says nothing of other memories
    seconds: float  # of wall time that the run had used
    trial: Trial
    conditions: Conditions | None = None  # which no Proposer sees


class Trials:
    """Runs each episode of each memory once. With a `journal`, that holds across restarts.

    An episode that never met the difference between two memories is run for only one of them.
    """

    def __init__(
        self,
        bench: Bench,
        verifier: Verifier,
        max_force: float,
        journal: Path | None = None,
        actor: Actor = act_directly,
        on_episode: Callable[[], None] = lambda: None,
        randomization: Randomization | None = None,
        purpose: Purpose = "training",
        shelf: Shelf | None = None,
        require: Callable[[int], None] = lambda _: None,  # may refuse that many more episodes
    ) -> None:
        self.are_repeatable = actor is act_directly
        self._shelf, self._require = shelf, require
        self.randomization = randomization
        self._purpose = purpose
        self._bench = bench
        self._verifier = verifier
        self._max_force = max_force
        self._actor = actor
        self._on_episode = on_episode
        self._journal = Journal(_Line, journal) if journal else None
        lines = self._journal.read() if self._journal else []
        self._lines: dict[Episode, list[_Line]] = defaultdict(list)
        for line in lines:
            self._lines[line.trial.episode].append(line)
        self._count = len(lines)
        self._began = time.monotonic() - (lines[-1].seconds if lines else 0)
        self._caps = math.inf, math.inf

    def __len__(self) -> int:
        return self._count

    def cap(self, episodes: float, seconds: float) -> None:
        """From now on, raise BUDGET_SPENT in place of passing these totals."""
        self._caps = episodes, seconds

    @property
    def seconds_left(self) -> float:
        return self._caps[1] - (time.monotonic() - self._began)

    def run(
        self, memory: Memory, episodes: Sequence[Episode], on_trial: OnTrial = lambda _: None
    ) -> list[Trial]:
        return self.run_each([memory], episodes, on_trial)[0]

    def run_each(
        self,
        memories: Sequence[Memory],
        episodes: Sequence[Episode],
        on_trial: OnTrial = lambda _: None,
    ) -> list[list[Trial]]:
        """For each memory, its trials of all the episodes. One batch keeps the workers busy."""
        wanted = {(m.sha256, e): Job(m, e) for e in episodes for m in memories}
        found = {key: self._recall(job) for key, job in wanted.items()}
        new = [key for key, trial in found.items() if trial is None]
        if new:
            self.afford(len(new))
        known = {key: trial for key, trial in found.items() if trial}
        rollouts = self._bench.run([self._drawn(wanted[key]) for key in new], self._actor)
        for key, rollout in zip(new, rollouts, strict=True):
            known[key] = self._strip(rollout)
            self._remember(wanted[key].memory, known[key], rollout.episode.conditions)
            on_trial(known[key])
            self._on_episode()
            raise_if_cancelled()
            self.afford(0)
        return [[known[m.sha256, e] for e in episodes] for m in memories]

    def _drawn(self, job: Job) -> Job:
        return Job(job.memory, job.episode.under(self.randomization, self._purpose))

    def _recall(self, job: Job) -> Trial | None:
        for line in chain(self._lines.get(job.episode, ()), self._shelved(job)):
            if line.memory_sha256 == job.memory.sha256 or (
                line.footprint and line.footprint == footprint(job.memory, line.trial.functions)
            ):
                return line.trial
        return None

    def _shelved(self, job: Job) -> Iterator[_Line]:
        for text in self._shelf.read(self._drawn(job).episode) if self._shelf else []:
            with suppress(ValidationError):
                yield _Line.model_validate_json(text)

    def _remember(self, memory: Memory, trial: Trial, conditions: Conditions | None) -> None:
        repeatable = self.are_repeatable and trial.functions
        line = _Line(
            memory_sha256=memory.sha256,
            footprint=footprint(memory, trial.functions) if repeatable else "",
            seconds=time.monotonic() - self._began,
            trial=trial,
            conditions=conditions,
        )
        if self._journal:
            self._journal.append(line)
        if self._shelf and repeatable:
            self._shelf.add(replace(trial.episode, conditions=conditions), line.model_dump_json())
        self._lines[trial.episode].append(line)
        self._count += 1

    def afford(self, episodes: int) -> None:
        self._require(episodes)
        if len(self) + episodes > self._caps[0]:
            raise Skill2RealError(ErrorCode.BUDGET_SPENT, "the budget of episodes is spent")
        if self.seconds_left < 0:
            raise Skill2RealError(ErrorCode.BUDGET_SPENT, "the budget of time is spent")

    def _strip(self, rollout: Rollout) -> Trial:
        record, outcome, evidence = rollout.record, rollout.outcome, rollout.evidence
        diagnosis = self._verifier.diagnose(outcome, evidence)
        return Trial(
            seconds=rollout.record.sim_seconds,
            episode=replace(rollout.episode, conditions=None),
            instruction=record.instruction,
            success=record.success,
            unsafe=forced(outcome, evidence, self._max_force) or evidence.arms_touched is not None,
            error=record.error,
            message=record.message,
            verdict=record.verdict,
            goals=record.goals,
            diagnosis=diagnosis and screened(diagnosis, evidence),
            steps=outcome.steps,
            functions=outcome.functions,
            sizes=outcome.sizes,
            frames=evidence.frames,
        )
