"""The part of a cell that names optional vision models."""

from pathlib import Path
from typing import Self

from pydantic import Field, PositiveInt, model_validator

from skill2real_ros.config.models import MAX_TOKENS, Model
from skill2real_ros.core.files import Schema


class VisionModels(Schema):
    """Optional models for things that the catalogue does not know."""

    detector: str = ""
    """A zero-shot detector that `transformers` loads: a hub name or a folder."""
    pointer: Model | None = None
    """A vision-language model, in place of a detector."""
    masks: str = ""
    """A SAM 2 model: a hub name or a folder. It works with either, or alone."""
    cameras: list[str] = Field(default_factory=list)
    """The cameras whose images are searched. By default, all."""
    min_score: float | None = Field(default=None, gt=0, le=1)
    """Boxes that score less are dropped. By default 0.25, or 0.5 for a pointer."""
    out: str = Field(default="runs/pointer", min_length=1)
    """Where the pointer's calls are recorded."""
    max_tokens: PositiveInt = MAX_TOKENS
    """The cap on all that `out` has recorded, over every run. `--max-tokens` is separate."""
    prompts: str = ""
    """A folder with your own `pointer.md`."""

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
