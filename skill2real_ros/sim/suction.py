"""A simulated vacuum: a limited pull, for as long as the surface under the cup's lip seals it.

Nothing is welded. The pull presses a part against the cup, and MuJoCo's contact bears the rest. So
the part comes off under more than that pull, slides under more shear or twist than friction takes,
and peels off under a moment above about the pull times the cup's radius.
"""

import math
from dataclasses import dataclass

import mujoco
import numpy as np

from skill2real_ros.config.profile import ToolOffset
from skill2real_ros.config.suction import SWITCH, TRIPS, VALVE, Suction
from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import from_offset
from skill2real_ros.sim.robots.model import Arm
from skill2real_ros.sim.scene import SimScene

_PERIOD = 0.01  # seconds between tests of the seal
_RISE = 0.08  # the time constant of the vacuum
_VENT = 0.3  # after a seal breaks, before it can form again
_GROWTH = 0.03  # in which the pull grows e-fold from a part's weight, so that none is flung
_LEAK = 0.0005  # metres between the lip and the surface
_UNEVEN = 0.06  # diameters by which the surface under the lip may leave a plane
_TILT = 0.3  # radians between that plane and the lip
_SLID = 0.25  # diameters by which the lip may be dragged
_DEEPEST = 0.1  # metres, of a blind hole
_ON_THE_LIP = 16  # of the rays
_DRAWN = np.array([0, 1, 1, 0, 0, 0], np.uint8)  # MuJoCo's groups with the true shapes, not hulls


def _circle(count: int, radius: float) -> Array:
    angles = np.arange(count) * 2 * np.pi / count
    return radius * np.column_stack([np.cos(angles), np.sin(angles), np.zeros(count)])


_RAYS = np.vstack([_circle(_ON_THE_LIP, 1), _circle(12, 0.67), _circle(6, 0.33), _circle(1, 0)])
_PLANE = np.column_stack([_RAYS[:_ON_THE_LIP, :2], np.ones(_ON_THE_LIP)])
_FIT = np.linalg.pinv(_PLANE)


@dataclass
class _Seal:
    body: int
    lip: Array  # where it met the body, in the body's frame
    since: float


class Vacuum:
    """It reads the valve from the scene's signals, and sets the switch there."""

    def __init__(self, scene: SimScene, arm: Arm, suction: Suction, offset: ToolOffset) -> None:
        self._scene, self._suction = scene, suction
        self._model, self._data = scene.model, scene.data
        self._hand = scene.model.body(arm.hand).id
        self._carrier = int(scene.model.site_bodyid[scene.model.sensor(arm.sensors[0]).objid[0]])
        self._tip = arm.hand_from_tool @ from_offset(offset.xyz, offset.rpy)
        self._seal: _Seal | None = None
        self._due = 0.0
        self.leak = 0.0  # share of the vacuum that a fault takes away

    @property
    def is_on(self) -> bool:
        return self._scene.machine.value(VALVE)

    @property
    def as_jaws(self) -> float:
        """The width that jaws would be told, for the evidence."""
        return 0.0 if self.is_on else max(self._suction.diameter, 0.01)

    @property
    def sealed_on(self) -> int | None:
        """A body."""
        return self._seal.body if self._seal else None

    def step(self, now: float) -> None:
        """One step of the physics. `now` is the episode's time."""
        if self._data.time >= self._due - 1e-9 and (self.is_on or self._seal):
            self._test()
            if (tripped := self._level() >= TRIPS) != self._scene.machine.value(SWITCH):
                self._scene.machine.switch(SWITCH, tripped, now)
        wrenches = self._wrenches(self._seal) if self._seal else {}
        for body, wrench in wrenches.items():
            self._data.xfrc_applied[body] += wrench
        mujoco.mj_step(self._model, self._data)
        for body, wrench in wrenches.items():
            self._data.xfrc_applied[body] -= wrench

    def _level(self) -> float:
        """The share of the full vacuum."""
        if not (seal := self._seal):
            return 0.0
        tight = (1 - self._scene.porosity.get(seal.body, 0.0)) * (1 - self.leak)
        return tight * (1 - math.exp((seal.since - self._data.time) / _RISE))

    def _pose(self) -> tuple[Array, Array]:
        """Of the lip, in the world."""
        turn = self._data.xmat[self._hand].reshape(3, 3)
        return self._data.xpos[self._hand] + turn @ self._tip[:3, 3], turn @ self._tip[:3, :3]

    def _wrenches(self, seal: _Seal) -> dict[int, Array]:
        """On the part and on the hand, each about its own centre of mass."""
        (tip, turn), data = self._pose(), self._data
        weight = 9.81 * (self._model.body_mass[seal.body] or 1.0)
        growth = math.exp(min(20.0, (data.time - seal.since) / _GROWTH))
        force = turn[:, 2] * min(self._suction.pull * self._level(), weight * growth)
        wrenches = {}
        for body, own in ((seal.body, -force), (self._carrier, force)):
            wrenches[body] = wrench = np.tile(own, 2)
            mujoco.mju_cross(wrench[3:], tip - data.xipos[body], own)
        return wrenches

    def _test(self) -> None:
        data, seal, diameter = self._data, self._seal, self._suction.diameter
        tip, turn = self._pose()
        spots = tip + _RAYS @ turn.T * diameter / 2
        body = self._sealing(spots, turn[:, 2]) if self.is_on else None
        lip = spots[:_ON_THE_LIP]
        self._due = data.time + _PERIOD
        if seal:
            dragged = seal.lip @ data.xmat[seal.body].reshape(3, 3).T + data.xpos[seal.body] - lip
            if body != seal.body or np.hypot(*(dragged @ turn[:, :2]).T).max() > _SLID * diameter:
                self._seal, self._due = None, data.time + _VENT * self.is_on
        elif body is not None:
            own = (lip - data.xpos[body]) @ data.xmat[body].reshape(3, 3)
            self._seal = _Seal(body, own, data.time)

    def _sealing(self, spots: Array, axis: Array) -> int | None:
        """The one body that the whole lip lies on, if it has no hole right through."""
        diameter, back = self._suction.diameter, self._suction.stroke + 0.002
        bodies, gaps = set(), []
        for index, spot in enumerate(spots):
            body, distance = self._ray(spot - back * axis, axis)
            bodies.add(body)
            gaps.append(distance - back)
            if len(bodies) > 1 or gaps[-1] > (_LEAK if index < _ON_THE_LIP else _DEEPEST):
                return None
        plane = _FIT @ gaps[:_ON_THE_LIP]
        is_even = np.abs(_PLANE @ plane - gaps[:_ON_THE_LIP]).max() <= _UNEVEN * diameter
        is_square = math.atan2(math.hypot(*plane[:2]), diameter / 2) <= _TILT
        return bodies.pop() if is_even and is_square else None

    def _ray(self, start: Array, axis: Array) -> tuple[int, float]:
        """The first body that is not the robot's, and how far it is."""
        model, shape, gone = self._model, np.zeros(1, np.int32), 0.0
        for _ in range(8):
            far = mujoco.mj_ray(model, self._data, start + gone * axis, axis, _DRAWN, 1, -1, shape)
            if far < 0:
                break
            body, gone = model.geom_bodyid[shape[0]], gone + far + 1e-6
            if model.body_rootid[body] != model.body_rootid[self._hand]:
                return int(model.body_weldid[body]), gone
        return -1, math.inf
