"""Which nodes make each stack. `skill2real up` and the launch files both read this."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, TypeAdapter, ValidationError

from skill2real_ros.config import Cell, camera_names, load_cell
from skill2real_ros.config.models import MAX_TOKENS, Execution, Models, Recall, load_model
from skill2real_ros.config.scenes import own_cell
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import explain

Target = Literal["sim", "twin", "hardware"]
PlannerName = Literal["builtin", "moveit"]
ModeName = Literal["run", "confirm", "plan"]

# A simulated robot is never announced beyond this machine.
SIM_ENVIRONMENT = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}

_CELL = ("cell", "robot", "cameras")
_SCENE = ("scene", "state", "randomize")
_MODEL = ("executor", "model", "recall", "max_tokens", "prompts", "replay", "out")
_COMMON = (*_CELL, "memory", "planner", "rviz", "namespace")
# The settings that each stack takes.
ARGUMENTS = {
    "sim": (*_COMMON, *_SCENE, "real_time", "trainer", "config", *_MODEL),
    "twin": (*_COMMON, *_SCENE, "speed", "mode", *_MODEL),
    "hardware": (*_COMMON, "speed", "mode", "use_mock_hardware", "allow_unvalidated", "robot_ip"),
}
_DEFAULTS = {"hardware": {"cell": "", "speed": 0.25, "mode": "confirm"}}
# In the order of starting, which is the reverse of stopping.
_NODES = {
    "sim": ("sim_driver", "robot_api", "skill_executor"),
    "twin": ("twin_driver", "watchdog", "robot_api", "skill_executor"),
    "hardware": ("watchdog", "robot_api", "skill_executor"),
}
# Each node's ROS parameters: settings of the same names.
NODE_PARAMETERS = {
    "sim_driver": (*_CELL, *_SCENE, "real_time"),
    "twin_driver": (*_CELL, *_SCENE),
    "watchdog": ("cell", "robot"),
    "robot_api": ("target", *_CELL, "real_time", "planner", "speed", "mode", "use_mock_hardware"),
    "skill_executor": ("target", "memory", "allow_unvalidated", *_MODEL),
    "pvg_trainer": (*_CELL, "config", "out"),
}


def _setting(default: Any, description: str) -> Any:
    return field(default=default, metadata={"description": description})


@dataclass(frozen=True, kw_only=True)
class Settings:
    target: Target = _setting("sim", "Which stack")  # noqa: RUF009
    scene: str = _setting("libero_90:46", "SUITE:TASK, JOB.yaml:TASK or a BDDL file")
    state: int = _setting(0, "Index of the initial state")
    randomize: str = _setting("", "A randomisation's file; `randomization` is the shipped one")
    memory: str = _setting("default", "Name or folder of the memory")
    cell: str = _setting(
        "auto", "Name or file of the cell; auto is the one that the scene is set in"
    )
    robot: str = _setting("", "panda, ur5e, fr3 or a profile's file, in place of the cell's")
    cameras: str = _setting("all", "Cameras to use, separated by commas")
    planner: PlannerName = _setting("builtin", "What plans free motions")  # noqa: RUF009
    speed: Annotated[float, Field(ge=0.05, le=1)] = _setting(
        1.0, "Share of the profile's speed that no motion exceeds; 0.25 on hardware unless given"
    )
    mode: ModeName = _setting(  # noqa: RUF009
        "run",
        "confirm: each motion awaits robot/confirm. plan: show a path, and never move. "
        "Unless given, confirm on hardware and run on the twin",
    )
    use_mock_hardware: bool = _setting(False, "The vendor's driver pretends to have an arm")
    allow_unvalidated: bool = _setting(
        False, "Run a memory that has changes which no Governor validated, such as edits by hand"
    )
    robot_ip: str = _setting("", "Start the vendor's drivers for this arm; if empty, attach")
    rviz: bool = _setting(False, "Also start RViz")
    real_time: bool = _setting(False, "Run by the wall clock, to be watched, not in lockstep")
    trainer: bool = _setting(False, "Also start pvg_trainer")
    config: str = _setting("", "Training configuration that pvg_trainer starts on at once")
    namespace: str = _setting("/", "Namespace of every node")
    executor: Execution = _setting(  # noqa: RUF009
        "auto", "direct: no model. model: a model writes each stage. auto: only if the Brain cannot"
    )
    model: str = _setting(
        "", "anthropic:NAME, openai:NAME, a server's URL, NAME@URL or a YAML file"
    )
    recall: Recall = _setting(  # noqa: RUF009
        "all", "What a model may use of the memory: all, one layer, or text without code"
    )
    max_tokens: int = _setting(MAX_TOKENS, "Cap on the tokens of all calls to models")
    prompts: str = _setting("", "Folder of files that replace the shipped prompts")
    replay: str = _setting("", "Folder of an earlier run, whose replies stand in for the model")
    out: str = _setting("", "Folder for training, and calls to a model; by default, under runs/")

    @classmethod
    def parse(cls, texts: Mapping[str, Any]) -> Self:
        """What is left out has the default of the target."""
        defaults = _DEFAULTS.get(texts.get("target", ""), {})
        try:
            return TypeAdapter(cls).validate_python(defaults | dict(texts))
        except ValidationError as error:
            raise Skill2RealError(ErrorCode.INVALID_ARGUMENT, explain(error)) from None

    @property
    def environment(self) -> dict[str, str]:
        return {} if self.target == "hardware" else SIM_ENVIRONMENT

    def load_cell(self) -> Cell:
        if not self.cell or (self.target, self.cell) == ("hardware", "auto"):
            why = "name your cell's file; config/cells/example.yaml is one to copy"
            raise Skill2RealError(ErrorCode.INVALID_ARGUMENT, why)
        cell = load_cell(self.for_scene(self.scene).cell, self.robot)
        return cell.with_cameras(camera_names(self.cameras))

    def for_scene(self, scene: str) -> Self:
        return replace(
            self, scene=scene, cell=own_cell(scene) if self.cell == "auto" else self.cell
        )

    def models(self) -> Models:
        given = Models(default=load_model(self.model), prompts=self.prompts, replay=self.replay)
        return given.anchored(Path())

    def nodes(self) -> dict[str, dict[str, Any]]:
        """The parameters of each node to start."""
        training = self.target == "sim" and (self.trainer or self.config)
        settled = self.for_scene(self.scene)
        return {
            node: {name: getattr(settled, name) for name in NODE_PARAMETERS[node]}
            for node in _NODES[self.target] + (("pvg_trainer",) if training else ())
        }


DESCRIPTIONS = {setting.name: setting.metadata["description"] for setting in fields(Settings)}
