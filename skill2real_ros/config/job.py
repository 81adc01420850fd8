"""A job: a cell's parts and its tasks, from which the simulator builds a copy of the cell."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from skill2real_ros.config.machine import Rule
from skill2real_ros.config.seats import Rest
from skill2real_ros.config.units import Metres, between
from skill2real_ros.core.files import Schema, find, read_yaml, share_dir

COLORS = {
    "black": (0.08, 0.08, 0.08),
    "white": (0.9, 0.9, 0.9),
    "grey": (0.42, 0.44, 0.46),
    "red": (0.8, 0.1, 0.1),
    "orange": (0.95, 0.45, 0.05),
    "yellow": (0.9, 0.8, 0.1),
    "green": (0.1, 0.6, 0.2),
    "blue": (0.1, 0.25, 0.8),
    "purple": (0.5, 0.15, 0.7),
    "pink": (0.95, 0.5, 0.7),
    "brown": (0.4, 0.22, 0.1),
}
UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}
MAX_PARTS = 40  # in a task
MAX_TASKS = 200
TIME_LIMIT = 120.0  # simulated seconds of an episode, unless its job says
GAP = "_"  # in a row
_HASHED = "instruction draw parts inside goals rows touching piled moved_after".split()
_Length = Annotated[float, Field(gt=0, le=1000)]
_Share = Annotated[float, Field(ge=0, le=1)]
_Shift = Annotated[float, between(0, 0.5, "m")]
_Turn = Annotated[float, between(0, 3.2, "rad")]
_Tilt = Annotated[float, between(-3.2, 3.2, "rad")]
Count = Annotated[int, Field(ge=1, le=MAX_PARTS)]
Word = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$")]


class PartModel(Schema):
    """One of `mesh`, `box` and `cylinder` gives its shape, as it lies with z up."""

    mesh: str = ""
    """An STL or OBJ file. Give one of `mesh`, `box` and `cylinder`, as it lies with z up."""
    box: tuple[_Length, _Length, _Length] | None = None
    """Its three sides."""
    cylinder: tuple[_Length, _Length] | None = None
    """Its diameter and height."""
    units: Literal["m", "cm", "mm", "in"] = "m"
    """Of the mesh, box or cylinder."""
    color: str | tuple[_Share, _Share, _Share] = "grey"
    """A basic colour's name, or red, green and blue. Without it, an OBJ keeps its texture."""
    label: str = Field(default="", pattern=r"^[ -~]{0,4}$")
    """Up to four ASCII characters, printed on its top."""
    underlined: bool = False
    """The label has a line under it, which tells a 6 from a 9."""
    mass: Annotated[float, between(0.002, 5, "kg")] = 0.05
    """Of one part."""
    porosity: _Share = 0.0
    """The share of a suction cup's vacuum that leaks through it."""
    synonyms: list[str] = Field(default_factory=list)
    """Other names."""
    taught: bool = True
    """`false` keeps `teach --job` from teaching it."""

    @model_validator(mode="after")
    def _is_one_shape(self) -> Self:
        if sum(map(bool, (self.mesh, self.box, self.cylinder))) != 1:
            raise ValueError("give one of mesh, box and cylinder")
        if isinstance(self.color, str) and self.color.lower().replace("gray", "grey") not in COLORS:
            raise ValueError(f"a colour is three numbers from 0 to 1, or {', '.join(COLORS)}")
        return self

    @property
    def rgb(self) -> tuple[float, float, float]:
        if isinstance(self.color, str):
            return COLORS[self.color.lower().replace("gray", "grey")]
        return self.color


class Fixture(Schema):
    """Something that is fixed to the table, and may have a door, a lid, a drawer or a knob."""

    model: str = Field(min_length=1)
    """A URDF or MJCF file, in metres, with its origin on the table."""
    at: tuple[Metres, Metres]
    """Where its origin is."""
    yaw: Annotated[float, between(-6.3, 6.3, "rad")] = 0.0
    """Its turn about the vertical."""
    scatter: tuple[_Shift, _Turn] = (0.0, 0.0)
    """The most by which a seed shifts it along x and y, and turns it."""
    synonyms: list[str] = Field(default_factory=list)
    """Other names."""
    taught: bool = True
    """`false` keeps `teach --job` from teaching it."""


class Placed(Schema):
    """Where one part or fixture starts."""

    name: str
    """A kind of part, or a fixture."""
    at: tuple[Metres, Metres]
    """The middle of a part, or the origin of a fixture."""
    yaw: Annotated[float, between(-6.3, 6.3, "rad")] = 0.0
    """Its turn about the vertical."""
    tilt: tuple[_Tilt, _Tilt] = (0.0, 0.0)
    """A part's roll and pitch, before that turn."""
    above: _Shift = 0.0
    """The height of a part's lowest point, if it lies on another. It then settles."""


