"""Domain randomisation: the ranges that users write, and one episode's draw from them."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field, NonNegativeInt, ValidationError, field_validator

from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.files import Schema, explain, find, read_yaml, sha256

if TYPE_CHECKING:
    import numpy as np

Purpose = Literal["training", "evaluation"]


def _factor(most: float = 10.0) -> Any:
    return Field(default=1.0, ge=1 / most, le=most)


def _amount(most: float) -> Any:
    return Field(default=0.0, ge=0, le=most)


class Conditions(Schema):
    """The defaults are the plain simulation. config/randomization.yaml explains each field."""

    seed: NonNegativeInt = 0  # of directions, patterns and noise
    friction: float = _factor()
    restitution: float = _amount(0.8)
    mass: float = _factor()
    servo_gain: float = _factor(4)
    damping: float = _factor(3)
    joint_friction: float = _amount(10)
    payload: float = Field(default=0.0, ge=-3, le=3)
    delay: float = _amount(0.2)
    light: float = _factor()
    light_color: float = _amount(1)
    texture: float = _amount(1)
    tint: float = _amount(1)
    camera_shift: float = _amount(0.05)
    camera_turn: float = _amount(0.1)
    base_shift: float = _amount(0.05)
    noise: float = _amount(0.25)
    blur: float = _amount(5)
    exposure: float = _factor()
    jpeg_quality: float = Field(default=100.0, ge=5, le=100)
    depth_camera: float | None = Field(default=None, ge=0, le=4)  # None leaves it to the scene
    depth_offset: float = Field(default=0.0, ge=-0.05, le=0.05)
    depth_noise: float = _amount(0.02)
    depth_holes: float = _amount(0.9)
    flying_pixels: float = _amount(1)
    dropped_frames: float = _amount(0.9)

    @property
    def is_plain(self) -> bool:
        """But for the depth camera."""
        return not self.model_dump(exclude={"seed", "depth_camera"}, exclude_defaults=True)

    def random(self, *key: object) -> "np.random.Generator":
        """A generator of its own for each use, so that no use changes what another draws."""
        import numpy as np  # a ledger holds conditions, and must be quick to show

        return np.random.default_rng(_seed_of(self.seed, *key))


PLAIN = Conditions()


class Randomization(Schema):
    format_version: Literal[1]
    seed: NonNegativeInt = 0
    same_every_episode: bool = False  # one draw, as of one particular robot
    ranges: dict[str, tuple[float, float]]

    @field_validator("ranges", mode="before")
    @classmethod
    def _as_typed(cls, ranges: Any) -> Any:
        """Any case and separator in a key, and one number for a fixed value."""
        if not isinstance(ranges, dict):
            return ranges
        tidy = {
            re.sub(r"[\s-]+", "_", str(key).strip().lower()): ends
            if isinstance(ends, list | tuple)
            else [ends] * 2
            for key, ends in ranges.items()
        }
        if len(tidy) < len(ranges):
            raise ValueError("a key is there twice")
        return tidy

    @field_validator("ranges")
    @classmethod
    def _known_and_rising(cls, ranges: dict[str, tuple[float, float]]) -> Any:
        known = Conditions.model_fields.keys() - {"seed"}
        for name, (low, high) in ranges.items():
            if name not in known:
                raise ValueError(unknown_name(ErrorCode.INVALID_FILE, "range", name, known).message)
            if low > high:
                raise ValueError(f"{name} runs from {low:g} down to {high:g}")
        try:
            for end in (0, 1):
                Conditions.model_validate({name: ends[end] for name, ends in ranges.items()})
        except ValidationError as error:
            raise ValueError(f"in metres, seconds and radians, {explain(error)}") from None
        return dict(sorted(ranges.items()))

    @property
    def middle(self) -> Conditions:
        return Conditions.model_validate(
            {name: sum(ends) / 2 for name, ends in self.ranges.items()}
        )

    def draw(self, purpose: Purpose, scene: str, state: int, placement: int) -> Conditions:
        """Uniform. Training never meets the draws of an evaluation, even in the same episode."""
        key = () if self.same_every_episode else (purpose, Path(scene).name, state, placement)
        blank = Conditions(seed=_seed_of(self.seed, *key))
        values = {
            name: round(float(blank.random(name).uniform(*ends)), 6)
            for name, ends in self.ranges.items()
        }
        return Conditions(seed=blank.seed, **values)


def load_randomization(name_or_path: str | Path) -> Randomization | None:
    """`randomization` names the shipped file. Nothing, for an empty name."""
    if not name_or_path:
        return None
    return read_yaml(Randomization, find(name_or_path, "randomisation", "config", ".yaml"))


def _seed_of(*key: object) -> int:
    return int(sha256(repr(key))[:12], 16)
