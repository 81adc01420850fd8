"""What a cell says of a machine that its robot tends."""

from collections.abc import Collection, Iterator
from typing import Annotated, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from skill2real_ros.config.units import Point, Radians, between
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.files import Schema

# A name alone stands for that signal being on.
Levels = Annotated[
    dict[str, bool],
    Field(max_length=8),
    BeforeValidator(
        lambda given: {given: True} if isinstance(given, str) else given,
        json_schema_input_type=str | dict[str, bool],
    ),
]
OUTPUTS = ("start", "clamp", "opener")  # of the roles; the others are of inputs


class Hinge(Schema):
    pivot: Point
    """A point on its axis."""
    axis: Point = (0.0, 0.0, 1.0)
    """The door opens about it by the right-hand rule."""
    angle: Radians
    """From shut to open."""


class Door(Schema):
    open: Levels = Field(default_factory=dict)
    """The inputs that say that it is open. Here and below, give a signal's name if it is then on,
    and otherwise `{NAME: false}`."""
    shut: Levels = Field(default_factory=dict)
    """Those that say that it is shut. One of the two will do for a door with a handle."""
    opener: Levels = Field(default_factory=dict)
    """Of a door that opens by itself: the outputs that hold it open. Their opposites shut it."""
    handle: Point | None = None
    """Of a door that the arm works: the point between the fingertips, when it is shut."""
    facing: Point = (0.0, 0.0, 1.0)
    """From the handle to where the hand comes from."""
    bar: Point | None = None
    """Along the handle, across which the jaws close. By default, across the way that it moves."""
    slide: Point | None = None
    """How the handle moves from shut to open. Give this or `hinge`."""
    hinge: Hinge | None = None
    """What it turns about."""

    @model_validator(mode="after")
    def _can_be_worked(self) -> Self:
        if not (self.open or self.shut):
            raise ValueError("give the input that says that it is `open`, or that it is `shut`")
        if self.opener and not (self.open and self.shut):
            raise ValueError("a door with an opener needs both `open` and `shut`")
        if bool(self.opener) == bool(self.handle):
            raise ValueError("give one of opener and handle")
        if bool(self.slide) + bool(self.hinge) != bool(self.handle):
            raise ValueError("a handle, and only a handle, has one of slide and hinge")
        if self.handle and not 0.02 <= np.linalg.norm(self.way) <= 1.5:
            raise ValueError("the handle must move by 0.02 to 1.5 m")
        if self.handle and np.linalg.norm(np.cross(self.along, self.facing)) < 1e-3:
            raise ValueError("facing must have a direction, and bar another")
        return self

    @property
    def way(self) -> Point:
        """The handle's, as it sets off from shut, and as long as all of it."""
        if not self.hinge:
            return self.slide or (0.0, 0.0, 0.0)
        axis = np.divide(self.hinge.axis, np.linalg.norm(self.hinge.axis) or 1)
        x, y, z = np.cross(axis * self.hinge.angle, np.subtract(self.handle or 0, self.hinge.pivot))
        return float(x), float(y), float(z)

    @property
    def opened(self) -> Point:
        """Where the handle then is."""
        at = np.add(self.handle or np.zeros(3), self.slide or 0.0)
        if hinge := self.hinge:
            from scipy.spatial.transform import Rotation  # which is slow to import

            turn = np.multiply(hinge.axis, hinge.angle / np.linalg.norm(hinge.axis))
            at = hinge.pivot + Rotation.from_rotvec(turn).apply(at - hinge.pivot)
        x, y, z = at.tolist()
        return x, y, z

    @property
    def along(self) -> Point:
        x, y, z = np.cross(self.facing, self.way).tolist()
        is_head_on = np.linalg.norm([x, y, z]) < 0.3 * np.linalg.norm(self.way)
        return self.bar or (self.hinge.axis if self.hinge and is_head_on else (x, y, z))


class Button(Schema):
    at: Point
    """The middle of its face."""
    facing: Point = (0.0, 0.0, 1.0)
    """From its face to where the hand comes from."""

    @model_validator(mode="after")
    def _can_be_pressed(self) -> Self:
        if (length := np.linalg.norm(self.facing)) < 1e-3 or self.facing[2] < -0.2 * length:
            raise ValueError("facing must have a direction, which is not downward")
        return self


class Extent(Schema):
    low: Point
    """The lower corner."""
    high: Point
    """The upper corner."""


class MachineSetup(Schema):
    start: Levels = Field(default_factory=dict)
    """The outputs that start a cycle. They are held until it is busy. Give this or `button`."""
    button: Button | None = None
    """The button that starts a cycle. Pressing it takes a force sensor."""
    busy: Levels = Field(min_length=1)
    """The inputs that say that it is running."""
    fault: Levels = Field(default_factory=dict)
    """Inputs, any of which says that it has an alarm."""
    longest_cycle: Annotated[float, between(1, 86_400, "s")] = 600.0
    """After which waiting for it fails."""
    chuck: str = ""
    """The place in which it works on a part."""
    clamp: Levels = Field(default_factory=dict)
    """The outputs that close the chuck. Their opposites open it."""
    clamped: Levels = Field(default_factory=dict)
    """The inputs that say that it is closed."""
    infeed: str = ""
    """The place from which blanks are taken, unless a task says. By default, the table."""
    outfeed: str = ""
    """The place to which finished parts go, unless a task says."""
    door: Door | None = None
    """If it has one."""
    body: Extent | None = None
    """A box around it, with its door open and shut. What is seen there, other than in the chuck,
    is avoided but is taken for no part. A door needs it."""
    synonyms: list[str] = Field(default_factory=list, max_length=20)
    """Other names."""

    @model_validator(mode="after")
    def _can_be_started(self) -> Self:
        if bool(self.start) == bool(self.button):
            raise ValueError("give one of start and button")
        return self

    @model_validator(mode="after")
    def _has_a_body(self) -> Self:
        if self.door and not self.body:
            raise ValueError("a machine with a door needs a body")
        if self.body and min(np.subtract(self.body.high, self.body.low)) <= 0:
            raise ValueError("body: low must be below high on every axis")
        if self.body and self.door and (at := self.door.handle):
            for end in (at, self.door.opened):
                if (np.clip(end, self.body.low, self.body.high) != end).any():
                    raise ValueError("body must take in the door's handle, open and shut")
        return self

    def wiring(self) -> Iterator[tuple[str, str, bool]]:
        """Each role, with a signal and its value."""
        roles = {
            role: getattr(self, role) for role in ("start", "busy", "fault", "clamp", "clamped")
        }
        if door := self.door:
            roles |= {"door open": door.open, "door shut": door.shut, "opener": door.opener}
        return ((role, name, levels[name]) for role, levels in roles.items() for name in levels)

    def misnomer(
        self, inputs: Collection[str], outputs: Collection[str], places: Collection[str]
    ) -> str:
        """About a name that the cell does not have, if it uses one."""
        names = [
            (role, "output", name, outputs) if role in OUTPUTS else (role, "input", name, inputs)
            for role, name, _ in self.wiring()
        ]
        names += [
            (key, "place", getattr(self, key), [*places, ""])
            for key in ("chuck", "infeed", "outfeed")
        ]
        for key, kind, name, known in names:
            if name not in known:
                unknown = unknown_name(ErrorCode.INVALID_FILE, kind, name, filter(None, known))
                return f"{key.replace(' ', '.')}: {unknown.message}"
        return ""
