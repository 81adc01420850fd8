"""One episode of a job in the simulator, and the judging of its goals."""

import tempfile
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

import mujoco
import numpy as np

from skill2real_ros.config import Place
from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import invalid_file
from skill2real_ros.core.names import plain
from skill2real_ros.sim.machine import Machine
from skill2real_ros.sim.robots.model import BASE_HEIGHT, RobotModel
from skill2real_ros.sim.scene import SimScene, Task
from skill2real_ros.suites.jobs.arranging import Piece
from skill2real_ros.suites.jobs.buttons import Buttons
from skill2real_ros.suites.jobs.goals.goal import Judgement
from skill2real_ros.suites.jobs.goals.joints import Joints
from skill2real_ros.suites.jobs.goals.poses import Seated, is_loaded
from skill2real_ros.suites.jobs.goals.presses import Presses
from skill2real_ros.suites.jobs.model import rearrange, setting_of
from skill2real_ros.suites.jobs.resting import rests_in
from skill2real_ros.suites.jobs.settling import settle
from skill2real_ros.suites.jobs.solids import Solid
from skill2real_ros.suites.jobs.workcell import Layout, Workcell

_STAYS = 0.04  # metres by which a part with no goal may be shifted
_OUT_OF_HARMS_WAY = 0.12  # from the tool, for a part that someone moves


@dataclass(frozen=True)
class WorkcellTask(Task):
    workcell: Workcell
    name: str

    depth_camera = 1.0

    @classmethod
    def of(cls, workcell: Workcell, name: str, scene: str) -> Self:
        text, instruction = workcell.sha256(name) + name, workcell.job.tasks[name].instruction
        limit = workcell.job.time_limit
        return cls(scene, Path(scene), text, instruction, text, workcell, name, time_limit=limit)

    def build(self, robots: Sequence[RobotModel], state: int, placement: int) -> "JobScene":
        if not self.workcell.job.parts:  # one model serves all, whichever episode comes first
            state = placement = 0
        return JobScene(self.workcell, self.workcell.layout(self.name, state, placement), robots[0])

    def lacks(self, tools: Sequence[str]) -> str:
        return "" if list(tools) in (["jaws"], ["suction"]) else "one arm with jaws or suction"

    def model_key(self, state: int, placement: int) -> Hashable:
        return (self.layout, state, placement) if self.workcell.job.parts else self.layout

    def instruction_in(self, state: int, placement: int = 0) -> str:
        return self.workcell.instruction(self.name, state, placement)


