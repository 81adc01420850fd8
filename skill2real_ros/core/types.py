"""The values that cross the robot API: metres, radians and newtons, in the first arm's base frame.

The ROS messages of the same names have the same fields. This file also runs inside the sandbox,
so it keeps to plain Python.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Vec3:
    x: float
    y: float
    z: float

    def __add__(self, other: Vec3) -> Vec3:
        return Vec3(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: Vec3) -> Vec3:
        return Vec3(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> Vec3:
        return Vec3(self.x * factor, self.y * factor, self.z * factor)

    def dot(self, other: Vec3) -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: Vec3) -> Vec3:
        return Vec3(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )

    def norm(self) -> float:
        return math.sqrt(self.dot(self))

    def with_z(self, z: float) -> Vec3:
        return Vec3(self.x, self.y, z)


@dataclass(frozen=True)
class Quaternion:
    x: float
    y: float
    z: float
    w: float

    def rotate(self, vector: Vec3) -> Vec3:
        axis = Vec3(self.x, self.y, self.z)
        swing = axis.cross(vector) * 2
        return vector + swing * self.w + axis.cross(swing)

    def turned(self, axis: Vec3, angle: float) -> Quaternion:
        """This orientation after a turn about a fixed axis."""
        turn, cosine = axis * (math.sin(angle / 2) / axis.norm()), math.cos(angle / 2)
        own = Vec3(self.x, self.y, self.z)
        product = own * cosine + turn * self.w + turn.cross(own)
        return Quaternion(product.x, product.y, product.z, cosine * self.w - turn.dot(own))


@dataclass(frozen=True)
class Pose:
    """A pose of the point between the fingertips. Its z approaches, and the jaws close along y."""

    position: Vec3
    orientation: Quaternion
    frame: str = ""  # a link of the robot; empty for the base

    def at(self, position: Vec3) -> Pose:
        return Pose(position, self.orientation, self.frame)

    def raised(self, height: float) -> Pose:
        return self.at(self.position + Vec3(0.0, 0.0, height))

    def turned(self, angle: float) -> Pose:
        """This pose turned about the vertical through its position."""
        return Pose(self.position, self.orientation.turned(Vec3(0.0, 0.0, 1.0), angle), self.frame)


@dataclass(frozen=True)
class Box:
    """An upright bounding box."""

    center: Vec3
    length: float  # the longer horizontal side
    width: float
    yaw: float  # direction of the longer side, in [-pi/2, pi/2)
    bottom: float
    top: float


@dataclass(frozen=True)
class Detection:
    name: str  # empty if not recognised
    score: float  # how sure the name is, at most 1
    region: int  # handle of its points, which stay on the host
    box: Box


@dataclass(frozen=True)
class Appearance:
    colors: list[str]  # basic colour words that each cover a fifth or more, commonest first
    roundness: float  # of the outline from above: 1 for a disc, 0.64 for a square


@dataclass(frozen=True)
class Part:
    """A taught part of a thing: a handle, a surface, or a hollow from its floor to its rim."""

    name: str
    box: Box
    facing: Vec3  # unit vector to the side from which it is reached
    joint: Literal["none", "slide", "hinge"]  # that moves it
    axis: Vec3  # it opens along this, or turns about it by the right-hand rule
    pivot: Vec3  # a point on a hinge's axis
    position: float  # metres or radians from shut, or from off
    travel: float  # the position when fully open


@dataclass(frozen=True)
class Symmetry:
    """Turns that leave a part's shape as it is."""

    axis: Vec3  # unit vector, through the part's position
    order: int  # how many such turns make a full one; 0 for any angle


@dataclass(frozen=True)
class ObjectPose:
    pose: Pose  # the middle of a part, with the axes that it was taught with
    size: Vec3  # along those axes
    symmetries: list[Symmetry]  # the highest order first
    fit: float  # how well the depth images agree, from 0 to 1


@dataclass(frozen=True)
class Seat:
    """Where a part goes in a place."""

    kind: Literal["pocket", "peg", "cell", "bin", "surface"]  # the last two are all of a plain one
    box: Box  # from its floor to its rim or tip
    is_round: bool
    layers: int  # of a cell
    takes: str  # the only part that belongs in it, if the cell's file says
    pose: str  # in which that is to rest, likewise


@dataclass(frozen=True)
class Pinch:
    """A way in which closing jaws square a thing up, and centre it."""

    middle: Vec3  # between the fingertips
    closing: Vec3  # unit vector
    width: float
    reach: float = 0.0  # of the first arm's fingertips beyond its tool point, at that width


