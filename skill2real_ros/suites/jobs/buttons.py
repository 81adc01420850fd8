"""Counts how often the hand presses places that stand for buttons."""

from collections import Counter
from collections.abc import Mapping

import mujoco
import numpy as np

_PRESSES = 5.0  # newtons, downward
_LET_UP = 0.2  # seconds with no touch, after which the next press is another


class Buttons:
    def __init__(self, model: mujoco.MjModel, bodies: Mapping[str, int], hand: int) -> None:
        self._model, self._bodies, self._robot = model, bodies, model.body_rootid[hand]
        self.presses = Counter[str]()
        self._down: dict[str, float] = {}  # when each that is pressed was last touched

    def step(self, data: mujoco.MjData) -> None:
        for name, body in self._bodies.items():
            force = self._force(data, body)
            if force > _PRESSES and name not in self._down:
                self.presses[name] += 1
            if force > (0 if name in self._down else _PRESSES):
                self._down[name] = data.time
            elif data.time > self._down.get(name, np.inf) + _LET_UP:
                del self._down[name]

    def _force(self, data: mujoco.MjData, body: int) -> float:
        bodies = self._model.geom_bodyid[data.contact.geom]
        is_hand = (self._model.body_rootid[bodies] == self._robot).any(axis=1)
        total, wrench = 0.0, np.zeros(6)
        for index in np.flatnonzero(is_hand & (bodies == body).any(axis=1)):
            mujoco.mj_contactForce(self._model, data, index, wrench)
            total += wrench[0] * abs(data.contact.frame[index, 2])
        return total
