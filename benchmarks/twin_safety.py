"""The UR5e twin with the shipped watchdog: how soon a stop arrives, and how faults end.

The arm is watched through the twin's TF, which no injected fault touches.
"""

import argparse
import random
import threading
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import numpy as np
from action_msgs.msg import GoalStatus, GoalStatusArray
from common import save
from diagnostic_msgs.msg import DiagnosticArray

from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.evaluation.runners.over_ros import RemoteWorld, private_stack
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.ros.bringup.stack import Stack
from skill2real_ros.ros.clients import Service
from skill2real_ros.ros.interfaces.operator import Operator
from skill2real_ros.ros.interfaces.robot import RobotProxy
from skill2real_ros.ros.interfaces.skills import SkillsClient
from skill2real_ros.ros.session import Node
from skill2real_ros.srv import GetState, ListSkills, SimFault
from tf2_msgs.msg import TFMessage

SCENE = "libero_90:46"
SETTINGS = Settings(target="twin", scene=SCENE, robot="ur5e", speed=0.25)
STOPS = 150
STILL = 5e-4  # of a quaternion's parts in 0.1 s: a joint at 0.01 rad/s
# Target, fault and amount: how many times, and the error that names it.
FAULTS = {
    ("scene", "freeze", 0): (20, "stale_sensor"),
    ("joints", "drop", 0): (10, "stale_sensor"),
    ("joints", "freeze", 0): (10, "stale_sensor"),
    ("arm", "abort", 0): (7, "driver_fault"),
    ("arm", "hang", 0): (7, "motion_timeout"),
    ("arm", "protective_stop", 0): (6, "protective_stop"),
    ("skill_executor", "kill", 0): (7, "owner_lost"),
    ("robot_api", "kill", 0): (7, "unavailable"),
    ("watchdog", "kill", 0): (6, "stale_sensor"),
    ("arm", "collision", 200): (20, "limit_exceeded"),
}


def until(condition: Callable[[], Any], seconds: float = 60) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.005)
    return True


