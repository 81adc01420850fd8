"""Which episodes train and which validate. The two never share a state or a placement."""

from dataclasses import dataclass, field

from skill2real_ros.core.files import sha256
from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.sim.scene import Task
from skill2real_ros.suites.registry import load_task


@dataclass(frozen=True)
class Sampler:
    seed: int = 0
    _tasks: dict[str, Task] = field(default_factory=dict, init=False, repr=False, compare=False)

    def training(self, scene: str, number: int) -> Episode:
        """With seed 0 the stored placements come first. New ones have even seeds."""
        state = self._state(scene, number % len(self._task(scene).training_states))
        stored = self.seed == 0 and state == number
        return self._episode(scene, state, 0 if stored else 2 * self._draw(scene, number) + 2)

    def validation(self, candidate: str, scene: str, number: int) -> Episode:
        """New placements, with odd seeds that depend on the candidate's hash."""
        states = self._task(scene).validation_states
        state = self._state(scene, states[number % len(states)])
        return self._episode(scene, state, 2 * self._draw(scene, candidate, number) + 1)

    def unseen(self, scene: str, state: int) -> Episode:
        """A stored state that training leaves alone, or a placement that nothing else draws."""
        stored = self._state(scene, state)
        spare = stored == state and state not in self._task(scene).training_states
        return self._episode(scene, stored, 0 if spare else 2**30 + state)

    def _episode(self, scene: str, state: int, placement: int) -> Episode:
        return Episode(scene, state, placement, time_limit=self._task(scene).time_limit)

    def _draw(self, *key: object) -> int:
        return int(sha256(repr((self.seed, *key)))[:7], 16)

    def _state(self, scene: str, state: int) -> int:
        """A user's task may have stored fewer states than LIBERO's fifty, or none."""
        states = self._task(scene).states
        return state if states is None else state % len(states)

    def _task(self, scene: str) -> Task:
        if scene not in self._tasks:
            self._tasks[scene] = load_task(scene)
        return self._tasks[scene]
