"""The Brain's goals as data, by which a later task can find their things again."""

from dataclasses import astuple, fields, replace

from skill2real_ros.brain.forms import SPARED, noted
from skill2real_ros.brain.terms import Goal, Thing
from skill2real_ros.brain.world import World
from skill2real_ros.core.geometry import lies_within
from skill2real_ros.core.types import Vec3
from skill2real_ros.core.verdicts import GoalReport

ROLES = ("thing", "place", "other")
PLAIN_FIELDS = ("relation", "part", "amount", "spot", "arm", "pose", "heading")
TERMS = {f.name: f.default for f in fields(Goal) if f.name not in (*ROLES, *PLAIN_FIELDS)}


def record(goal: Goal, text: str, world: World) -> GoalReport:
    roles: dict[str, Thing | None] = {role: getattr(goal, role) for role in ROLES}
    own = {name: getattr(goal, name) for name in PLAIN_FIELDS}
    own |= {role: thing.seen.name for role, thing in roles.items() if thing}
    notes = {
        f"{role}_at": astuple(_rounded(thing.expected))
        for role, thing in roles.items()
        if thing and role != "thing" and _has_twins(thing, world)
    }
    return noted(
        GoalReport(text, at=_rounded(goal.thing.expected) if goal.thing else None, **own),
        has_twins=bool(goal.thing and _has_twins(goal.thing, world)),
        terms={name: getattr(goal, name) for name in TERMS if getattr(goal, name) != TERMS[name]},
        **notes,
    )


def sparing(thing: Thing, world: World) -> GoalReport:
    text = f"the {thing.seen.name or 'thing'} left alone"
    return replace(record(Goal(SPARED, thing), text, world), details="")


def namesakes_in(place: Thing, name: str, world: World) -> list[Thing]:
    """Whether or not they are in view."""
    return [t for t in world.things if t.seen.name == name and lies_in(t, place)]


def lies_in(thing: Thing, place: Thing) -> bool:
    """Or on it."""
    is_smaller = thing.size.width < place.size.length + 0.01 and thing is not place
    return is_smaller and not thing.held and lies_within(thing.expected, place.seen.box)


def _has_twins(thing: Thing, world: World) -> bool:
    name = thing.seen.name
    return not name or any(t.seen.name == name and t is not thing for t in world.things)


def _rounded(point: Vec3) -> Vec3:
    return Vec3(*(round(float(value), 4) for value in astuple(point)))
