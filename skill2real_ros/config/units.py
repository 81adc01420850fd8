"""Physical quantities. Each has bounds that real arms keep to, and the usual wrong units do not."""

import math
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator

_DEGREE = math.pi / 180
# By SI unit, what is typed in its place, the likeliest first.
_SLIPS = {
    "m": {"mm": 0.001, "cm": 0.01},
    "m/s": {"mm/s": 0.001},
    "rad": {"degrees": _DEGREE},
    "rad/s": {"degrees/s": _DEGREE},
    "rad/s²": {"degrees/s²": _DEGREE},
    "rad/s³": {"degrees/s³": _DEGREE},
    "rad or m": {"degrees": _DEGREE, "mm": 0.001},
    "kg": {"grams": 0.001},
    "N": {"mN": 0.001},
    "Pa": {"kPa": 1000.0, "bar": 1e5, "mbar": 100.0},
    "s": {"ms": 0.001},
    "m/s for each N": {"mm/s for each N": 0.001},
}


@dataclass(frozen=True)
class Span:
    low: float
    high: float
    unit: str
    positive: bool = False  # `low` itself is ruled out

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high and not (self.positive and value == self.low)

    def fault(self, value: float) -> str:
        """Why a value outside is refused."""
        least = f"above {self.low:g} and at most" if self.positive else f"from {self.low:g} to"
        guesses = [
            f"if it is in {name}, write {value * factor:.4g}"
            for name, factor in _SLIPS.get(self.unit, {}).items()
            if value * factor in self
        ]
        return "; ".join([f"{value:g} must be {least} {self.high:g} {self.unit}", *guesses])

    def check(self, value: float) -> float:
        if value not in self:
            raise ValueError(self.fault(value))
        return value


def between(low: float, high: float, unit: str) -> AfterValidator:
    return AfterValidator(Span(low, high, unit).check)


def up_to(high: float, unit: str) -> AfterValidator:
    """And above zero."""
    return AfterValidator(Span(0, high, unit, positive=True).check)


Metres = Annotated[float, between(-10, 10, "m")]
Radians = Annotated[float, between(-6.2832, 6.2832, "rad")]
Point = tuple[Metres, Metres, Metres]
Mass = Annotated[float, between(0, 50, "kg")]
ON_THE_ARM = Span(-1, 1, "m")  # along each axis, from a link to what it carries
