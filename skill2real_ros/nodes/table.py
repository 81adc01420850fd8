"""Which nodes make the simulated stack. `skill2real up` and the launch file both read this."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter, ValidationError

from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.files import explain
from skill2real_ros.llm.settings import MAX_TOKENS, Execution, Models, Recall, load_model

# A simulated robot is never announced beyond this machine.
SIM_ENVIRONMENT = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
# Each node's ROS parameters: settings of the same names.
NODE_PARAMETERS = {
    "sim_driver": ("cell", "scene", "state", "real_time"),
    "robot_api": ("cell", "cameras", "real_time"),
    "skill_executor": (
        "memory",
        "executor",
        "model",
        "recall",
        "max_tokens",
        "prompts",
        "replay",
        "out",
    ),
    "pvg_trainer": ("cell",),
}


def _setting(default: Any, description: str) -> Any:
    return field(default=default, metadata={"description": description})


@dataclass(frozen=True)
class Settings:
    scene: str = _setting("libero_90:46", "SUITE:TASK, or a BDDL file")
    state: int = _setting(0, "Index of the initial state")
    memory: str = _setting("default", "Name or folder of the memory")
    cell: str = _setting("libero", "Name or file of the cell")
    cameras: str = _setting("all", "Cameras to use, separated by commas")
    real_time: bool = _setting(False, "Run by the wall clock, to be watched, not in lockstep")
    trainer: bool = _setting(False, "Also start pvg_trainer")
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
    out: str = _setting("", "Calls to a model are recorded in OUT/model; by default, under runs/")

    @classmethod
    def parse(cls, texts: Mapping[str, Any]) -> Self:
        try:
            return TypeAdapter(cls).validate_python(texts)
        except ValidationError as error:
            raise Skill2RealError(ErrorCode.INVALID_ARGUMENT, explain(error)) from None

    @property
    def camera_names(self) -> list[str]:
        """Empty for all."""
        return [name for name in self.cameras.replace(",", " ").split() if name != "all"]

    def models(self) -> Models:
        given = Models(default=load_model(self.model), prompts=self.prompts, replay=self.replay)
        return given.anchored(Path())

    def nodes(self) -> dict[str, dict[str, Any]]:
        """The parameters of each node to start."""
        return {
            node: {name: getattr(self, name) for name in names}
            for node, names in NODE_PARAMETERS.items()
            if self.trainer or node != "pvg_trainer"
        }


DESCRIPTIONS = {setting.name: setting.metadata["description"] for setting in fields(Settings)}
