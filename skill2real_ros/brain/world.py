"""The things of one task. They keep their identity while they are held, hidden or moved."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from skill2real_ros.brain.terms import Thing
from skill2real_ros.core.geometry import lies_within
from skill2real_ros.core.names import plain
from skill2real_ros.core.protocol import Robot
from skill2real_ros.core.types import Box, Detection, Machine, Vec3

_NEAR = 0.08  # metres within which a thing that is not recognised may be a known one
_ROLLED = 0.25  # and one that was let go, if it is of the same size
_SAME_SPOT = 0.015  # and one of its size that is now taken for something else
_LEVEL = 0.005
_STRIP = 0.002
_ALIKE = 1.3
_FLAT = 0.2  # share of a thing's thinnest side, below which a patch elsewhere cannot be that thing
_UNNAMED, _APART = 2.0, 100.0  # costs of a pairing, against metres


class World:
    def __init__(self, robot: Robot) -> None:
        self.robot = robot
        self.things: list[Thing] = []  # all that have been seen
        self.pace = 1.0  # by which the speed of each motion is multiplied
        self.machines: list[Machine] = []  # whose bodies and doors are no things
        self._pieces: set[int] = set()  # regions that are only part of a known thing
        self._seen: list[Detection] | None = None
        self._heaps: list[Box] = []
        self._packed: list[Box] = []
        self._forgotten: set[Thing] = set()
        self._kept: set[int] = set()  # regions that a brief look took over from an earlier one

    @property
    def known(self) -> list[Thing]:
        """Without those that were lost in a heap."""
        return [thing for thing in self.things if thing not in self._forgotten]

    @property
    def in_view(self) -> list[Thing]:
        return [thing for thing in self.things if thing.in_view]

    @property
    def held(self) -> list[Thing]:
        return [thing for thing in self.things if thing.held]

    def look(self) -> None:
        """Pair what is in view with what is known. Whatever is left over is a new thing."""
        seen = _without_slivers(self.robot.objects(), {own.chuck for own in self.machines})
        if seen == self._seen:
            return
        self._seen = seen
        self._pieces |= {now.region for now in seen if self._is_machinery(now, seen)}
        self._pieces |= {now.region for now in seen if self._is_an_edge(now, seen)}
        seen = [n for n in seen if not (self._is_machinery(n, seen) or self._is_an_edge(n, seen))]
        costs = np.array([[self._cost(known, now) for now in seen] for known in self.things])
        rows, columns = linear_sum_assignment(costs.reshape(len(self.things), len(seen)))
        pairs = {
            c: self.things[r] for r, c in zip(rows, columns, strict=True) if costs[r, c] < _APART
        }
        for known in self.things:
            known.in_view = known.held = False
        for index, known in pairs.items():
            self._note(known, seen[index])
        wholes = self.in_view
        for now in (now for index, now in enumerate(seen) if index not in pairs):
            # Over a heap's many looks, a strip of some place's side is sure to get a part's name.
            is_strip = bool(self._heaps) and now.box.width < _STRIP
            is_top = any(_is_top_of(now.box, whole) for whole in wholes)
            if is_strip or is_top or self._is_in_a_heap(now.box.center):
                self._pieces.add(now.region)
            else:
                self._add(now)
        self._feel()

    def look_briefly(self) -> None:
        """What has been put away is then out of view."""
        before = {seen.region for seen in self._seen or ()} | {t.seen.region for t in self.in_view}
        self.robot.observe(brief=True)
        self.look()
        self._kept = before & {seen.region for seen in self._seen or ()}

    def look_in_full(self) -> None:
        """Unless the latest look was a whole one."""
        if self._kept and any(seen.region in self._kept for seen in self.robot.objects()):
            self.robot.observe()
            self.look()
        self._kept = set()

    def hands(self) -> list[Vec3]:
        return [self.robot.state(arm.name).tool.position for arm in self.robot.arms()]

    def called(self, name: str) -> list[Thing]:
        """Those in view that the robot knows by a name. Raises as `Robot.objects` does.

        One that an earlier look named otherwise is left out, or its name would pass for a synonym.
        """
        self.look()
        found = [seen for seen in self.robot.objects(name) if seen.region not in self._pieces]
        pairs = [(self.thing_of(seen), seen.name) for seen in found]
        return [thing for thing, now in pairs if not now or thing.seen.name in ("", now)]

    def thing_of(self, seen: Detection) -> Thing:
        known = [thing for thing in self.in_view if thing.seen.region == seen.region]
        if known and not known[0].seen.name:  # its score is its likeness to what was asked for
            known[0].seen = replace(known[0].seen, score=seen.score)
        return known[0] if known else self._add(seen)

    def machine(self, name: str) -> Thing:
        """It is known from the cell, and never sought in a look."""
        own = next(machine for machine in self.machines if machine.name == name)
        seen = Detection(name, 1.0, 0, own.box)
        self.things.append(
            Thing(len(self.things), seen, own.box, own.box.center, own.handles, False)
        )
        return self.things[-1]

    def expect(self, thing: Thing, point: Vec3) -> None:
        """It was let go there, so that is where the next look seeks it."""
        thing.expected, thing.in_view, thing.held = point, False, False
        self._seen = None
        for place in self.in_view:  # parts in a grid or in pockets are as hard to follow as a heap
            area = place.parts[0].box if len(place.parts) == 1 else None
            if area and lies_within(point, area, 0.0) and not self._is_in_a_heap(point):
                self._heaps += [area] * (len(self.robot.seats(place.seen.region)) > 1)

    def is_a_bin(self, place: Thing | None) -> bool:
        """One of the cell's, with no pockets, pegs or grid."""
        if not (place and place.in_view) or [part.name for part in place.parts] != ["inside"]:
            return False
        return [seat.kind for seat in self.robot.seats(place.seen.region)] == ["bin"]

    def spare(self, thing: Thing) -> None:
        thing.spared = True

    def _is_machinery(self, now: Detection, seen: list[Detection]) -> bool:
        """What is not recognised within a machine, unless it lies in the chuck or the hand."""
        for machine in self.machines:
            if now.name == machine.name:
                return True
            if not now.name and lies_within(now.box.center, machine.box):
                chucks = [own.box for own in seen if own.name and own.name == machine.chuck]
                return not any(
                    lies_within(now.box.center, box) and now.box.length < _ALIKE * box.length
                    for box in chucks
                )
        return False

    def _is_an_edge(self, now: Detection, seen: list[Detection]) -> bool:
        """A strip of the side of one of the cell's places, which may get a part's name."""
        return now.box.width < _STRIP and any(
            place is not now
            and lies_within(now.box.center, place.box, _SAME_SPOT)
            and self.robot.seats(place.region)
            for place in seen
        )

    def overlook(self, heap: Box, lost: Sequence[Thing]) -> None:
        """No new thing is made out there, and a known one only where it should be."""
        self._heaps.append(heap)
        self._forgotten.update(lost)
        for thing in lost:
            thing.in_view = False
            self._pieces.add(thing.seen.region)

    def note_packed(self, place: Thing) -> None:
        """Its parts are alike and come and go from view, so each is sought only where it lay."""
        self._packed.append(place.seen.box)

    def name_anew(self, place: Thing) -> list[Thing]:
        """What is in a place, by the latest look alone. None of it may have a goal yet."""
        whole, self._seen = place.seen.box, None

        def within(things: list[Thing]) -> list[Thing]:
            small = [t for t in things if t.seen.box.length < whole.length and not t.held]
            return [t for t in small if t is not place and lies_within(t.seen.box.center, whole)]

        self._forgotten.update(within(self.known))
        self.look()
        return within(self.in_view)

    def is_named_in(self, thing: Thing, words: str) -> bool:
        said = [name for name in self.robot.names() if f" {plain(name)} " in f" {_bare(words)} "]
        return any(thing in self.called(name) for name in said)

    def _is_in_a_heap(self, point: Vec3) -> bool:
        return any(lies_within(point, heap, _SAME_SPOT / 2) for heap in self._heaps)

    def _cost(self, known: Thing, now: Detection) -> float:
        is_in_hand = bool(now.name) and now.score == 0
        ends = known.expected, now.box.center
        is_heaped = any(map(self._is_in_a_heap, ends))
        is_heaped = is_heaped or any(lies_within(end, box) for end in ends for box in self._packed)
        is_astray = is_heaped and not is_in_hand and _apart(now.box, known.expected) > _NEAR / 2
        return _APART if is_astray or known in self._forgotten else _cost(known, now)

    def _add(self, seen: Detection) -> Thing:
        parts = self.robot.parts(seen.region)
        self.things.append(Thing(len(self.things), seen, seen.box, seen.box.center, parts))
        return self.things[-1]

    def _note(self, known: Thing, now: Detection) -> None:
        known.seen = replace(now, name=known.seen.name or now.name)
        known.expected, known.in_view = now.box.center, True
        known.parts = (self.robot.parts(now.region) if now.name else []) or known.parts

    def _feel(self) -> None:
        """The robot reports a thing in its hand with no score."""
        for arm in self.robot.arms():
            carried = [thing for thing in self.in_view if thing.seen.score == 0]
            grips = arm.has_jaws or arm.has_suction
            if carried and grips and self.robot.slip(arm.name).status in ("firm", "slipped"):
                tool = self.robot.state(arm.name).tool.position
                nearest = min(carried, key=lambda thing: (thing.seen.box.center - tool).norm())
                nearest.held = lies_within(tool, nearest.seen.box, 0.03)


