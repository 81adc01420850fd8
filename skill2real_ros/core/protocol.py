"""The calls of the robot API. A refused call raises `Skill2RealError` and moves nothing."""

from typing import Protocol

from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.types import (
    Appearance,
    ArmInfo,
    Box,
    Contents,
    Detection,
    Grasp,
    Leg,
    Machine,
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

API_VERSION = 8
LONGEST_WAIT = 600.0  # seconds, for a signal
SURE_ENOUGH = 0.6  # the score at which to act on a name that nobody taught


def doubtful(best: Detection) -> Skill2RealError:
    """For the best match to an untaught name, if that is not sure enough."""
    at = f"{best.box.center.x:.2f}, {best.box.center.y:.2f}"
    why = f"the thing at {at} may be one, but only by {best.score:.0%}; teach it to be sure"
    return Skill2RealError(ErrorCode.UNKNOWN_OBJECT, f"no taught object {best.name!r}; {why}")


class Robot(Protocol):
    """`speed` is a share of the speed limits. `arm` is empty for the first arm.

    A motion ends in "contact" above its `max_force`. With 0, that is the cell's usual guard, and a
    straight line is refused if it runs into the surface or a seen thing. To touch them, give one.
    """

    def observe(self, cameras: list[str] | None = None, brief: bool = False) -> Observation:
        """Look at the scene. Planned motions avoid what the latest look showed.

        A `brief` look is for after something was put in a place. If nothing else has changed, it
        keeps the latest look, and `objects` leaves out what has been put away since.
        """

    def names(self) -> list[str]:
        """The names and synonyms of the taught objects and of the cell's places."""

    def objects(self, name: str = "") -> list[Detection]:
        """What stands on the work surface, best recognised first. Looks again if need be.

        A `name` that nobody taught gives the unrecognised things that look like it, each with the
        probability of that as its score.
        """

    def locate(self, name: str, part: str = "") -> Detection:
        """The best match for a name, unless it is doubtful. With `part`, the box is that part's."""

    def parts(self, region: int) -> list[Part]:
        """A thing's taught parts, as they stood in the look that found it."""

    def pose_of(self, region: int) -> ObjectPose:
        """A taught part's position and orientation, and the turns that leave its shape as it is."""

    def stances(self, region: int, depth: float = 0.0) -> list[Stance]:
        """The ways in which a thing can rest, the nearest to how it lies first.

        `depth` of it is to be sunk in a pocket. With 0, each outline is of all of it.
        """

    def seats(self, region: int) -> list[Seat]:
        """A place's pockets, pegs or cells, or else all of it. Anything else has none."""

    def heights(self, areas: list[Box], within: float = 10.0) -> list[float]:
        """The z up to which each is filled, by depth alone. Its top, if no camera sees into it.

        Only what a camera has just seen from `within` so many metres counts, if that is given.
        """

    def appearance(self, region: int) -> Appearance:
        """A thing's colours and outline, whether or not it was taught."""

    def segment(self, camera: str, box: list[int]) -> Detection:
        """The thing that fills most of a rectangle of pixels: left, top, right, bottom."""

    def split(self, region: int) -> list[Detection]:
        """Part a thing by colour, but not its print. The pieces take its place, largest first."""

    def marks(self) -> list[Detection]:
        """Flat patches on the work surface that differ from it in colour, largest first."""

    def footprint(self, region: int, spacing: float = 0.01) -> list[Vec3]:
        """A region from above: its highest point in each square of a grid."""

    def measure(self, region: int, low: float = 0.0, high: float = 1.0) -> Box:
        """The box around a region, or around the slice between two shares of its height."""

    def opening(self, region: int) -> Box:
        """The free space inside a hollow region, from its floor to its rim."""

    def arms(self) -> list[ArmInfo]:
        """The cell's arms, the first one first."""

    def slip(self, arm: str = "") -> Purchase:
        """Whether the jaws still have what they closed on. Ask while it hangs free."""

    def state(self, arm: str = "") -> RobotState:
        """The tool's pose, the joints, the jaw width and the wrench."""

    def grasps(self, region: int, arm: str = "", edges: bool = False) -> list[Grasp]:
        """Ways to grasp a region from above, unranked: through its middle, or near its `edges`."""

    def contents(self, space: Box, region: int = 0, most: int = 8, arm: str = "") -> Contents:
        """What lies in a space or is heaped on it, and up to `most` ways to take or shift that.

        It goes by shape alone, and looks again if need be. With a `region`, only that is taken.
        """

    def reachable(self, pose: Pose, arm: str = "") -> bool:
        """Whether the tool can take a pose, obstacles aside."""

    def clearance(self, pose: Pose, width: float, apart_from: int = 0, arm: str = "") -> float:
        """From the robot at a pose, with its jaws `width` apart, to what the latest look showed.

        At most 0.02, negative if they overlap, and -1 if the pose is out of reach. The region
        `apart_from` and a held thing are left out.
        """

    def move_to(
        self,
        pose: Pose,
        straight: bool = False,
        speed: float = 1.0,
        max_force: float = 0.0,
        arm: str = "",
    ) -> Motion:
        """Move on a collision-free path, or on a straight line."""

    def move_along(
        self, poses: list[Pose], speed: float = 1.0, max_force: float = 0.0, arm: str = ""
    ) -> Motion:
        """Move through poses on straight lines, pausing at each."""

    def travel(self, legs: list[Leg], width: float = -1.0, arm: str = "") -> Motion:
        """Make several moves as one, rounding each corner that has room for it.

        If any leg is refused, nothing moves. The jaws go to a `width` that is not negative: on the
        way if they are empty and the first leg is planned and has room, and otherwise before it.
        """

    def move_until(
        self,
        direction: Vec3,
        distance: float,
        force: float = 5.0,
        speed: float = 0.1,
        arm: str = "",
    ) -> Motion:
        """Move until the force changes by `force`, the arm stalls or the distance is covered."""

    def move_both(
        self, first: Pose, second: Pose, speed: float = 1.0, max_force: float = 0.0
    ) -> list[Motion]:
        """Move both tools on straight lines, in step. If either meets something, both stop."""

    def probe(self, direction: Vec3, distance: float, force: float = 3.0, arm: str = "") -> Motion:
        """Find a surface by touching it, and again slowly. On "contact", the tool rests on it."""

    def press_along(
        self,
        poses: list[Pose],
        direction: Vec3,
        force: float = 10.0,
        speed: float = 0.2,
        arm: str = "",
    ) -> Motion:
        """Bear on a surface up to 3 cm away, and keep that force while moving through poses.

        Start clear of it. The tool tilts a little to lie flat.
        The outcome is "blocked" if it is not found or is lost.
        """

    def insert(
        self,
        direction: Vec3,
        distance: float,
        force: float = 5.0,
        radius: float = 0.01,
        arm: str = "",
        pitch: float = 0.003,
    ) -> Motion:
        """Push gently, yield sideways, and search within `radius` whenever the way is barred.

        The search's turns are `pitch` apart, which should be less than the play.
        The outcome is "arrived" after the whole distance, or "blocked" if no way in is found.
        """

    def follow(
        self, travel: Vec3, turn: Vec3, force: float = 25.0, speed: float = 0.1, arm: str = ""
    ) -> Motion:
        """Move what the jaws hold along whatever guides it, such as a hinge or a rail.

        `travel` is as long as the way, and points roughly where that begins. `turn` is the rotation
        vector by which the hand is expected to turn on it. Either may be zero. The outcome is
        "contact" if the way resists with more than `force`, as at an end stop.
        """

    def grip(self, width: float, arm: str = "") -> Motion:
        """Move the jaws. The outcome is "contact" if they close on something.

        For a suction cup, 0 turns the vacuum on and any other width turns it off. The outcome is
        "contact" if its switch confirms a seal.
        """

    def home(self, arm: str = "", survey: bool = False) -> Motion:
        """Return to the cell's home pose on a collision-free path.

        If the arm carries all cameras, `survey` first shows them the whole workspace anew. From
        then on, an empty hand goes home by way of a view of whatever it has disturbed.
        """

    def signals(self) -> list[str]:
        """The names of the cell's digital inputs, and then of its outputs."""

    def machines(self) -> list[Machine]:
        """Those that the cell describes, with their signals, places and doors."""

    def read_signal(self, name: str) -> bool:
        """An input or an output as it is now. A stale one is an error, and never a value."""

    def set_signal(self, name: str, value: bool) -> SignalState:
        """Switch an output. It stays so until it is set again, even after a stop."""

    def pulse_signal(
        self, name: str, seconds: float, value: bool = True, until: str = ""
    ) -> SignalState:
        """Give an output a value for `seconds`, and then the opposite, even after a stop.

        It ends early once the signal `until` changes, and raises SignalTimeout if that never does.
        """

    def wait_signal(self, name: str, value: bool, timeout: float) -> SignalState:
        """Hold still until a signal has a value. After `timeout` seconds, raises SignalTimeout."""


# The calls that act or take time. They need the arm's owner, and a stop ends them.
MOTIONS = (
    "move_to",
    "move_along",
    "travel",
    "move_until",
    "move_both",
    "probe",
    "press_along",
    "insert",
    "follow",
    "grip",
    "home",
    "set_signal",
    "pulse_signal",
    "wait_signal",
)
CALLS = tuple(name for name in vars(Robot) if not name.startswith("_"))
