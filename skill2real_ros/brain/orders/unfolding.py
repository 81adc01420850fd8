"""Takes the next stage off the front of some orders."""

from collections.abc import Sequence
from dataclasses import replace

from skill2real_ros.brain.forms import HAND, REPEAT, details, is_words, noted
from skill2real_ros.brain.orders.machines import CYCLES, machine_called, one_cycle, one_less
from skill2real_ros.brain.orders.stage import is_control
from skill2real_ros.core.types import Machine
from skill2real_ros.core.verdicts import ALL, GoalReport

BATCH = 30  # things of one order that are followed and judged together
Orders = list[GoalReport]


def next_stage(orders: Sequence[GoalReport], machines: list[Machine]) -> tuple[Orders, Orders]:
    """Its orders, and those that come after it."""
    first, *rest = orders
    if first.relation in CYCLES:
        machine = machine_called(first.other, machines)
        assert machine
        return next_stage([*one_cycle(first, machine), *one_less(first), *rest], machines)
    if first.relation == REPEAT:
        body = rest[: int(first.amount)] if first.amount else rest
        again = [*one_less(first), *body] if first.count != 1 else []
        return next_stage([*_round(body, first.count), *again, *rest[len(body) :]], machines)
    if first.count != 1 and not _has_things(first):
        marker = GoalReport(relation=REPEAT, count=first.count, amount=1)
        return next_stage([marker, replace(first, count=1), *rest], machines)
    if not _is_plain(first):
        return [first], rest
    if first.count > BATCH:
        return [replace(first, count=BATCH)], [replace(first, count=first.count - BATCH), *rest]
    stage = [first]
    while rest and _joins(rest[0], stage):
        stage.append(rest.pop(0))
    return stage, rest


def without_the_endless(orders: Orders) -> Orders:
    """What follows the first production that has no count."""
    for index, order in enumerate(orders):
        if order.count == ALL and order.relation in CYCLES:
            return orders[index + 1 :]
        if order.count == ALL and order.relation == REPEAT:
            return orders[index + 1 + int(order.amount) :] if order.amount else []
    return orders


def _round(body: Orders, count: int) -> Orders:
    """Its first order for things finds out whether any are left."""
    for index, order in enumerate(body):
        if order.relation in (REPEAT, *CYCLES) or (order.count != 1 and not _has_things(order)):
            break
        if not is_control(order):
            own = noted(order, is_round=True, may_end=count == ALL)
            return [*body[:index], own, *body[index + 1 :]]
    return body


def _has_things(order: GoalReport) -> bool:
    return bool(order.thing or order.source)


def _is_plain(order: GoalReport) -> bool:
    return not (is_words(order) or is_control(order) or order.relation in (REPEAT, *CYCLES))


def _joins(order: GoalReport, stage: Orders) -> bool:
    """Unless it takes what they bring, or fills what they empty."""
    if not _is_plain(order) or order.count > BATCH or details(order).is_round:
        return False
    if details(order).may_end or (order.count != 1 and not _has_things(order)):
        return False
    sources = {own.source for own in stage} - {"", HAND}
    places = {own.place for own in stage} - {""}
    return order.place not in sources and order.source not in places