class JobScene(SimScene):
    """It is the `JobState` by which its goals are judged."""

    lets_parts_sleep = True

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
        for name, kind in self.kinds.items():
            self.porosity[self.things[name]] = workcell.solids[kind].model.porosity
        self._places = {name: f"{_word(name)}_place" for name in layout.places}
        self._joints: dict[str, str] = {}  # from the job's name for each to the simulator's
        for index, (name, place) in enumerate(layout.places.items()):
            self.things[self._places[name]] = self.model.body(f"place{index}").id
            if place.kind == "drawer":
                self._add_joint(name, self._places[name], "slide", f"place{index}_drawer")
        for index, (name, stand) in enumerate(layout.stands.items()):
            self.things[thing := f"{_word(name)}_fixture"] = self.model.body(f"fixture{index}").id
            for number, joint in enumerate(stand.mechanism.joints):
                self._add_joint(name, thing, joint, f"fixture{index}_{number}")
        self.right, self.table = workcell.right, workcell.cell.table
        self.machine = Machine(
            self.job.machine.values(), self._position_of, partial(is_loaded, self)
        )
        self._at_first = self._come_to_rest()

    def _add_joint(self, name: str, thing: str, joint: str, in_model: str) -> None:
        self._joints[f"{name}/{joint}"] = f"{thing}/{joint}"
        self.parts[f"{thing}/{joint}"] = self.model.joint(in_model).id

    def _come_to_rest(self) -> dict[int, Array]:
        """The positions of the joints that do not start as the model has them."""
        model, data, layout = self.model, self.data, self._layout
        self._reset_model()
        goals = [goal for goal in layout.goals.values() if isinstance(goal, Joints)]
        starts = {self.parts[self._joints[n]]: q for g in goals for n, q in g.starts().items()}
        for joint, position in starts.items():
            self._shift(joint, position)
        bodies = [self.things[name] for name in self.movable]
        is_moved = bool(starts)
        if bodies and settle(model, data, bodies, model.body(self.base_body).id):
            is_moved = True
        for name, piece in zip(self.movable, layout.pieces, strict=True):
            is_poured = piece.tumble is not None and piece.is_poured
            if is_poured and not any(self.lies_in(name, n) for n in layout.heaps):
                why = f"the heap does not fit in the {' and the '.join(layout.heaps)}"
                raise invalid_file(self._workcell.path, f"{why}; pour fewer parts")
        joints = [*starts, *model.body_jntadr[bodies]] if is_moved else []
        return {joint: data.joint(joint).qpos.copy() for joint in joints}

    def _shift(self, joint: int, position: float) -> None:
        """A drawer takes along what lies in it."""
        self.data.joint(joint).qpos = position
        for name, place in self._layout.places.items():
            if self.parts.get(f"{self._places[name]}/slide") == joint:
                way = np.array([np.cos(place.yaw), np.sin(place.yaw)])
                for index, piece in enumerate(self._layout.pieces):
                    if place.covers(piece.position):
                        self.data.joint(f"piece{index}").qpos[:2] += position * way

    def reset(self, task: Task, state: int, placement: int, home: Sequence[float] = ()) -> None:
        if isinstance(task, WorkcellTask) and not self.job.parts:
            self._layout = self._workcell.layout(task.name, state, placement)
            rearrange(self.model, self._workcell.cell, self._layout)
            self._at_first = self._come_to_rest()
        super().reset(task, state, placement, home)
        for joint, positions in self._at_first.items():
            self.data.joint(joint).qpos = positions
        mujoco.mj_forward(self.model, self.data)
        self._first_positions = self.data.qpos.copy()
        self._starts: dict[str, Array] = {}
        self._due = self._layout.moved_after
        self._first_rotations = {name: self.rotation(name).copy() for name in self.movable}
        goals = [goal for goal in self._layout.goals.values() if isinstance(goal, Presses)]
        buttons = {name: self.things[self._places[name]] for own in goals for name in own.places()}
        self._buttons = Buttons(self.model, buttons, self.model.body(self.hand_body).id)

    def goals(self) -> list[tuple[list[str], bool]]:
        return [(self._words(judgement), bool(judgement.holds)) for judgement in self._judge()]

    def explain(self, goal: list[str]) -> tuple[str, str]:
        return next((own.cause, own.hint) for own in self._judge() if self._words(own) == goal)

    def joint_goal(self, goal: list[str]) -> tuple[str, int] | None:
        senses = (own.sense for own in self._judge() if self._words(own) == goal and own.sense)
        return next(((goal[1], sense) for sense in senses), None)

    def control_step(self) -> None:
        self._buttons.step(self.data)
        self._disturb()

    def _complete_contacts(self) -> None:
        if self.lacks_contacts:
            mujoco.mj_forward(self.model, self.data)
            self.lacks_contacts = False

    def _disturb(self) -> None:
        """Someone moves the nearest part that has a goal and is not yet within the hand's reach."""
        if self._due is None or self.data.time < self._due:
            return
        tool = self.data.site(self.tool_site).xpos - [0, 0, BASE_HEIGHT]
        unmet = [words[1] for words, holds in self.goals() if not holds and words[0] != "stays"]
        gaps = {n: np.linalg.norm(self.position(n) - tool) for n in unmet if n in self.kinds}
        if not (names := [name for name in gaps if gaps[name] > _OUT_OF_HARMS_WAY]):
            return
        name, self._due = min(names, key=gaps.__getitem__), None
        taken = [Piece(kind, self.position(other), 0) for other, kind in self.kinds.items()]
        arranger = self._workcell.arranger(self._layout.stands, np.random.default_rng(0))
        if len(spot := arranger.free_spot(self._workcell.solids[self.kinds[name]].radius, taken)):
            self.data.joint(f"piece{self.movable.index(name)}").qpos[:2] = spot[:2]

    def place_of(self, name: str) -> tuple[int, Array]:
        """A signal is nowhere."""
        return (0, np.zeros(3)) if name.startswith("@") else super().place_of(name)

    def category(self, thing: str) -> str:
        return self.kinds.get(thing, thing)

    def position(self, part: str) -> Array:
        return self.data.xpos[self.things[part]] - [0, 0, BASE_HEIGHT]

    def rotation(self, part: str) -> Array:
        return self.data.xmat[self.things[part]].reshape(3, 3)

    def solid(self, part: str) -> Solid:
        return self._workcell.solids[self.kinds[part]]

    def place(self, name: str) -> Place:
        return self._layout.places[name]

    def lies_in(self, part: str, place: str) -> bool:
        self._complete_contacts()
        own, body = self._layout.places[place], self.things[part]
        joint = self.parts.get(f"{self._places[place]}/slide")
        out = 0.0 if joint is None else self.data.joint(joint).qpos[0]
        middle = self.data.xipos[body] - [out * np.cos(own.yaw), out * np.sin(own.yaw), 0]
        if not own.covers(middle):
            return False
        corners = self._workcell.solids[self.kinds[part]].corners
        parts, holder = [self.things[n] for n in self.movable], self.things[self._places[place]]
        return rests_in(self.model, self.data, body, corners, parts, own, holder)

    def stays(self, part: str) -> bool:
        shift = np.linalg.norm((self.position(part) - self._starts[part])[:2])
        return bool(shift < _STAYS or self._is_where_it_lay(part))

    def is_in_hand(self, part: str) -> bool:
        return self._touching(part) == {self.model.body(self.hand_body).rootid[0]}

    def is_touched(self, part: str) -> bool:
        return self.model.body(self.hand_body).rootid[0] in self._touching(part)

    def _touching(self, part: str) -> set[int]:
        self._complete_contacts()
        pairs = self.model.body_rootid[self.model.geom_bodyid[self.data.contact.geom]]
        return set(pairs[(pairs == self.things[part]).any(axis=1)].ravel()) - {self.things[part]}

    def start(self, part: str) -> tuple[Array, Array]:
        return self._starts[part], self._first_rotations[part]

    @property
    def presses(self) -> Mapping[str, int]:
        return self._buttons.presses

    def travel(self, joint: str) -> tuple[float, float]:
        address = self.model.jnt_qposadr[self.parts[self._joints[joint]]]
        return self._first_positions[address], self._position_of(joint)

    def _position_of(self, joint: str) -> float:
        """A joint that is pressed against its stop goes a little past it."""
        own = self.model.joint(self.parts[self._joints[joint]])
        position = self.data.qpos[own.qposadr[0]]
        return float(np.clip(position, *own.range) if own.limited[0] else position)

    def _is_where_it_lay(self, part: str) -> bool:
        """In the drawer or on the heap where it started, either of which may have moved."""
        start = self._layout.pieces[self.movable.index(part)].position
        return any(
            place.covers(start, 0.02) and self.lies_in(part, name)
            for name, place in self._layout.places.items()
            if place.kind == "drawer" or name in self._layout.heaps
        )

    def _judge(self) -> list[Judgement]:
        """A part that has no goal must stay where it is."""
        self._starts = self._starts or {name: self.position(name) for name in self.movable}
        goals, places = self._layout.goals.values(), self._layout.places
        judgements = [own for goal in goals for own in goal.judge(self)]
        named = {own.part for own in judgements}
        if len(goals) > 1 and any(isinstance(goal, Seated) for goal in goals):
            # It may choose other parts than another goal does, and the list must keep its length.
            judgements += [Judgement("stays", name, True) for name in self.movable if name in named]
        for name in set(self.movable) - named:
            cleared = (places[place] for goal in goals for place in goal.cleared())
            holds = self.stays(name) or any(p.covers(self._starts[name]) for p in cleared)
            aimed_at = (place for goal in goals for place in goal.places())
            is_mistaken = not holds and any(self.lies_in(name, place) for place in aimed_at)
            judgements.append(Judgement("stays", name, holds, cause="wrong_object" * is_mistaken))
        return sorted(judgements, key=lambda j: -1 if j.in_sequence else self.movable.index(j.part))

    def _words(self, judgement: Judgement) -> list[str]:
        part = self._joints[judgement.part] if judgement.sense else judgement.part
        place = [self._places[judgement.place]] if judgement.place else []
        return [judgement.predicate, part, *place]


def _word(name: str) -> str:
    return plain(name).replace(" ", "_")
