"""The adapter over robosuite's own environments, with their models, samplers and success checks."""

from collections.abc import Sequence

import mujoco
import numpy as np

from skill2real_ros.sim.machines import UR5E, Machine
from skill2real_ros.sim.robosuite_tasks import Spec
from skill2real_ros.sim.scene import SimScene, building
from skill2real_ros.sim.tasks import Task


class RobosuiteScene(SimScene):
    def __init__(self, spec: Spec, machines: Sequence[Machine], state: int, placement: int) -> None:
        self._spec = spec
        _seed(state, placement)
        with building():
            import robosuite

            env = robosuite.make(
                spec.environment,
                robots=["MountedUR5e" if m is UR5E else m.robot for m in machines],
                gripper_types="WipingGripper" if spec.tool == "pad" else "default",
                use_camera_obs=False,
                use_object_obs=spec.environment.startswith("Nut"),  # which it cannot do without
                has_offscreen_renderer=False,
                hard_reset=False,
                ignore_done=True,
                reward_shaping=False,
            )
        super().__init__(env, machines)
        self.things = {name: self.model.body(body).id for name, body in spec.things.items()}
        self.movable = [name for name, body in self.things.items() if self.model.body_jntnum[body]]

    def reset(self, task: Task, state: int, placement: int, home: Sequence[float] = ()) -> None:
        _seed(state, placement)
        self._env.reset()
        for limb in self.limbs:
            if limb.machine is UR5E:
                for joint, position in zip(limb.joints, home, strict=True):
                    self.data.joint(joint).qpos[0] = position
        if self._spec.piled:
            lower, upper = self._env.cubeA, self._env.cubeB
            under, over = (self.data.joint(cube.joints[0]).qpos for cube in (lower, upper))
            over[:3] = under[:3] + np.array([0.0, 0.0, lower.size[2] + upper.size[2]])
        mujoco.mj_forward(self.model, self.data)

    def goals(self) -> list[tuple[list[str], bool]]:
        return [(list(self._spec.goal), self.success())]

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
