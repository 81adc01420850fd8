"""pvg_trainer: the learning loop as an action. It moves the robot only through robot_api."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from rclpy.node import Node

from skill2real_ros.action import Train
from skill2real_ros.config import load_cell
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.evaluation.remote import ProxyBench
from skill2real_ros.files import Schema, parse_yaml
from skill2real_ros.nodes.table import Settings
from skill2real_ros.pvg.loop import train
from skill2real_ros.pvg.plan import load_plan
from skill2real_ros.ros.robot import RobotProxy
from skill2real_ros.ros.servers import Fields, Publish, Servers


class _Overrides(Schema, extra="allow"):
    """Any mapping. `load_plan` checks the keys."""


@contextmanager
def serve(node: Node, settings: Settings) -> Iterator[None]:
    cell = load_cell(settings.cell)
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
            result = train(bench, cell, plan, out, goal.resume, lambda now: publish(vars(now)))
        finally:
            running.release()
        return vars(result)

    with closing(bench), closing(Servers(node)) as servers:
        proxy.wait_until_ready()
        servers.action(Train, "pvg/train", handle)
        yield
