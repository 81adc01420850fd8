"""A skill's card: its rule in words, and the parameters that search may tune."""

import inspect
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, StrictBool, StrictInt, StringConstraints, model_validator

from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.files import Schema, read_yaml
from skill2real_ros.core.names import plain

Value = StrictBool | int | float | str


class Parameter(Schema):
    """A constant that the entry's code reads: a number in a range, or one of some choices."""

    value: Value
    range: tuple[StrictInt, StrictInt] | tuple[float, float] | None = None
    choices: list[Value] | None = None
    meaning: str
    helps: list[str] = Field(default_factory=list)  # causes of failure that it bears on

    @model_validator(mode="after")
    def _value_is_allowed(self) -> Self:
        if (self.range is None) == (self.choices is None):
            raise ValueError("give either a range or choices")
        if self.choices is not None and self.value not in self.choices:
            raise ValueError(f"{self.value!r} is not one of {self.choices}")
        if self.range is not None and (
            isinstance(self.value, str) or not self.range[0] <= self.value <= self.range[1]
        ):
            raise ValueError(f"{self.value!r} is not a number in {list(self.range)}")
        if self.range is not None and self.kind(self.value) != self.value:
            low, high = map(float, self.range)
            raise ValueError(f"{self.value} is not whole, so write the range as [{low}, {high}]")
        return self

    @property
    def kind(self) -> type:
        """A range decides between whole and real numbers, however the value was typed."""
        return type(self.range[0] if self.range else self.value)

    @property
    def constant(self) -> Value:
        return self.kind(self.value)


class Card(Schema):
    rule: str
    applies_when: str
    refuted_by: str
    only_with: list[str] | None = None  # taught names, without one of which its knowledge is unused
    parameters: dict[Annotated[str, StringConstraints(pattern=r"^[A-Z][A-Z0-9_]*$")], Parameter] = (
        Field(default_factory=dict)
    )

    def is_for(self, names: Iterable[str]) -> bool:
        """Whether its knowledge serves a robot that has been taught these names."""
        return not self.only_with or not {*map(plain, self.only_with)}.isdisjoint(map(plain, names))


def parameter(name: str) -> Any:
    """A value from the card beside the calling module: `SPEED: float = parameter("SPEED")`."""
    caller = inspect.currentframe()
    assert caller and caller.f_back
    path = Path(caller.f_back.f_code.co_filename).with_suffix(".yaml")
    parameters = read_yaml(Card, path).parameters
    if name not in parameters:
        raise unknown_name(ErrorCode.INVALID_MEMORY, f"parameter in {path} named", name, parameters)
    return parameters[name].constant
