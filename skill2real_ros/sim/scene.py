"""What the simulator needs of a scene, whichever benchmark builds it on robosuite."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from unittest.mock import patch

import mujoco

from skill2real_ros.config import FingerJoint
from skill2real_ros.core.driver import Array
from skill2real_ros.sim.machines import Machine
from skill2real_ros.sim.tasks import Task
from skill2real_ros.sim.textures import with_small_textures


@dataclass(frozen=True)
class Limb:
    """One arm's names in the MuJoCo model."""

    index: int
    machine: Machine
    joints: list[str]

    def robot(self, name: str) -> str:
        return f"robot{self.index}_{name}"

    def gripper(self, name: str) -> str:
        return f"gripper{self.index}_{name}"

    @property
    def fingers(self) -> dict[str, FingerJoint]:
        return {self.gripper(name): joint for name, joint in self.machine.fingers.items()}


class SimScene(ABC):
    """The benchmark builds it and judges its goals; we do the stepping."""

    base_body = "robot0_base"
    hand_body = "robot0_right_hand"
    tool_site = "gripper0_grip_site"
    scene_camera = "agentview"
    wrist_camera = "robot0_eye_in_hand"

    def __init__(self, env: Any, machines: Sequence[Machine]) -> None:
        mujoco.MjModel.from_xml_string("<mujoco/>")  # MuJoCo keeps the last XML's parse
        self._env = env
        self.model: mujoco.MjModel = env.sim.model._model
        self.data: mujoco.MjData = env.sim.data._data
        self.limbs = [Limb(i, m, env.robots[i].robot_joints) for i, m in enumerate(machines)]
        self.things: dict[str, int] = {}  # name to root body
        self.movable: list[str] = []
        self.parts: dict[str, int] = {}  # THING/JOINT to the joint, for drawers, doors and knobs

    @abstractmethod
    def reset(self, task: Task, state: int, placement: int, home: Sequence[float] = ()) -> None:
        """An arm that is not the benchmark's own starts at `home`."""

    @abstractmethod
    def goals(self) -> list[tuple[list[str], bool]]:
        """Each goal predicate, such as ["in", thing, region], and whether it holds."""

    def success(self) -> bool:
        return bool(self._env._check_success())

    def progress(self) -> float:
        """The share done of a goal that is met bit by bit."""
        return 0.0

    def control_step(self) -> None:  # noqa: B027
        """What the benchmark does between two actions, twenty times a second."""

    def update_visuals(self) -> None:  # noqa: B027
        """Show state that the benchmark draws by hand, such as a lit burner."""

    def names(self) -> list[str]:
        """What the simulator calls its things, parts and regions, where that is no plain word."""
        return [name for name in self.things if not name.isalpha() or not name.islower()]

    def category(self, thing: str) -> str:
        return thing

    def joint_goal(self, goal: list[str]) -> tuple[str, int] | None:
        """If a goal is about a part: its name, and the sign of the travel that meets the goal."""
        return None

    def place_of(self, name: str) -> tuple[int, Array]:
        """The body that a thing or region belongs to, and its position in the world."""
        if name in self.things:
            return self.things[name], self.data.xpos[self.things[name]]
        return int(self.model.site(name).bodyid[0]), self.data.site(name).xpos


@contextmanager
def building() -> Iterator[None]:
    """Within this, robosuite knows our arms and compiles scenes with small textures."""
    # These are slow to import, and LIBERO must come before robosuite.
    for module in ("libero.libero.envs.env_wrapper", "skill2real_ros.sim.ur5e"):
        importlib.import_module(module)
    from robosuite.utils.binding_utils import MjSim

    # robosuite's own hook for this cannot be set before an environment first compiles.
    compile_xml = MjSim.from_xml_string
    with patch.object(MjSim, "from_xml_string", lambda xml: compile_xml(with_small_textures(xml))):
        yield