@dataclass(frozen=True)
class Stance:
    """A way in which a thing can rest. Points and directions are on the thing as it lies now."""

    down: Vec3  # what would point down
    along: Vec3  # the longer side of its sunken outline
    base: Vec3  # the middle of that outline, at the height of the base
    length: float  # of that outline
    width: float
    diameter: float  # of the circle around it
    bore: float  # of the hole through its middle
    height: float
    foot: float  # square metres within the points that it stands on
    tilt: float  # of the side that was up when it was taught
    order: int  # of its symmetry about the vertical; 0 for any angle
    pinches: list[Pinch]  # of what is not sunken, the narrowest first
    fit: float  # how well the depth images agree with its pose; 0 if it has no taught shape


@dataclass(frozen=True)
class Grasp:
    pose: Pose
    kind: Literal["body", "rim", "edge", "seal"]
    width: float  # of what lies between the jaws
    opening: float  # jaw width to approach with
    depth: float  # of the tool point below the thing's top
    clearance: float  # from the open hand to the nearest other thing; negative if they overlap


@dataclass(frozen=True)
class Observation:
    time: float
    cameras: list[str]
    surface: float  # z of the work surface
    left: Vec3  # horizontal unit vectors, as the cell's first camera sees them
    front: Vec3


@dataclass(frozen=True)
class RobotState:
    time: float
    tool: Pose
    joints: list[float]
    jaw_width: float
    max_jaw_width: float
    force: Vec3  # on the hand, without its weight and the sensor's bias
    torque: Vec3  # about the sensor, without its bias


@dataclass(frozen=True)
class Motion:
    """How a motion ended, judged from measured state."""

    outcome: Literal["arrived", "contact", "blocked"]
    state: RobotState


@dataclass(frozen=True)
class Leg:
    """One stretch of `travel`. The fields mean what they do for `move_to`."""

    pose: Pose
    straight: bool = False
    speed: float = 1.0
    max_force: float = 0.0


@dataclass(frozen=True)
class ArmInfo:
    name: str  # empty if the cell has one arm, and does not name it
    base: Vec3
    has_jaws: bool
    has_wrench: bool
    max_force: float = math.inf  # the cell's limit, above which no guard may be set
    carries_all_cameras: bool = False  # so the robot sees only where this arm has been
    has_suction: bool = False  # a cup, which `grip` switches and `slip` reads


@dataclass(frozen=True)
class SignalState:
    """A digital input or output, at the end of the call that set or awaited it."""

    name: str
    value: bool
    time: float


@dataclass(frozen=True)
class Wiring:
    """What one signal means to a machine."""

    role: str  # start, clamp or opener; or busy, fault, clamped, door open or door shut
    name: str
    value: bool  # that it has in this role


@dataclass(frozen=True)
class Machine:
    """As the cell describes it."""

    name: str
    synonyms: list[str]
    box: Box  # around its body
    chuck: str  # the names of places, each of which may be empty
    infeed: str
    outfeed: str
    wiring: list[Wiring]
    handles: list[Part]  # any "door handle", as it stands when shut, and then any "start button"
    bar: Vec3  # unit vector along the door's handle
    longest_cycle: float  # seconds


@dataclass(frozen=True)
class Purchase:
    """How the jaws stand to what they last closed on."""

    status: Literal["empty", "firm", "slipped", "lost"]
    jaw_change: float  # by which they have closed since
    load: float  # the weight that hangs from them now
    carried: float  # the most that has, at the end of a free motion


@dataclass(frozen=True)
class Pick:
    """One way to take something, with room for the whole hand on a straight approach."""

    pose: Pose
    width: float  # of what lies between the jaws
    opening: float  # jaw width to approach with
    depth: float  # of the last stretch of the approach, in which the hand may touch something
    floor_gap: float  # if not 0, feel for the floor, and close this far above it
    score: float  # from 0 to 1
    box: Box  # around as much as is seen of what it takes


@dataclass(frozen=True)
class Push:
    """A stroke of the shut jaws, which bear on the top of a thing and drag it."""

    pose: Pose  # just above it; reached along the tool's axis
    shift: Vec3
    depth: float  # as of a pick


@dataclass(frozen=True)
class Contents:
    """What lies in a space, whether or not it is recognised."""

    lumps: list[Box]  # things that touch make one; the highest first
    unseen: list[Vec3]  # where something could lie unnoticed
    levels: list[Vec3]  # the highest point in each 2 cm square; if hidden, the space's top
    views: list[Pose]  # of the tool, from which its camera sees the space; the best first
    picks: list[Pick]  # the best first
    pushes: list[Push]  # that may free something, if no pick is good
