"""Refuses orders that name what the cell or the memory does not have, before anything moves."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from skill2real_ros.brain.forms import HAND, REPEAT, SPARED, TABLE, is_words
from skill2real_ros.brain.orders.machines import (
    CYCLES,
    SIGNALS,
    STATES,
    machine_called,
    one_cycle,
    states,
)
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.world import World
from skill2real_ros.core.checks import check_range, invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError, unknown_name
from skill2real_ros.core.names import plain
from skill2real_ros.core.types import Machine
from skill2real_ros.core.verdicts import GoalReport

_LONGEST_WAIT = 86_400.0  # seconds


def checked(orders: Sequence[GoalReport], world: World, repertoire: Repertoire) -> list[GoalReport]:
    """With each name as the cell writes it."""
    own = []
    for number, order in enumerate(orders, 1):
        try:
            own.append(_checked(order, len(orders) - number, world, repertoire))
        except Skill2RealError as error:
            where = f"goal {number}: " * (len(orders) > 1 and not order.text)
            raise Skill2RealError(error.code, where + error.message) from None
    return own


def _checked(order: GoalReport, later: int, world: World, repertoire: Repertoire) -> GoalReport:
    order = replace(order, relation=" ".join(order.relation.casefold().split()))
    relation = order.relation
    if is_words(order):
        return order
    if relation == REPEAT:
        if not later or order.amount not in range(later + 1):
            raise invalid(f"`repeat` is of the next `amount` goals, and {later} follow it")
        return order
    if relation in CYCLES:
        machine = _machine(order.other, world)
        for own in one_cycle(order, machine):
            _checked(own, 0, world, repertoire)
        return replace(order, other=machine.name)
    if relation and relation != SPARED and not repertoire.can_check(relation):
        raise unknown_name(ErrorCode.NOT_UNDERSTOOD, "relation", relation, repertoire.relations)
    if relation in STATES:
        if not states(machine := _machine(order.place, world), relation):
            what = "door" if "door" in relation else "clamp"
            raise invalid(f"the cell gives the {machine.name} no {what}")
        return replace(order, place=machine.name)
    if relation in SIGNALS:
        check_range("the time to wait", order.amount, 0, _LONGEST_WAIT)
        return replace(order, part=_among(order.part, "signal", world.robot.signals()))
    return _with_things(order, world.robot.names())


def _with_things(order: GoalReport, names: list[str]) -> GoalReport:
    if not order.thing and not order.at and plain(order.part) in map(plain, names):
        raise invalid(f"give the {order.part} as `thing`, since `part` is a part of the place")
    if not order.relation and not (order.thing or order.source or order.at):
        raise invalid("say what goes there: give a `thing`, or a `source` for anything in it")
    if not order.relation and not (order.place or order.spot):
        raise invalid("say where it goes: give a `place` or a `spot`")
    if order.source and plain(order.source) == plain(order.place):
        raise invalid(f"the {order.place} cannot be both the source and the place")
    if order.source == HAND and order.count != 1:
        raise invalid("the hand holds one thing")
    known = {"thing": names, "place": names, "other": names, "source": [*names, TABLE, HAND]}
    given = {role: name for role in known if (name := getattr(order, role))}
    own: dict[str, Any] = {role: _among(name, role, known[role]) for role, name in given.items()}
    return replace(order, **own)


def _among(name: str, kind: str, known: list[str]) -> str:
    for own in known if name not in known else [name]:
        if plain(own) == plain(name):
            return own
    code = ErrorCode.NOT_UNDERSTOOD if kind == "signal" else ErrorCode.UNKNOWN_OBJECT
    raise unknown_name(code, kind, name, known)


def _machine(name: str, world: World) -> Machine:
    if not (machine := machine_called(name, world.machines)):
        names = [own.name for own in world.machines] or ["none; see `machines` in the cell"]
        raise unknown_name(ErrorCode.NOT_UNDERSTOOD, "machine", name, names)
    return machine
