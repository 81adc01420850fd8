"""The script of a machine that a job's robot tends."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from skill2real_ros.config.units import between, up_to
from skill2real_ros.core.files import Schema

Conditions = dict[str, bool | tuple[float, float]]


class Rule(Schema):
    set: dict[str, bool] = Field(min_length=1)
    """The values that it gives to inputs of the cell. All signals start off."""
    when: Conditions = Field(default_factory=dict)
    """It fires each time that these all come to hold: a signal's value, or the range of a
    `FIXTURE/JOINT`. With none, it fires at the start."""
    provided: Conditions = Field(default_factory=dict)
    """More conditions, which must hold at that moment and do not fire it themselves."""
    seated: list[str] = Field(default_factory=list)
    """Places in each of which a part must be seated at that moment, as for the goal `seated`."""
    after: Annotated[float, between(0, 3600, "s")] = 0.0
    """From firing to setting."""
    lasts: Annotated[float, up_to(3600, "s")] | None = None
    """The time after which the inputs take the opposite values. Until then it cannot fire again."""
    momentary: bool = False
    """The inputs have the opposite values whenever `when` does not hold, as with a limit switch."""

    @model_validator(mode="after")
    def _can_hold(self) -> Self:
        for name, wanted in (*self.when.items(), *self.provided.items()):
            if isinstance(wanted, tuple) and wanted[0] >= wanted[1]:
                raise ValueError(f"the range of {name} must go from low to high")
        if self.momentary and not self.when:
            raise ValueError("a momentary rule needs a `when`")
        return self
