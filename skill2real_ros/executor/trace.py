"""What a run of a skill did, in terms that the robot could observe."""

from dataclasses import dataclass, field
from typing import Any, Literal

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.phases import Phase
from skill2real_ros.core.protocol import MOTIONS
from skill2real_ros.core.types import (
    ArmInfo,
    Box,
    Contents,
    Detection,
    Leg,
    Motion,
    ObjectPose,
    Observation,
    Part,
    Pose,
    Purchase,
    RobotState,
    Seat,
    SignalState,
    Stance,
    Vec3,
)
from skill2real_ros.core.verdicts import GoalReport, Verdict

PRINT = "print"
_REFUSALS = (ErrorCode.NOT_UNDERSTOOD, ErrorCode.UNKNOWN_OBJECT, ErrorCode.INVALID_ARGUMENT)


@dataclass(frozen=True)
class Step:
    """One finished call to the robot, or a line that the skill printed."""

    time: float  # the latest known on the driver's clock
    skill: str
    call: str
    arguments: str
    result: str
    reason: str = ""  # if the result is an error

    def __str__(self) -> str:
        if self.call == PRINT:
            return f"printed: {self.arguments}"
        ending = f"{self.result}: {self.reason}" if self.reason else self.result
        return f"{self.skill}: {self.call}({self.arguments}) -> {ending}"


@dataclass(frozen=True)
class Fate:
    """What a skill says became of one thing."""

    thing: str  # empty if it was not recognised
    found: Vec3
    place: str  # empty if it was left
    why: str

    def __str__(self) -> str:
        ending = f"put in or on the {self.place}" if self.place else f"left: {self.why}"
        return f"{self.thing or 'something'} at {summarize(self.found)}: {ending}"


@dataclass(frozen=True)
class Outcome:
    """How a run ended in the skill's own view. No error means that it believes it succeeded."""

    error: ErrorCode
    message: str
    steps: list[Step]
    value: Any = None
    functions: list[str] = field(default_factory=list)  # the memory's functions that ran
    # The box of each Detection that a function was first given, by FUNCTION.PARAMETER.
    sizes: dict[str, Box] = field(default_factory=dict)
    fates: list[Fate] = field(default_factory=list)
    goals: list[GoalReport] = field(default_factory=list)  # if the memory states any
    doubt: Literal["", "unsure", "question", "refused"] = ""  # why an error is no plain failure
    candidates: list[str] = field(default_factory=list)  # answers that a question offers
    is_unread: bool = False  # the question is about the sentence, which a model might restate
    answers: list[str] = field(default_factory=list)  # that its user gave
    remaining: list[GoalReport] = field(default_factory=list)  # the goals that take it up again
    in_hand: list[str] = field(default_factory=list)  # a name is empty if it is not known
    phases: list[Phase] = field(default_factory=list, compare=False)  # where a task's time went

    @property
    def verdict(self) -> Verdict:
        if self.error == ErrorCode.NONE:
            return "done"
        is_refusal = self.error in _REFUSALS and all(s.call not in MOTIONS for s in self.steps)
        return self.doubt or ("refused" if is_refusal else "failed")


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def summarize(value: Any) -> str:
    """A few words on an argument or a result."""
    match value:
        case float():
            return f"{value:.3g}"
        case Vec3(x, y, z):
            return f"[{x:.3f} {y:.3f} {z:.3f}]"
        case Pose(position) | RobotState(tool=Pose(position)):
            return summarize(position)
        case Leg(pose, straight, speed):
            return f"{'line' if straight else 'path'} to {summarize(pose)} at {speed:.2g}"
        case Box():
            size = (value.length, value.width, value.top - value.bottom)
            return "{:.3f} x {:.3f} x {:.3f} at ".format(*size) + summarize(value.center)
        case Detection():
            return f"{value.name or 'something'} at {summarize(value.box.center)}"
        case Part(name, box, _, joint):
            moves = f", a {joint} at {value.position:.3f} of {value.travel:.3f}" * (joint != "none")
            return f"{name} {summarize(box)}{moves}"
        case Contents(lumps, unseen, _, _, picks, pushes):
            best = f", the best {picks[0].score:.2f}" if picks else ""
            counts = f"{len(lumps)} lumps, {len(unseen)} unseen, {len(pushes)} pushes"
            return f"{counts}, {len(picks)} picks{best}"
        case Observation():
            return ", ".join(value.cameras)
        case Motion(outcome, state):
            return f"{outcome}, jaws {state.jaw_width:.3f}, force {state.force.norm():.0f} N"
        case SignalState(name, is_on):
            return f"{name} is {'on' if is_on else 'off'}"
        case ArmInfo(name):
            return name or "one arm"
        case ObjectPose(pose, _, _, fit):
            return f"{summarize(pose)}, fit {fit:.2f}"
        case Stance():
            return f"{value.height:.3f} high, down {summarize(value.down)}"
        case Seat(kind, box):
            return f"{kind} {summarize(box)}"
        case Purchase(status, change, load):
            return f"{status}, jaws closed by {change:.3f}, load {load:.1f} N"
        case [Part() | Detection(), _, _, _, *_]:
            return clipped(", ".join(str(getattr(own, "name", "")) or "?" for own in value), 200)
        case list() if len(value) > 3:
            return f"{len(value)} items"
        case list():
            return "; ".join(map(summarize, value)) or "none"
    return repr(value)[:80]
