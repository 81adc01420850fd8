"""Rebuild catalogues/libero from renders of LIBERO-90's training states.

Crops come from the robot's own segmentation. The simulator's true positions label them.
Run teach_libero_shapes.py afterwards.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from rich.progress import track
from scipy.spatial import KDTree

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
from skill2real_ros.sim.simulator import Simulator
from skill2real_ros.sim.tasks import load_task, suite_size

STATES = range(6)
MOST_CROPS = 30
SOURCE = (
    "Renders of LIBERO-90 (Liu et al. 2023, MIT licence), states 0-5, labelled by the simulator"
)
# Where LIBERO's category is not what its instructions say: the name, then synonyms.
NAMES = {
    "akita_black_bowl": ["black bowl", "bowl"],
    "black_book": ["black book", "book"],
    "chefmate8_frypan": ["frying pan", "pan"],
    "cream_cheese": ["cream cheese", "cream cheese box"],
    "desk_caddy": ["caddy", "desk caddy"],
    "flat_stove": ["stove"],
    "new_salad_dressing": ["salad dressing"],
    "porcelain_mug": ["white mug", "mug"],
    "red_coffee_mug": ["red mug", "mug"],
    "white_bowl": ["white bowl", "bowl"],
    "white_cabinet": ["white cabinet", "cabinet"],
    "white_yellow_mug": ["yellow and white mug", "mug"],
    "wooden_cabinet": ["wooden cabinet", "cabinet"],
    "wooden_tray": ["tray", "wooden tray"],
    "wooden_two_layer_shelf": ["shelf", "cabinet shelf", "cabinet"],
    "yellow_book": ["yellow book", "book"],
}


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


def most_varied(crops: list[Array]) -> list[Array]:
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
    body = Body(urdf, Kinematics(urdf, cell))
    crops, sizes = defaultdict(list), defaultdict(list)
    for task in track({task.layout: task for task in tasks}.values(), "Looking"):
        for state in STATES:
            simulator.reset(task.scene, state)
            reading = simulator.read()
            frames = {camera: simulator.capture(camera) for camera in cell.cameras}
            robot = body.hulls(reading.joints, reading.jaw_width)
            cloud = segment(frames, cell.workspace, robot)
            clusters = list(map(cloud.cluster, cloud.groups(np.arange(len(cloud.points)))))
            for category, cluster in labelled(simulator, clusters):
                crops[category] += crops_of(cluster, frames)
                sizes[category].append(size_of(bounding_box(cluster.points, cloud.surface)))

    items, kept = {}, {}
    for category in track(sorted(crops), "Choosing views"):
        name, *synonyms = NAMES.get(category, [category.replace("_", " ")])
        size = np.median(sizes[category], axis=0).round(3).tolist()
        items[name] = Item(crops=f"{name.replace(' ', '_')}.webp", size=size, synonyms=synonyms)
        kept[name] = most_varied(crops[category])
    save_catalogue(share_dir() / "catalogues" / "libero", SOURCE, items, kept)


if __name__ == "__main__":
    main()
