"""The UR5e twin with the shipped watchdog: how soon a stop reaches the controller."""

import argparse
import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from action_msgs.msg import GoalStatus, GoalStatusArray
from common import SMOKE, save
from diagnostic_msgs.msg import DiagnosticArray

from skill2real_ros.evaluation.runners.over_ros import RemoteWorld, private_stack
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.interfaces.operator import Operator
from skill2real_ros.ros.interfaces.robot import RobotProxy
from skill2real_ros.ros.session import Node

SCENE = "libero_90:46"
SETTINGS = Settings(target="twin", scene=SCENE, robot="ur5e", speed=0.25)


def until(condition: Callable[[], Any], seconds: float = 60) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.005)
    return True


class Trials:
    def __init__(self, node: Node) -> None:
        self.random = random.Random(0)
        self.world, self.operator = RemoteWorld(node), Operator(node)
        self.robot = RobotProxy(node).robot
        self.threads = ThreadPoolExecutor(16)
        self.cancelled, self.is_executing = 0.0, False
        self.diagnosis = ""
        node.create_subscription(DiagnosticArray, "diagnostics", self._on_diagnostics, 1)
        action = SETTINGS.load_cell().profile.trajectory_action
        node.create_subscription(GoalStatusArray, f"{action}/_action/status", self._on_status, 10)

    def stop_latencies(self, stops: int) -> dict[str, Any]:
        """To when the controller's word of the cancel is back here, so a little too long."""
        milliseconds = []
        while len(milliseconds) < stops:
            self._restore()
            done, tool = threading.Event(), self.robot.state().tool
            seeing = self.threads.submit(self._perceive, done)
            time.sleep(0.1)
            motion = self.threads.submit(self.robot.move_to, tool.raised(0.15), True, 0.06)
            assert until(lambda: self.is_executing)  # it waits for that look first
            time.sleep(self.random.uniform(0.5, 1.5))
            assert not motion.done() and not seeing.done(), (motion.exception(0), seeing.result(0))
            self.cancelled, asked = 0.0, time.monotonic()
            self.operator.stop()
            assert until(lambda: self.cancelled, 5)
            milliseconds.append(1000 * (self.cancelled - asked))
            done.set()
            motion.exception(30), seeing.result(30)
            print(f"\r{len(milliseconds)} stops ", end="", flush=True)
        figures = np.percentile(milliseconds, [50, 99, 100]).round(1).tolist()
        return {"stops": stops} | dict(zip(("median_ms", "p99_ms", "max_ms"), figures, strict=True))

    def _restore(self) -> None:
        self.world.reset(SCENE, self.random.randrange(20))
        self.operator.resume(30)
        until(lambda: "robot/resume" not in self.diagnosis)

    def _perceive(self, done: threading.Event) -> None:
        """Grasps for what a look found, again and again."""
        things = self.robot.objects()
        while not done.is_set():
            self.robot.grasps(self.random.choice(things).region)

    def _on_status(self, message: Any) -> None:
        states = {goal.status for goal in message.status_list}
        self.is_executing = GoalStatus.STATUS_EXECUTING in states
        if GoalStatus.STATUS_CANCELING in states and not self.cancelled:
            self.cancelled = time.monotonic()

    def _on_diagnostics(self, message: Any) -> None:
        self.diagnosis = message.status[0].message


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stops", type=int, default=50, choices=range(1, 1001), metavar="1-1000")
    stops = min(parser.parse_args().stops, 2 if SMOKE else 1000)
    with private_stack(SETTINGS) as (_, node):
        save("twin_stop", Trials(node).stop_latencies(stops))


if __name__ == "__main__":
    main()
