"""The part of a cell that names optional vision models."""

from pathlib import Path
from typing import Self

from pydantic import Field, PositiveInt, model_validator

from skill2real_ros.config.models import MAX_TOKENS, Model
from skill2real_ros.core.files import Schema


class VisionModels(Schema):
    """Optional models for things that the catalogue does not know."""

    detector: str = ""  # a zero-shot detector's hub name or folder
    pointer: Model | None = None  # or a vision-language model in its place
    masks: str = ""  # a SAM 2 model's hub name or folder
    cameras: list[str] = Field(default_factory=list)  # whose images are searched; all if empty
    min_score: float | None = Field(default=None, gt=0, le=1)
    # These three are the pointer's.
    out: str = Field(default="runs/pointer", min_length=1)
    max_tokens: PositiveInt = MAX_TOKENS
    prompts: str = ""

    @model_validator(mode="after")
    def _one_source_of_boxes(self) -> Self:
        if self.detector and self.pointer:
            raise ValueError("name a detector or a pointer, not both")
        if self.pointer and not self.pointer.images:
            raise ValueError("the pointer must be a model that sees images")
        return self

    @property
    def threshold(self) -> float:
        """A detector's scores run lower than a language model's confidence."""
        return self.min_score or (0.5 if self.pointer else 0.25)

    def anchored(self, folder: Path) -> Self:
        """With its paths made absolute. A model that is no folder is left as a hub name."""
        given = {key: getattr(self, key) for key in ("detector", "masks", "out", "prompts")}
        paths = {key: folder / Path(value).expanduser() for key, value in given.items() if value}
        kept = {k: str(p) for k, p in paths.items() if k in ("out", "prompts") or p.is_dir()}
        return self.model_copy(update=kept)
