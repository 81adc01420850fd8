"""skill_executor: runs the entries of one memory, through robot_api."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from rclpy.node import Node
from std_msgs.msg import String

from skill2real_ros.action import RunSkill, RunTask
from skill2real_ros.brain.forms import as_instruction
from skill2real_ros.core.checks import invalid, sendable
from skill2real_ros.core.errors import FAULTS, ErrorCode, Skill2RealError
from skill2real_ros.core.protocol import Robot
from skill2real_ros.core.verdicts import GoalReport, Progress
from skill2real_ros.executor.arguments import result_as_json
from skill2real_ros.executor.executor import Executor
from skill2real_ros.executor.remembering import remembering
from skill2real_ros.executor.staged import ModelActor, model_actor
from skill2real_ros.executor.timing import timed
from skill2real_ros.executor.trace import Outcome, Step
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.ros.bringup.preflight import admitted_memory
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.conversions import read
from skill2real_ros.ros.drivers.sensors import LATCHED
from skill2real_ros.ros.interfaces.reload import Reload
from skill2real_ros.ros.interfaces.robot import RobotProxy
from skill2real_ros.ros.servers import Fields, Publish, Servers
from skill2real_ros.ros.visualization.display import STATUS
from skill2real_ros.srv import CallSkill, DescribeSkill, ListSkills, PlanTask

_TITLE = 200  # characters of an instruction that are shown


@dataclass(frozen=True)
class Skill:
    """The fields of msg/Skill."""

    name: str
    layer: str
    signature: str
    rule: str
    applies_when: str
    refuted_by: str


class SkillExecutor:
    def __init__(
        self,
        node: Node,
        executor: Executor,
        proxy: RobotProxy,
        actor: ModelActor | None,
        reload: Callable[[], None] = lambda: None,
    ) -> None:
        """`reload` runs before each task, plan and skill."""
        self._reload = reload
        self._act = actor or Executor.run_task
        self._plan = actor.plan if actor else Executor.plan
        self._executor = executor
        self._robot, self._claim = proxy.robot, proxy.claim
        self._running = threading.Lock()
        self._status = node.create_publisher(String, STATUS, LATCHED)
        self._status.publish(String())  # a watcher may have the last words of one that was killed

    def offer(self, servers: Servers) -> None:
        servers.action(RunTask, "skills/run_task", self.run_task, self.admit)
        servers.action(RunSkill, "skills/run_skill", self.run_skill, self.admit)
        servers.service(PlanTask, "skills/plan", self.plan)
        servers.service(CallSkill, "skills/call", self.call)
        servers.service(DescribeSkill, "skills/describe", self.describe)
        servers.service(ListSkills, "skills/list", self.list_skills)

    def admit(self) -> AbstractContextManager[None]:
        """A block for one skill, which ends at the first stop after this call."""
        return self._alone(self._claim.epoch())

    def run_task(self, goal: Any, publish: Publish) -> Fields:
        try:
            task = _task(goal, goal.repeat)
        except Skill2RealError as error:
            return {
                "error_code": error.code,
                "error_msg": sendable(error.message),
                "verdict": "refused",
            }
        title = goal.instruction or f"{len(goal.goals)} goal{'s' * (len(goal.goals) > 1)}"
        progress = Progress([], -1, "")

        def on_progress(now: Progress) -> None:
            nonlocal progress
            progress = Progress(list(map(sendable, now.goals)), now.goal, sendable(now.step))

        def on_step(step: Step) -> None:
            publish({"step": step, "progress": progress})
            self._show(title, step.skill + f" ({progress})" * bool(progress.step))

        def run(robot: Robot) -> Outcome:
            return self._act(self._executor, robot, task, on_step, list(goal.answers), on_progress)

        outcome = self._run(title, partial(timed, remembering(self._robot), run))
        return {
            "error_code": outcome.error,
            "error_msg": sendable(outcome.message),
            "steps": outcome.steps,
            "fates": outcome.fates,
            "verdict": outcome.verdict,
            "goals": outcome.goals,
            "candidates": outcome.candidates,
            "remaining": outcome.remaining,
            "in_hand": outcome.in_hand,
            "phases": outcome.phases,
        }

    def plan(self, request: Any) -> Fields:
        """It claims no arm, so it also answers while the robot is stopped."""
        with self._turn():
            plan = self._plan(self._executor, self._robot, _task(request), request.answers)
        return {
            "error_code": plan.error,
            "error_msg": sendable(plan.message) if plan.error else "",
            "status": plan.status,
            "goals": plan.goals,
            "steps": list(map(sendable, plan.steps)),
            "message": sendable(plan.message),
            "candidates": plan.candidates,
        }

    def run_skill(self, goal: Any, publish: Publish) -> Fields:
        run = partial(self._executor.run_skill, self._robot, goal.name, goal.arguments)

        def on_step(step: Step) -> None:
            publish({"step": step})
            self._show(goal.name, step.skill)

        outcome = self._run(goal.name, lambda: run(on_step))
        error, message, value = outcome.error, outcome.message, "null"
        try:
            value = result_as_json(outcome.value)
        except Skill2RealError as failure:
            error, message = error or failure.code, message or failure.message
        return {"error_code": error, "error_msg": message, "value": value, "steps": outcome.steps}

    def call(self, request: Any) -> Fields:
        with self.admit():
            fields = self.run_skill(request, lambda _: None)
        del fields["steps"]
        return fields

    def list_skills(self, _request: Any) -> Fields:
        memory = self._executor.memory
        return {"memory_sha256": memory.sha256, "skills": list(map(self._skill, memory.entries))}

    def describe(self, request: Any) -> Fields:
        entry = self._executor.memory.entry(request.name)
        values = {name: parameter.value for name, parameter in entry.card.parameters.items()}
        return {
            "skill": self._skill(entry.name),
            "code": entry.code,
            "parameters": json.dumps(values),
        }

    def _skill(self, name: str) -> Skill:
        entry = self._executor.memory.entry(name)
        card, signature = entry.card, self._executor.program.signature(name)
        return Skill(name, entry.layer, signature, card.rule, card.applies_when, card.refuted_by)

    @contextmanager
    def _alone(self, epoch: str) -> Iterator[None]:
        with self._turn(), self._claim.held(epoch):
            yield

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if not self._running.acquire(blocking=False):
            raise Skill2RealError(ErrorCode.BUSY, "another skill is running; wait or cancel it")
        try:
            self._reload()
            yield
        finally:
            self._status.publish(String())
            self._running.release()

    def _show(self, title: str, doing: str = "") -> None:
        self._status.publish(String(data=f"{title[:_TITLE]}{doing and ': '}{doing}"))

    def _run(self, title: str, run: Callable[[], Outcome]) -> Outcome:
        self._show(title)
        outcome = run()
        # A stop may have come since the last renewal. A fault, which latches one, says more.
        lost = None if outcome.error in FAULTS else self._claim.renew()
        if lost and (outcome.error != ErrorCode.STOPPED or lost.code in FAULTS):
            return replace(outcome, error=lost.code, message=lost.message, doubt="")
        return outcome


def _task(request: Any, repeat: int = 1) -> str:
    """Its words, or its goals as JSON."""
    if request.goals and request.instruction.strip():
        raise invalid("give an instruction or goals, and not both")
    return as_instruction(read(request.goals, list[GoalReport]) or request.instruction, repeat)


@contextmanager
def serve(node: Node, settings: Settings) -> Iterator[None]:
    memory = admitted_memory(settings)
    if memory.unvalidated:
        node.get_logger().warning(f"{settings.memory} {memory.unvalidated}")
    log = CallLog.of_run(settings.out)
    actor = model_actor(
        settings.executor, settings.recall, settings.models(), log, settings.max_tokens
    )
    if actor:
        node.get_logger().info(f"calls to the model are recorded in {log.folder}")
    with Executor(memory) as executor, closing(Servers(node)) as servers:
        reload, proxy = Reload(node), RobotProxy(node)
        proxy.wait_until_ready()  # so that our own presence tells clients that all is up
        SkillExecutor(node, executor, proxy, actor, partial(reload.ask, proxy.claim)).offer(servers)
        yield
