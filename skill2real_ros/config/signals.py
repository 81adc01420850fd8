"""Where a cell's digital inputs and outputs are wired."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import Field, model_validator

from skill2real_ros.config.units import between
from skill2real_ros.core.files import Schema

_GRAPH_NAME = r"/?[A-Za-z_][A-Za-z0-9_]*(/[A-Za-z_][A-Za-z0-9_]*)*"


class Wire(Schema):
    ur_pin: Annotated[int, Field(ge=0, le=17)] | None = None
    """Of a UR: 0 to 7 are standard, 8 to 15 configurable, and 16 and 17 on the tool. Give one of
    `ur_pin`, `gpio` and `topic`."""
    gpio: str = Field(default="", pattern=r"^([^\s/]+/\S+)?$")
    """`GPIO/INTERFACE`, as ros2_control names it."""
    controller: str = Field(default="gpio_command_controller", pattern=f"^{_GRAPH_NAME}$")
    """The `GpioCommandController` that has this `gpio`."""
    topic: str = Field(default="", pattern=f"^({_GRAPH_NAME})?$")
    """Of `std_msgs/Bool`. An input's must be published again and again, and not only on change."""
    max_age: Annotated[float, between(0.05, 60, "s")] = 0.5
    """After this long with no message, it is stale."""

    @model_validator(mode="after")
    def _is_one_wire(self) -> Self:
        if (self.ur_pin is not None) + bool(self.gpio) + bool(self.topic) != 1:
            raise ValueError("give one of ur_pin, gpio and topic")
        return self

    @property
    def address(self) -> str:
        if self.gpio:
            return f"{self.gpio} of {self.controller}"
        return f"the topic {self.topic}" if self.topic else f"pin {self.ur_pin} of the UR"


def clash(inputs: Mapping[str, Wire], outputs: Mapping[str, Wire]) -> str:
    """Why these cannot all be signals of one cell, if so."""
    for name in sorted(inputs.keys() & outputs.keys()):
        return f"{name} cannot be both an input and an output"
    taken: dict[tuple[str, bool], str] = {}
    for name, wire in {**inputs, **outputs}.items():
        key = wire.address, name in inputs and wire.ur_pin is not None  # a UR numbers each from 0
        if (first := taken.setdefault(key, name)) != name:
            return f"{first} and {name} are both on {wire.address}"
    return ""


def in_words(value: bool) -> str:
    return "on" if value else "off"
