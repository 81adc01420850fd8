"""An entry: `LAYER/NAME.py` holds its code and `LAYER/NAME.yaml` its card."""

from dataclasses import dataclass
from typing import Literal

from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.skill.card import Card

Layer = Literal["cerebellum", "brain"]
LAYERS: tuple[Layer, ...] = ("cerebellum", "brain")


def invalid_memory(message: str) -> Skill2RealError:
    return Skill2RealError(ErrorCode.INVALID_MEMORY, message)


@dataclass(frozen=True)
class Entry:
    name: str
    layer: Layer
    card: Card
    code: str

    @property
    def code_path(self) -> str:
        return f"{self.layer}/{self.name}.py"

    @property
    def card_path(self) -> str:
        return f"{self.layer}/{self.name}.yaml"
