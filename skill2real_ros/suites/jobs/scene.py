"""One episode of a job in the simulator, and the judging of its goals."""

import tempfile
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import mujoco
import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.core.names import plain
from skill2real_ros.sim.robots.model import BASE_HEIGHT, RobotModel
from skill2real_ros.sim.scene import SimScene, Task
from skill2real_ros.suites.jobs.goals.goal import Judgement
from skill2real_ros.suites.jobs.model import setting_of
from skill2real_ros.suites.jobs.resting import rests_in
from skill2real_ros.suites.jobs.workcell import Layout, Piece, Workcell

_STAYS = 0.04  # metres by which a part with no goal may be shifted
_OUT_OF_HARMS_WAY = 0.12  # from the tool, for a part that someone moves


@dataclass(frozen=True)
class WorkcellTask(Task):
    workcell: Workcell
    name: str

    @classmethod
    def of(cls, workcell: Workcell, name: str, scene: str) -> Self:
        text, instruction = workcell.sha256 + name, workcell.job.tasks[name].instruction
        return cls(scene, Path(scene), text, instruction, text, workcell, name)

    def build(self, robots: Sequence[RobotModel], state: int, placement: int) -> "JobScene":
        return JobScene(self.workcell, self.workcell.layout(self.name, state, placement), robots[0])

    def model_key(self, state: int, placement: int) -> Hashable:
        return self.layout, state, placement

    def instruction_in(self, state: int, placement: int = 0) -> str:
        return self.workcell.instruction(self.name, state, placement)


class JobScene(SimScene):
    """It is the `JobState` by which its goals are judged."""

    def __init__(self, workcell: Workcell, layout: Layout, robot: RobotModel) -> None:
        self._workcell, self._layout, self.job = workcell, layout, workcell.job
        with tempfile.TemporaryDirectory() as folder:
            super().__init__(robot.compile(setting_of(workcell, layout, Path(folder))))
        # With one contact for a pair, a mesh's flat face rocks and sinks into the table.
        self.model.opt.enableflags |= mujoco.mjtEnableBit.mjENBL_MULTICCD
        self.movable = [f"{_word(p.kind)}_{n}" for n, p in enumerate(layout.pieces)]
        self.kinds: Mapping[str, str] = {
            name: p.kind for name, p in zip(self.movable, layout.pieces, strict=True)
        }
        self.things = {name: self.model.body(f"piece{n}").id for n, name in enumerate(self.movable)}
        self._places = {name: f"{_word(name)}_place" for name in layout.places}
        for index, (name, place) in enumerate(layout.places.items()):
            self.things[self._places[name]] = self.model.body(f"place{index}").id
            if place.kind == "drawer":
                joint = self.model.joint(f"place{index}_drawer").id
                self.parts[f"{self._places[name]}/slide"] = joint
        self.right = workcell.right

    def reset(self, task: Task, state: int, placement: int, home: Sequence[float] = ()) -> None:
        super().reset(task, state, placement, home)
        self._starts: dict[str, Array] = {}
        self._due = self._layout.moved_after

    def goals(self) -> list[tuple[list[str], bool]]:
        return [(self._words(judgement), bool(judgement.holds)) for judgement in self._judge()]

    def explain(self, goal: list[str]) -> tuple[str, str]:
        return next((own.cause, own.hint) for own in self._judge() if self._words(own) == goal)

    def control_step(self) -> None:
        """Someone moves the nearest part that has a goal and is not yet within the hand's reach."""
        if self._due is None or self.data.time < self._due:
            return
        tool = self.data.site(self.tool_site).xpos - [0, 0, BASE_HEIGHT]
        unmet = [words[1] for words, holds in self.goals() if not holds and words[0] != "stays"]
        gaps = {name: np.linalg.norm(self.position(name) - tool) for name in unmet}
        if not (names := [name for name in unmet if gaps[name] > _OUT_OF_HARMS_WAY]):
            return
        name, self._due = min(names, key=gaps.__getitem__), None
        taken = [Piece(kind, self.position(other), 0) for other, kind in self.kinds.items()]
        radius, random = self._workcell.solids[self.kinds[name]].radius, np.random.default_rng(0)
        if len(spot := self._workcell.free_spot(radius, taken, random)):
            self.data.joint(f"piece{self.movable.index(name)}").qpos[:2] = spot[:2]

    def category(self, thing: str) -> str:
        return self.kinds.get(thing, thing)

    def position(self, part: str) -> Array:
        return self.data.xpos[self.things[part]] - [0, 0, BASE_HEIGHT]

    def rotation(self, part: str) -> Array:
        return self.data.xmat[self.things[part]].reshape(3, 3)

    def lies_in(self, part: str, place: str) -> bool:
        own, body = self._layout.places[place], self.things[part]
        joint = self.parts.get(f"{self._places[place]}/slide")
        out = 0.0 if joint is None else self.data.joint(joint).qpos[0]
        middle = self.data.xipos[body] - [out * np.cos(own.yaw), out * np.sin(own.yaw), 0]
        corners = self._workcell.solids[self.kinds[part]].mesh.convex_hull.vertices
        parts, holder = [self.things[n] for n in self.movable], self.things[self._places[place]]
        return own.covers(middle) and rests_in(
            self.model, self.data, body, corners, parts, own, holder
        )

    def stays(self, part: str) -> bool:
        shift = np.linalg.norm((self.position(part) - self._starts[part])[:2])
        return bool(shift < _STAYS or self._in_a_drawer(part))

    def _in_a_drawer(self, name: str) -> bool:
        """In the one that it started in, which may have moved."""
        drawers = {n: place for n, place in self._layout.places.items() if place.kind == "drawer"}
        return any(
            p.covers(self._starts[name]) and self.lies_in(name, n) for n, p in drawers.items()
        )

    def _judge(self) -> list[Judgement]:
        """A part that has no goal must stay where it is."""
        self._starts = self._starts or {name: self.position(name) for name in self.movable}
        goals, places = self._layout.goals.values(), self._layout.places
        judgements = [own for goal in goals for own in goal.judge(self)]
        for name in set(self.movable) - {own.part for own in judgements}:
            cleared = (places[place] for goal in goals for place in goal.cleared())
            holds = self.stays(name) or any(p.covers(self._starts[name]) for p in cleared)
            aimed_at = (place for goal in goals for place in goal.places())
            is_mistaken = not holds and any(self.lies_in(name, place) for place in aimed_at)
            judgements.append(Judgement("stays", name, holds, cause="wrong_object" * is_mistaken))
        return sorted(judgements, key=lambda j: -1 if j.in_sequence else self.movable.index(j.part))

    def _words(self, judgement: Judgement) -> list[str]:
        place = [self._places[judgement.place]] if judgement.place else []
        return [judgement.predicate, judgement.part, *place]


def _word(name: str) -> str:
    return plain(name).replace(" ", "_")
