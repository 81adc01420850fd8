"""The adapter over LIBERO's environments."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import invalid_file
from skill2real_ros.sim.robots.model import RobotModel
from skill2real_ros.sim.robots.panda import PANDA
from skill2real_ros.sim.robots.stock import StockRobot, building, physics_of, require_stock
from skill2real_ros.sim.scene import SimScene, Task

_PANDA_JOINTS = 9
_PLACEMENT_TRIES = 20
_RISE, _MOST_RISES = 0.004, 15  # metres


class LiberoTask(Task):
    training_states = range(20)
    validation_states = range(20, 30)

    @property
    def bddl(self) -> str:
        return self.definition

    def build(self, robots: Sequence[RobotModel], state: int, placement: int) -> "LiberoScene":
        return LiberoScene(self, *require_stock(robots, self.scene))


class LiberoScene(SimScene):
    """One compiled scene. It serves every task with the same layout."""

    def __init__(self, task: Task, robot: StockRobot = PANDA) -> None:
        self._robot = robot
        with building([robot]), _task_file(task) as path:
            from libero.libero.envs.env_wrapper import ControlEnv

            wrapper = ControlEnv(
                path,
                robots=[robot.libero_name],
                use_camera_obs=False,
                has_offscreen_renderer=False,
                hard_reset=False,
                ignore_done=True,
            )
        self._env = wrapper.env
        super().__init__(physics_of(self._env, [robot]))
        self.things = dict(self._env.obj_body_id)
        self.movable = list(self._env.objects_dict)
        roots = {body: name for name, body in self.things.items()}
        self.parts = {
            f"{roots[root]}/{self.model.joint(joint).name}": joint
            for joint, root in enumerate(self.model.body_rootid[self.model.jnt_bodyid])
            if root in roots and self.model.jnt_type[joint] != mujoco.mjtJoint.mjJNT_FREE
        }
        self.table_origin = np.array(self._env.workspace_offset, float)  # of its regions
        self._goal: list[list[str]] = []

    def reset(self, task: Task, state: int, placement: int, home: Sequence[float] = ()) -> None:
        """Fixtures are not in the stored states, so: seed, reset, and only then set the state."""
        from libero.libero.envs.bddl_utils import robosuite_parse_problem
        from robosuite.utils.errors import RandomizationError

        with _task_file(task) as path:
            self._goal = robosuite_parse_problem(path)["goal_state"]
        self._env.parsed_problem["goal_state"] = self._goal

        np.random.seed([state, placement])  # LIBERO's samplers draw from the global generator
        # They put things on a fixture as if it stood at the origin, as it does in a new model.
        fixtures = [body for name, body in self.things.items() if name not in self.movable]
        self.model.body_pos[fixtures], self.model.body_quat[fixtures] = 0, (1, 0, 0, 0)
        for _ in range(_PLACEMENT_TRIES):
            try:
                self._env.reset()
                break
            except RandomizationError:
                continue
        else:
            raise invalid_file(task.path, "its objects do not fit in their regions")

        if task.states is not None:
            self._restore(task, task.states[state], placement)
        if not self._robot.is_native:
            self.data.qpos[: len(home)] = home
        mujoco.mj_forward(self.model, self.data)
        if task.states is None or placement:
            self._raise_what_is_sunk()
            self._seat_contents()
        try:
            self.goals()
        except KeyError as error:
            raise invalid_file(task.path, f"its goal names {error}, which is unknown") from None

    def _restore(self, task: Task, stored: Array, placement: int) -> None:
        """A stored state is time, positions and velocities; the Panda's come first in both."""
        arm = len(self.arms[0].joints)
        own = arm + len(self._robot.fingers)
        size = self.model.nq - own + _PANDA_JOINTS
        if len(stored) != 1 + size + self.model.nv - own + _PANDA_JOINTS:
            raise invalid_file(task.path, "its stored states are for another scene")
        if self._robot.is_native and placement:
            self.data.qpos[:arm] = stored[1:][:arm]
        elif self._robot.is_native:
            self._env.sim.set_state_from_flattened(stored)
        elif not placement:
            self.data.qpos[own:] = stored[1 + _PANDA_JOINTS : 1 + size]

    def _raise_what_is_sunk(self) -> None:
        """LIBERO's samplers start some things inside the table, which can fling them away."""
        model, data, things = self.model, self.data, set(self.things.values())
        for _ in range(_MOST_RISES):
            pairs = model.body_rootid[model.geom_bodyid[data.contact.geom]]
            deep = [set(pair) for pair in pairs[data.contact.dist < 0] if set(pair) - things]
            sunk = [
                b for b in map(self.things.get, self.movable) if any(b in pair for pair in deep)
            ]
            if not sunk:
                return
            data.qpos[model.jnt_qposadr[model.body_jntadr[sunk]] + 2] += _RISE
            mujoco.mj_forward(model, data)

    def _seat_contents(self) -> None:
        """LIBERO drops a container with what starts in it, and the landing can throw that out."""
        for relation, thing, *region in self._env.parsed_problem["initial_state"]:
            if relation == "in" and thing in self.movable:
                holder = self._env.parsed_problem["regions"][region[0]]["target"]
                for name in (name for name in (holder, thing) if name in self.movable):
                    self._seat(self.things[name])

    def _seat(self, body: int) -> None:
        """Lower it until it meets something, and raise it clear of that."""
        model, data = self.model, self.data
        for step in (-_RISE, _RISE):
            for _ in range(2 * _MOST_RISES):
                deep = data.contact.geom[data.contact.dist < 0]
                if (body in model.body_rootid[model.geom_bodyid[deep]]) == (step < 0):
                    break
                data.qpos[model.jnt_qposadr[model.body_jntadr[body]] + 2] += step
                mujoco.mj_forward(model, data)

    def goals(self) -> list[tuple[list[str], bool]]:
        return [(goal, bool(self._env._eval_predicate(goal))) for goal in self._goal]

    def success(self) -> bool:
        return bool(self._env._check_success())

    def update_visuals(self) -> None:
        self._env._post_process()

    def names(self) -> list[str]:
        parts = [self.model.joint(joint).name for joint in self.parts.values()]
        names = {*self.things, *parts, *self._env.object_sites_dict}
        return sorted(name for name in names if name.rstrip("_0123456789").count("_"))

    def part_of(self, name: str) -> str:
        """The part that a goal's argument names: a drawer's region, or a thing with one joint."""
        site = self._env.object_sites_dict.get(name)
        joints = (site or self._env.get_object(name)).joints or ()
        return next((p for p, j in self.parts.items() if self.model.joint(j).name in joints), "")

    def joint_goal(self, goal: list[str]) -> tuple[str, int] | None:
        if len(goal) > 2 or not (part := self.part_of(goal[1])):
            return None
        joint = self.parts[part]
        address = self.model.jnt_qposadr[joint]
        now, self.data.qpos[address] = self.data.qpos[address], self.model.jnt_range[joint, 1]
        at_upper_end = self._env._eval_predicate(goal)
        self.data.qpos[address] = now
        return part, 1 if at_upper_end else -1

    def category(self, thing: str) -> str:
        return self._env.get_object(thing).category_name


@contextmanager
def _task_file(task: Task) -> Iterator[Any]:
    """LIBERO reads tasks only from files, and blames none when it fails."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "task.bddl")
        path.write_text(task.definition)
        try:
            yield str(path)
        except Exception as error:
            raise invalid_file(task.path, f"LIBERO cannot build this task: {error!r}") from error
