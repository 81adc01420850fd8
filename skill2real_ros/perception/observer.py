"""The steps of one look, from frames to a scene. It needs no arm, so saved frames take them too."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import count

import numpy as np

from skill2real_ros.config import Bounds
from skill2real_ros.core.driver import Frame
from skill2real_ros.core.hull import PlacedHull
from skill2real_ros.perception.instances import InstanceFinder
from skill2real_ros.perception.preprocessing import Preprocessor
from skill2real_ros.perception.recognition.catalogue import Catalogue
from skill2real_ros.perception.recognition.recognizer import Recognizer, crops_of
from skill2real_ros.perception.registration.places import Places
from skill2real_ros.perception.scene import Scene
from skill2real_ros.perception.segmentation import Segmenter, by_convexity, segment
from skill2real_ros.perception.stacks import top_layer, unstacked


class Observer:
    def __init__(
        self,
        workspace: Bounds,
        catalogue: Catalogue,
        places: Places,
        segmenter: Segmenter = by_convexity,
    ) -> None:
        self._segmenter = segmenter
        self._workspace, self._catalogue, self._places = workspace, catalogue, places
        self._preprocessor = Preprocessor(workspace)
        self._handles = count(1)

    @cached_property
    def recognizer(self) -> Recognizer:
        return Recognizer(self._catalogue)

    def knowing(self, catalogue: Catalogue, places: Places) -> "Observer":
        """Its successor, ready to look, which gives out no handle a second time."""
        other = Observer(self._workspace, catalogue, places, self._segmenter)
        other._handles, other.recognizer = self._handles, Recognizer(catalogue)
        return other

    def look(
        self,
        frames: Mapping[str, Frame],
        robot: Sequence[PlacedHull] = (),
        time: float = 0.0,
        earlier: Scene | None = None,
    ) -> Scene:
        """What lies in the hulls of `robot` is no thing."""
        if not earlier:
            self._preprocessor = Preprocessor(self._workspace)
        frames = self._preprocessor.correct(frames)
        cloud = segment(frames, self._workspace, robot, earlier.surface if earlier else None)
        if not earlier and self.recognizer.reads_crops:
            groups = cloud.groups(np.flatnonzero(~cloud.flat))
            groups = [g for g in groups if not self._places.cover(cloud.points[g].mean(axis=0))]
            crops = [crops_of(cloud.cluster(group), frames) for group in groups]
            frames = self._preprocessor.relit(frames, self.recognizer.exposure(crops))
        self.recognizer.noisy = self._preprocessor.noisy
        finder = InstanceFinder(
            cloud, frames, self._catalogue.shapes, self.recognizer, self._segmenter
        )
        things = finder.things(
            list(earlier.things.values()) if earlier else [],
            earlier.tracks() if earlier else [],
            self._places.expected(cloud.surface),
            self._places.machinery,
        )
        things = [own for t in things for own in unstacked(t, frames, self.recognizer.parts)]
        seats = [seat for thing in things if thing.placed for seat in thing.placed.seats(())]
        things = [top_layer(thing, frames, self.recognizer.parts, seats) for thing in things]
        known = earlier.recognised if earlier else []
        return Scene(time, frames, cloud.surface, things, self._handles, known)
