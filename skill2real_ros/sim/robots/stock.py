"""Arms that robosuite builds. Only these can stand in its scenes and in LIBERO's."""

import importlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from unittest.mock import patch

import mujoco
import numpy as np

from skill2real_ros.config import FingerJoint
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import rigid
from skill2real_ros.core.processes import shorten_pauses
from skill2real_ros.sim.light_assets import with_light_assets
from skill2real_ros.sim.robots.model import Arm, Physics, RobotModel, Setting


@dataclass(frozen=True)
class StockRobot:
    """Names are MuJoCo's, less a prefix. Its joints take the profile's names, in order."""

    name: str  # as robosuite knows it
    libero_name: str  # to which LIBERO prefixes "Mounted" or "OnTheGround"
    joints: int
    fingers: Mapping[str, tuple[float, float]]  # each joint's positions, shut and open
    pads: Mapping[str, int]  # the two bodies that grip, and the sign of their y that is outward
    tool_depth: float  # from the hand's body to the profile's `tool_frame`
    gripper: str = "default"  # as robosuite knows it
    frames: Mapping[str, Array] = field(default_factory=dict)  # the vendor's, fixed to the base
    is_native: bool = False  # the benchmarks' own, which starts where they put it
    register: Callable[[], object] = lambda: None  # makes its names known to robosuite

    def compile(self, setting: Setting) -> Physics:
        with building([self]):
            from robosuite.environments.manipulation.single_arm_env import SingleArmEnv
            from robosuite.models.tasks import ManipulationTask

            class Environment(SingleArmEnv):
                def _load_model(self) -> None:
                    super()._load_model()
                    robot = self.robots[0].robot_model
                    robot.set_base_xpos(np.array([*setting.base, 0.0]))
                    self.model = ManipulationTask(setting.arena, [robot])
                    self.model.asset.extend(setting.assets)
                    self.model.worldbody.extend(setting.world)
                    hand = self.model.worldbody.find(".//body[@name='robot0_right_hand']")
                    hand.extend(setting.hand)

            env = Environment(
                robots=self.name,
                gripper_types=self.gripper,
                use_camera_obs=False,
                has_offscreen_renderer=False,
                hard_reset=False,
                initialization_noise=None,
            )
        return physics_of(env, [self])

    def arm(self, index: int, joints: list[str]) -> Arm:
        own = f"gripper{index}_"
        return Arm(
            index,
            f"robot{index}_base",
            f"robot{index}_right_hand",
            joints,
            {own + name: FingerJoint(closed=a, open=b) for name, (a, b) in self.fingers.items()},
            {own + name: np.array([0.0, sign, 0.0]) for name, sign in self.pads.items()},
            rigid(np.eye(3), [0, 0, self.tool_depth]),
            self.frames,
        )


def require_stock(robots: Sequence[RobotModel], scene: str) -> list[StockRobot]:
    stock = [robot for robot in robots if isinstance(robot, StockRobot)]
    if len(stock) < len(robots):
        raise invalid(f"{scene} needs a profile with `simulated_as`; a `model` runs only in jobs")
    return stock


def physics_of(env: Any, robots: Sequence[StockRobot]) -> Physics:
    """Of a robosuite environment. It builds and resets the scene; we do the stepping."""
    mujoco.MjModel.from_xml_string("<mujoco/>")  # MuJoCo keeps the last XML's parse
    arms = [robot.arm(n, env.robots[n].robot_joints) for n, robot in enumerate(robots)]
    return Physics(env.sim.model._model, env.sim.data._data, arms, env.reset)


def table_arena(*arguments: Any, **options: Any) -> Any:
    _import_robosuite()
    from robosuite.models.arenas import TableArena

    return TableArena(*arguments, **options)


def arena_xml(setting: Setting) -> str:
    """The scene with no robot, under robosuite's options of physics."""
    from robosuite.models.world import MujocoWorldBase

    world = MujocoWorldBase()
    world.merge(setting.arena)
    world.asset.extend(setting.assets)
    world.worldbody.extend(setting.world)
    return with_light_assets(world.get_xml())


@contextmanager
def building(robots: Sequence[StockRobot]) -> Iterator[None]:
    """Within this, robosuite knows these arms and compiles scenes with light assets."""
    _import_robosuite()
    for robot in robots:
        robot.register()
    from robosuite.utils.binding_utils import MjSim

    # robosuite's own hook for this cannot be set before an environment first compiles.
    compile_xml = MjSim.from_xml_string
    with patch.object(MjSim, "from_xml_string", lambda xml: compile_xml(with_light_assets(xml))):
        yield


@cache
def _import_robosuite() -> None:
    """It is slow to import, and LIBERO must come before it."""
    importlib.import_module("libero.libero.envs.env_wrapper")
    shorten_pauses()  # now that all is imported, and before there is a scene to be freed later
