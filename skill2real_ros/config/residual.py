"""A residual: a small correction of commanded poses, which is stored apart from any memory."""

import math
from typing import Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, model_validator

from skill2real_ros.config.profile import Point
from skill2real_ros.files import Schema

MAX_BOUND = 0.03  # metres


class Residual(Schema):
    format_version: Literal[1]
    offset: Point  # from where the joints put the hand to where the cameras see it
    bound: float = Field(gt=0, le=MAX_BOUND)
    uncertainty: NonNegativeFloat = 0.0  # standard error
    episodes: NonNegativeInt = 0

    @model_validator(mode="after")
    def _within_its_bound(self) -> Self:
        if math.hypot(*self.offset) > self.bound:
            raise ValueError(f"the offset is longer than the bound of {self.bound:g} m")
        return self