class JobTask(Schema):
    """Anywhere in it, $NAME stands for what was drawn for NAME."""

    instruction: str = Field(min_length=1, max_length=1000)
    """What the robot is told."""
    draw: dict[Word, Annotated[list[str], Field(min_length=1)]] = Field(default_factory=dict)
    """Lists to draw from for each seed, no two draws alike. Anywhere in the task, `$NAME` stands
    for the draw."""
    such_that: str = Field(default="", max_length=200)
    """An equation that the draws in it make true, such as `$a + $b = $c`. These may be alike. It
    has whole numbers, `+` or `plus`, and `-` or `minus`."""
    parts: dict[str, Count] = Field(default_factory=dict)
    """How many of each kind are scattered on the table."""
    inside: dict[str, dict[str, Count]] = Field(default_factory=dict)
    """By place, how many of each kind start in it."""
    lined_up: dict[str, list[str]] = Field(default_factory=dict)
    """By place, the parts that start in it from left to right, prints upright. `_` is a gap."""
    starts: dict[str, Rest] = Field(default_factory=dict)
    """By kind, how its parts rest at first, if not as they are modelled. A heap ignores it."""
    touching: bool = False
    """The scattered parts start against each other in twos."""
    piled: bool = False
    """The scattered parts are dropped on a heap. Those `inside` a bin are poured into it."""
    stacked: list[Annotated[list[str], Field(min_length=2)]] = Field(default_factory=list)
    """More parts, which start in stacks among the scattered ones, each from the bottom up."""
    placed: list[Placed] = Field(default_factory=list, max_length=MAX_PARTS + 20)
    """Things at given poses. If any is a part, all parts must be."""
    jitter: tuple[_Shift, _Turn] = (0.0, 0.0)
    """The most by which a seed other than 0 shifts all that is `placed`, and turns each."""
    moved_after: Annotated[float, between(0, 300, "s")] | None = None
    """The time after which one part is moved, as if by a person."""

    @property
    def later_keys(self) -> list[str]:
        """Those that it uses, and that the first release did not have."""
        return sorted(self.model_dump(exclude_defaults=True).keys() - _HASHED)

    def __repr_args__(self) -> Iterator[tuple[str, Any]]:
        """Stored runs hold a hash of its `repr`, so a later key shows only where it is used."""
        return ((key, getattr(self, key, {})) for key in (*_HASHED, *self.later_keys))


class Area(Schema):
    low: tuple[Metres, Metres]
    """The lower corner."""
    high: tuple[Metres, Metres]
    """The upper corner."""

    @model_validator(mode="after")
    def _has_area(self) -> Self:
        if any(low >= high for low, high in zip(self.low, self.high, strict=True)):
            raise ValueError("low must be below high on both axes")
        return self


class Job(Schema):
    format_version: Literal[1]
    cell: str
    """A shipped cell, or a file. It has one arm."""
    parts: dict[str, PartModel] = Field(default_factory=dict, max_length=200)
    """The kinds of part."""
    fixtures: dict[str, Fixture] = Field(default_factory=dict, max_length=20)
    """They stand in every task."""
    machine: dict[str, Rule] = Field(default_factory=dict, max_length=100)
    """Rules by which the cell's [inputs](../how-to/signals.md#script-a-machine) change, in every
    task."""
    time_limit: Annotated[float, between(1, 3600, "s")] = TIME_LIMIT
    """Of an episode, in simulated time."""
    scatter: Area
    """The rectangle in which the parts' centres lie. Parts start at least 1 cm apart."""
    tasks: dict[Word, JobTask] = Field(min_length=1, max_length=MAX_TASKS)
    """The tasks."""


class _Cell(Schema, extra="ignore"):
    cell: str


def job_file(suite: str) -> Path | None:
    """Of a suite that is a shipped job or a YAML file."""
    if suite.lower().endswith((".yaml", ".yml")):
        return find(suite, "job", "config/jobs", ".yaml")
    shipped = share_dir() / "config" / "jobs" / f"{suite.lower()}.yaml"
    return shipped if suite.isidentifier() and shipped.is_file() else None


def job_cell(path: Path) -> str:
    """All that the robot's side reads of a job. The suite adds the goals' keys, and checks it."""
    return cell_beside(path, read_yaml(_Cell, path).cell)


def cell_beside(job: Path, cell: str) -> str:
    return str(job.parent / cell) if (job.parent / cell).is_file() else cell
