"""Where the package's data is."""

from pathlib import Path

from skill2real_ros.core.errors import ErrorCode, Skill2RealError


def share_dir() -> Path:
    """The folder with config/, memories/ and catalogues/: a checkout, or an install's share/."""
    for parent in Path(__file__).parents[1:]:
        for folder in (parent, parent / "share" / "skill2real_ros"):
            if (folder / "package.xml").is_file() and (folder / "memories").is_dir():
                return folder
    raise Skill2RealError(ErrorCode.UNAVAILABLE, "the package's data is missing; reinstall it")
