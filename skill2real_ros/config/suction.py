"""A suction cup: its size and strength, and the two signals that work it."""

import math
from typing import Annotated

from skill2real_ros.config.signals import Wire
from skill2real_ros.config.units import between, up_to
from skill2real_ros.core.files import Schema

VALVE, SWITCH = "vacuum", "vacuum_switch"  # among the cell's signals
TRIPS = 0.6  # share of the full vacuum at which a simulated switch comes on


class Suction(Schema):
    diameter: Annotated[float, between(0.005, 0.15, "m")]
    """Of the cup's lip. `tool_offset` leads to the middle of the lip."""
    stroke: Annotated[float, between(0.002, 0.03, "m")] = 0.006
    """How far the lip gives way before the cup is stiff."""
    vacuum: Annotated[float, between(5000, 100_000, "Pa")] = 60_000.0
    """Below the air's pressure, on a tight seal."""
    seal_time: Annotated[float, up_to(5, "s")] = 0.6
    """The longest that the switch takes to follow the valve, either way."""
    valve: Wire
    """The output that turns the vacuum on. A cell's output called `vacuum` replaces it."""
    switch: Wire
    """The input that is on while the cup is sealed. A cell's input called `vacuum_switch` replaces
    it."""

    @property
    def pull(self) -> float:
        """Newtons along its axis that a tight seal bears."""
        return self.vacuum * math.pi * self.diameter**2 / 4