def _bare(words: str) -> str:
    return " ".join(re.findall(r"\w+", plain(words)))


def _cost(known: Thing, now: Detection) -> float:
    expected, last = (_apart(now.box, point) for point in (known.expected, known.seen.box.center))
    size, was_let_go = known.size, known.expected != known.seen.box.center
    top = known.expected.z + size.top - size.bottom if was_let_go else known.seen.box.top
    distance = expected + 0.3 * last + 0.3 * abs(now.box.top - top)  # the height, for a stack
    share = _longest(now.box) / max(_longest(size), 1e-3)
    is_alike = 1 / _ALIKE < share < _ALIKE
    if now.box.top - now.box.bottom < _FLAT * min(size.width, size.top - size.bottom):
        return distance + 3 * _UNNAMED if expected < _SAME_SPOT else _APART  # only its top shows
    if now.name and known.seen.name:
        if now.name == known.seen.name:
            return distance
        return distance + 3 * _UNNAMED if is_alike and expected < _SAME_SPOT else _APART
    if min(expected, last) < _NEAR and (share < _ALIKE or not known.seen.name):
        return distance + (_UNNAMED if now.name or known.seen.name else 0.0)
    if was_let_go and not now.name and expected < _ROLLED and is_alike:
        return distance + 2 * _UNNAMED  # it has fallen over, and so is not recognised
    return _APART


