"""The suite of robosuite's tasks."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

from skill2real_ros.config.scenes import ROBOSUITE, robosuite_task
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.sim.robots.model import RobotModel
from skill2real_ros.sim.robots.stock import require_stock
from skill2real_ros.sim.scene import Task
from skill2real_ros.suites.robosuite.scene import RobosuiteScene
from skill2real_ros.suites.robosuite.specs import SPECS, Spec
from skill2real_ros.suites.suite import Suite


@dataclass(frozen=True)
class RobosuiteTask(Task):
    spec: Spec

    def build(self, robots: Sequence[RobotModel], state: int, placement: int) -> RobosuiteScene:
        return RobosuiteScene(self.spec, require_stock(robots, self.scene), state, placement)

    def model_key(self, state: int, placement: int) -> Hashable:
        return (self.layout, state, placement) if self.spec.drawn_model else self.layout

    def lacks(self, tools: Sequence[str]) -> str:
        if list(tools) == [self.spec.tool] * self.spec.arms:
            return ""
        arms = "two arms" if self.spec.arms > 1 else "one arm"
        return f"{arms} with {'a pad' if self.spec.tool == 'pad' else 'jaws'}"


class RobosuiteSuite(Suite):
    names = ("robosuite",)

    def load(self, task: str) -> RobosuiteTask:
        if not (name := robosuite_task(f"robosuite:{task}")):
            valid = [*SPECS, f"0-{len(SPECS) - 1}"]
            raise unknown_name(ErrorCode.INVALID_ARGUMENT, "robosuite task", task, valid)
        spec, scene = SPECS[name], f"robosuite:{name}"
        return RobosuiteTask(scene, Path(scene), repr(spec), spec.instruction, scene, spec)

    def task_names(self) -> list[str]:
        return list(ROBOSUITE)
