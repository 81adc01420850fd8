"""Closing the jaws."""
import math
import re
from dataclasses import dataclass

TURN = math.pi / 2  # a quarter


def close(hold: Hold) -> None:
    # The width comes from an entry that needs this one.
    robot.grip(max(width_of(hold) - SQUEEZE, 0.0))


def parameter() -> float:
    return SQUEEZE


@dataclass
class Hold:
    thing: Detection
