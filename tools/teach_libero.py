"""Rebuild catalogues/libero from renders of LIBERO-90's training scenes.

Each is seen in some stored states, and with its things shuffled, turned and toppled.
Run teach_libero_shapes.py afterwards.
"""

from random import Random

import numpy as np
from lessons import Lessons
from rich.progress import track
from scipy.spatial.transform import Rotation

from skill2real_ros.config import load_cell
from skill2real_ros.suites.libero.practice.layout import shuffled
from skill2real_ros.suites.libero.practice.names import names_of
from skill2real_ros.suites.libero.practice.stock import Stock, stock_of
from skill2real_ros.suites.registry import find_suite, load_task
from skill2real_ros.suites.simulator import SuiteSimulator

STATES = range(2)
SHUFFLES = 12
MOST_CROPS = 45
SOURCE = (
    "Renders of LIBERO-90 (Liu et al. 2023, MIT licence), states 0-1 and shuffled, "
    "labelled by the simulator"
)


def shuffle(simulator: SuiteSimulator, stock: Stock, random: Random) -> None:
    scene = simulator.scene
    model, data = scene.model, scene.data
    layout = next(filter(None, (shuffled(stock, random) for _ in range(5000))))
    for joint in scene.parts.values():
        position = random.uniform(*model.jnt_range[joint])
        data.qpos[model.jnt_qposadr[joint]] = position * (random.random() < 0.4)
    for name, stand in layout.items():
        body, size = scene.things[name], stand.item.size
        turn = Rotation.from_euler("z", random.uniform(0, 2 * np.pi) * (random.random() < 0.6))
        position, quaternion = model.body_pos[body], model.body_quat[body]
        if name in scene.movable:
            pose = data.qpos[model.jnt_qposadr[model.body_jntadr[body]] :]
            position, quaternion = pose[:3], pose[3:7]
            if size[2] > stand.item.outline[1] and random.random() < 0.2:
                turn = turn * Rotation.from_euler(random.choice("xy"), np.pi / 2)
                position[2] += 0.05
        position[:2] = scene.table_origin[:2] + stand.spot
        now = Rotation.from_quat(quaternion, scalar_first=True)
        quaternion[:] = (turn * now).as_quat(scalar_first=True)
    simulator.wait(1.0)


def main() -> None:
    cell = load_cell()
    tasks = [load_task(f"libero_90:{index}") for index in range(find_suite("libero_90").size())]
    simulator = SuiteSimulator(cell.profile, tasks[0].scene)
    lessons, random = Lessons(), Random(0)
    for task in track({task.layout: task for task in tasks}.values(), "Looking"):
        for look in range(len(STATES) + SHUFFLES):
            simulator.reset(task.scene, STATES[look % len(STATES)])
            if look >= len(STATES):
                shuffle(simulator, stock_of(task), random)
            lessons.look(simulator, cell, measure=look < len(STATES))
    lessons.save("libero", SOURCE, names_of, MOST_CROPS)


if __name__ == "__main__":
    main()
