"""The simulator as a `World`, which takes its tasks by name."""

import math
from collections.abc import Mapping
from typing import Self

from skill2real_ros.config import Cell, Profile
from skill2real_ros.config.cell import Mount
from skill2real_ros.config.randomization import Conditions
from skill2real_ros.sim.simulator import Simulator
from skill2real_ros.suites.registry import load_task


class SuiteSimulator(Simulator):
    def __init__(
        self,
        profile: Profile,
        scene: str,
        state: int = 0,
        second: Cell | None = None,
        mounts: Mapping[str, Mount] | None = None,
        max_force: float = math.inf,
    ) -> None:
        super().__init__(profile, load_task(scene), state, second, mounts, max_force)

    @classmethod
    def of(cls, cell: Cell, scene: str, state: int = 0) -> Self:
        return cls(cell.profile, scene, state, cell.second_arm, cell.mounts, cell.max_force)

    def reset(
        self,
        scene: str,
        state: int,
        placement: int = 0,
        time_limit: float = 0.0,
        conditions: Conditions | None = None,
    ) -> str:
        return self.begin(load_task(scene), state, placement, time_limit, conditions)
