"""A residual: a small correction of commanded poses, which is stored apart from any memory."""

import math
from typing import Annotated, Literal, Self

from pydantic import NonNegativeInt, model_validator

from skill2real_ros.config.units import Point, between, up_to
from skill2real_ros.core.files import Schema

MAX_BOUND = 0.03  # metres


class Residual(Schema):
    format_version: Literal[1]
    offset: Point
    """From where the joints put the hand to where the cameras see it."""
    bound: Annotated[float, up_to(MAX_BOUND, "m")]
    """The length that the offset may not exceed."""
    uncertainty: Annotated[float, between(0, 0.3, "m")] = 0.0
    """Its standard error."""
    episodes: NonNegativeInt = 0
    """How many it was fitted on."""

    @model_validator(mode="after")
    def _within_its_bound(self) -> Self:
        if math.hypot(*self.offset) > self.bound:
            raise ValueError(f"the offset is longer than the bound of {self.bound:g} m")
        return self
