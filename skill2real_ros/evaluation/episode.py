"""One episode under the evaluation protocol, and its stored record."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Protocol

from pydantic import Field, TypeAdapter, model_validator

from skill2real_ros.config.job import TIME_LIMIT
from skill2real_ros.config.randomization import Conditions, Purpose, Randomization
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import Schema
from skill2real_ros.core.phases import Phase
from skill2real_ros.core.protocol import Robot
from skill2real_ros.core.verdicts import GoalReport, Verdict
from skill2real_ros.evaluation.diagnosis import Diagnosis
from skill2real_ros.evaluation.faults import Fault
from skill2real_ros.executor.executor import Executor, OnStep
from skill2real_ros.executor.trace import Fate, Outcome, Step
from skill2real_ros.executor.user import OnProgress
from skill2real_ros.memory.memory import Memory
from skill2real_ros.sim.evidence import Evidence, World

_STEPS = TypeAdapter(list[Step])


@dataclass(frozen=True)
class Episode:
    scene: str  # SUITE:TASK or a BDDL file
    state: int
    placement: int = 0  # 0 keeps the stored placements; otherwise the seed of new ones
    instruction: str = ""  # replaces the task's own
    time_limit: float = TIME_LIMIT
    video: bool = False
    frames: bool = False  # key frames, if it fails
    fault: Fault = ""
    conditions: Conditions | None = None

    def under(self, randomization: Randomization | None, purpose: Purpose) -> "Episode":
        """Training has a real depth camera in every suite, unless the ranges say otherwise."""
        if purpose == "training":
            given = randomization or Randomization(format_version=1, ranges={})
            ranges = {"depth_camera": (1.0, 1.0)} | given.ranges
            randomization = given.model_copy(update={"ranges": ranges})
        if not randomization:
            return self
        draw = randomization.draw(purpose, self.scene, self.state, self.placement)
        return replace(self, conditions=draw)


class EpisodeRecord(Schema):
    format_version: Literal[1] = 1
    scene: str
    state: int
    placement: int
    instruction: str
    success: bool  # the benchmark's verdict, unless it crashed, faulted, was refused or timed out
    claimed: bool  # the robot's own verdict is `done`
    verdict: Verdict
    error: str  # an ErrorCode's label
    message: str
    sim_seconds: float
    cpu_seconds: float
    wall_seconds: float
    phases: list[Phase] = Field(default_factory=list)
    peak_force: float = 0.0  # at a wrist
    steps: list[Step]
    fates: list[Fate] = Field(default_factory=list)
    goals: list[GoalReport] = Field(default_factory=list)
    remaining: list[GoalReport] = Field(default_factory=list)  # the goals that take it up again
    in_hand: list[str] = Field(default_factory=list)
    candidates: list[str] = Field(default_factory=list)  # answers that a question offers
    answers: list[str] = Field(default_factory=list)  # that were given
    diagnosis: Diagnosis | None = None
    conditions: Conditions | None = None  # as drawn from a randomisation

    @model_validator(mode="before")
    @classmethod
    def _with_a_verdict(cls, fields: Any) -> Any:
        return with_verdict(fields)


def with_verdict(fields: Any) -> Any:
    """A record of the first release has none, but its error and its steps imply one."""
    if not isinstance(fields, dict) or "verdict" in fields:
        return fields
    codes = {code.label: code for code in ErrorCode}
    error = codes.get(str(fields.get("error", "none")), ErrorCode.SKILL_FAILED)
    steps = _STEPS.validate_python(fields.get("steps", []))
    return fields | {"verdict": Outcome(error, "", steps).verdict}


@dataclass(frozen=True)
class Rollout:
    episode: Episode
    record: EpisodeRecord
    outcome: Outcome
    evidence: Evidence
    video: bytes


class Job(NamedTuple):
    memory: Memory
    episode: Episode


# Carries out an instruction. It must pickle, to reach worker processes.
Actor = Callable[[Executor, Robot, str, OnStep, Sequence[str], OnProgress], Outcome]


act_directly: Actor = Executor.run_task


class Bench(Protocol):
    """Somewhere to run episodes."""

    def run(self, jobs: Sequence[Job], actor: Actor = act_directly) -> Iterator[Rollout]:
        """Rollouts in the order of `jobs`."""


def roll_out(
    world: World, act: Callable[[str], Outcome], episode: Episode, cpu_clock: Callable[[], float]
) -> Rollout:
    """Reset, act on the instruction, and judge. `cpu_clock` must cover every process involved."""
    cpu, wall = cpu_clock(), time.monotonic()
    instruction = world.reset(
        episode.scene, episode.state, episode.placement, episode.time_limit, episode.conditions
    )
    instruction = episode.instruction or instruction
    outcome = act(instruction)
    if outcome.error in (ErrorCode.UNAVAILABLE, ErrorCode.CANCELLED, ErrorCode.BUDGET_SPENT):
        raise Skill2RealError(outcome.error, outcome.message)  # says nothing about the memory
    evidence, video = world.finish(episode.video, episode.frames)
    claimed = outcome.verdict == "done"
    record = EpisodeRecord(
        scene=episode.scene,
        state=episode.state,
        placement=episode.placement,
        instruction=instruction,
        success=evidence.success and (claimed or outcome.error == ErrorCode.SKILL_FAILED),
        claimed=claimed,
        verdict=outcome.verdict,
        error=outcome.error.label,
        message=outcome.message,
        sim_seconds=evidence.seconds,
        cpu_seconds=round(cpu_clock() - cpu, 3),
        wall_seconds=round(time.monotonic() - wall, 3),
        phases=outcome.phases,
        peak_force=round(evidence.peak_force, 1),
        steps=outcome.steps,
        fates=outcome.fates,
        goals=outcome.goals,
        remaining=outcome.remaining,
        in_hand=outcome.in_hand,
        candidates=outcome.candidates,
        answers=outcome.answers,
        conditions=episode.conditions,
    )
    return Rollout(episode, record, outcome, evidence, video)
