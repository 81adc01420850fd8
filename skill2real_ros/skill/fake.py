"""A robot with no physics and no cameras, against which plain Python runs a skill."""

import inspect
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, cast

from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, unknown_name
from skill2real_ros.core.names import plain
from skill2real_ros.core.protocol import CALLS, Robot
from skill2real_ros.core.types import (
    Appearance,
    ArmInfo,
    Box,
    Contents,
    Detection,
    Grasp,
    Machine,
    Motion,
    ObjectPose,
    Observation,
    Part,
    Pick,
    Pose,
    Purchase,
    Quaternion,
    RobotState,
    SignalState,
    Symmetry,
    Vec3,
)
from skill2real_ros.skill.errors import NotFound, SignalTimeout, UnknownName, UnknownObject

_ZERO = Vec3(0.0, 0.0, 0.0)
_HOME = Pose(Vec3(0.4, 0.0, 0.3), Quaternion(1.0, 0.0, 0.0, 0.0))
_JAWS = 0.08
_in_use: ContextVar["FakeRobot"] = ContextVar("robot")


@dataclass(frozen=True)
class Call:
    name: str
    arguments: dict[str, Any]  # by name, with the defaults


@dataclass
class _Thing:
    seen: Detection
    appearance: Appearance
    parts: list[Part]


