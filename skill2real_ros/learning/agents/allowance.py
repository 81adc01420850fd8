"""What an experiment's Proposer has left to spend, and on which tasks."""

from collections.abc import Iterable

import platformdirs

from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.outputs import make_folder
from skill2real_ros.memory.memory import Memory
from skill2real_ros.suites.registry import load_task


class Allowance:
    """A memory shares it with its drafts, so the count is kept outside their folders.

    That file has a byte for each episode. If it is lost, the ledger's latest count stands.
    """

    def __init__(self, memory: Memory) -> None:
        self.experiment = own = memory.experiment
        folder = platformdirs.user_state_path("skill2real") / "experiments"
        self._file = folder / own.id if own else None
        self._noted = memory.episodes_noted

    @property
    def spent(self) -> int | None:
        if not self._file:
            return None
        return max(self._file.stat().st_size if self._file.exists() else 0, self._noted)

    @property
    def left(self) -> int | None:
        budget = self.experiment and self.experiment.episodes
        return max(0, budget - (self.spent or 0)) if budget else None

    @property
    def facts(self) -> dict[str, int]:
        return {} if self.left is None else {"episodes_left": self.left}

    def require(self, episodes: int) -> None:
        if self.left is not None and episodes > self.left:
            why = f"the experiment has {self.left} episodes left, and this needs {episodes} more"
            raise Skill2RealError(ErrorCode.BUDGET_SPENT, why)

    def require_tasks(self, scenes: Iterable[str]) -> None:
        tasks = self.experiment.tasks if self.experiment else []
        for scene in scenes if tasks else ():
            if load_task(scene).scene not in tasks:
                raise invalid(f"{scene} is not among the experiment's tasks: {', '.join(tasks)}")

    def spend(self) -> None:
        if self._file:
            make_folder(self._file.parent)
            with self._file.open("ab") as file:
                file.write(b"." * (1 + max(0, self._noted - file.tell())))
