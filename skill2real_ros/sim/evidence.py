"""What really happened in a simulated episode. Only scoring and the Verifier may read this."""

from typing import Protocol

from pydantic import Field

from skill2real_ros.config.randomization import Conditions
from skill2real_ros.core.files import Schema

HAND = "@hand"
ARM = "@arm"
WORLD = "@world"


class Goal(Schema):
    predicate: str
    subject: str  # the thing that must move, or the part that must slide, swing or turn
    holds: bool
    target: str = ""  # the thing or part that it must end in or on, or WORLD
    place: tuple[float, float, float] = (0.0, 0.0, 0.0)  # the middle of that destination
    sense: int = 0  # for a part, the sign of the travel that meets the goal
    progress: float = 0.0  # the share done, of a goal that is met bit by bit
    cause: str = ""  # why it is unmet, where its scene can tell
    hint: str = ""  # for a cause that the Verifier has no words for


class BodyState(Schema):
    """A thing, or a part that has a joint of its own. A part is named THING/JOINT."""

    position: tuple[float, float, float]  # in the robot's base frame
    tilt: float  # radians from how it stood at the start
    gripped: bool  # it is pinched between the fingers, or a cup is sealed on it
    touching: list[str]  # other bodies, HAND, ARM or WORLD
    travel: float = 0.0  # of a part's joint since the start, as a share of its range
    drive: float = 0.0  # the hand's force or torque along that joint


class Moment(Schema):
    time: float
    jaw_command: float
    bodies: dict[str, BodyState]
    met: list[bool]  # whether each goal holds


class KeyFrame(Schema, ser_json_bytes="base64", val_json_bytes="base64"):
    """What the scene camera showed. It hides nothing from the robot, so a Proposer may see it."""

    time: float
    caption: str
    jpeg: bytes


class Evidence(Schema):
    instruction: str
    success: bool  # the benchmark's own predicate, after the scene has settled
    seconds: float  # simulated time that the robot used
    goals: list[Goal]
    moments: list[Moment]
    movable: list[str]  # the things that are not fixed to the scene
    names: list[str]  # all that the simulator calls things, parts and regions
    peak_force: float  # newtons at the wrist, less the hand's weight, averaged over 10 ms
    peak_time: float
    max_force: float | None = None  # the limit of the episode's own cell, where its bench knows it
    arms_touched: float | None = None  # when one arm first touched the other
    frames: list[KeyFrame] = Field(default_factory=list)


class World(Protocol):
    """The side of a simulator that only training and evaluation see."""

    def reset(
        self,
        scene: str,
        state: int,
        placement: int,
        time_limit: float,
        conditions: Conditions | None,
    ) -> str:
        """Start an episode and return its instruction."""

    def finish(self, video: bool, frames: bool) -> tuple[Evidence, bytes]:
        """Let the scene settle. Returns the truth and, if asked, the episode as an MP4.

        With `frames`, the evidence of a failure has key frames.
        """
