"""Records contacts, true poses and goal predicates while an episode runs."""

import math
from collections import defaultdict, deque
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import mujoco
import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import Triple, transform
from skill2real_ros.sim.evidence import ARM, HAND, WORLD, BodyState, Evidence, Goal, Moment
from skill2real_ros.sim.robots.model import Arm
from skill2real_ros.sim.scene import SimScene

PERIOD = 0.1  # seconds between moments
_KEPT_MOMENTS = 3000  # an open-ended run keeps its last five minutes
_KEY_FRAMES = 6
_SHUT = 0.005  # metres of commanded jaw width
_AFTER_GRIP = 4  # moments that the jaws take to move


class Still(NamedTuple):
    """What it takes to draw a moment again."""

    positions: Array
    opacities: Array  # of shapes, since dirt that is wiped up turns clear


class GroundTruth:
    def __init__(self, scene: SimScene, base_from_world: Array, max_force: float) -> None:
        self._scene = scene
        self._base_from_world = base_from_world
        model, data = scene.model, scene.data
        self._joints = scene.parts
        self._bodies = scene.things | {n: model.jnt_bodyid[j] for n, j in self._joints.items()}
        self._rest_up = {name: data.xmat[body, 6:].copy() for name, body in self._bodies.items()}
        self._start = data.qpos.copy()
        roots = {body: name for name, body in self._bodies.items()}
        self._bases = [model.body(arm.base).id for arm in scene.arms]
        roots |= dict.fromkeys(self._bases, ARM)
        roots |= {model.body(arm.hand).id: HAND for arm in scene.arms}
        self._owners = [WORLD]
        for body in range(1, model.nbody):
            self._owners.append(roots.get(body, self._owners[model.body_parentid[body]]))
        self._moments: deque[Moment] = deque(maxlen=_KEPT_MOMENTS)
        self._window = round(0.01 / model.opt.timestep)
        self._forces = [deque[Triple](maxlen=self._window) for _ in scene.arms]
        self._arms_touched: float | None = None
        self._peak_force = self._peak_time = 0.0
        self._max_force = max_force
        self._loads = [0.0 for _ in scene.arms]  # each arm's latest mean that could matter
        self.overload = 0.0  # the force with which a wrist has lately risen past the limit
        self.film: deque[Still] = deque(maxlen=_KEPT_MOMENTS)  # one for each moment

    def record_force(self, arm: int, force: Triple) -> None:
        """Call for each arm after each step."""
        if arm and self._arms_touched is None:
            model, data = self._scene.model, self._scene.data
            roots = np.sort(model.body_rootid[model.geom_bodyid[data.contact.geom]])
            if (roots == self._bases).all(axis=1).any():
                self._arms_touched = self._moments[-1].time
        self._forces[arm].append(force)
        before, mean = self._loads[arm], 0.0
        if math.hypot(*force) > min(self._peak_force, self._max_force):
            mean = float(np.linalg.norm(np.sum(self._forces[arm], axis=0))) / self._window
        if mean > self._peak_force:
            self._peak_force, self._peak_time = mean, self._moments[-1].time
        if mean > self._max_force and (self.overload or before <= self._max_force):
            self.overload = max(self.overload, mean)
        self._loads[arm] = mean

    def record(self, time: float, jaw_command: float, sealed_on: int | None = None) -> None:
        model, data = self._scene.model, self._scene.data
        touching: dict[str, set[str]] = defaultdict(set)
        for pair in set(map(tuple, model.geom_bodyid[data.contact.geom].tolist())):
            for this, other in (pair, pair[::-1]):
                touching[self._owners[this]].add(self._owners[other])
        pinched = {name for arm in self._scene.arms for name in self._pinched(arm)}
        pinched |= set() if sealed_on is None else {self._owners[sealed_on]}
        ids = list(self._bodies.values())
        positions = transform(self._base_from_world, data.xpos[ids]).round(4).tolist()
        upright = (data.xmat[ids, 6:] * np.reshape(list(self._rest_up.values()), (-1, 3))).sum(
            axis=1
        )
        tilts = np.arccos(upright.clip(-1, 1)).tolist()
        bodies = {
            name: BodyState(
                position=position,
                tilt=tilt,
                gripped=name in pinched,
                touching=sorted(touching[name] - {name}),
                travel=self._travel(name) if name in self._joints else 0.0,
                drive=self._drive(name) if name in self._joints and HAND in touching[name] else 0.0,
            )
            for name, position, tilt in zip(self._bodies, positions, tilts, strict=True)
        }
        met = [holds for _, holds in self._scene.goals()]
        self._moments.append(Moment(time=time, jaw_command=jaw_command, bodies=bodies, met=met))
        self.film.append(Still(data.qpos.copy(), model.geom_rgba[:, 3].copy()))

    @property
    def latest(self) -> Moment:
        return self._moments[-1]

    def evidence(self, instruction: str, seconds: float) -> Evidence:
        scene = self._scene
        return Evidence(
            instruction=instruction,
            success=scene.success(),
            seconds=seconds,
            goals=[self._goal(words, holds) for words, holds in scene.goals()],
            moments=list(self._moments),
            movable=scene.movable,
            names=scene.names(),
            peak_force=self._peak_force,
            peak_time=self._peak_time,
            arms_touched=self._arms_touched,
        )

    def key_moments(self) -> list[tuple[float, str, Still]]:
        """Time, caption and still: the start, the last moves of the jaws, and the end."""
        moments, last = list(self._moments), len(self._moments) - 1
        grips = {
            min(index + _AFTER_GRIP, last): "jaws opened" if b > a else "jaws closed"
            for index, (a, b) in enumerate(pairwise(m.jaw_command for m in moments))
            if min(a, b) < _SHUT < max(a, b)
        }
        chosen = {0: "start", **dict(list(grips.items())[2 - _KEY_FRAMES :]), last: "end"}
        return [(moments[i].time, caption, self.film[i]) for i, caption in chosen.items()]

    def _goal(self, words: list[str], holds: bool) -> Goal:
        predicate, subject, *rest = words
        cause, hint = ("", "") if holds else self._scene.explain(words)
        goal = partial(Goal, predicate=predicate, holds=holds, cause=cause, hint=hint)
        if joint := self._scene.joint_goal(words):
            return goal(subject=joint[0], sense=joint[1])
        body, place = self._scene.place_of(rest[0] if rest else subject)
        return goal(
            subject=subject,
            target=self._owners[body] if rest else "",
            place=transform(self._base_from_world, place).tolist(),
            progress=self._scene.progress(),
        )

    def _pinched(self, arm: Arm) -> set[str]:
        """What presses both fingers outward, which a thing that shut jaws run into does not."""
        model, data = self._scene.model, self._scene.data
        bodies = model.geom_bodyid[data.contact.geom]
        welded = model.body_weldid[bodies]
        pressing = []
        for name, way in arm.pads.items():
            pad = model.body(name).id
            contacts, sides = np.nonzero(welded == pad)
            normals = data.contact.frame[contacts, :3]
            outward = normals @ (data.xmat[pad].reshape(3, 3) @ way) * (2 * sides - 1)
            pressing.append({self._owners[b] for b in bodies[contacts, 1 - sides][outward > 0.3]})
        return set.intersection(*pressing) if pressing else set()

    def _travel(self, part: str) -> float:
        model, joint = self._scene.model, self._joints[part]
        address = model.jnt_qposadr[joint]
        moved = self._scene.data.qpos[address] - self._start[address]
        return moved / (np.ptp(model.jnt_range[joint]) or 1.0)

    def _drive(self, part: str) -> float:
        model, data, joint = self._scene.model, self._scene.data, self._joints[part]
        total, wrench = 0.0, np.zeros(6)
        for index, contact in enumerate(data.contact):
            owners = [self._owners[body] for body in model.geom_bodyid[contact.geom]]
            if set(owners) == {part, HAND}:
                mujoco.mj_contactForce(model, data, index, wrench)
                force = wrench[:3] @ contact.frame.reshape(3, 3) * (1 if owners[1] == part else -1)
                if model.jnt_type[joint] == mujoco.mjtJoint.mjJNT_HINGE:
                    force = np.cross(contact.pos - data.xanchor[joint], force)
                total += force @ data.xaxis[joint]
        return total
