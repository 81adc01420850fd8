"""Crops from the robot's own segmentation, labelled by the simulator's true positions."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np
from rich.progress import track
from scipy.spatial import KDTree

from skill2real_ros.config import Cell
from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import share_dir
from skill2real_ros.core.geometry import transform
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.perception.measurement import bounding_box
from skill2real_ros.perception.recognition.catalogue import Item, save_catalogue
from skill2real_ros.perception.recognition.recognizer import crops_of, describe, size_of
from skill2real_ros.perception.segmentation import Cluster, by_convexity, segment
from skill2real_ros.sim.simulator import Simulator


class Lessons:
    def __init__(self) -> None:
        self._crops: dict[str, list[Array]] = defaultdict(list)
        self._sizes: dict[str, list[tuple[float, ...]]] = defaultdict(list)
        self._bodies: dict[str, Body] = {}

    def look(self, simulator: Simulator, cell: Cell, measure: bool, stacked: bool = False) -> None:
        """`measure` if things stand as they should be sized, and `stacked` if some touch."""
        robot = []
        for arm, own in zip(simulator.arms, cell.arms, strict=True):
            if (key := own.model_dump_json()) not in self._bodies:
                self._bodies[key] = Body(Kinematics(arm.description(), own))
            robot += self._bodies[key].hulls(arm.read().joints, arm.read().jaw_width)
        frames = {camera: simulator.capture(camera) for camera in cell.cameras}
        cloud = segment(frames, cell.workspace, robot)
        groups = cloud.groups(np.arange(len(cloud.points)))
        if stacked:
            groups = [own for group in groups for own in by_convexity(cloud, group)]
        clusters = list(map(cloud.cluster, groups))
        for category, cluster in labelled(simulator, clusters):
            self._crops[category] += crops_of(cluster, frames)
            if measure:
                self._sizes[category].append(size_of(bounding_box(cluster.points, cloud.surface)))

    def save(
        self, catalogue: str, source: str, names_of: Callable[[str], list[str]], most: int
    ) -> None:
        items, kept = {}, {}
        for category in track(sorted(self._crops), "Choosing views"):
            name, *synonyms = names_of(category)
            size = np.median(self._sizes[category], axis=0).round(3).tolist()
            items[name] = Item(crops=f"{name.replace(' ', '_')}.webp", size=size, synonyms=synonyms)
            kept[name] = most_varied(self._crops[category], most)
        save_catalogue(share_dir() / "catalogues" / catalogue, source, items, kept)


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


def most_varied(crops: list[Array], most: int) -> list[Array]:
    crops = crops[:: len(crops) // 250 + 1]
    descriptors = describe(crops)
    likeness = descriptors @ descriptors.T
    chosen = [int(likeness.sum(axis=0).argmax())]
    while len(chosen) < min(most, len(crops)):
        chosen.append(int(likeness[chosen].max(axis=0).argmin()))
    return [crops[index] for index in chosen]