class FakeRobot:
    """Within `with FakeRobot() as fake:`, it answers whatever skills ask of `robot`.

    It sees what was added, on a surface at z = 0, from across the table. Every pose is clear, every
    motion arrives, and the jaws hold and carry a thing that they close in. It has the signals
    that are put into `signals`, and no time passes. For anything else, give an `answer`.
    """

    def __init__(self, taught: Iterable[str] = ()) -> None:
        self.calls: list[Call] = []
        self.fates: list[tuple[Detection, str, str]] = []
        self.tool, self.jaw_width = _HOME, _JAWS
        self.signals: dict[str, bool] = {}
        self.tended: list[Machine] = []  # what `machines` gives
        self._taught = set(map(plain, taught))  # in view or not
        self._things: list[_Thing] = []
        self._held: _Thing | None = None
        self._answers: dict[str, deque[Any]] = defaultdict(deque)

    def __enter__(self) -> Self:
        self._token = _in_use.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _in_use.reset(self._token)

    def add(
        self,
        name: str,
        at: tuple[float, float] = (0.5, 0.0),
        size: tuple[float, float, float] = (0.05, 0.05, 0.08),
        colors: Sequence[str] = (),
        roundness: float = 0.7,
        parts: Sequence[Part] = (),
    ) -> Detection:
        """Stand a thing on the surface, with its length along x. With no name, it is untaught."""
        length, width, height = size
        box = Box(Vec3(*at, height / 2), length, width, 0.0, 0.0, height)
        seen = Detection(plain(name), 1.0 if name else 0.0, len(self._things) + 1, box)
        self._things.append(_Thing(seen, Appearance(list(colors), roundness), list(parts)))
        self._taught |= {seen.name} - {""}
        return seen

    def answer(self, call: str, *answers: Any) -> None:
        """What the next calls of this name return, one each. An exception is raised."""
        if call not in CALLS:
            raise unknown_name(ErrorCode.INVALID_ARGUMENT, "call", call, CALLS)
        self._answers[call] += answers

    def motion(self, outcome: Any = "arrived") -> Motion:
        """One that ends where the tool is, for an `answer`."""
        return Motion(outcome, RobotState(0.0, self.tool, [], self.jaw_width, _JAWS, _ZERO, _ZERO))

    def called(self, call: str) -> list[dict[str, Any]]:
        """The arguments of each call of this name so far."""
        return [made.arguments for made in self.calls if made.name == call]

    def _call(self, call: str, /, *args: Any, **kwargs: Any) -> Any:
        bound = inspect.signature(getattr(Robot, call)).bind(self, *args, **kwargs)
        bound.apply_defaults()
        _, *arguments = bound.arguments.items()
        self.calls.append(Call(call, dict(arguments)))
        if not self._answers[call]:
            return self._usual_answer(call, *(value for _, value in arguments))
        if isinstance(answer := self._answers[call].popleft(), BaseException):
            raise answer
        return answer

    def _usual_answer(self, *call: Any) -> Any:
        match call:
            case "observe", *_:
                return Observation(0.0, ["scene"], 0.0, Vec3(0.0, -1.0, 0.0), Vec3(1.0, 0.0, 0.0))
            case ("names",):
                return sorted(self._taught)
            case "objects", name:
                return self._objects(name) if name else [thing.seen for thing in self._things]
            case "locate", name, part:
                return self._locate(name, part)
            case "parts", region:
                return list(self._thing(region).parts)
            case "appearance", region:
                return self._thing(region).appearance
            case "pose_of", region:
                return _lying_level(self._thing(region).seen)
            case "stances", region, depth:
                from skill2real_ros.perception.registration.stances import stances_of_box

                return stances_of_box(self._thing(region).seen.box, False, depth)
            case "heights", areas, _:
                boxes = [thing.seen.box for thing in self._things]
                return [
                    max([area.bottom, *(b.top for b in boxes if _lies_within(b.center, area))])
                    for area in areas
                ]
            case "seats", _:
                return []
            case "opening", region:
                for part in self._thing(region).parts:
                    if part.name == "inside":
                        return part.box
                raise NotFound("the region has no opening at its top")
            case "grasps", region, *_:
                box = self._thing(region).seen.box
                pose, depth = _HOME.at(box.center), box.top - box.center.z
                return [Grasp(pose, "body", box.width, _JAWS, depth, 0.02)] * (box.width < _JAWS)
            case "contents", space, region, most, _:
                return self._contents(space, region, most)
            case ("arms",):
                return [ArmInfo("", _ZERO, True, True)]
            case "state", _:
                return self.motion().state
            case "slip", _:
                return Purchase("firm" if self._held else "empty", 0.0, 0.0, 0.0)
            case "reachable", *_:
                return True
            case "clearance", *_:
                return 0.02
            case ("move_to", pose, *_) | ("move_along" | "press_along", [*_, pose], *_):
                return self._move(pose)
            case "travel", [*_, last], width, _:
                if width >= 0:
                    self._grip(width)
                return self._move(last.pose)
            case "move_until" | "probe" | "insert", direction, distance, *_:
                shift = direction * (distance / direction.norm())
                return self._move(self.tool.at(self.tool.position + shift))
            case "follow", travel, turn, *_:
                hand = self.tool.orientation
                hand = hand.turned(turn, turn.norm()) if turn.norm() else hand
                return self._move(Pose(self.tool.position + travel, hand, self.tool.frame))
            case "home", *_:
                return self._move(_HOME)
            case "grip", width, _:
                return self._grip(width)
            case ("signals",):
                return list(self.signals)
            case ("machines",):
                return list(self.tended)
            case "read_signal", name:
                return self._signal(name).value
            case "set_signal", name, value:
                self.signals[self._signal(name).name] = bool(value)
                return self._signal(name)
            case "pulse_signal", name, _, value, until:
                self.signals[self._signal(name).name] = not value
                if until:
                    raise SignalTimeout(f"{self._signal(until).name} has not changed")
                return self._signal(name)
            case "wait_signal", name, value, timeout:
                if self._signal(name).value != bool(value):
                    raise SignalTimeout(f"{name} has not changed after {timeout:g} s")
                return self._signal(name)
        raise invalid(f"a FakeRobot has no answer to {call[0]}; give one with `answer`")

    def _contents(self, space: Box, region: int, most: int) -> Contents:
        """All is seen, and whatever fits between the jaws can be taken from above."""
        loose = [t.seen for t in self._things if all(part.name == "face" for part in t.parts)]
        within = [seen for seen in loose if _lies_within(seen.box.center, space)]
        within.sort(key=lambda seen: -seen.box.top)
        boxes = [s.box for s in within if region in (0, s.region) and s.box.width < _JAWS]
        picks = [Pick(_HOME.at(b.center), b.width, _JAWS, 0.01, 0.0, 1.0, b) for b in boxes]
        levels = [space.center.with_z(space.bottom)]
        return Contents([seen.box for seen in within], [], levels, [], picks[:most], [])

    def _objects(self, name: str) -> list[Detection]:
        """A name's last words stand for it, as "bowl" does for "black bowl"."""
        names = {taught for taught in self._taught if f" {taught}".endswith(f" {plain(name)}")}
        if not names:
            unknown = unknown_name(ErrorCode.UNKNOWN_OBJECT, "taught object", name, self._taught)
            raise UnknownObject(unknown.message)
        return [thing.seen for thing in self._things if thing.seen.name in names]

    def _locate(self, name: str, part: str) -> Detection:
        for seen in self._objects(name)[:1]:
            boxes = {"": seen.box} | {p.name: p.box for p in self._thing(seen.region).parts}
            if part in boxes:
                return replace(seen, box=boxes[part])
        raise NotFound(f"no {part or name} in view")

    def _thing(self, region: int) -> _Thing:
        if not 0 < region <= len(self._things):
            raise UnknownName(f"no region {region}", "unknown_region")
        return self._things[region - 1]

    def _signal(self, name: str) -> SignalState:
        if name not in self.signals:
            unknown = unknown_name(ErrorCode.UNKNOWN_SIGNAL, "signal", name, self.signals)
            raise UnknownName(unknown.message, unknown.code.label)
        return SignalState(name, self.signals[name], 0.0)

    def _move(self, pose: Pose) -> Motion:
        if self._held:
            box, shift = self._held.seen.box, pose.position - self.tool.position
            heights = {"bottom": box.bottom + shift.z, "top": box.top + shift.z}
            moved = replace(box, center=box.center + shift, **heights)
            self._held.seen = replace(self._held.seen, box=moved)
        self.tool = pose
        return self.motion()

    def _grip(self, width: float) -> Motion:
        def is_caught(box: Box) -> bool:
            is_near = (self.tool.position - box.center).with_z(0).norm() < box.length / 2
            is_level = box.bottom <= self.tool.position.z <= box.top
            return is_near and is_level and width < box.width <= self.jaw_width

        self._held = next((thing for thing in self._things if is_caught(thing.seen.box)), None)
        if self._held:  # as a real robot reports it
            self._held.seen = replace(self._held.seen, score=0.0)
        self.jaw_width = self._held.seen.box.width if self._held else width
        return self.motion("contact" if self._held else "arrived")


