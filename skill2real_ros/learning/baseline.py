"""What a memory can already do, found by trying, where its ledger does not say."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from skill2real_ros.config.scenes import own_cell
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.learning.sampler import Sampler
from skill2real_ros.learning.trials import Trials
from skill2real_ros.memory.memory import Memory
from skill2real_ros.suites.registry import training_scenes


@dataclass(frozen=True)
class Surveyed(Sequence[Episode]):
    """A regression set: `known`, and an episode of each of `scenes` in which `memory` succeeds.

    Nothing runs until it is read, so a candidate that fails its validation costs no survey.
    """

    known: Sequence[Episode]
    memory: Memory
    scenes: Sequence[str]
    trials: Trials

    @cached_property
    def _episodes(self) -> list[Episode]:
        sampler, covered = Sampler(), {episode.scene for episode in self.known}
        open_ = [scene for scene in self.scenes if scene not in covered]
        tried = [sampler.validation("survey", scene, 0) for scene in open_]
        found = self.trials.run(self.memory, tried) if "run_task" in self.memory.entries else []
        return [*self.known, *(trial.episode for trial in found if trial.good)]

    def __getitem__(self, index: Any) -> Any:
        return self._episodes[index]

    def __len__(self) -> int:
        return len(self._episodes)


def unguarded(
    mastered: Sequence[Episode], scenes: Sequence[str], among: Sequence[str] = ()
) -> list[str]:
    """The tasks to survey: in each cell of `scenes` in which no episode is `mastered`.

    They are those `among`, or else the suite's that are set in that cell.
    """
    guarded = {own_cell(episode.scene) for episode in mastered}
    cells = {scene: own_cell(scene) for scene in scenes}
    lacking = [scene for scene, cell in cells.items() if cell not in guarded]
    tasks = among or dict.fromkeys(task for scene in lacking for task in training_scenes(scene))
    return [task for task in tasks if own_cell(task) in {cells[scene] for scene in lacking}]
