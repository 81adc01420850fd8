"""The seeing half of the robot API: looks, region handles, and the things in the hands."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from skill2real_ros.config import Cell
from skill2real_ros.core.driver import Array, Frame, Reading
from skill2real_ros.core.errors import ErrorCode, Skill2RealError, unknown_name
from skill2real_ros.core.files import invalid_file
from skill2real_ros.core.geometry import inverse, transform
from skill2real_ros.core.hull import Hull, PlacedHull
from skill2real_ros.core.names import plain
from skill2real_ros.core.phases import Stopwatch
from skill2real_ros.motion.arm import Arm
from skill2real_ros.motion.obstacles import obstacle_hulls
from skill2real_ros.perception.changes import carry_forward
from skill2real_ros.perception.observer import Observer
from skill2real_ros.perception.preprocessing import smoothed
from skill2real_ros.perception.recognition.catalogue import Catalogue, load_catalogue
from skill2real_ros.perception.recognition.recognizer import Recognizer
from skill2real_ros.perception.registration.places import Places
from skill2real_ros.perception.scene import Region, Scene, Taken, between_the_jaws
from skill2real_ros.perception.segmentation import Segmenter, by_convexity
from skill2real_ros.robot.cameras import Cameras
from skill2real_ros.robot.display import Bodies

_CURRENT = 3.0  # seconds
_USABLE = 60.0
_KEPT_LOOKS = 16
_WITHIN_REACH = 0.05  # metres from the tool's point, at which the hand may touch something
_HOLD_TOLERANCE = 0.006  # metres that the jaws may give way on a held thing


@dataclass(frozen=True)
class Held:
    thing: Taken
    hull: Hull  # in the tool's frame
    jaw_width: float
    key: object  # the same for two hands on one thing


class Vision:
    def __init__(
        self,
        arms: Sequence[Arm],
        show: Callable[[Mapping[str, Frame], Bodies], None],
        segmenter: Segmenter = by_convexity,
    ) -> None:
        self._arms = arms
        self._driver = arms[0].driver
        self._cell = cell = arms[0].cell
        self._show = show
        live = arms[0].live
        self.stopwatch = Stopwatch(time.monotonic if live else lambda: self._driver.read().time)
        self._obstacles = obstacle_hulls(cell)  # which are not things
        self.catalogue, self.places = _known(cell)
        self._observer = Observer(cell.workspace, self.catalogue, self.places, segmenter)
        self.cameras = Cameras(arms)
        self._scene: Scene | None = None
        self._regions: deque[dict[int, Region]] = deque(maxlen=_KEPT_LOOKS)
        self._held: dict[Arm, Held] = {}
        self._moved = False
        self._images: tuple[float, Mapping[str, Frame]] | None = None
        self._forgotten = 0  # times, so that a look that was under way is forgotten too
        self._looked = 0.0  # when the latest look ended, which in real time is after its images
        self._confirmed = -np.inf  # when a brief look last showed that it still stands
        self._is_confirmed = False  # and nothing has moved since
        self._lock = threading.Lock()

    @property
    def recognizer(self) -> Recognizer:
        return self._observer.recognizer

    def warm_up(self) -> Recognizer:
        """Load the model and the catalogue's descriptors now, and not in the middle of a task."""
        return self.recognizer

    def know(self, cell: Cell) -> None:
        """Another catalogue and other places. If they are refused, nothing has changed."""
        catalogue, places = _known(cell)
        observer = self._observer.knowing(catalogue, places)
        with self._lock:
            self._cell, self._observer = cell, observer
            self.catalogue, self.places = catalogue, places
            self._regions.clear()  # their names and parts may be no more
            self._scene = None

    def resolve(self, phrase: str) -> set[str]:
        """The objects and places that a name or synonym stands for."""
        if names := self.catalogue.resolve(phrase) | self.places.resolve(phrase):
            return names
        known = [*self.catalogue.items, *self.places.names]
        raise unknown_name(ErrorCode.UNKNOWN_OBJECT, "taught object", phrase, known)

    def names(self) -> list[str]:
        return self.catalogue.names(self._cell.places)

    def look(self, cameras: Sequence[str] = ()) -> Scene:
        with self._looking():
            names, forgotten = self._cell.with_cameras(cameras).cameras, self._forgotten
            if (same := self._no_older_than(0)) and self.cameras_of(same) == list(names):
                return same  # in lockstep, nothing has happened since
            earlier, robot, loads = self.usable(), [], {}
            with self._forgetting_if_miscalibrated():
                frames = self.cameras.frames(list(names), self._not_things())
            for arm in self._arms:
                reading = arm.driver.read()
                robot += arm.body.hulls(reading.joints, reading.jaw_width)
                if held := self.held(arm, reading):
                    loads[held.key] = held.thing, arm.kinematics.pose(reading.joints)
            scene = self._observer.look(frames, self._not_things() + robot, reading.time, earlier)
            for load in loads.values():
                scene.note_held(*load)
            self._regions.append(scene.regions)
            self._scene = scene if forgotten == self._forgotten else None
            if not self._scene:
                self.cameras.forget()
            self._moved, self._looked = False, self._driver.read().time
            self._is_confirmed = False
            self._show({name: scene.frames[name] for name in names}, robot.copy)
            return scene

    def confirm(self, cameras: Sequence[str] = ()) -> Scene | None:
        """The latest look without what was put away, if fixed cameras show no other change."""
        if scene := self.confirmed() or self.current():
            return scene
        with self._looking():
            scene, forgotten, robot = self.usable(), self._forgotten, []
            names = [
                name
                for name in self._cell.with_cameras(cameras).cameras
                if scene and name in scene.frames and name not in self.cameras.on_the_hand
            ]
            for arm in self._arms:
                if self.held(arm, reading := arm.driver.read()) or arm.grips(reading):
                    return None
                robot += arm.body.hulls(reading.joints, reading.jaw_width)
            if not (scene and names and scene.worked_places()):
                return None
            with self._forgetting_if_miscalibrated():
                frames = self.cameras.frames(names, self._obstacles)
            scene.detections(self.recognizer)
            if not carry_forward(scene, frames, self._obstacles + robot, self._cell.workspace):
                return None
            if forgotten != self._forgotten:
                return None
            self._is_confirmed, self._confirmed = True, self._driver.read().time
            self._show(frames, robot.copy)
            return scene

    def confirmed(self) -> Scene | None:
        """The latest look, if a brief one has only just shown that it stands."""
        is_new = self._is_confirmed and 0 <= self._driver.read().time - self._confirmed <= _CURRENT
        return self._scene if is_new else None

    def images(self) -> Mapping[str, Frame]:
        """As things are now. New ones are quick, since nothing is made out in them."""
        with self._looking():
            now, names = self._driver.read().time, list(self._cell.cameras)
            if scene := self.current():
                frames = {name: scene.frames[name] for name in self.cameras_of(scene)}
                if not self._images or self._images[0] != scene.time:
                    self._images = scene.time, frames
            elif not self._images or not 0 <= now - self._images[0] <= _CURRENT:
                with self._forgetting_if_miscalibrated():
                    frames = dict(self.cameras.frames(names, self._not_things()))
                mended = {n: replace(frames[n], depth=smoothed(frames[n].depth)) for n in names}
                self._images = now, mended
                self._show(mended, self._bodies)
            return self._images[1]

    def _bodies(self) -> list[PlacedHull]:
        readings = [(arm, arm.driver.read()) for arm in self._arms]
        return [hull for arm, at in readings for hull in arm.body.hulls(at.joints, at.jaw_width)]

    def cameras_of(self, scene: Scene) -> list[str]:
        """Without the earlier images that it remembers."""
        return [name for name in scene.frames if name in self._cell.cameras]

    def glance(self) -> None:
        """Take images for later looks to remember."""
        with self._looking(), self._forgetting_if_miscalibrated():
            self.cameras.glance(list(self._cell.cameras), self._not_things())

    def end_survey(self) -> None:
        """The next look starts from all the images, and not from what a part of them showed."""
        with self._lock, self._forgetting_if_miscalibrated():
            self.cameras.check_together()
            self.cameras.is_surveyed, self._scene = True, None

    def note_visit(self, arm: Arm) -> None:
        """After a motion, which may have changed whatever is near the hand."""
        if self.cameras.is_surveyed and (scene := self._scene):
            point = arm.kinematics.pose(arm.driver.read().joints)[:3, 3]
            gaps = np.linalg.norm(scene.obstacles() - point, axis=1)
            if gaps.min(initial=point[2] - scene.surface) < _WITHIN_REACH:
                self.cameras.note_visit(point)

    def current(self) -> Scene | None:
        """The latest look, if it still answers what is where."""
        return None if self._moved else self.recent()

    def recent(self) -> Scene | None:
        """The latest look, if it has only just been taken."""
        return self._no_older_than(_CURRENT)

    def usable(self) -> Scene | None:
        """The latest look, if motions can still be planned against it."""
        if not (scene := self._scene):
            return None
        age = self._driver.read().time - max(self._looked, self._confirmed)
        return scene if 0 <= age <= _USABLE else None

    def forget(self) -> None:
        self._forgotten += 1
        self.cameras.forget()
        self._scene = self._images = None

    def note_motion(self) -> None:
        self._moved, self._is_confirmed, self._images = True, False, None

    def region(self, handle: int) -> Region:
        for regions in list(self._regions):
            if handle in regions:
                return regions[handle]
        raise Skill2RealError(
            ErrorCode.UNKNOWN_REGION, f"no region {handle} in the last {_KEPT_LOOKS} looks"
        )

    def held(self, arm: Arm, reading: Reading) -> Held | None:
        """The gripped thing, for as long as the jaws say that it is there."""
        if held := self._held.get(arm):  # a thing may turn in the jaws, which then close further
            is_shut = reading.jaw_width < arm.profile.gripper.tolerance
            is_empty = not arm.cup.holds if arm.cup else is_shut
            if is_empty or reading.jaw_width > held.jaw_width + _HOLD_TOLERANCE:
                del self._held[arm]
        return self._held.get(arm)

    def note_grip(self, arm: Arm, closed_on_something: bool, scene: Scene | None = None) -> None:
        """Move a thing from the obstacles or the other hand into this one, or back."""
        scene, reading = scene or self.usable(), arm.driver.read()
        tool = arm.kinematics.pose(reading.joints)
        if not closed_on_something:
            held = self._held.pop(arm, None)
            if scene and held and all(other.key is not held.key for other in self._held.values()):
                scene.put(held.thing, tool)
        elif not self.held(arm, reading):
            shared = self._from_the_other_hand(arm, tool, reading.jaw_width)
            taken, key = shared or (scene and scene.take(tool, reading.jaw_width), object())
            if taken:
                self._held[arm] = Held(taken, Hull(taken.points), reading.jaw_width, key)
                self.cameras.memory.remove(transform(tool, taken.points))

    def _from_the_other_hand(
        self, arm: Arm, tool: Array, jaw_width: float
    ) -> tuple[Taken, object] | None:
        for other in self._arms:
            if other is not arm and (held := self.held(other, reading := other.driver.read())):
                here = inverse(tool) @ other.kinematics.pose(reading.joints)
                points = transform(here, held.thing.points)
                if between_the_jaws(points, jaw_width):
                    return replace(held.thing, points=points, underside=None), held.key
        return None

    def _not_things(self) -> list[PlacedHull]:
        """Beside the arms themselves: the cell's obstacles, and what the hands hold."""
        hulls = list(self._obstacles)
        for arm in self._arms:
            if held := self.held(arm, reading := arm.driver.read()):
                hulls.append((held.hull, arm.kinematics.pose(reading.joints)))
        return hulls

    @contextmanager
    def _looking(self) -> Iterator[None]:
        with self._lock, self.stopwatch.phase("looking"):
            yield

    @contextmanager
    def _forgetting_if_miscalibrated(self) -> Iterator[None]:
        """So that no motion is planned against an earlier look."""
        try:
            yield
        except Skill2RealError as error:
            if error.code == ErrorCode.MISCALIBRATED:
                self.forget()
            raise

    def _no_older_than(self, seconds: float) -> Scene | None:
        scene = self._scene
        return scene if scene and 0 <= self._driver.read().time - self._looked <= seconds else None


def _known(cell: Cell) -> tuple[Catalogue, Places]:
    catalogue, places = load_catalogue(cell.catalogue), Places(cell.places, cell.machines.values())
    if twice := set(places.names) & set(map(plain, catalogue.items)):
        raise invalid_file("the cell", f"{min(twice)!r} names a place and a taught object")
    return catalogue, places
