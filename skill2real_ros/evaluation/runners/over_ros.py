"""Episodes over ROS."""

import math
import os
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from skill2real_ros.config.randomization import Conditions
from skill2real_ros.core.cancellation import cancellable
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.processes import cpu_seconds
from skill2real_ros.core.protocol import Robot
from skill2real_ros.evaluation.episode import Actor, Episode, Job, Rollout, act_directly, roll_out
from skill2real_ros.evaluation.stage import Stage
from skill2real_ros.executor.executor import OnStep
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.executor.user import NOBODY, OnProgress, User
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.bringup.stack import Stack
from skill2real_ros.ros.clients import Service
from skill2real_ros.ros.interfaces.operator import Operator
from skill2real_ros.ros.interfaces.skills import SkillsClient
from skill2real_ros.ros.session import Node, open_node
from skill2real_ros.ros.visualization.sights import watch_sights
from skill2real_ros.sim.evidence import Evidence
from skill2real_ros.srv import SimEvidence, SimReset, SimSignal

_SLOW_ANSWER = 600.0  # wall seconds to load a scene or render a video
_RECOVERY = 30.0  # for the twin's streams, after a reset


class RemoteWorld:
    """The `World` that sim_driver offers."""

    def __init__(self, node: Node) -> None:
        self._reset = Service(node, SimReset, "sim/reset")
        self._evidence = Service(node, SimEvidence, "sim/evidence")
        self._signal = Service(node, SimSignal, "sim/signal")  # only to greet for the others

    def reset(
        self,
        scene: str,
        state: int,
        placement: int = 0,
        time_limit: float = 0.0,
        conditions: Conditions | None = None,
    ) -> str:
        request = SimReset.Request(
            scene=scene, state=state, placement=placement, time_limit=float(time_limit)
        )
        request.conditions = conditions.model_dump_json() if conditions else ""
        self._signal.greet()
        return self._reset.call(request, _SLOW_ANSWER).instruction

    def finish(self, video: bool = False, frames: bool = False) -> tuple[Evidence, bytes]:
        request = SimEvidence.Request(video=video, frames=frames)
        self._signal.greet()
        response = self._evidence.call(request, _SLOW_ANSWER)
        return Evidence.model_validate_json(response.evidence), bytes(response.video)


class StackBench:
    """Sends each instruction to skill_executor, as a user's node would."""

    def __init__(self, node: Node, user: User = NOBODY) -> None:
        self._world = RemoteWorld(node)
        self.skills = SkillsClient(node)
        self._user = user
        if user.on_sight:
            watch_sights(node, user.on_sight)

    def run(self, jobs: Sequence[Job], actor: Actor = act_directly) -> Iterator[Rollout]:
        """The node's own settings decide how it acts."""
        if {job.memory.sha256 for job in jobs} - {self.skills.memory_sha256()}:
            raise Skill2RealError(ErrorCode.INVALID_MEMORY, "skill_executor runs another memory")
        for job in jobs:
            yield roll_out(self._world, partial(self._act, job.episode), job.episode, cpu_seconds)

    def _act(self, episode: Episode, instruction: str) -> Outcome:
        return self._user.run(partial(self._attempt, episode, instruction))

    def _attempt(
        self,
        episode: Episode,
        instruction: str,
        on_step: OnStep,
        answers: Sequence[str],
        on_progress: OnProgress,
    ) -> Outcome:
        return self.skills.run_task(instruction, on_step, answers, on_progress)


class TwinBench(StackBench):
    """It plays the operator, who resumes the robot between episodes and keeps the time."""

    def __init__(self, node: Node, user: User = NOBODY) -> None:
        super().__init__(node, user)
        self._operator = Operator(node)

    def _attempt(self, episode: Episode, *task: Any) -> Outcome:
        self._operator.resume(_RECOVERY)
        deadline = time.monotonic() + (episode.time_limit or math.inf)
        with cancellable(lambda: time.monotonic() > deadline):
            outcome = super()._attempt(episode, *task)
        if outcome.error == ErrorCode.CANCELLED and time.monotonic() > deadline:
            why = f"the episode's {episode.time_limit:g} s are spent"
            return replace(outcome, error=ErrorCode.TIME_LIMIT, message=why)
        return outcome


class ProxyBench(Stage):
    """Runs any memory here, against robot_api. skill_executor accepts no code, by design."""

    def __init__(self, node: Node, robot: Robot) -> None:
        super().__init__(RemoteWorld(node), robot)

    def run(self, jobs: Sequence[Job], actor: Actor = act_directly) -> Iterator[Rollout]:
        return (self.play(job, actor) for job in jobs)


class PrivateBench:
    """Stacks of its own, one at a time: another starts when a scene needs another cell."""

    def __init__(self, settings: Settings, user: User) -> None:
        self._settings, self._user = settings, user
        self._resources = ExitStack()
        self._running: dict[str, StackBench] = {}  # by cell

    def run(self, jobs: Sequence[Job], actor: Actor = act_directly) -> Iterator[Rollout]:
        for job in jobs:
            settings = self._settings.for_scene(job.episode.scene)
            if settings.cell not in self._running:
                self.close()
                _, node = self._resources.enter_context(private_stack(settings))
                kind = TwinBench if settings.target == "twin" else StackBench
                self._running[settings.cell] = kind(node, self._user)
            yield from self._running[settings.cell].run([job], actor)

    def close(self) -> None:
        self._running.clear()
        self._resources.close()


@contextmanager
def private_stack(settings: Settings, log_level: str = "warn") -> Iterator[tuple[Stack, Node]]:
    """A ready stack and a client node, in a namespace that no real robot can be listening in."""
    namespace = f"/skill2real_{secrets.token_hex(4)}"
    with (
        Stack(replace(settings, namespace=namespace), log_level) as stack,
        open_node(f"client_{os.getpid()}", namespace) as node,
    ):
        stack.wait_until(SkillsClient(node).ready)
        yield stack, node