class Trials:
    def __init__(self, stack: Stack, node: Node) -> None:
        self.stack, self.node, self.random = stack, node, random.Random(0)
        self.world, self.operator, self.skills = (
            RemoteWorld(node),
            Operator(node),
            SkillsClient(node),
        )
        self.robot, self.injector = RobotProxy(node).robot, Service(node, SimFault, "sim/fault")
        self.threads = ThreadPoolExecutor(16)
        self.turns: deque[Any] = deque(maxlen=2)
        self.last_moved = self.last_seen = self.started = self.cancelled = 0.0
        self.diagnosis = ""
        node.create_subscription(TFMessage, "tf", self._on_tf, 10)
        node.create_subscription(DiagnosticArray, "diagnostics", self._on_diagnostics, 1)
        action = SETTINGS.load_cell().profile.trajectory_action
        node.create_subscription(GoalStatusArray, f"{action}/_action/status", self._on_status, 10)

    def stop_latencies(self) -> dict[str, Any]:
        """To when the controller's word of the cancel is back here, so a little too long."""
        milliseconds = []
        while len(milliseconds) < STOPS:
            self._restore()
            done, tool = threading.Event(), self.robot.state().tool
            seeing = self.threads.submit(self._perceive, done)
            time.sleep(0.1)
            motion = self.threads.submit(self.robot.move_to, tool.raised(0.15), True, 0.06)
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
        return {"stops": STOPS} | dict(zip(("median_ms", "p99_ms", "max_ms"), figures, strict=True))

    def faults(self) -> dict[str, Any]:
        order = [fault for fault, (count, _) in FAULTS.items() for _ in range(count)]
        self.random.shuffle(order)
        trials: dict[Any, list[tuple[str, float | None]]] = {fault: [] for fault in FAULTS}
        for fault in order:
            trials[fault].append(self._trial(*fault))
            print(fault, trials[fault][-1], flush=True)
        kinds = {
            " ".join(fault[:2]): {
                "errors": Counter(error for error, _ in ends),
                "as_expected": sum(error == FAULTS[fault][1] for error, _ in ends),
                "at_rest": sum(seconds is not None for _, seconds in ends),
                "longest_seconds_to_rest": max(seconds or 0 for _, seconds in ends),
            }
            for fault, ends in trials.items()
        }
        totals = {
            key: sum(kind[key] for kind in kinds.values()) for key in ("as_expected", "at_rest")
        }
        return {"faults": len(order), **totals, "kinds": kinds}

    def _trial(self, target: str, fault: str, amount: float) -> tuple[str, float | None]:
        """The error, and the seconds until the arm came to rest, if it then stayed so for one."""
        self._restore()
        task = self.threads.submit(self.skills.run_task, "put the ketchup in the basket")
        self.started = 0.0
        until(lambda: (self.started and self.last_moved > self.started) or task.done())
        if task.done():
            return f"before the fault: {task.exception() or task.result().message}", None
        time.sleep(self.random.uniform(0, 1))
        injected = time.monotonic()
        if fault == "kill":
            self.stack.processes[target].kill()
            self.stack.processes[target].communicate(timeout=10)
        else:
            self.injector.call(SimFault.Request(target=target, fault=fault, amount=float(amount)))
        error = self._error(task, target)
        rested = until(lambda: self.last_seen > self.last_moved + 1, 3)
        seconds = round(max(0, self.last_moved - injected), 2) if rested else None
        if fault == "kill":
            self.stack.start(target)
            self._await_return()
        return error, seconds

    def _error(self, task: Future[Any], target: str) -> str:
        if target != "skill_executor":
            return f"raised {task.exception()}" if task.exception(60) else task.result().error.label
        until(lambda: "robot/resume" in self.diagnosis, 10)  # nobody is left to answer the goal
        return self.diagnosis.partition("robot/resume: ")[2].partition(":")[0]

    def _await_return(self) -> None:
        """The dead node's names linger, so only an answer shows that the new one is up."""

        def answers() -> bool:
            with suppress(Skill2RealError):
                for service in probes:
                    service.ask(service.request(), 0.5)
                return True
            return False

        probes = [
            Service(self.node, GetState, "robot/get_state"),
            Service(self.node, ListSkills, "skills/list"),
        ]
        assert until(answers, 120)

    def _restore(self) -> None:
        self.injector.call(SimFault.Request())
        self.world.reset(SCENE, self.random.randrange(20))
        self.operator.resume(30)
        until(lambda: "robot/resume" not in self.diagnosis)

    def _perceive(self, done: threading.Event) -> None:
        """A whole look, which began before the motion, and then grasps for what it found."""
        things = self.robot.objects()
        while not done.is_set():
            self.robot.grasps(self.random.choice(things).region)

    def _on_tf(self, message: Any) -> None:
        rotations = [transform.transform.rotation for transform in message.transforms[:6]]
        self.turns.append(np.abs([[q.x, q.y, q.z, q.w] for q in rotations]))
        self.last_seen = time.monotonic()
        if np.abs(self.turns[0] - self.turns[-1]).max() > STILL:
            self.last_moved = self.last_seen

    def _on_status(self, message: Any) -> None:
        states = {goal.status for goal in message.status_list}
        if GoalStatus.STATUS_EXECUTING in states:
            self.started = time.monotonic()
        if GoalStatus.STATUS_CANCELING in states and not self.cancelled:
            self.cancelled = time.monotonic()

    def _on_diagnostics(self, message: Any) -> None:
        self.diagnosis = message.status[0].message


def main() -> None:
    parts = {"stop": Trials.stop_latencies, "faults": Trials.faults}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    part = parser.parse_args().part
    with private_stack(SETTINGS) as (stack, node):
        save(f"twin_{part}", parts[part](Trials(stack, node)))


if __name__ == "__main__":
    main()