def _is_top_of(box: Box, whole: Thing) -> bool:
    """A near look may part a can from its lid, which fills its top and adds no height."""
    first = whole.size
    is_level = abs(box.top - first.top) < _LEVEL and box.bottom > first.bottom + _LEVEL
    is_as_wide = first.width / _ALIKE < box.width < box.length + _LEVEL < first.length * _ALIKE
    return is_level and is_as_wide and _apart(box, first.center) < _SAME_SPOT


def _longest(box: Box) -> float:
    return max(box.length, box.top - box.bottom)


def _apart(box: Box, point: Vec3) -> float:
    return (box.center - point).with_z(0).norm()


def _stands_out(box: Box, chuck: Box) -> bool:
    """As a part does, and not the stray points of a rim."""
    is_solid = box.width > 0.3 * chuck.width or _apart(box, chuck.center) < 0.12 * chuck.width
    return is_solid and box.top > chuck.top + _LEVEL


def _without_slivers(seen: list[Detection], chucks: set[str]) -> list[Detection]:
    """Or stray pieces of what was recognised. What stands out of a chuck is no piece of it."""
    small = [thing for thing in seen if thing.name and thing.box.length < 0.15]
    return [
        thing
        for thing in seen
        if thing.name
        or (
            0.01 < thing.box.width <= thing.box.length < 0.5
            and thing.box.length > 0.015
            and not any(
                lies_within(thing.box.center, whole.box)
                and thing.box.center.z > whole.box.bottom
                and not (whole.name in chucks and _stands_out(thing.box, whole.box))
                for whole in small
            )
        )
    ]
