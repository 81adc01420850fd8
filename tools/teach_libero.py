"""Rebuild catalogues/libero from renders of LIBERO-90's training scenes.

Each is seen in some stored states, and with its things shuffled, turned and toppled. Crops come
from the robot's own segmentation. The simulator's true positions label them.
Run teach_libero_shapes.py afterwards.
"""

from collections import defaultdict
from collections.abc import Iterator
from random import Random

import numpy as np
from rich.progress import track
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from skill2real_ros.config import load_cell
from skill2real_ros.driver import Array
from skill2real_ros.files import share_dir
from skill2real_ros.geometry import transform
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.perception.catalogue import Item, save_catalogue
from skill2real_ros.perception.measurement import bounding_box
from skill2real_ros.perception.recognition import crops_of, describe, size_of
from skill2real_ros.perception.segmentation import Cluster, segment
from skill2real_ros.sim.practice.layout import shuffled
from skill2real_ros.sim.practice.names import names_of
from skill2real_ros.sim.practice.stock import Stock, stock_of
from skill2real_ros.sim.simulator import Simulator
from skill2real_ros.sim.tasks import load_task, suite_size

STATES = range(2)
SHUFFLES = 12
MOST_CROPS = 45
SOURCE = (
    "Renders of LIBERO-90 (Liu et al. 2023, MIT licence), states 0-1 and shuffled, "
    "labelled by the simulator"
)


def labelled(simulator: Simulator, clusters: list[Cluster]) -> Iterator[tuple[str, Cluster]]:
    """For each thing, the largest cluster that lies on it alone, with the thing's category."""
    scene = simulator.scene
    names = {body: name for name, body in scene.things.items()}
    roots = scene.model.body_rootid[scene.model.geom_bodyid]
    shapes = np.flatnonzero(np.isin(roots, list(names)) & (scene.model.geom_group == 0))
    centers = KDTree(transform(simulator.base_from_world, scene.data.geom_xpos[shapes]))
    largest = {}
    for cluster in sorted(clusters, key=lambda cluster: len(cluster.points)):
        distances, nearest = centers.query(cluster.points)
        votes = np.bincount(roots[shapes[nearest]])
        if votes.max() > 0.85 * votes.sum() and np.median(distances) < 0.12:
            largest[names[votes.argmax()]] = cluster
    for thing, cluster in largest.items():
        yield scene.category(thing), cluster


def shuffle(simulator: Simulator, stock: Stock, random: Random) -> None:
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


def most_varied(crops: list[Array]) -> list[Array]:
    crops = crops[:: len(crops) // 250 + 1]
    descriptors = describe(crops)
    likeness = descriptors @ descriptors.T
    chosen = [int(likeness.sum(axis=0).argmax())]
    while len(chosen) < min(MOST_CROPS, len(crops)):
        chosen.append(int(likeness[chosen].max(axis=0).argmin()))
    return [crops[index] for index in chosen]


def main() -> None:
    cell = load_cell()
    tasks = [load_task(f"libero_90:{index}") for index in range(suite_size("libero_90"))]
    simulator = Simulator(cell.profile, tasks[0].scene)
    urdf = simulator.description()
    body = Body(Kinematics(urdf, cell))
    crops, sizes, random = defaultdict(list), defaultdict(list), Random(0)
    for task in track({task.layout: task for task in tasks}.values(), "Looking"):
        for look in range(len(STATES) + SHUFFLES):
            simulator.reset(task.scene, STATES[look % len(STATES)])
            if look >= len(STATES):
                shuffle(simulator, stock_of(task), random)
            reading = simulator.read()
            frames = {camera: simulator.capture(camera) for camera in cell.cameras}
            robot = body.hulls(reading.joints, reading.jaw_width)
            cloud = segment(frames, cell.workspace, robot)
            clusters = list(map(cloud.cluster, cloud.groups(np.arange(len(cloud.points)))))
            for category, cluster in labelled(simulator, clusters):
                crops[category] += crops_of(cluster, frames)
                if look < len(STATES):
                    sizes[category].append(size_of(bounding_box(cluster.points, cloud.surface)))

    items, kept = {}, {}
    for category in track(sorted(crops), "Choosing views"):
        name, *synonyms = names_of(category)
        size = np.median(sizes[category], axis=0).round(3).tolist()
        items[name] = Item(crops=f"{name.replace(' ', '_')}.webp", size=size, synonyms=synonyms)
        kept[name] = most_varied(crops[category])
    save_catalogue(share_dir() / "catalogues" / "libero", SOURCE, items, kept)


if __name__ == "__main__":
    main()
