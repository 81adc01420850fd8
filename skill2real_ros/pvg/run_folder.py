"""A training run's folder: its plan, a checkpoint after each round, and the frozen result."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout
from pydantic import Field, NonNegativeInt, PositiveInt, ValidationError

from skill2real_ros.api.checks import invalid
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.files import Schema, dump_yaml, explain, read_yaml
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import load_memory, save_memory


class Plan(Schema):
    format_version: Literal[1] = 1
    scenes: list[str] = Field(min_length=1)
    rounds: PositiveInt = 3
    rollouts: PositiveInt = 5  # episodes a task a round
    proposals: PositiveInt = 3  # most candidates judged in a round
    max_pairs: PositiveInt = 60  # most validation pairs for a candidate
    seed: NonNegativeInt = 0


def make_plan(**fields: Any) -> Plan:
    try:
        return Plan(**fields)
    except ValidationError as error:
        raise invalid(explain(error)) from None


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.result = path / "memory"
        self._checkpoints = path / "checkpoints"

    def latest(self) -> tuple[int, Memory] | None:
        """The number of finished rounds, and the memory after them."""
        rounds = [int(path.name) for path in self._checkpoints.glob("[0-9]*")]
        return (max(rounds), load_memory(self._checkpoints / str(max(rounds)))) if rounds else None

    def checkpoint(self, rounds: int, memory: Memory) -> None:
        save_memory(memory, self._checkpoints / str(rounds))


@contextmanager
def open_run(path: Path, plan: Plan, resume: bool) -> Iterator[RunFolder]:
    """Own the folder for the length of the block."""
    plan_file = path / "plan.yaml"
    path.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(path / ".lock").acquire(timeout=0)
    except Timeout:
        raise Skill2RealError(ErrorCode.BUSY, f"another trainer is writing {path}") from None
    with lock:
        if plan_file.exists() and resume:
            if read_yaml(Plan, plan_file) != plan:
                raise invalid(f"a run resumes with the options that it began with; see {plan_file}")
        elif plan_file.exists() or (path / "memory").exists():
            raise invalid(f"{path} holds an earlier run; resume it or choose another folder")
        else:
            plan_file.write_text(dump_yaml(plan))
        yield RunFolder(path)
