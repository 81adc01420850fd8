"""One episode of a job in the simulator, and the judging of its goals."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import mujoco
import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import from_offset
from skill2real_ros.core.names import plain
from skill2real_ros.sim.jobs.episodes import Layout, Piece, Works
from skill2real_ros.sim.jobs.model import BASE_HEIGHT, environment
from skill2real_ros.sim.jobs.resting import rests_in
from skill2real_ros.sim.machines import Machine
from skill2real_ros.sim.scene import SimScene, building
from skill2real_ros.sim.tasks import Task

_STAYS = 0.04  # metres by which a part with no goal may be shifted
_IN_LINE = 0.015
_UPRIGHT = 0.35  # radians by which a print in a row may be turned
_OUT_OF_HARMS_WAY = 0.12  # from the tool, for a part that someone moves


class JobScene(SimScene):
    def __init__(self, works: Works, layout: Layout, machine: Machine) -> None:
        self._works, self._layout = works, layout
        with building(), tempfile.TemporaryDirectory() as folder:
            super().__init__(environment(works, layout, machine, Path(folder)), [machine])
        # With one contact for a pair, a mesh's flat face rocks and sinks into the table.
        self.model.opt.enableflags |= mujoco.mjtEnableBit.mjENBL_MULTICCD
        self.movable = [f"{_word(p.kind)}_{n}" for n, p in enumerate(layout.pieces)]
        self._kinds = {name: p.kind for name, p in zip(self.movable, layout.pieces, strict=True)}
        self.things = {name: self.model.body(f"piece{n}").id for n, name in enumerate(self.movable)}
        self._places = {name: f"{_word(name)}_place" for name in layout.places}
        for index, (name, place) in enumerate(layout.places.items()):
            self.things[self._places[name]] = self.model.body(f"place{index}").id
            if place.kind == "drawer":
                joint = self.model.joint(f"place{index}_drawer").id
                self.parts[f"{self._places[name]}/slide"] = joint
        self._right = right_of(works)

    def reset(self, task: Task, state: int, placement: int, home: Sequence[float] = ()) -> None:
        self._env.reset()
        for joint, position in zip(self.limbs[0].joints, home, strict=True):
            self.data.joint(joint).qpos[0] = position
        mujoco.mj_forward(self.model, self.data)
        self._starts: dict[str, Array] = {}
        self._due = self._layout.moved_after

    def goals(self) -> list[tuple[list[str], bool]]:
        """A part that has no goal must stay where it is."""
        self._starts = self._starts or {name: self._position(name) for name in self.movable}
        goals: dict[str, tuple[list[str], bool]] = {}
        layout = self._layout
        for place, row in layout.rows.items():
            goals |= self._row(place, row)
        for name, kind in self._kinds.items():
            if place := layout.goals.get(kind, ""):
                goals[name] = ["in", name, self._places[place]], self.lies_in(name, place)
            elif name not in goals:
                shift = np.linalg.norm((self._position(name) - self._starts[name])[:2])
                goals[name] = ["stays", name], bool(shift < _STAYS or self._in_a_drawer(name))
        return list(goals.values())

    def success(self) -> bool:
        return all(holds for _, holds in self.goals())

    def control_step(self) -> None:
        """Someone moves the nearest part that has a goal and is not yet within the hand's reach."""
        if self._due is None or self.data.time < self._due:
            return
        tool = self.data.site(self.tool_site).xpos - [0, 0, BASE_HEIGHT]
        unmet = [words[1] for words, holds in self.goals() if not holds and words[0] != "stays"]
        gaps = {name: np.linalg.norm(self._position(name) - tool) for name in unmet}
        if not (names := [name for name in unmet if gaps[name] > _OUT_OF_HARMS_WAY]):
            return
        name, self._due = min(names, key=gaps.__getitem__), None
        taken = [Piece(kind, self._position(other), 0) for other, kind in self._kinds.items()]
        radius, random = self._works.solids[self._kinds[name]].radius, np.random.default_rng(0)
        if len(spot := self._works.free_spot(radius, taken, random)):
            self.data.joint(f"piece{self.movable.index(name)}").qpos[:2] = spot[:2]

    def category(self, thing: str) -> str:
        return self._kinds.get(thing, thing)

    def lies_in(self, name: str, place: str) -> bool:
        own, body = self._layout.places[place], self.things[name]
        joint = self.parts.get(f"{self._places[place]}/slide")
        out = 0.0 if joint is None else self.data.joint(joint).qpos[0]
        middle = self.data.xipos[body] - [out * np.cos(own.yaw), out * np.sin(own.yaw), 0]
        corners = self._works.solids[self._kinds[name]].mesh.convex_hull.vertices
        parts, holder = [self.things[n] for n in self.movable], self.things[self._places[place]]
        return own.covers(middle) and rests_in(
            self.model, self.data, body, corners, parts, own, holder
        )

    def _in_a_drawer(self, name: str) -> bool:
        """In the one that it started in, which may have moved."""
        drawers = {n: place for n, place in self._layout.places.items() if place.kind == "drawer"}
        return any(
            p.covers(self._starts[name]) and self.lies_in(name, n) for n, p in drawers.items()
        )

    def _row(self, place: str, row: Sequence[str]) -> dict[str, tuple[list[str], bool]]:
        """Each part is right of the one before, level with it, and has any print upright."""
        ahead = np.cross([0, 0, 1], self._right)
        spare = sorted(
            self.movable,
            key=lambda n: (not self.lies_in(n, place), self._position(n) @ self._right),
        )
        goals, before = {}, None
        for kind in row:
            spare.remove(name := next(n for n in spare if self._kinds[n] == kind))
            holds, here = self.lies_in(name, place), self._position(name)
            if holds and self._works.job.parts[kind].label:
                holds = self.data.xmat[self.things[name], 1::3] @ ahead > np.cos(_UPRIGHT)
            if holds and before is not None:
                holds = (here - before) @ self._right > 0 and abs(
                    (here - before) @ ahead
                ) < _IN_LINE
            goals[name] = ["in_row", name, self._places[place]], bool(holds)
            before = here if holds else before
        return goals

    def _position(self, name: str) -> Array:
        return self.data.xpos[self.things[name]] - [0, 0, BASE_HEIGHT]


def right_of(works: Works) -> Array:
    """As the first camera sees it. The simulator's own face the arm."""
    mount = next(iter(works.cell.cameras.values())).mount
    if not mount or mount.link == works.cell.profile.tool_frame:
        return np.array([0.0, 1.0, 0.0])
    right = from_offset(mount.xyz, mount.rpy)[:3, 0] * [1, 1, 0]
    return (
        right / np.linalg.norm(right) * (1 if mount.link == works.cell.profile.base_frame else -1)
    )


def _word(name: str) -> str:
    return plain(name).replace(" ", "_")
