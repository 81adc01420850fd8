"""Episodes as the learning loop sees them: diagnosed, remembered, and stripped of the truth."""

from collections.abc import Sequence
from dataclasses import dataclass

from skill2real_ros.cancellation import raise_if_cancelled
from skill2real_ros.evaluation.episode import Bench, Episode
from skill2real_ros.memory.memory import Memory
from skill2real_ros.pvg.verifier import Diagnosis, diagnose


@dataclass(frozen=True)
class Trial:
    episode: Episode
    success: bool
    unsafe: bool
    diagnosis: Diagnosis | None
    functions: frozenset[str]  # of the memory, that ran


class Trials:
    """The same episode of the same memory always ends alike, so it is run once."""

    def __init__(self, bench: Bench, max_force: float) -> None:
        self._bench = bench
        self._max_force = max_force
        self._known: dict[tuple[str, Episode], Trial] = {}

    def __len__(self) -> int:
        return len(self._known)

    def run(self, memory: Memory, episodes: Sequence[Episode]) -> list[Trial]:
        new = [episode for episode in episodes if (memory.sha256, episode) not in self._known]
        for rollout in self._bench.run(memory, new):
            raise_if_cancelled()
            self._known[memory.sha256, rollout.episode] = Trial(
                episode=rollout.episode,
                success=rollout.record.success,
                unsafe=rollout.evidence.peak_force > self._max_force,
                diagnosis=diagnose(rollout.outcome, rollout.evidence, self._max_force),
                functions=frozenset(rollout.outcome.functions),
            )
        return [self._known[memory.sha256, episode] for episode in episodes]
