"""Whether a job's machine and its goals on signals suit its cell."""

from collections.abc import Collection, Mapping
from pathlib import Path

from skill2real_ros.config import Cell
from skill2real_ros.config.job import Job
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.files import invalid_file


def require_wired(
    path: Path, job: Job, cell: Cell, joints: Mapping[str, tuple[float, float]]
) -> None:
    for title, rule in job.machine.items():
        source = f"{path}: machine.{title}"
        for name in rule.set:
            _require(source, "input", name, cell.inputs)
        for name in rule.seated:
            _require(source, "place", name, cell.places)
        for name, wanted in (*rule.when.items(), *rule.provided.items()):
            if not isinstance(wanted, tuple):
                _require(source, "signal", name, cell.signals)
                continue
            _require(source, "joint", name, joints)
            low, high = joints[name]
            if wanted[0] > high or wanted[1] < low:
                never = f"so it is never between {wanted[0]:g} and {wanted[1]:g}"
                raise invalid_file(source, f"{name} moves from {low:g} to {high:g}, {never}")


def _require(source: str, kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise invalid_file(source, unknown_name(ErrorCode.INVALID_FILE, kind, name, known).message)
