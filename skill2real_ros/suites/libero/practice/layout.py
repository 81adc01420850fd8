"""Shuffling where a scene's things stand. Lengths are metres, in the table's regions."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from random import Random

import numpy as np

from skill2real_ros.core.driver import Array
from skill2real_ros.suites.libero.practice.stock import Item, Stock

PLAY = 0.01  # by which an episode's placement may differ from the layout
_GAP = 0.035
_ACCESS = 0.22  # of room for the hand before a fixture that is used from the side
_TRIES = 60
# From the robot's base: about the span of LIBERO-90's own things.
_NEAREST, _FARTHEST, _WIDEST, _EDGE = 0.3, 0.78, 0.36, 0.48


@dataclass(frozen=True)
class Stand:
    item: Item
    spot: Array
    turned: bool = False  # by half a circle. LIBERO's `In` is wrong at an oblique angle

    def at(self, offset: Array) -> Array:
        """Where points that were measured from the thing's origin now are."""
        return self.spot + np.asarray(offset)[..., :2] * (-1 if self.turned else 1)

    @property
    def footprint(self) -> Array:
        """The lower and upper corner, with room for its doors and drawers."""
        return np.sort(self.at(np.reshape(self.item.swept, (2, 2))), axis=0)

    @property
    def body(self) -> Array:
        """Likewise with them shut, and with room for the hand at their handles."""
        corners = np.sort(self.at(np.array([self.item.low, self.item.high])), axis=0)
        return np.add(corners, [[-_GAP], [_GAP]])

    @property
    def doorstep(self) -> Array:
        """The room before its front, if it has one."""
        body = np.array([self.item.low, self.item.high])[:, :2]
        ahead = body + _ACCESS * np.array(self.item.front or (0, 0))
        corners = self.at(np.vstack([body, ahead]))
        return np.array([corners.min(axis=0), corners.max(axis=0)])


Layout = dict[str, Stand]


def shuffled(stock: Stock, random: Random, shut: Collection[str] = ()) -> Layout | None:
    """Things trade places, and stray from them until all fit. None if this draw fails.

    Small things may stand in the way of the doors and drawers of the fixtures that are `shut`.
    """
    items = [item for item in stock.items if item.spot]
    spots = random.sample([item.spot for item in items], len(items))
    layout: Layout = {}
    for item, spot in sorted(zip(items, spots, strict=True), key=lambda pair: -pair[0].size.prod()):
        for attempt in range(_TRIES):
            stray = [random.gauss(0, 0.02 + 0.003 * attempt) for _ in "xy"]
            turned = item.front is not None and random.random() < 0.5
            stand = Stand(item, np.add(spot or (), stray).round(3), turned)
            if _is_usable(stock, stand) and all(
                _are_apart(stand, o, shut) for o in layout.values()
            ):
                layout[item.name] = stand
                break
        else:
            return None
    return layout


def is_in_reach(stock: Stock, point: Array) -> bool:
    x, y = point - stock.base
    return x > _NEAREST and abs(y) < _WIDEST and math.hypot(x, y) < _FARTHEST


def swings_out_of_reach(stock: Stock, stand: Stand) -> bool:
    return stand.item.joint == "door" and stand.footprint[1, 0] - stock.base[0] > _FARTHEST + 0.1


def gap(a: Array, b: Array) -> float:
    """Between two rectangles; negative if they overlap."""
    return float(np.maximum(a[0] - b[1], b[0] - a[1]).max())


def _is_usable(stock: Stock, stand: Stand) -> bool:
    item = stand.item
    middles = [np.add(item.low, item.high) / 2, *(site.center for site in item.sites)]
    used = [stand.at(np.array(middle)) for middle in middles]
    if item.front:  # the hand works there, and it must face the middle of the table
        used.append(stand.at((_ACCESS + 0.1) * np.array(item.front)))
        if abs(used[-1][1] - stock.base[1]) > _WIDEST / 2:
            return False
    corners = stand.footprint - stock.base
    is_under_hand = gap(stand.footprint, np.array([stock.hand[:2]] * 2)) < 0.12
    return (
        all(is_in_reach(stock, point) for point in used)
        and corners[0, 0] > _NEAREST - 0.1
        and np.abs(corners[:, 1]).max() < _EDGE
        and not (is_under_hand and item.size[2] > stock.hand[2] - 0.09)
    )


def _are_apart(a: Stand, b: Stand, shut: Collection[str]) -> bool:
    if a.item.fixed and b.item.fixed:
        return (
            min(gap(a.doorstep, b.body), gap(a.body, b.doorstep), gap(a.footprint, b.footprint)) > 0
        )
    return gap(a.footprint, b.body if b.item.name in shut else b.footprint) > _GAP
