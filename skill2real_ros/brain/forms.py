"""Goals as data. An order is a `GoalReport` that is yet to be carried out."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, fields, replace
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, ValidationError

from skill2real_ros.core.checks import check_text, invalid
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.core.files import Schema, explain
from skill2real_ros.core.types import Vec3
from skill2real_ros.core.verdicts import ALL, GoalReport

MAX_GOALS, MAX_COUNT, MAX_CHARACTERS = 500, 1_000_000, 500_000
REPEAT = "repeat"  # of the next `amount` orders, or with 0 of all that follow
SPARED = "spared"  # a thing that is to be left alone
TABLE, HAND = "table", "hand"  # as a source

Given = GoalReport | Mapping[str, Any]
_Name = Annotated[str, Field(max_length=200)]
_Metres = Annotated[float, Field(ge=-10, le=10)]


def _listed(point: Any) -> Any:
    is_named = isinstance(point, dict) and point.keys() == set("xyz")
    return [point[axis] for axis in "xyz"] if is_named else point


_Point = Annotated[tuple[_Metres, _Metres, _Metres], BeforeValidator(_listed)]


class Details(Schema):
    """What the robot notes on a goal, so as to take it up again."""

    place_at: _Point | None = None  # which of several of one name
    other_at: _Point | None = None
    has_twins: bool = False  # other things have the thing's name
    present: int | None = None  # it was broken off with so many of those at its place
    twins_at: list[tuple[_Metres, _Metres]] | None = None  # and with the others at these spots
    follows: bool = False  # the goals before it
    is_rest: bool = False  # its words leave out the things of the goals before it
    is_round: bool = False  # it begins a repetition, and so must find something to do
    may_end: bool = False  # an endless production is over if this finds no thing
    ends: _Name = ""  # a machine's cycle of this relation
    terms: dict[_Name, bool | int | float | _Name] = Field(default_factory=dict, max_length=20)


class _Goal(Schema):
    text: Annotated[str, Field(max_length=1000)] = ""
    relation: _Name = ""
    thing: _Name = ""
    place: _Name = ""
    part: _Name = ""
    verdict: str = ""  # these two are passed over
    reason: str = ""
    count: Annotated[int, BeforeValidator(lambda count: ALL if count == "all" else count)] = 1
    source: _Name = ""
    other: _Name = ""
    amount: Annotated[float, Field(ge=-1e6, le=1e6)] = 0.0
    arm: _Name = ""
    pose: _Name = ""
    heading: Annotated[float, Field(ge=-7, le=7)] = 0.0
    at: _Point | None = None
    spot: _Point | None = None
    details: Annotated[str, Field(max_length=2000)] = ""


def is_data(instruction: str) -> bool:
    """Goals travel as JSON, wherever an instruction does."""
    return bool(re.match(r"""[\s\ufeff]*(\[\s*(\]\s*$|\{)|\{\s*["'}])""", instruction))


def read_orders(text: str, longest: int | None = MAX_CHARACTERS) -> list[GoalReport]:
    """From JSON: a goal, a list of them, a plan, or a result, of which it takes what remains."""
    if longest and len(text) > longest:
        raise invalid(f"the goals are longer than {longest:,} characters")
    try:
        given = json.loads(text.strip().removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise invalid(f"the goals are not JSON: {error}") from None
    if isinstance(given, dict):
        if given.get("remaining") == []:
            raise invalid("nothing remains of that task")
        given = given.get("remaining", given.get("goals", [given]))
    if given == []:
        raise invalid("there are no goals; a plan that is a question or a refusal has none")
    if not isinstance(given, list) or not 0 < len(given) <= MAX_GOALS:
        raise invalid(f"give a list of 1 to {MAX_GOALS} goals")
    orders = []
    for number, goal in enumerate(given, 1):
        try:
            orders.append(_order(_Goal.model_validate(goal)))
        except ValidationError as error:
            raise invalid(f"goal {number}: {explain(error, _Goal)}") from None
        except Skill2RealError as error:
            raise invalid(f"goal {number}: {error.message}") from None
    return orders


def as_instruction(task: str | Given | Sequence[Given], repeat: int = 1) -> str:
    """Words as they are, and anything else as JSON."""
    _check_count("repeat", repeat)
    if isinstance(task, str):
        if repeat == 1:
            return task
        task = read_orders(task) if is_data(task) else [GoalReport(task)]
    goals = [task] if isinstance(task, GoalReport | Mapping) else list(task)
    goals = [GoalReport(relation=REPEAT, count=repeat)] * bool(goals and repeat != 1) + goals
    try:
        text = json.dumps(goals, default=lambda v: dict(v) if isinstance(v, Mapping) else asdict(v))
    except (TypeError, ValueError) as error:
        raise invalid(f"a goal is a GoalReport, or a mapping with its fields: {error}") from None
    read_orders(text)
    return text


def is_words(order: GoalReport) -> bool:
    return not (order.relation or order.thing or order.place or order.spot)


def details(order: GoalReport) -> Details:
    return Details.model_validate_json(order.details or "{}")


def noted(order: GoalReport, **notes: Any) -> GoalReport:
    text = details(order).model_copy(update=notes).model_dump_json(exclude_defaults=True)
    return replace(order, details="" if text == "{}" else text)


def in_words(order: GoalReport) -> str:
    """With how many, or how often."""
    is_moved = bool(order.thing or order.source)
    words = [order.thing or "anything" * is_moved, order.source and f"from the {order.source}"]
    words += [order.relation or "to", order.place and f"the {order.place}", order.part]
    text = order.text or " ".join(filter(None, words))
    counts = {1: "", ALL: " (as many as there are)"}
    return text + counts.get(order.count, f" ({order.count} times)")


def _order(goal: _Goal) -> GoalReport:
    own = {field.name: getattr(goal, field.name) for field in fields(GoalReport)}
    own |= {name: own[name] and Vec3(*own[name]) for name in ("at", "spot")}
    for name, value in own.items():
        check_text(name, value if isinstance(value, str) else "")
    order = replace(GoalReport(**own), verdict="", reason="")
    _check_count("count", order.count)
    details(order)
    if is_words(order) and not order.text.strip():
        raise invalid("give a thing and a place, a relation, or a text")
    if order.count != 1 and (order.at or order.spot):
        raise invalid("`at` and `spot` are for one thing, so they take no count")
    return order


def _check_count(name: str, count: int) -> None:
    if count != ALL and not 0 < count <= MAX_COUNT:
        raise invalid(f"{name} is from 1 to {MAX_COUNT:,}, or {ALL} for no limit, and not {count}")