def in_use() -> FakeRobot:
    if (fake := _in_use.get(None)) is None:
        raise invalid("outside the sandbox, call a skill within `with FakeRobot():`")
    return fake


class _Proxy:
    def __getattr__(self, call: str) -> Any:
        if call not in CALLS:
            raise AttributeError(f"the robot has no call {call!r}")
        return partial(in_use()._call, call)


robot = cast(Robot, _Proxy())


def report_fate(thing: Detection, place: str, why: str = "") -> None:
    """Add a line to the task's result: where a thing was put or, with no place, why it was left."""
    in_use().fates.append((thing, place, why))


def _lying_level(seen: Detection) -> ObjectPose:
    """Of a plain box."""
    if not seen.name:
        raise NotFound("only a part that `teach` has made known has a pose")
    box, up = seen.box, Vec3(0.0, 0.0, 1.0)
    turn = Quaternion(0.0, 0.0, 0.0, 1.0).turned(up, box.yaw)
    axes = [up, turn.rotate(Vec3(1.0, 0.0, 0.0)), turn.rotate(Vec3(0.0, 1.0, 0.0))]
    size = Vec3(box.length, box.width, box.top - box.bottom)
    return ObjectPose(Pose(box.center, turn), size, [Symmetry(axis, 2) for axis in axes], 1.0)


def _lies_within(point: Vec3, box: Box) -> bool:
    from skill2real_ros.core.geometry import lies_within  # `memory show` does without NumPy

    return lies_within(point, box)
