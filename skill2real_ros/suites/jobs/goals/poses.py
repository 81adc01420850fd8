"""The goals of resting in some way, and of sitting squarely in a place's seats."""

import math
from collections.abc import Iterator
from typing import Self

import numpy as np
from pydantic import model_validator

from skill2real_ros.config.job import Count, Job
from skill2real_ros.config.seats import Rest
from skill2real_ros.config.units import Radians
from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import Schema
from skill2real_ros.core.geometry import inverse, transform
from skill2real_ros.core.names import plain
from skill2real_ros.core.types import Seat
from skill2real_ros.perception.measurement import bounding_box
from skill2real_ros.suites.jobs.goals.goal import JobGoal, JobState, Judgement
from skill2real_ros.suites.jobs.rests import heads_so, rests_so

_DOWN = 0.001  # metres above its floor
_CENTRED = 0.004  # from the middle of a cell or a peg
_SQUARE = 0.1  # radians
_OBLONG = 1.2
_WRONG_WAY = "A part ends with another side up, or turned otherwise, than was asked for."
_COCKED = "A part is in its place, but not down and square in a seat of its own."


class Posture(Schema):
    rests: Rest | None = None
    """The right way up is as it is modelled. A long part is upright on either end."""
    yaw: Radians | None = None
    """The heading of its own x, within 0.1 rad and its symmetries."""
    flipped: bool = False
    """The side that was on top at first is underneath, even if both look alike."""

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.rests is None and self.yaw is None and not self.flipped:
            raise ValueError("give rests, yaw or flipped")
        return self


class Poses(JobGoal):
    """For a kind of part, how all of that kind must end, wherever they are."""

    key = "poses"
    schema = dict[str, Posture]

    def parts(self) -> list[str]:
        return list(self.value)

    def judge(self, state: JobState) -> Iterator[Judgement]:
        for part, kind in state.kinds.items():
            if own := self.value.get(kind):
                solid, rotation = state.solid(part), state.rotation(part)
                holds = own.rests is None or rests_so(solid, rotation, own.rests)
                holds = holds and (own.yaw is None or heads_so(solid, rotation, own.yaw))
                if own.flipped:
                    holds = holds and bool(rotation[2] @ state.start(part)[1][2] < -np.cos(_SQUARE))
                holds = holds and not state.is_in_hand(part)
                yield Judgement("posed", part, holds, cause="wrong_pose", hint=_WRONG_WAY)


class Seated(JobGoal):
    """For a place, how many parts must end down and square, each in a pocket, on a peg or in a
    cell of its own, and as its `rests` says."""

    key = "seated"
    schema = dict[str, Count]

    def parts(self) -> list[str]:
        return []

    def places(self) -> list[str]:
        return list(self.value)

    def flaw(self, job: Job, kinds: list[str]) -> str:
        wanted = sum(self.value.values())
        return f"`seated` asks for {wanted} parts, of {len(kinds)}" * (wanted > len(kinds))

    def judge(self, state: JobState) -> Iterator[Judgement]:
        spare = sorted(state.kinds, key=state.stays)  # one that was dropped on the way comes first
        for place, count in self.value.items():
            there = [part for part in spare if state.place(place).covers(state.position(part))]
            own = state.place(place)
            layout = inverse(own.pose(state.table)), own.seats()
            seats = {seat: p for p in there if (seat := _seat_of(state, p, place, *layout))}
            for part in [*dict.fromkeys([*seats.values(), *there, *spare])][:count]:
                spare.remove(part)
                why = ("not_seated", _COCKED) if part in there else ("", "")
                yield Judgement("seated", part, part in seats.values(), place, *why, True)


def is_loaded(state: JobState, name: str) -> bool:
    place = state.place(name)
    own = inverse(place.pose(state.table)), place.seats()
    return any(_seat_of(state, part, name, *own) for part in state.kinds)


def _seat_of(
    state: JobState, part: str, name: str, place_from_base: Array, seats: list[Seat]
) -> tuple[int, int] | None:
    """Its number and the layer."""
    place, solid, rotation = state.place(name), state.solid(part), state.rotation(part)
    if not state.lies_in(part, name) or (
        place.rests and not rests_so(solid, rotation, place.rests)
    ):
        return None
    corners = solid.mesh.convex_hull.vertices @ rotation.T + state.position(part)
    box = bounding_box(transform(place_from_base, corners))
    layer, height = round((box.bottom - place.level) / (box.top - box.bottom)), box.top - box.bottom
    if abs(box.bottom - place.level - layer * height) > _DOWN * (1 + layer):
        return None
    is_square = box.length < _OBLONG * box.width or abs(np.sin(2 * box.yaw)) < np.sin(2 * _SQUARE)
    for number, seat in enumerate(seats):
        off = math.hypot(box.center.x - seat.box.center.x, box.center.y - seat.box.center.y)
        is_free = seat.kind in ("peg", "cell")
        is_in = (
            off < _CENTRED and (is_square or seat.is_round)
            if is_free
            else off < seat.box.length / 2
        )
        if is_in and layer < seat.layers and seat.takes in ("", plain(state.kinds[part])):
            return number, layer
    return None
