"""Five stages from a first motion to endurance. None begins until the one before has passed."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from skill2real_ros.config.randomization import Conditions
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import sha256
from skill2real_ros.core.types import Vec3
from skill2real_ros.transfer.arm_registration import is_a_glimpse, offsets_by_camera
from skill2real_ros.transfer.records import (
    PLAIN,
    SAFETY_STOPS,
    StageRecord,
    TrialRecord,
    journals,
    recoveries,
)
from skill2real_ros.transfer.target import Target
from skill2real_ros.transfer.trial_operator import DISTURBANCES, TrialOperator

STAGES = {
    "poses": "The arm goes home and to four poses 8 cm around it.",
    "trajectories": "The arm makes slow steps, sweeps and reaches around its home pose.",
    "task": "The robot does the task at reduced speed.",
    "disturbances": "The robot does the task in changed conditions.",
    "endurance": "The robot does the task many times over.",
}
_AROUND = [Vec3(0.08, 0, 0), Vec3(0, 0.08, 0), Vec3(0, -0.08, 0), Vec3(0, 0, 0.08)]
_MAX_OFFSET = 0.008  # metres between where a camera sees the arm and where it is
_DEPTH_ERROR = 0.01  # or this share of its distance, by which a sound camera's depth may be off
_GLIMPSE_ERROR = 0.005  # more, since a gripper is much thinner than its collision shapes
_MAX_MISFIT = 0.005  # radians between the robot and its simulation
_MAX_LAG = 0.02  # or its commands, if it has none
_SLOW, _REDUCED = 0.25, 0.5  # shares of full speed


@dataclass(frozen=True)
class Terms:
    trials: int = 5  # of the task, and of each disturbance
    endurance: int = 30
    least_success: float = 0.8  # a disturbed task may do 0.2 worse
    model: Conditions = Conditions()  # noqa: RUF009  # of the arm, from `identify`


class Commissioning:
    def __init__(
        self,
        target: Target,
        attendant: TrialOperator,
        folder: Path,
        terms: Terms,
        say: Callable[[str], None],
    ) -> None:
        self._target, self._attendant, self._terms, self._say = target, attendant, terms, say
        self._trials, self._stages = journals(folder)
        self._setup = sha256(target.skills.memory_sha256() + target.cell.essence())

    def run(self, until: str = "endurance") -> list[StageRecord]:
        """From the first stage that this memory and cell have not passed. It ends at a failure."""
        stages: dict[str, Callable[[], tuple[bool, str]]] = {
            "poses": self._poses,
            "trajectories": self._trajectories,
            "task": self._task,
            "disturbances": self._disturbances,
            "endurance": self._endurance,
        }
        latest = {r.stage: r for r in self._stages.read() if r.setup == self._setup}
        for number, name in enumerate(list(STAGES)[: list(STAGES).index(until) + 1], 1):
            if name not in latest or not latest[name].passed:
                self._attendant.confirm(f"Stage {number} of {len(STAGES)}. {STAGES[name]}")
                passed, finding = stages[name]()
                count = len(self._trials.read())
                latest[name] = StageRecord(
                    setup=self._setup, stage=name, passed=passed, finding=finding, trials=count
                )
                self._stages.append(latest[name])
            self._say(
                f"{'passed' if latest[name].passed else 'FAILED'} {name}: {latest[name].finding}"
            )
            if not latest[name].passed:
                break
        return [latest[name] for name in STAGES if name in latest]

    def _poses(self) -> tuple[bool, str]:
        target, observations = self._target, []
        home = target.robot.home().state.tool
        for step in [*_AROUND, Vec3(0, 0, 0)]:
            pose = home.at(home.position + step)
            if (outcome := target.robot.move_to(pose, speed=_SLOW).outcome) != "arrived":
                return False, f"a move to a known pose ended with {outcome!r}"
            observations += target.observations()
        corrected = target.cell.residual.offset if target.cell.residual else (0, 0, 0)
        offsets = {
            n: np.linalg.norm(o - corrected) for n, o in offsets_by_camera(observations).items()
        }
        words = [f"{name} sees the arm {1000 * gap:.0f} mm off" for name, gap in offsets.items()]
        words += [f"{name} does not see it" for name in target.cell.cameras if name not in offsets]
        slack = {own.camera: max(_MAX_OFFSET, _DEPTH_ERROR * own.distance) for own in observations}
        for name in offsets:
            if is_a_glimpse([own for own in observations if own.camera == name]):
                slack[name] += _GLIMPSE_ERROR
                words.append(f"{name} sees little of it")
        passed = all(gap <= slack[name] for name, gap in offsets.items())
        return passed, f"every pose was reached; {', '.join(words)}" + "; calibrate" * (not passed)

    def _trajectories(self) -> tuple[bool, str]:
        profile = self._target.cell.profile
        if not (profile.simulated_as or profile.model):
            lag = self._target.excite(_SLOW).error
            finding = f"the joints are {1000 * lag:.1f} mrad from their commands; no simulation"
            return lag <= _MAX_LAG, finding
        from skill2real_ros.transfer.identification import misfits, rms
        from skill2real_ros.transfer.replay import Replayer  # the one stage that needs a simulator

        replayer = Replayer(self._target.cell.profile)
        tracking = self._target.excite(_SLOW)
        misfit = rms(misfits(replayer, tracking.motions(), self._terms.model))
        finding = (
            f"the joints are {1000 * tracking.error:.1f} mrad from their commands, "
            f"and {1000 * misfit:.1f} mrad from the simulation's"
        )
        return misfit <= _MAX_MISFIT, finding + "; identify" * (misfit > _MAX_MISFIT)

    def _task(self) -> tuple[bool, str]:
        if self._target.speed > _REDUCED:
            raise invalid(f"this stage needs the stack at a speed of {_REDUCED} or less")
        return self._series("task", [PLAIN] * self._terms.trials, self._terms.least_success)

    def _disturbances(self) -> tuple[bool, str]:
        conditions = [name for name in DISTURBANCES for _ in range(self._terms.trials)]
        return self._series("disturbances", conditions, self._terms.least_success - 0.2)

    def _endurance(self) -> tuple[bool, str]:
        return self._series("endurance", [PLAIN] * self._terms.endurance, self._terms.least_success)

    def _series(self, stage: str, conditions: Sequence[str], least: float) -> tuple[bool, str]:
        """A safety stop ends it. A trial in which someone stepped in is no success."""
        done = []
        for trial in self._each_trial(stage, conditions):
            done.append(trial)
            if trial.safety_stop:
                return False, f"trial {len(done)} ended in a safety stop: {trial.error}"
        wins = sum(trial.success and not trial.interventions for trial in done)
        return wins >= least * len(
            done
        ) - 1e-9, f"{wins} of {len(done)} unaided, against {least:.0%}"

    def _each_trial(self, stage: str, conditions: Sequence[str]) -> Iterator[TrialRecord]:
        """Those of an attempt that was cut short, and then new ones."""
        stored = self._trials.read()
        since = max((record.trials for record in self._stages.read()), default=0)
        earlier = [t for t in stored[since:] if (t.setup, t.stage) == (self._setup, stage)]
        yield from earlier
        for number, condition in enumerate(conditions[len(earlier) :], len(stored)):
            instruction = self._attendant.prepare(number, condition)
            began = time.monotonic()
            outcome, tracking_error = self._target.run_task(instruction)
            seconds = round(time.monotonic() - began, 2)
            if outcome.error in (ErrorCode.UNAVAILABLE, ErrorCode.BUSY, ErrorCode.PLAN_ONLY):
                raise Skill2RealError(outcome.error, outcome.message)  # says nothing of the robot
            success, interventions = self._attendant.judge(outcome)
            trial = TrialRecord(
                setup=self._setup,
                stage=stage,
                condition=condition,
                instruction=instruction,
                success=success,
                error=outcome.error.label,
                seconds=seconds,
                tracking_error=tracking_error,
                interventions=interventions,
                recoveries=recoveries(outcome.steps),
                safety_stop=outcome.error.label in SAFETY_STOPS,
            )
            self._trials.append(trial)
            yield trial
