"""Chains of goals that a layout allows. Only sizes decide that, never what a robot can do."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random
from typing import Literal

import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.suites.libero.practice.layout import PLAY, Layout, gap, is_in_reach
from skill2real_ros.suites.libero.practice.stock import Item, Site, Stock

SIDES = {"left": (0, -1), "right": (0, 1), "front": (1, 0), "back": (-1, 0)}
ZONE = 0.05  # metres from the middle of a spot beside something to its edge, as in LIBERO-90
_BESIDE_GAP = 0.015
_OVERHANG = 0.06
_FULL = 0.6  # the share of a region that several things may cover
_ODDS = {"site": 4.0, "thing": 3.0, "beside": 0.8, "joint": 1.5}


@dataclass(frozen=True)
class Put:
    thing: Item
    place: Item
    site: Site | None = None  # with neither this nor a side, the thing stands on the place
    side: str = ""
    zone: Array | None = None

    @property
    def words(self) -> list[str]:
        """As LIBERO's predicate, unless it has a side."""
        if not self.site:
            return ["on", self.thing.name, self.place.name]
        relation = "on" if self.site.kind in ("surface", "slope") else "in"
        return [relation, self.thing.name, f"{self.place.name}_{self.site.name}"]


@dataclass(frozen=True)
class Work:
    action: Literal["open", "close", "turnon", "turnoff"]
    place: Item
    site: Site | None = None  # a drawer

    @property
    def subject(self) -> str:
        return subject_of(self.place, self.site)


Step = Put | Work


@dataclass
class Chain:
    stock: Stock
    layout: Layout
    opened: set[str]  # drawers, doors and knobs at the start
    steps: list[Step] = field(default_factory=list)

    def grow(self, random: Random, most: int) -> bool:
        """Add a step, with the opening and closing that may go with it. False if there is none."""
        puts = list(self._puts())
        options: dict[str, list[Step]] = {
            "site": [put for put in puts if put.site],
            "thing": [put for put in puts if not put.site and not put.side],
            "beside": [put for put in puts if put.side],
            "joint": list(self._works()),
        }
        if not (kinds := [kind for kind in options if options[kind]]):
            return False
        step = random.choice(options[random.choices(kinds, [_ODDS[k] for k in kinds])[0]])
        if isinstance(step, Work) or not (step.site and _is_closable(step.place, step.site)):
            self.steps.append(step)
            return True
        opening, closing = Work("open", step.place, step.site), Work("close", step.place, step.site)
        is_shut = opening.subject not in self.opened
        is_first = all(other.place != step.place for other in self.steps)
        room, wish = most - len(self.steps) - 1, random.random()
        if room and wish < 0.5 and is_first and self._can_close(step):
            self.steps += [step, closing]
        elif room and wish < 0.9 and is_first and is_shut:
            self.steps += [opening, step]
        elif most > 1 or not is_shut:  # the robot must see for itself that it is shut
            self.steps.append(step)
        return True

    def _works(self) -> Iterator[Work]:
        for item in self.stock.items:
            if item.joint == "knob" and not self._has_worked(item):
                yield Work("turnoff" if item.name in self.opened else "turnon", item)
            for site in item.sites:
                if _is_closable(item, site) and self._is_free_to_use(item, site, once=True):
                    is_open = subject_of(item, site) in self.opened
                    yield Work("close" if is_open else "open", item, site)

    def _puts(self) -> Iterator[Put]:
        done = [step for step in self.steps if isinstance(step, Put)]
        busy = [item for put in done for item in (put.thing, put.place)]
        for thing in self.stock.items:
            if thing.fixed or thing.sites or thing in busy:
                continue
            for place in self.stock.items:
                if place == thing:
                    continue
                for site in place.sites:
                    sharing = [put.thing for put in done if (put.place, put.site) == (place, site)]
                    is_there = ["on", thing.name, f"{place.name}_{site.name}"] in self.stock.stacked
                    is_free = not is_there and self._is_free_to_use(place, site)
                    if is_free and fits([*sharing, thing], site):
                        yield Put(thing, place, site)
                own = [put for put in done if put.thing == place]
                is_level = all(put.site and put.site.kind == "surface" for put in own)
                if bears(place, thing) and is_level and all(put.place != place for put in done):
                    yield Put(thing, place)
                if place.name in self.layout and not own:
                    yield from self._besides(thing, place, done)

    def _besides(self, thing: Item, place: Item, done: list[Put]) -> Iterator[Put]:
        stand = self.layout[place.name]
        others = [s for s in self.layout.values() if s.item not in (thing, place)]
        is_in_the_way = any(gap(stand.footprint, other.footprint) < PLAY for other in others)
        if place.front or is_in_the_way or thing.outline[0] > 3 * ZONE:
            return
        half = thing.size[:2] / 2
        taken = [room for other in others for room in (other.doorstep, other.footprint)]
        taken += [np.add(put.zone, [-half, half]) for put in done if put.zone is not None]
        low, high = stand.footprint
        for side, axis in SIDES.items():
            middle = (low + high) / 2 + np.multiply(axis, (high - low) / 2 + half + _BESIDE_GAP)
            room = np.array([middle - half, middle + half])
            now = self.layout[thing.name].spot if thing.name in self.layout else np.inf
            is_there = np.abs(now - middle).max() < ZONE + 2 * PLAY
            is_free = not is_there and all(gap(room, other) > 2 * PLAY for other in taken)
            if is_free and is_in_reach(self.stock, middle):
                yield Put(thing, place, side=side, zone=middle + np.array([[-ZONE], [ZONE]]))

    def _is_free_to_use(self, item: Item, site: Site, once: bool = False) -> bool:
        """One drawer of a cabinet is in use at a time, and what was closed stays closed."""
        if not _is_closable(item, site):
            return True
        earlier = [
            s for s in self.steps if s.place == item and s.site and _is_closable(item, s.site)
        ]
        if any(isinstance(s, Work) and s.action == "close" and s.site == site for s in earlier):
            return False
        closed = {s.subject for s in earlier if isinstance(s, Work) and s.action == "close"}
        in_use = {subject_of(item, s.site) for s in earlier}
        in_use |= {subject_of(item, other) for other in item.sites} & self.opened
        return not (once and any(s.site == site for s in earlier)) and (
            in_use - closed <= {subject_of(item, site)}
        )

    def _has_worked(self, item: Item) -> bool:
        return any(isinstance(step, Work) and step.place == item for step in self.steps)

    def _can_close(self, put: Put) -> bool:
        return put.site is not None and _is_within(put.thing.size, put.site.size)


