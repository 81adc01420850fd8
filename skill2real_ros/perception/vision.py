"""The seeing half of the robot API: looks, region handles, and the thing in the hand."""

import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from skill2real_ros.config import Cell
from skill2real_ros.driver import Driver, Frame, Reading
from skill2real_ros.errors import ErrorCode, Skill2RealError
from skill2real_ros.motion.body import Body
from skill2real_ros.motion.hull import Hull
from skill2real_ros.motion.kinematics import Kinematics
from skill2real_ros.motion.obstacles import obstacle_hulls
from skill2real_ros.perception.catalogue import load_catalogue
from skill2real_ros.perception.recognition import Recognizer
from skill2real_ros.perception.scene import Region, Scene, Taken
from skill2real_ros.perception.segmentation import segment
from skill2real_ros.perception.survey import Survey

_CURRENT = 3.0  # seconds
_USABLE = 60.0
_KEPT_LOOKS = 16
_HOLD_TOLERANCE = 0.006  # metres that the jaws may give way on a held thing


@dataclass(frozen=True)
class _Held:
    thing: Taken
    hull: Hull
    jaw_width: float


class Vision:
    def __init__(
        self,
        driver: Driver,
        cell: Cell,
        kinematics: Kinematics,
        body: Body,
        show: Callable[[Mapping[str, Frame]], None],
    ) -> None:
        self._driver = driver
        self._cell = cell
        self._kinematics = kinematics
        self._body = body
        self._show = show
        self._obstacles = obstacle_hulls(cell)  # which are not things
        self.catalogue = load_catalogue(cell.catalogue)
        self._scene: Scene | None = None
        self._regions: deque[dict[int, Region]] = deque(maxlen=_KEPT_LOOKS)
        self._handles = count(1)
        self._held: _Held | None = None
        self._moved = False
        self._looked = 0.0  # when the latest look ended, which in real time is after its images
        self._lock = threading.Lock()

    @cached_property
    def recognizer(self) -> Recognizer:
        return Recognizer(self.catalogue)

    def warm_up(self) -> Recognizer:
        """Load the model and the catalogue's descriptors now, and not in the middle of a task."""
        return self.recognizer

    def look(self, cameras: Sequence[str] = ()) -> Scene:
        with self._lock:
            names = self._cell.with_cameras(cameras).cameras
            if (same := self._no_older_than(0)) and list(same.frames) == list(names):
                return same  # in lockstep, nothing has happened since
            frames = {name: self._driver.capture(name) for name in names}
            reading = self._driver.read()
            robot = self._obstacles + self._body.hulls(reading.joints, reading.jaw_width)
            if held := self.held(reading):
                robot.append((held, self._kinematics.pose(reading.joints)))
            cloud, earlier = segment(frames, self._cell.workspace, robot), self.usable()
            survey = Survey(cloud, frames, self.catalogue.shapes, self.recognizer)
            things = survey.things(
                list(earlier.things.values()) if earlier else [],
                earlier.traces() if earlier else [],
            )
            known = earlier.recognised if earlier else []
            self._scene = Scene(reading.time, frames, cloud.surface, things, self._handles, known)
            if self._held:
                self._scene.note_held(self._held.thing, self._kinematics.pose(reading.joints))
            self._regions.append(self._scene.regions)
            self._moved, self._looked = False, self._driver.read().time
            self._show(frames)
            return self._scene

    def current(self) -> Scene | None:
        """The latest look, if it still answers what is where."""
        return None if self._moved else self._no_older_than(_CURRENT)

    def usable(self) -> Scene | None:
        """The latest look, if motions can still be planned against it."""
        return self._no_older_than(_USABLE)

    def forget(self) -> None:
        self._scene = None

    def note_motion(self) -> None:
        self._moved = True

    def region(self, handle: int) -> Region:
        for regions in list(self._regions):
            if handle in regions:
                return regions[handle]
        raise Skill2RealError(
            ErrorCode.UNKNOWN_REGION, f"no region {handle} in the last {_KEPT_LOOKS} looks"
        )

    def held(self, reading: Reading) -> Hull | None:
        """The shape of the gripped thing, for as long as the jaws say that it is there."""
        if self._held:  # a thing may turn in the jaws, which then close further on it
            is_empty = reading.jaw_width < self._cell.profile.gripper.tolerance
            if is_empty or reading.jaw_width > self._held.jaw_width + _HOLD_TOLERANCE:
                self._held = None
        return self._held.hull if self._held else None

    def note_grip(self, reading: Reading, closed_on_something: bool) -> None:
        """Move a thing from the obstacles into the hand, or back, after the jaws have moved."""
        scene = self.usable()
        tool = self._kinematics.pose(reading.joints)
        if scene and self._held and not closed_on_something:
            scene.put(self._held.thing, tool)
        if not closed_on_something:
            self._held = None
        elif scene and not self.held(reading):
            taken = scene.take(tool, reading.jaw_width)
            self._held = _Held(taken, Hull(taken.points), reading.jaw_width) if taken else None

    def _no_older_than(self, seconds: float) -> Scene | None:
        scene = self._scene
        return scene if scene and 0 <= self._driver.read().time - self._looked <= seconds else None
