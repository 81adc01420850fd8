"""What the simulator needs of a task and of its scene, whichever suite they come from."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

import mujoco

from skill2real_ros.config.job import TIME_LIMIT
from skill2real_ros.core.checks import check_range, invalid
from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import sha256
from skill2real_ros.sim.machine import Machine
from skill2real_ros.sim.robots.model import TOOL_SITE, Physics, RobotModel


@dataclass(frozen=True)
class Task(ABC):
    scene: str  # the name by which it is loaded
    path: Path  # whose last part names it in a result's hash
    definition: str  # all that makes it this task, which is hashed
    instruction: str
    layout: str  # equal for tasks that can share a compiled scene
    # Stored initial states. With None, placements are sampled, seeded by the state's number.
    states: Array | None = field(default=None, repr=False, kw_only=True)
    time_limit: float = field(default=TIME_LIMIT, kw_only=True)  # simulated seconds

    depth_camera: ClassVar[float] = 0.0  # unless an episode's conditions say; 0 is exact depth
    training_states: ClassVar[range] = range(500)
    validation_states: ClassVar[range] = range(500, 1000)

    @abstractmethod
    def build(self, robots: Sequence[RobotModel], state: int, placement: int) -> "SimScene": ...

    def model_key(self, state: int, placement: int) -> Hashable:
        """Episodes with the same key share what `build` gave for the first of them."""
        return self.layout

    def lacks(self, tools: Sequence[str]) -> str:
        """Given the `tool` of each arm's profile: the arms that it needs instead, if any."""
        return "" if list(tools) == ["jaws"] else "one arm with jaws"

    def instruction_in(self, state: int, placement: int = 0) -> str:
        return self.instruction

    @property
    def sha256(self) -> str:
        stored = b"" if self.states is None else self.states.tobytes()
        return sha256(self.definition.encode() + stored)

    def require_state(self, index: int) -> None:
        check_range("a state", index, 0, 2**32 - 1)
        if self.states is not None and not 0 <= index < len(self.states):
            raise invalid(f"{self.scene} has states 0-{len(self.states) - 1}, not {index}")


class SimScene(ABC):
    """A compiled scene, which judges its own goals. The simulator steps it."""

    tool_site = TOOL_SITE
    lets_parts_sleep = False  # a benchmark's physics is kept to the letter
    lacks_contacts = False  # of the parts that slept through the latest step

    def __init__(self, physics: Physics) -> None:
        self.model, self.data, self.arms, self._reset_model = physics
        self.base_body, self.hand_body = self.arms[0].base, self.arms[0].hand
        self.things: dict[str, int] = {}  # name to root body
        self.movable: list[str] = []
        self.parts: dict[str, int] = {}  # THING/JOINT to the joint, for drawers, doors and knobs
        self.porosity: dict[int, float] = {}  # by body, the share of a vacuum that it lets through
        self.machine = Machine()

    def reset(self, task: Task, state: int, placement: int, home: Sequence[float] = ()) -> None:
        """An arm that is not a benchmark's own starts at `home`."""
        self._reset_model()
        for joint, position in zip(self.arms[0].joints, home, strict=True):
            self.data.joint(joint).qpos[0] = position
        mujoco.mj_forward(self.model, self.data)

    @abstractmethod
    def goals(self) -> list[tuple[list[str], bool]]:
        """Each goal predicate, such as ["in", thing, region], and whether it holds."""

    def success(self) -> bool:
        return all(holds for _, holds in self.goals())

    def explain(self, goal: list[str]) -> tuple[str, str]:
        """A cause and a hint for an unmet goal. With no cause, the Verifier's rules find one."""
        return "", ""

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
