"""Which episodes train and which validate. The two never share a state or a placement."""

from dataclasses import dataclass
from functools import lru_cache

from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.files import sha256
from skill2real_ros.sim.tasks import load_task

TRAINING_STATES = range(20)
VALIDATION_STATES = range(20, 30)


@dataclass(frozen=True)
class Sampler:
    seed: int = 0

    def training(self, scene: str, number: int) -> Episode:
        """With seed 0 the stored placements come first. New ones have even seeds."""
        stored = self.seed == 0 and number < min(len(TRAINING_STATES), _stored_states(scene) or 20)
        placement = 0 if stored else 2 * self._draw(scene, number) + 2
        return Episode(scene, state_of(scene, number % len(TRAINING_STATES)), placement)

    def validation(self, candidate: str, scene: str, number: int) -> Episode:
        """New placements, with odd seeds that depend on the candidate's hash."""
        state = state_of(scene, VALIDATION_STATES[number % len(VALIDATION_STATES)])
        return Episode(scene, state, 2 * self._draw(scene, candidate, number) + 1)

    def unseen(self, scene: str, state: int) -> Episode:
        """A stored state or, if the task has too few, a placement that nothing else draws."""
        stored = state_of(scene, state)
        return Episode(scene, stored, 0 if stored == state else 2**30 + state)

    def _draw(self, *key: object) -> int:
        return int(sha256(repr((self.seed, *key)))[:7], 16)


def state_of(scene: str, state: int) -> int:
    """A user's task may have stored fewer states than LIBERO's fifty."""
    count = _stored_states(scene)
    return state % count if count else state


@lru_cache(maxsize=1024)
def _stored_states(scene: str) -> int:
    states = load_task(scene).states
    return 0 if states is None else len(states)
