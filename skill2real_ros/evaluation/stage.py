"""One world and one robot, on which any memory can take a turn."""

from collections import OrderedDict
from typing import Any

from skill2real_ros.core.processes import cpu_seconds
from skill2real_ros.core.protocol import Robot
from skill2real_ros.evaluation.episode import Actor, Job, Rollout, roll_out
from skill2real_ros.evaluation.faults import with_fault
from skill2real_ros.executor.executor import Executor
from skill2real_ros.executor.timing import timed
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.executor.user import NOBODY, User
from skill2real_ros.memory.memory import Memory
from skill2real_ros.sim.evidence import World

_KEPT_EXECUTORS = 8  # a parent, and the drafts that take turns on each episode


class Stage:
    def __init__(self, world: World, robot: Robot, user: User = NOBODY) -> None:
        self._world = world
        self._robot = robot
        self._user = user
        self._executors: OrderedDict[str, Executor] = OrderedDict()

    def play(self, job: Job, actor: Actor) -> Rollout:
        executor, robot = self._executor(job.memory), with_fault(self._robot, job.episode.fault)

        def act(instruction: str) -> Outcome:
            def attempt(*user: Any) -> Outcome:
                return timed(robot, lambda own: actor(executor, own, instruction, *user))

            return self._user.run(attempt)

        return roll_out(self._world, act, job.episode, cpu_seconds)

    def close(self) -> None:
        while self._executors:
            self._executors.popitem()[1].close()

    def _executor(self, memory: Memory) -> Executor:
        if memory.sha256 not in self._executors:
            if len(self._executors) == _KEPT_EXECUTORS:
                self._executors.popitem(last=False)[1].close()
            self._executors[memory.sha256] = Executor(memory)
        self._executors.move_to_end(memory.sha256)
        return self._executors[memory.sha256]
