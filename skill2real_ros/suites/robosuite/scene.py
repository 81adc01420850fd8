"""The adapter over robosuite's own environments, with their models, samplers and success checks."""

from collections.abc import Sequence

import mujoco
import numpy as np

from skill2real_ros.sim.robots.stock import StockRobot, building, physics_of
from skill2real_ros.sim.scene import SimScene, Task
from skill2real_ros.suites.robosuite.specs import Spec


class RobosuiteScene(SimScene):
    def __init__(
        self, spec: Spec, robots: Sequence[StockRobot], state: int, placement: int
    ) -> None:
        self._spec, self._robots = spec, robots
        _seed(state, placement)
        with building(robots):
            import robosuite

            grippers = [robot.gripper for robot in robots]
            self._env = robosuite.make(
                spec.environment,
                robots=[robot.name for robot in robots],
                gripper_types=grippers if len(robots) > 1 else grippers[0],
                use_camera_obs=False,
                use_object_obs=spec.environment.startswith("Nut"),  # which it cannot do without
                has_offscreen_renderer=False,
                hard_reset=False,
                ignore_done=True,
                reward_shaping=False,
            )
        super().__init__(physics_of(self._env, robots))
        self.things = {name: self.model.body(body).id for name, body in spec.things.items()}
        self.movable = [name for name, body in self.things.items() if self.model.body_jntnum[body]]

    def reset(self, task: Task, state: int, placement: int, home: Sequence[float] = ()) -> None:
        _seed(state, placement)
        self._env.reset()
        for arm, robot in zip(self.arms, self._robots, strict=True):
            if not robot.is_native:
                for joint, position in zip(arm.joints, home, strict=True):
                    self.data.joint(joint).qpos[0] = position
        if self._spec.piled:
            lower, upper = self._env.cubeA, self._env.cubeB
            under, over = (self.data.joint(cube.joints[0]).qpos for cube in (lower, upper))
            over[:3] = under[:3] + np.array([0.0, 0.0, lower.size[2] + upper.size[2]])
        mujoco.mj_forward(self.model, self.data)

    def goals(self) -> list[tuple[list[str], bool]]:
        return [(list(self._spec.goal), bool(self._env._check_success()))]

    def explain(self, goal: list[str]) -> tuple[str, str]:
        if not self._wipes:
            return "", ""
        return "left_marks" if self.progress() else "not_pressed", ""

    def progress(self) -> float:
        return len(self._env.wiped_markers) / self._env.num_markers if self._wipes else 0.0

    def control_step(self) -> None:
        """Wipe takes the dirt away as it works out its reward, if anything touches anything."""
        if self._wipes and self.data.ncon:
            self._env.reward()

    @property
    def _wipes(self) -> bool:
        return self._spec.tool == "pad"


def _seed(state: int, placement: int) -> None:
    """robosuite draws from the global generator."""
    np.random.seed([state, placement] if placement else state)
