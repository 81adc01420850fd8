"""The part of a cell that says how things that nobody taught are found."""

from pathlib import Path
from typing import Self

from pydantic import Field, PositiveInt, model_validator

from skill2real_ros.config.models import MAX_TOKENS, Model
from skill2real_ros.core.files import Schema


class VisionModels(Schema):
    """How things that the catalogue does not know are found."""

    detector: str = ""
    """Ignored, with a warning."""
    pointer: Model | None = None
    """A vision-language model, in place of the built-in image-text model."""
    masks: str = ""
    """Ignored, with a warning."""
    cameras: list[str] = Field(default_factory=list)
    """The cameras whose images are searched. By default, all."""
    min_score: float | None = Field(default=None, gt=0, le=1)
    """Things that score less are dropped. By default 0.2, or 0.5 for a pointer."""
    out: str = Field(default="runs/pointer", min_length=1)
    """Where the pointer's calls are recorded."""
    max_tokens: PositiveInt = MAX_TOKENS
    """The cap on all that `out` has recorded, over every run. `--max-tokens` is separate."""
    prompts: str = ""
    """A folder with your own `pointer.md`."""

    @model_validator(mode="after")
    def _sees_images(self) -> Self:
        if self.pointer and not self.pointer.images:
            raise ValueError("the pointer must be a model that sees images")
        return self

    def anchored(self, folder: Path) -> Self:
        """With its paths made absolute."""
        given = {key: value for key in ("out", "prompts") if (value := getattr(self, key))}
        paths = {key: str(folder / Path(value).expanduser()) for key, value in given.items()}
        return self.model_copy(update=paths)
