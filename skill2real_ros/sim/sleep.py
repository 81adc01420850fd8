"""Loose parts that lie still, far from anything that moves, are left out of most steps.

MuJoCo 3.3 cannot do that itself, and their contacts are most of a step's cost. A sleeper collides
with nothing, and a force carries its weight. Before each `review` it takes one ordinary step, so
whoever reads contacts then finds them all, and a part that has lost its support wakes.
"""

from collections.abc import Sequence

import mujoco
import numpy as np

from skill2real_ros.core.driver import Array

_NEAR = 0.02  # metres that a thing may gain by speeding up between two reviews
_STILL, _SLOW = 5e-5, 0.01  # metres between two reviews, and m/s
_DROWSY = 4  # reviews for which a part must have been still
_LEVER = 0.025  # metres, by which a turn counts as a shift
_POSE = np.array([1.0] * 3 + [2 * _LEVER] * 4)
_SPEED = np.array([1.0] * 3 + [_LEVER] * 3)


class Sleep:
    """Take the steps between `resume` and `suspend`. Outside those, the model is as it was."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, parts: Sequence[int]) -> None:
        self._model, self._data, self._parts = model, data, np.array(parts, int)
        joints = model.body_jntadr[self._parts]
        self._poses = model.jnt_qposadr[joints, None] + np.arange(7)
        self._speeds = model.jnt_dofadr[joints, None] + np.arange(6)
        owners = model.geom_bodyid
        is_mobile = model.body_weldid[owners] > 0
        is_solid = (model.geom_contype | model.geom_conaffinity) != 0
        self._shapes = np.flatnonzero(is_mobile & is_solid)
        bodies, self._firsts = np.unique(owners[self._shapes], return_index=True)
        self._rows = np.searchsorted(bodies, self._parts)
        self._is_machinery = ~np.isin(bodies, self._parts)
        self._masks = [(own, own.copy()) for own in (model.body_contype, model.body_conaffinity)]
        self._before, self._bounds = data.qpos[self._poses], self._measure()
        self._calm = np.zeros(len(parts), int)
        self._choose(np.zeros(len(parts), bool))

    def review(self) -> None:
        """While suspended, and after an ordinary step. Call it every 50 ms or so."""
        if not len(self._parts):
            return
        poses, bounds = self._data.qpos[self._poses], self._measure()
        is_still = (np.abs(poses - self._before) * _POSE).max(axis=1) < _STILL
        is_still &= (np.abs(self._data.qvel[self._speeds]) * _SPEED).max(axis=1) < _SLOW
        is_still &= ~self._data.xfrc_applied[self._parts].any(axis=1)
        self._calm = (self._calm + 1) * is_still
        reach = _NEAR / 2 + 2 * np.abs(bounds - self._bounds).max(axis=(0, 2))[:, None]
        self._before, self._bounds = poses, bounds
        low, high = bounds[0] - reach, bounds[1] + reach
        near = (low[:, None] < high).all(axis=2)
        near &= near.T
        awake = self._is_machinery.copy()
        awake[self._rows] = self._calm < _DROWSY
        while ((reached := near @ awake) != awake).any():
            awake = reached
        self._choose(~awake[self._rows])
        self._data.qvel[self._dofs] = 0
        self._left = self._state()

    def resume(self) -> None:
        if len(self.asleep) and not np.array_equal(self._state(), self._left):
            self._calm[:] = 0  # someone has moved or pushed a thing by hand
            self._choose(np.zeros(len(self._parts), bool))
        if len(self.asleep):
            for masks, _ in self._masks:
                masks[self.asleep] = 0
            self._data.qfrc_applied[self._dofs] = self._weights

    def suspend(self) -> None:
        if len(self.asleep):
            for masks, usual in self._masks:
                masks[:] = usual
            self._data.qfrc_applied[self._dofs] = 0
            self._left = self._state()

    def _choose(self, sleeps: Array) -> None:
        self.asleep, self._dofs = self._parts[sleeps], self._speeds[sleeps].ravel()
        self._weights = self._data.qfrc_bias[self._dofs]

    def _state(self) -> Array:
        return np.concatenate([self._data.qpos, self._data.qvel, self._data.xfrc_applied.ravel()])

    def _measure(self) -> Array:
        """The low and the high corners of a box around each body that can move."""
        boxes, data = self._model.geom_aabb[self._shapes, :, None], self._data
        turns = data.geom_xmat[self._shapes].reshape(-1, 3, 3)
        middles = data.geom_xpos[self._shapes] + (turns @ boxes[:, :3])[..., 0]
        halves = (np.abs(turns) @ boxes[:, 3:])[..., 0]
        low = np.minimum.reduceat(middles - halves, self._firsts)
        return np.array([low, np.maximum.reduceat(middles + halves, self._firsts)])
