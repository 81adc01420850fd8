"""Which nodes make the simulated stack. `skill2real up` and the launch file both read this."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from pydantic import TypeAdapter, ValidationError

from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.files import explain

# A simulated robot is never announced beyond this machine.
SIM_ENVIRONMENT = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
# Each node's ROS parameters: settings of the same names.
NODE_PARAMETERS = {
    "sim_driver": ("cell", "scene", "state", "real_time"),
    "robot_api": ("cell", "cameras", "real_time"),
    "skill_executor": ("memory",),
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

    @classmethod
    def parse(cls, texts: Mapping[str, str]) -> Self:
        try:
            return TypeAdapter(cls).validate_python(texts)
        except ValidationError as error:
            raise Skill2RealError(ErrorCode.INVALID_ARGUMENT, explain(error)) from None

    @property
    def camera_names(self) -> list[str]:
        """Empty for all."""
        return [name for name in self.cameras.replace(",", " ").split() if name != "all"]

    def nodes(self) -> dict[str, dict[str, Any]]:
        """The parameters of each node to start."""
        return {
            node: {name: getattr(self, name) for name in names}
            for node, names in NODE_PARAMETERS.items()
            if self.trainer or node != "pvg_trainer"
        }


DESCRIPTIONS = {setting.name: setting.metadata["description"] for setting in fields(Settings)}
