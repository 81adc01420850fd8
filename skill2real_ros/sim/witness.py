"""Records contacts and true poses while an episode runs."""

from collections import defaultdict, deque

import numpy as np

from skill2real_ros.driver import Array
from skill2real_ros.evidence import ARM, HAND, WORLD, Evidence, Goal, Moment, ThingState
from skill2real_ros.geometry import transform
from skill2real_ros.sim.libero import LiberoScene

PERIOD = 0.1  # seconds between moments
_KEPT_MOMENTS = 3000  # an open-ended run keeps its last five minutes


class Witness:
    def __init__(self, scene: LiberoScene, base_from_world: Array) -> None:
        self._scene = scene
        self._base_from_world = base_from_world
        model = scene.model
        self._rest_up = {
            name: scene.data.xmat[body].reshape(3, 3)[2].copy()
            for name, body in scene.things.items()
        }
        roots = {body: name for name, body in scene.things.items()}
        roots |= {model.body(scene.base_body).id: ARM, model.body(scene.hand_body).id: HAND}
        self._owners = [WORLD]
        for body in range(1, model.nbody):
            self._owners.append(roots.get(body, self._owners[model.body_parentid[body]]))
        self._hand = model.body_weldid[model.body(scene.hand_body).id]
        self._moments: deque[Moment] = deque(maxlen=_KEPT_MOMENTS)
        self._forces: deque[Array] = deque(maxlen=round(0.01 / model.opt.timestep))
        self._peak_force = 0.0
        self.film: deque[Array] = deque(maxlen=_KEPT_MOMENTS)  # joint positions at each moment

    def feel(self, force: Array) -> None:
        self._forces.append(force.copy())
        if force @ force > self._peak_force**2:
            mean = np.sum(self._forces, axis=0) / (self._forces.maxlen or 1)
            self._peak_force = max(self._peak_force, float(np.linalg.norm(mean)))

    def look(self, time: float, jaw_command: float) -> None:
        model, data = self._scene.model, self._scene.data
        touching: dict[str, set[str]] = defaultdict(set)
        fingers: dict[str, set[int]] = defaultdict(set)
        for pair in set(map(tuple, model.geom_bodyid[data.contact.geom].tolist())):
            for this, other in (pair, pair[::-1]):
                touching[self._owners[this]].add(self._owners[other])
                if self._owners[other] == HAND and model.body_weldid[other] != self._hand:
                    fingers[self._owners[this]].add(model.body_weldid[other])
        things = {
            name: ThingState(
                position=transform(self._base_from_world, data.xpos[body]).round(4).tolist(),
                tilt=np.arccos(np.clip(data.xmat[body, 6:] @ self._rest_up[name], -1, 1)),
                gripped=len(fingers[name]) > 1,
                touching=sorted(touching[name] - {name}),
            )
            for name, body in self._scene.things.items()
        }
        self._moments.append(Moment(time=time, jaw_command=jaw_command, things=things))
        self.film.append(data.qpos.copy())

    def evidence(self, seconds: float) -> Evidence:
        scene = self._scene
        goals = [
            Goal(
                predicate=predicate,
                subject=scene.owner(subject),
                target=scene.owner(rest[0]) if rest else "",
                holds=holds,
            )
            for (predicate, subject, *rest), holds in scene.goals()
        ]
        return Evidence(
            success=scene.success(),
            seconds=seconds,
            goals=goals,
            moments=list(self._moments),
            peak_force=self._peak_force,
        )
