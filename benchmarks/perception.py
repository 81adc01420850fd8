"""Perception against the simulator's truth: at every look of whole tasks, and of turned fixtures.

A thing is found if a detection has its name and lies within 3 cm of its middle, seen from above.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from common import SMOKE, kept, save

from skill2real_ros.api import Detection, Motion
from skill2real_ros.config import Cell, load_cell
from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import inverse, to_array, transform
from skill2real_ros.evaluation.episode import Episode, Job, act_directly
from skill2real_ros.evaluation.stage import Stage
from skill2real_ros.memory.store import load_memory
from skill2real_ros.perception.scene import Scene
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.suites.libero.practice.names import names_of
from skill2real_ros.suites.libero.practice.stock import corners_of
from skill2real_ros.suites.simulator import SuiteSimulator

import mujoco  # isort: skip  (after our simulator, which chooses how it renders)

FIRST_TASK = 0 if SMOKE else 900_000
NEAR = 0.03
DRAWN = np.array([0, 1, 1, 0, 0, 0], np.uint8)  # the groups of shapes that cameras see
# A scene for each kind of fixture.
TURNED = {7: "wooden_cabinet_1", 24: "white_cabinet_1", 35: "microwave_1", 18: "flat_stove_1"}
TURNED |= {86: "wooden_two_layer_shelf_1", 73: "desk_caddy_1", 27: "wine_rack_1"}


class Examined(DrivenRobot):
    """Every look is marked. It takes one more whenever it has lifted something."""

    def __init__(self, simulator: SuiteSimulator, cell: Cell, verbose: bool) -> None:
        super().__init__(simulator, cell)
        self.simulator, self.verbose, self.episode = simulator, verbose, ""
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)
        self.errors: dict[str, list[float]] = defaultdict(list)
        self._marked: Scene | None = None
        self._squeezes = 0

    def objects(self, name: str = "") -> list[Detection]:
        found = super().objects()
        if (scene := self.vision.current()) and scene is not self._marked:
            self._marked = scene
            self._mark(scene, found)
        return super().objects(name)

    def grip(self, width: float, arm: str = "") -> Motion:
        motion = super().grip(width, arm)
        self._squeezes = self._squeezes + 1 if motion.outcome == "contact" else 0
        if self._squeezes == 2:
            self.objects()
        return motion

    def _mark(self, scene: Scene, found: Sequence[Detection]) -> None:
        truth, spare = self.simulator.scene, [thing for thing in found if thing.name]
        names = {thing: names_of(truth.category(thing))[0] for thing in truth.things}
        for thing, name in names.items():
            corners = corners_of(truth, thing) + truth.data.xpos[truth.things[thing]]
            corners = transform(self.simulator.base_from_world, corners.reshape(-1, 3))
            middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
            gaps = {d: np.linalg.norm((to_array(d.box.center) - middle)[:2]) for d in spare}
            match = min((d for d in gaps if d.name == name), key=gaps.__getitem__, default=None)
            # The smallest box around an open door or a long handle may lie another way.
            slack = max(NEAR, 0.2 * np.ptp(corners, axis=0).max())
            is_found = match is not None and gaps[match] < slack
            conditions = list(self._conditions(scene, thing, list(names.values()).count(name)))
            for condition in conditions:
                self.counts[condition].update(things=1, found=int(is_found))
            if match and is_found:
                spare.remove(match)
                if thing not in truth.movable:
                    self._mark_parts(scene, thing, match)
            elif self.verbose and "out of sight" not in conditions:
                near = [(d.name, round(d.score, 2)) for d in found if apart(d, middle) < 0.08]
                print(self.episode, round(scene.time % 1000), "missed", thing, conditions, near)
        self.counts["named"].update(detections=sum(bool(d.name) for d in found), wrong=len(spare))
        if self.verbose and spare:
            print(self.episode, "wrong", [(d.name, round(d.score, 2)) for d in spare])

    def _mark_parts(self, scene: Scene, thing: str, found: Detection) -> None:
        truth, placed = self.simulator.scene, scene.things[found.region].placed
        if not placed:
            self.errors["fixture"].append(1.0)
            return
        body = truth.data.body(truth.things[thing])
        origin = transform(self.simulator.base_from_world, body.xpos)
        turn = placed.yaw - np.arctan2(body.xmat[3], body.xmat[0])
        shift = np.linalg.norm((placed.origin - origin)[:2])
        self.errors["fixture"].append(shift + 0.2 * abs(np.sin(turn / 2)))  # at 10 cm from it
        joints = [joint for part, joint in truth.parts.items() if part.startswith(f"{thing}/")]
        for joint, (link, position) in zip(joints, placed.positions.items(), strict=True):
            true = abs(truth.data.qpos[truth.model.jnt_qposadr[joint]])
            lever = {"door": 0.25, "knob": 0.045}.get(link, 1.0)
            self.errors[link if lever < 1 else "drawer"].append(abs(position - true) * lever)

    def _conditions(self, scene: Scene, thing: str, alike: int) -> Iterator[str]:
        truth = self.simulator.scene
        model, data, root = truth.model, truth.data, truth.things[thing]
        touched = {
            b for a, b in model.body_rootid[model.geom_bodyid[data.contact.geom]] if a == root
        } | {a for a, b in model.body_rootid[model.geom_bodyid[data.contact.geom]] if b == root}
        shares = [self._share_seen(scene, camera, thing) for camera in scene.frames]
        if self._squeezes and model.body_rootid[model.body(truth.hand_body).id] in touched:
            yield "held"
            return
        if max(shares) < 0.1:
            yield "out of sight"
            return
        yield "in sight"
        if touched & set(truth.things.values()) - {root} and thing in truth.movable:
            yield "on, in or against another"
        if shares[0] < 0.7:
            yield "partly hidden or cut off"
        if alike > 1:
            yield "one of identical things"

    def _share_seen(self, scene: Scene, camera: str, thing: str) -> float:
        """Of rays to some of its collision shapes, those in the image that meet nothing else."""
        truth, frame = self.simulator.scene, scene.frames[camera]
        model, data, root = truth.model, truth.data, truth.things[thing]
        own = (model.body_rootid[model.geom_bodyid] == root) & (model.geom_group == 0)
        corners = corners_of(truth, thing).reshape(-1, 3) * 0.8 + data.xpos[root]
        targets = np.vstack([data.geom_xpos[own], corners])
        targets = targets[np.random.default_rng(0).permutation(len(targets))[:16]]
        world_from_camera = inverse(self.simulator.base_from_world) @ frame.base_from_camera
        x, y, z = frame.intrinsics @ transform(inverse(world_from_camera), targets).T
        rows, columns = frame.depth.shape
        in_image = (z > 0) & (x > 0) & (x < columns * z) & (y > 0) & (y < rows * z)
        eye, hit, seen = world_from_camera[:3, 3], np.zeros(1, np.int32), 0
        for target in targets[in_image]:
            share = mujoco.mj_ray(model, data, eye, target - eye, DRAWN, 1, -1, hit)
            seen += not 0 < share < 1 or model.body_rootid[model.geom_bodyid[hit[0]]] == root
        return seen / len(targets)

    def tallied(self) -> dict[str, Any]:
        """Since the last call."""
        marks = {"counts": self.counts, "errors": self.errors}
        self.counts, self.errors = defaultdict(Counter), defaultdict(list)
        return marks


def figures(marks: Sequence[dict[str, Any]]) -> dict[str, Any]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    errors: dict[str, list[float]] = defaultdict(list)
    for own in marks:
        for condition, count in own["counts"].items():
            counts[condition].update(count)
        for part, metres in own["errors"].items():
            errors[part] += metres
    millimetres = {
        part: {"count": len(own)}
        | dict(zip(("median", "p95"), (np.percentile(own, [50, 95]) * 1000).round(2), strict=True))
        for part, own in errors.items()
    }
    return {"counts": counts, "errors_mm": millimetres}


def apart(detection: Detection, point: Array) -> float:
    return float(np.linalg.norm((to_array(detection.box.center) - point)[:2]))


def turn_fixtures(robot: Examined, turns: int, seed: int) -> dict[str, Any]:
    """Each stands alone at the side of the table, with its joints anywhere in their travel."""
    simulator, random = robot.simulator, np.random.default_rng(seed)
    for task, thing in list(TURNED.items())[: 1 if SMOKE else None]:
        for yaw in (np.arange(turns) + random.random()) * 2 * np.pi / turns:
            simulator.reset(f"libero_90:{task}", 0)
            scene = simulator.scene
            body, whole = scene.things[thing], scene.things
            scene.model.body_quat[body] = np.cos(yaw / 2), 0, 0, np.sin(yaw / 2)
            spot = [random.uniform(0.55, 0.65), random.choice([-1, 1]) * 0.2, 0]
            scene.model.body_pos[body, :2] = transform(inverse(simulator.base_from_world), spot)[:2]
            for other in set(whole) - {thing}:
                scene.model.body_pos[whole[other], 1] = 5
                if other in scene.movable:
                    address = scene.model.jnt_qposadr[scene.model.body_jntadr[whole[other]]]
                    scene.data.qpos[address + 1] = 5
            if joints := [j for part, j in scene.parts.items() if part.startswith(thing)]:
                joint = random.choice(joints)
                position = random.uniform(*scene.model.jnt_range[joint])
                scene.data.qpos[scene.model.jnt_qposadr[joint]] = position
            mujoco.mj_forward(scene.model, scene.data)
            robot.episode, scene.things = f"{thing} at {yaw:.1f}", {thing: body}
            robot.objects()
            scene.things = whole
    return robot.tallied()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=40, help="How many practice tasks")
    parser.add_argument("--turns", type=int, default=8, help="Of each fixture")
    parser.add_argument("--memory", default="default")
    parser.add_argument("--misses", action="store_true", help="List them, and save nothing")
    arguments = parser.parse_args()
    seeds, cell = range(FIRST_TASK, FIRST_TASK + (1 if SMOKE else arguments.tasks)), load_cell()
    simulator, memory = SuiteSimulator(cell.profile, "libero_90:0"), load_memory(arguments.memory)
    robot = Examined(simulator, cell, arguments.misses)
    stage = Stage(simulator, robot)

    def play(seed: int) -> dict[str, Any]:
        robot.episode = f"practice:{seed}"
        stage.play(Job(memory, Episode(robot.episode, 0)), act_directly)
        return robot.tallied()

    marks = [
        play(seed) if arguments.misses else kept((memory.sha256, seed), partial(play, seed))
        for seed in seeds
    ]
    stage.close()
    turned = turn_fixtures(robot, arguments.turns, seeds[0])
    results = {
        "tasks": len(seeds),
        "in_tasks": figures(marks),
        "turned_fixtures": figures([turned]),
    }
    if arguments.misses:
        print(results)
    else:
        save("perception", results | {"memory_sha256": memory.sha256})


if __name__ == "__main__":
    main()
