"""pvg_trainer: the learning loop as an action. It moves the robot only through robot_api."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from rclpy.node import Node

from skill2real_ros.action import Train
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import Schema, parse_yaml
from skill2real_ros.evaluation.runners.over_ros import ProxyBench
from skill2real_ros.learning.loop import Progress, train
from skill2real_ros.learning.training_config import load_plan
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.clients import LoneAction
from skill2real_ros.ros.interfaces.robot import RobotProxy
from skill2real_ros.ros.servers import Fields, Publish, Servers

_ACTION = "pvg/train"


class _Overrides(Schema, extra="allow"):
    """Any mapping. `load_plan` checks the keys."""


def _told(progress: Progress) -> Fields:
    return {name: getattr(progress, name) for name in Train.Feedback.get_fields_and_field_types()}


@contextmanager
def serve(node: Node, settings: Settings) -> Iterator[None]:
    cell = settings.load_cell()
    proxy = RobotProxy(node)
    bench = ProxyBench(node, proxy.robot)
    running = threading.Lock()

    def handle(goal: Any, publish: Publish) -> Fields:
        if not goal.out:
            raise Skill2RealError(ErrorCode.INVALID_ARGUMENT, "`out` must name a folder")
        overrides = parse_yaml(_Overrides, goal.overrides.strip() or "{}", "overrides").model_dump()
        plan = load_plan(
            goal.config, overrides | {"scenes": list(goal.scenes) or overrides.get("scenes")}
        )
        if not running.acquire(blocking=False):
            raise Skill2RealError(ErrorCode.BUSY, "another training run is under way")
        try:
            out = Path(goal.out).expanduser()
            with proxy.claim.held():
                result = train(bench, cell, plan, out, goal.resume, lambda now: publish(_told(now)))
        finally:
            running.release()
        return vars(result)

    with closing(bench), closing(Servers(node)) as servers:
        proxy.wait_until_ready()
        servers.action(Train, _ACTION, handle)
        if settings.config:
            _start(node, settings)
        yield


def _start(node: Node, settings: Settings) -> None:
    """Send ourselves the goal, and log how it goes."""
    log = node.get_logger()
    goal = Train.Goal(config=settings.config, out=str(CallLog.of_run(settings.out).folder.parent))

    def on_feedback(feedback: Any) -> None:
        if feedback.event:
            log.info(feedback.event)

    def on_result(future: Any) -> None:
        result = future.result().result
        if result.error_code:
            log.error(result.error_msg)
        else:
            log.info(f"the frozen memory is {result.memory}")

    action = LoneAction(node, Train, _ACTION)
    action.greet()
    action.send(goal, on_feedback).get_result_async().add_done_callback(on_result)
