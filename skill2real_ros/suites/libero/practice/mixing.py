"""New scenes from the things of several: any fixture with any object, some on or in others."""

import math
from collections.abc import Collection, Iterator, Sequence
from random import Random

import numpy as np

from skill2real_ros.suites.libero.practice.goals import Chain, Put, Work, bears, fits, subject_of
from skill2real_ros.suites.libero.practice.stock import Item, Site, Stock

_HOLDERS = (1, 2, 2)  # fixtures and containers in a scene
_LOOSE = (4, 6)
_TWIN = 0.3  # how often a scene has two of a kind
_STACKED = (0, 1, 1, 2)  # things that start on or in others
_SQUAT = 1.4  # height over width of a thing that lands upright: LIBERO drops it into place
_SHARES = {"surface": 0.75, "hollow": 0.55}  # of a region's width, which such a thing may take
_AREA = ((0.38, 0.7), (-0.3, 0.3))  # from the robot's base
_ASKEW = 0.1  # radians


def mixed(stocks: Sequence[Stock], random: Random) -> Stock:
    """Fixtures go only on a table that has one in some scene."""
    every = sorted((item for own in stocks for item in own.items), key=lambda i: len(i.sites))
    kinds = sorted({item.kind: item for item in every}.values(), key=lambda item: item.kind)
    holders, loose = ([i for i in kinds if bool(i.fixed or i.sites) == h] for h in (True, False))
    chosen = random.sample(holders, min(len(holders), random.choice(_HOLDERS)))
    chosen = list({item.joint == "drawers" or item.kind: item for item in chosen}.values())
    chosen += random.sample(loose, min(len(loose), random.randint(*_LOOSE)))
    if loose and random.random() < _TWIN:
        chosen.append(chosen[-1])
    is_furnished = any(item.fixed for item in chosen)
    room = random.choice([s for s in stocks if not is_furnished or any(i.fixed for i in s.items)])
    items = []
    for index, item in enumerate(chosen):
        name = f"{item.kind}_{chosen[: index + 1].count(item)}"
        spot = np.add(room.base, [random.uniform(*ends) for ends in _AREA]).tolist()
        is_named_by_sides = sum(site.kind == "hollow" for site in item.sites) > 1
        if item.fixed and not is_named_by_sides:
            item = random.choice([own for own in _turns(item) if own.front != (1, 0)])
        items.append(item.model_copy(update={"name": name, "spot": tuple(spot)}))
    return room.model_copy(update={"items": items, "stacked": []})


def stacked(stock: Stock, opened: Collection[str], random: Random) -> Stock:
    """With some things started on or in others, where they can be seen."""
    starts: dict[str, list[str]] = {}
    busy: set[str] = set()
    for _ in range(random.choice(_STACKED)):
        options = [
            o for o in _starts(stock, opened) if busy.isdisjoint((o.thing.name, o.place.name))
        ]
        if options:
            put = random.choice(options)
            starts[put.thing.name] = put.words
            busy |= {put.thing.name, put.place.name}
    items = [i.model_copy(update={"spot": None}) if i.name in starts else i for i in stock.items]
    return stock.model_copy(update={"items": items, "stacked": list(starts.values())})


def play_of(item: Item) -> float:
    """The turn that a state may add. LIBERO's `In` misjudges a narrow region that is askew."""
    is_narrow = any(max(site.size[:2]) > 2 * min(site.size[:2]) for site in item.sites)
    return _ASKEW if item.fixed and not is_narrow else 0.0


class MixedChain(Chain):
    """It also minds what starts on or in other things."""

    def _puts(self) -> Iterator[Put]:
        starts = {words[1]: words[2] for words in self.stock.stacked}
        done = [step for step in self.steps if isinstance(step, Put)]
        moved = {put.thing.name for put in done}
        works = [step for step in self.steps if isinstance(step, Work)]
        shut = {f"{w.place.name}_{w.site.name}" for w in works if w.site and w.action == "close"}
        for put in super()._puts():
            target = put.words[2]
            there = [i for i in self.stock.items if starts.get(i.name) == target]
            there = [item for item in there if item.name not in moved]
            there += [other.thing for other in done if other.words[2] == target]
            if (
                (put.side or starts.get(put.thing.name) != target)
                and starts.get(put.thing.name) not in shut
                and (put.place.name in moved or put.place.name not in starts)
                and (not put.site or fits([*there, put.thing], put.site))
            ):
                yield put


def _starts(stock: Stock, opened: Collection[str]) -> Iterator[Put]:
    for thing in stock.items:
        if thing.fixed or thing.sites or thing.size[2] > _SQUAT * thing.core[1]:
            continue
        for place in stock.items:
            if place != thing and bears(place, thing) and place.core[0] == place.outline[0]:
                yield Put(thing, place)
            for site in place.sites:
                is_out = site.kind == "drawer" and subject_of(place, site) in opened
                share = _SHARES.get("hollow" if is_out else site.kind, 0.0)
                is_low = site.kind == "surface" or thing.size[2] < site.size[2]
                if is_low and thing.outline[0] < share * min(site.size[:2]):
                    yield Put(thing, place, site)


def _turns(item: Item) -> Iterator[Item]:
    """By each quarter of a circle."""
    for _ in range(4):
        yield item
        (left, near, bottom), (right, far, top), swept = item.low, item.high, item.swept
        turned = {
            "yaw": item.yaw + math.pi / 2,
            "low": (-far, left, bottom),
            "high": (-near, right, top),
            "swept": (-swept[3], swept[0], -swept[1], swept[2]),
            "front": item.front and (-item.front[1], item.front[0]),
            "sites": list(map(_turned, item.sites)),
        }
        item = item.model_copy(update=turned)


def _turned(site: Site) -> Site:
    (x, y, z), (along_x, along_y, height) = site.center, site.size
    return site.model_copy(update={"center": (-y, x, z), "size": (along_y, along_x, height)})
