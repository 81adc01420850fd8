"""What really happened in a simulated episode. Only scoring and the Verifier may read this."""

from typing import Protocol

from skill2real_ros.files import Schema

HAND = "@hand"
ARM = "@arm"
WORLD = "@world"


class Goal(Schema):
    predicate: str
    subject: str  # the thing that must move or change
    target: str  # the thing that it must end in or on, if any
    holds: bool


class ThingState(Schema):
    position: tuple[float, float, float]  # in the robot's base frame
    tilt: float  # radians from how it stood at the start
    gripped: bool  # both fingers touch it
    touching: list[str]  # other things, HAND, ARM or WORLD


class Moment(Schema):
    time: float
    jaw_command: float
    things: dict[str, ThingState]


class Evidence(Schema):
    success: bool  # the benchmark's own predicate, after the scene has settled
    seconds: float  # simulated time that the robot used
    goals: list[Goal]
    moments: list[Moment]
    peak_force: float  # newtons at the wrist, averaged over 10 ms


class World(Protocol):
    """The side of a simulator that only training and evaluation see."""

    def reset(self, scene: str, state: int, placement: int, time_limit: float) -> str:
        """Start an episode and return its instruction."""

    def finish(self, video: bool) -> tuple[Evidence, bytes]:
        """Let the scene settle. Returns the truth and, if asked, the episode as an MP4."""
