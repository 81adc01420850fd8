"""Which episodes train and which validate. The two never share a state or a placement."""

from dataclasses import dataclass, field

from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.files import sha256
from skill2real_ros.sim.tasks import load_task

TRAINING_STATES = range(20)
VALIDATION_STATES = range(20, 30)


@dataclass(frozen=True)
class Sampler:
    seed: int = 0
    _counts: dict[str, int] = field(default_factory=dict, init=False, repr=False, compare=False)

    def training(self, scene: str, number: int) -> Episode:
        """With seed 0 the stored placements come first. New ones have even seeds."""
        state = self._state(scene, number % len(TRAINING_STATES))
        stored = self.seed == 0 and state == number
        return Episode(scene, state, 0 if stored else 2 * self._draw(scene, number) + 2)

    def validation(self, candidate: str, scene: str, number: int) -> Episode:
        """New placements, with odd seeds that depend on the candidate's hash."""
        state = self._state(scene, VALIDATION_STATES[number % len(VALIDATION_STATES)])
        return Episode(scene, state, 2 * self._draw(scene, candidate, number) + 1)

    def unseen(self, scene: str, state: int) -> Episode:
        """A stored state that training leaves alone, or a placement that nothing else draws."""
        stored = self._state(scene, state)
        spare = stored == state and state not in TRAINING_STATES
        return Episode(scene, stored, 0 if spare else 2**30 + state)

    def _draw(self, *key: object) -> int:
        return int(sha256(repr((self.seed, *key)))[:7], 16)

    def _state(self, scene: str, state: int) -> int:
        """A user's task may have stored fewer states than LIBERO's fifty, or none."""
        if scene not in self._counts:
            states = load_task(scene).states
            self._counts[scene] = 0 if states is None else len(states)
        return state % self._counts[scene] if self._counts[scene] else state
