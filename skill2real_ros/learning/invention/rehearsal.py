"""One placement of a task, in which a trial may start from any moment of an earlier one."""

import time
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec, module_from_spec
from typing import Any, NamedTuple

import mujoco
import numpy as np

from skill2real_ros.config import Cell
from skill2real_ros.core.driver import Array, Reading
from skill2real_ros.core.errors import FAULTS, ErrorCode, Skill2RealError
from skill2real_ros.core.types import Motion, Part, Vec3
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.learning.invention import work_link
from skill2real_ros.learning.invention.program import Move, Program, Touch
from skill2real_ros.learning.invention.progress import progress
from skill2real_ros.motion.arm import Arm
from skill2real_ros.motion.interlock import Caution, Interlock
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.skill.errors import SkillError, error_of
from skill2real_ros.suites.registry import load_task
from skill2real_ros.suites.simulator import SuiteSimulator

Moment = Callable[[], None]  # puts everything back as it was
Link = tuple[str, str]  # a fixture's name, and its link's
_PHYSICS = mujoco.mjtState.mjSTATE_INTEGRATION
_STATEFUL = ("robot.", "motion.", "sim.servo", "perception.view_memory", "learning.invention")
_SETTLE = 1.0
_ENDS_THE_SEARCH = (ErrorCode.CANCELLED, ErrorCode.BUDGET_SPENT, ErrorCode.NOT_FITTED)


class Score(NamedTuple):
    """All that the search is told of a trial."""

    progress: float
    success: bool
    arrived: bool = False  # the hand went the whole way of a move, as the robot itself felt


FAILED = Score(-1.0, False)


class Ending(NamedTuple):
    score: Score
    positions: dict[Link, float]  # as the robot then saw them
    is_fault: bool = False  # such as too much force, for which the Governor would reject it


@dataclass
class Tally:
    trials: int = 0
    seconds: float = 0.0  # simulated
    successes: int = 0
    whole: list[float] = field(default_factory=list)  # wall seconds of each program that succeeded
    progress: float = 0.0  # the best
    mishaps: Counter[str] = field(default_factory=Counter)
    on_trial: Callable[[], None] = field(default=lambda: None)


class _Stage(SuiteSimulator):
    postures: list[Array]  # that the robot has read
    episode: Episode | None = None

    def set_for(self, episode: Episode) -> None:
        if episode != self.episode:
            self.reset(episode.scene, episode.state, episode.placement, 0.0, episode.conditions)
            self.episode, self.postures = episode, []

    def wait(self, seconds: float) -> Reading:
        reading = super().wait(seconds)
        self.postures.append(reading.joints)
        return reading


