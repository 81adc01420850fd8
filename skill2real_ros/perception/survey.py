"""What the robot would make of some frames, with no robot: the work of `see`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Self

import numpy as np

from skill2real_ros.config import Cell
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.hull import Hull, PlacedHull
from skill2real_ros.core.types import Detection, Grasp
from skill2real_ros.perception.grasping import Hand, propose_grasps
from skill2real_ros.perception.instances import Instance
from skill2real_ros.perception.measurement import bounding_box
from skill2real_ros.perception.observer import Observer
from skill2real_ros.perception.recognition.catalogue import Catalogue, load_catalogue
from skill2real_ros.perception.recognition.recognizer import Recognizer
from skill2real_ros.perception.registration.places import Places
from skill2real_ros.perception.saved_frame import read_frame
from skill2real_ros.perception.scene import Scene
from skill2real_ros.perception.sealing import propose_seals
from skill2real_ros.perception.work_surface import WorkSurface, find_work_surface

USUAL_JAWS = 0.085  # metres
_AT_THE_EDGE = 0.015
_RIM = 0.025  # what is lower, at the surface's edge, is that edge
_OVERHANG = 0.23
_LONGEST = 0.5  # of a thing that mostly reaches beyond what is seen of the surface


@dataclass(frozen=True, eq=False)
class Survey:
    scene: Scene
    detections: list[Detection]  # the label of each is its place in this list, from 1

    @classmethod
    def of(cls, scene: Scene, recognizer: Recognizer) -> Self:
        """What fills the most pixels comes first."""
        found = scene.detections(recognizer)
        return cls(scene, sorted(found, key=lambda one: -len(scene.regions[one.region].colors)))

    @property
    def instances(self) -> list[Instance]:
        return [self.scene.things[detection.region] for detection in self.detections]

    def labels(self, camera: str) -> Array:
        """For each pixel of a camera's frame, the label of what it shows, or 0."""
        labels = np.zeros(self.scene.frames[camera].depth.shape, np.uint16)
        for label, thing in enumerate(self.instances, 1):
            labels.flat[thing.cluster.pixels[camera]] = label
        return labels

    def grasps(self, detection: Detection, hand: Hand, cup: float = 0.0) -> list[Grasp]:
        """Those that clear everything else, the roomiest first. `cup` is a diameter, if any."""
        thing, region = self.scene.things[detection.region], self.scene.regions[detection.region]
        if thing.placed and thing.placed.shape.spec.fixed:
            return []
        if cup:
            seals = propose_seals(region.points, self.scene.obstacles(region), hand, cup)
            return [seal for seal in seals if seal.clearance > 0]
        found = propose_grasps(region.points, self.scene.obstacles(region), region.surface, hand)
        clear = [grasp for grasp in found if grasp.clearance > 0]
        return sorted(clear, key=lambda grasp: (-round(grasp.clearance, 2), round(grasp.width, 2)))


def survey_folder(folder: Path, catalogue: Catalogue | None = None) -> Survey:
    """Of one saved frame, whose camera is called `saved`."""
    saved = read_frame(folder)
    return survey_frame(saved.frame, saved.posed, catalogue)


def survey_frame(
    frame: Frame, posed: bool, catalogue: Catalogue | None = None, camera: str = "saved"
) -> Survey:
    """With no cell to say where to look, it is of what stands on the surface in the middle."""
    surface = find_work_surface(frame, posed)
    observer = Observer(surface.workspace, catalogue or load_catalogue("empty"), Places({}))
    scene = observer.look({camera: replace(frame, base_from_camera=surface.base_from_camera)})
    for handle in [h for h, thing in scene.things.items() if not _stands_on(surface, thing)]:
        del scene.things[handle]  # it stays an obstacle
    return Survey.of(scene, observer.recognizer)


def survey_cell(
    frames: Mapping[str, Frame], cell: Cell, catalogue: Catalogue, robot: Sequence[PlacedHull]
) -> Survey:
    observer = Observer(cell.workspace, catalogue, Places(cell.places))
    return Survey.of(observer.look(frames, robot), observer.recognizer)


def plain_hand(max_width: float, base_frame: str) -> Hand:
    """Two straight fingers under a palm, for when the robot's own shape is not at hand."""

    def box(*spans: tuple[float, float]) -> PlacedHull:
        return Hull(np.array(list(product(*spans)))), np.eye(4)

    def hulls(width: float) -> list[PlacedHull]:
        inner, outer, palm = width / 2, width / 2 + 0.01, max_width / 2 + 0.02
        fingers = [box((-0.01, 0.01), (s * inner, s * outer), (-0.05, 0.01)) for s in (1, -1)]
        return [*fingers, box((-0.03, 0.03), (-palm, palm), (-0.12, -0.05))]

    return Hand(base_frame, max_width, hulls, np.array([0.0, 1.0, 0.0]))


def plain_cup(diameter: float, base_frame: str) -> Hand:
    """The same for a suction cup: a stem as wide as it is."""
    across = (-diameter / 2, diameter / 2)
    stem = Hull(np.array(list(product(across, across, (-0.12, 0.0))))), np.eye(4)
    return Hand(base_frame, 0.0, lambda _: [stem], np.array([0.0, 1.0, 0.0]))


def _stands_on(surface: WorkSurface, thing: Instance) -> bool:
    """Nothing is seen of the surface under and behind a thing at its edge."""
    points = thing.cluster.points[:: len(thing.cluster.points) // 200 + 1]
    beyond = surface.beyond(points)
    if (beyond < -_AT_THE_EDGE).mean() > 0.5:
        return True
    is_cut = points[:, 2].max() > surface.workspace.high[2] - 0.02 or beyond.max() > _OVERHANG
    is_large = np.ptp(points, axis=0).max() > _LONGEST
    is_rim = points[:, 2].max() < surface.height + _RIM
    is_wall = bounding_box(points).width < _AT_THE_EDGE / 3
    return bool(beyond.min() < _AT_THE_EDGE) and not (is_cut or is_large or is_wall or is_rim)