def subject_of(item: Item, site: Site | None) -> str:
    """What `Open` and `Close` take."""
    return f"{item.name}_{site.name}" if site and site.kind == "drawer" else item.name


def fits(things: list[Item], site: Site) -> bool:
    """Whether the last joins the others in a row. Only under a roof may it be turned over."""
    length, width = sorted(site.size[:2], reverse=True)
    thing, core = things[-1], things[-1].core
    if site.kind == "slope":
        return len(things) == 1 and core[2] > 3 * core[0]
    if site.kind == "surface":  # a thing may overhang one
        length, width = length + _OVERHANG, width + _OVERHANG
    if site.kind in ("drawer", "cavity"):
        alone = _is_within(core, site.size)
    else:
        alone = _counts_as_there(thing, site) and core[0] + PLAY < length and core[1] + PLAY < width
    row = sum(other.core[1] for other in things)
    area = sum(other.core[:2].prod() for other in things)
    return alone and (len(things) == 1 or (row < length + PLAY and area < _FULL * length * width))


def bears(support: Item, thing: Item) -> bool:
    """Broad, low things such as plates, bowls and pans carry what is no broader."""
    is_dish = not support.fixed and support.core[1] > max(0.075, 1.9 * support.core[2])
    return is_dish and not support.sites and thing.core[0] < 1.05 * support.core[1]


def _counts_as_there(thing: Item, site: Site) -> bool:
    """LIBERO's predicates test the height of a thing's origin, and some regions float too high."""
    origin, top = site.floor - thing.low[2], site.center[2] + site.size[2] / 2
    if site.kind == "surface":
        return top - 0.005 < origin < top + 0.1
    return top - site.size[2] - 0.01 < origin < top


def _is_within(size: Array, room: tuple[float, float, float]) -> bool:
    return bool((np.sort(size) < np.sort(room)).all())


def _is_closable(item: Item, site: Site) -> bool:
    return site.kind == "drawer" or (site.kind == "cavity" and item.joint == "door")