class Rehearsal:
    """It runs the skill that will be written, outside the sandbox and a step at a time.

    With no Verifier (`is_guided` false), progress is only success. It takes turns with
    `beside` in one simulator, if their placements have one model.
    """

    def __init__(
        self,
        cell: Cell,
        episode: Episode,
        is_guided: bool,
        tally: Tally,
        beside: "Rehearsal | None" = None,
    ) -> None:
        self.is_guided, self.tally, self._task = is_guided, tally, load_task(episode.scene)
        self._episode = episode
        self._model: Hashable = self._task.model_key(episode.state, episode.placement)
        if beside and beside._model == self._model:
            stage = beside._stage
        else:
            stage = _Stage.of(cell, episode.scene, episode.state)
        self._stage: _Stage = stage
        stage.set_for(episode)
        self.robot = DrivenRobot(stage, cell)
        self.arm = Arm(stage, cell, Interlock(Caution()), cell.profile.base_frame)
        spec = find_spec(work_link.__name__)
        assert spec and spec.loader
        module = module_from_spec(spec)
        spec.loader.exec_module(module)
        vars(module)["robot"] = _AsASkillSeesIt(self.robot)
        self.skill: Any = module
        if not self.links() and self.robot.arms()[0].carries_all_cameras:
            self.robot.home(survey=True)
        self._links_at_first, self.at_first = self.links(), self.positions()
        self._has_faulted = False  # in the latest trial
        self._played: dict[str, Ending] = {}
        self.start = self.moment()

    def close(self) -> None:
        self._stage.close()

    def links(self) -> dict[Link, Part]:
        """Of the fixtures in view. It looks again if need be."""
        things = [(own.name, self.robot.vision.region(own.region)) for own in self.robot.objects()]
        return {(name, p.name): p for name, own in things if own.fixture for p in own.parts}

    def positions(self) -> dict[Link, float]:
        return {key: link.position for key, link in self.links().items()}

    @property
    def mishaps(self) -> int:
        """Of the whole programs that have been played."""
        return sum(ending.score == FAILED for ending in self._played.values())

    def reaches(self, touch: Touch) -> bool:
        """Whether the arm has postures for a touch of a link that has not moved. Nothing moves."""
        if (link := self._links_at_first.get((touch.fixture, touch.link))) is None:
            return False
        pose = self.skill.hand_at(link, touch)
        before = pose.at(pose.position + pose.orientation.rotate(Vec3(0, 0, -self.skill.STANDOFF)))
        return self.robot.reachable(before) and self.robot.reachable(pose)

    def moment(self) -> Moment:
        model, data = self._stage.scene.model, self._stage.scene.data
        physics = np.empty(mujoco.mj_stateSize(model, _PHYSICS))
        mujoco.mj_getState(model, data, physics, _PHYSICS)
        self._stage.postures = []
        kept = [(own, _copied(vars(own))) for own in _reachable(self.robot, {})]

        def restore() -> None:
            self._stage.set_for(self._episode)
            mujoco.mj_setState(model, data, physics, _PHYSICS)
            mujoco.mj_forward(model, data)
            for own, attributes in kept:
                vars(own).update(_copied(attributes))

        return restore

    def attempt(self, start: Moment, act: Callable[[], object]) -> Score:
        """One trial. A mishap, such as too much force, fails it."""
        self.tally.on_trial()
        start()
        began, self._has_faulted = self._stage.elapsed, False
        try:
            ended = act()
        except (SkillError, Skill2RealError) as error:
            if isinstance(error, Skill2RealError) and error.code in _ENDS_THE_SEARCH:
                raise
            self._has_faulted = isinstance(error, Skill2RealError) and error.code in FAULTS
            self.tally.mishaps[error.message] += 1
            return FAILED
        finally:
            self.tally.trials += 1
            self.tally.seconds += self._stage.elapsed - began
        success = self._stage.scene.success()
        measure = progress(self._task, self._stage.scene) if self.is_guided else float(success)
        self.tally.successes += success
        self.tally.progress = max(self.tally.progress, measure)
        return Score(measure, success, isinstance(ended, Motion) and ended.outcome == "arrived")

    def move(self, start: Moment, link: Part, move: Move) -> Score:
        return self.attempt(start, partial(self.skill.guide, link, move))

    def play(self, program: Program, start: Moment | None = None) -> Score:
        """Whole touches, after which things are left to settle."""

        def act() -> None:
            for touch in program:
                self.skill.work_link(touch)
            self._stage.pass_time(_SETTLE)

        began = time.monotonic()
        score = self.attempt(start or self.start, act)
        if start in (None, self.start):
            positions = {} if score == FAILED else self.positions()
            self._played[repr(program)] = Ending(score, positions, self._has_faulted)
            self.tally.whole += [time.monotonic() - began] * score.success
        return score

    def ending(self, program: Program) -> Ending:
        """Of the whole program. It is played only if it has not been."""
        if repr(program) not in self._played:
            self.play(program)
        return self._played[repr(program)]

    def path(self) -> Array:
        """The tool's poses in the latest trial, from the robot's own joint readings."""
        postures = [*self._stage.postures[::3], self._stage.read().joints]
        return np.array([self.arm.kinematics.pose(joints) for joints in postures])


class _AsASkillSeesIt:
    """The robot, with the errors that a skill can catch. No skill can catch a fault."""

    def __init__(self, robot: DrivenRobot) -> None:
        self._robot = robot

    def __getattr__(self, call: str) -> Any:
        return _catchable()(getattr(self._robot, call))


@contextmanager
def _catchable() -> Iterator[None]:
    try:
        yield
    except Skill2RealError as error:
        if error.code not in (ErrorCode.NO_PATH, ErrorCode.UNREACHABLE):
            raise
        raise error_of(error.code.label, error.message) from None


def _copied(attributes: dict[str, Any]) -> dict[str, Any]:
    return {k: copy(v) if type(v) in (dict, list, set, deque) else v for k, v in attributes.items()}


def _reachable(value: Any, found: dict[int, Any]) -> list[Any]:
    """The objects that hold the robot's and the simulator's own state, apart from the physics."""
    module = type(value).__module__.removeprefix("skill2real_ros.")
    if type(value) is list:
        for item in value:
            _reachable(item, found)
    elif module.startswith(_STATEFUL) and hasattr(value, "__dict__") and id(value) not in found:
        found[id(value)] = value
        _reachable(list(vars(value).values()), found)
    return list(found.values())
