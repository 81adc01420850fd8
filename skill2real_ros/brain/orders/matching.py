"""Ties goals that came as data to the things in view."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from skill2real_ros.brain.agenda import Agenda, Question
from skill2real_ros.brain.forms import HAND, TABLE, details, in_words
from skill2real_ros.brain.records import PLAIN_FIELDS, TERMS, lies_in, namesakes_in
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.terms import Goal, Thing
from skill2real_ros.brain.world import World
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.names import plain
from skill2real_ros.core.types import Vec3
from skill2real_ros.core.verdicts import ALL, GoalReport

SAME_SPOT = 0.04  # metres from where a thing was said to lie


class NoPartError(Question):
    """There is nothing to take for an order."""

    def __init__(self, order: GoalReport, message: str) -> None:
        super().__init__(message, code=ErrorCode.NOT_FOUND)
        self.order = order


@dataclass
class _Line:
    order: GoalReport
    pattern: Goal  # that lacks only its thing
    source: Thing | None  # None for the table
    goals: list[Goal] = field(default_factory=list)

    @property
    def lacks(self) -> bool:
        return self.order.count == ALL or len(self.goals) < self.order.count


class Matching:
    """A `Grounding`. A count is of things to move, whatever is at their place already."""

    def __init__(self, orders: Sequence[GoalReport], world: World, repertoire: Repertoire) -> None:
        self._orders, self._world, self._repertoire = orders, world, repertoire
        self._selectors = {m: own for own in repertoire.selectors for m in own.meanings}
        self._lines: list[_Line] = []

    def start(self, may_look: bool = False) -> Agenda:
        self._lines = list(map(self._line, self._orders))
        for line in self._lines:
            if line.order.at or line.order.source == HAND:
                line.goals = [self._aimed(line, self._the_very_one(line))]
            elif not (line.order.thing or line.order.source):
                line.goals = [self._aimed(line, None)]
        agenda = Agenda(is_open=any(order.count == ALL for order in self._orders))
        self.extend(agenda, False)
        for line in self._lines:
            order, found = line.order, len(line.goals)
            # In a bin, more may come into view.
            if order.count != ALL and found < (1 if line.source else order.count):
                where = f"in the {line.source.seen.name}" if line.source else "on the table"
                why = f"it sees {found or 'no'} {order.thing or 'thing'} {where} to take"
                why += f", of {order.count}" * bool(found)
                unnamed = [t for t in self._unclaimed() if not t.seen.name]
                if any(self._is_at(thing, line.source) for thing in unnamed):
                    why += ", and does not recognise what else is there"
                    raise Question(why, code=ErrorCode.NOT_FOUND)
                raise NoPartError(order, why + "; `source` says where else" * (not order.source))
        return agenda

    def extend(self, agenda: Agenda, is_idle: bool) -> None:
        """A count has its things before "all", and a name before "anything"."""
        for line in sorted(self._lines, key=lambda o: (o.order.count == ALL, not o.order.thing)):
            for thing in self._easiest(self._stock(line)) if line.lacks else []:
                line.goals += [self._aimed(line, thing)] if line.lacks else []
        earlier: list[Goal] = []
        for line in self._lines:
            agenda.goals += [goal for goal in line.goals if goal not in agenda.goals]
            if details(line.order).follows:
                agenda.order |= {(a, b) for a in earlier for b in line.goals if a != b}
            earlier += line.goals
        sources = [line.source for line in self._lines if line.order.count == ALL]
        unnamed = [t for t in self._unclaimed() if not t.seen.name]
        agenda.strangers = [t for t in unnamed if any(self._is_at(t, own) for own in sources)]

    def shortfall(self) -> list[GoalReport]:
        """Of the counts for which too few things were found."""
        return [
            replace(line.order, count=line.order.count - len(line.goals))
            for line in self._lines
            if line.lacks and line.order.count != ALL
        ]

    def remains(
        self, begun: dict[Goal, GoalReport], untouched: Collection[Goal]
    ) -> list[GoalReport]:
        """A goal that was begun stays with its thing. The others are only counted."""
        orders = []
        for line in self._lines:
            order, follows = line.order, details(line.order).follows
            orders += [begun[goal] for goal in line.goals if goal in begun]
            count = order.count - sum(goal not in untouched for goal in line.goals)
            if (order.thing or order.source) and not order.at and order.source != HAND:
                order = replace(order, source=line.source.seen.name if line.source else TABLE)
                order = replace(order, source=line.order.source or order.source)
            if order.count == ALL or count > 0:
                orders.append(replace(order, count=ALL if order.count == ALL else count))
            elif follows and line.goals and line.goals[0] in begun:
                orders[-1] = replace(orders[-1], details=line.order.details)
        return orders

    def _line(self, order: GoalReport) -> _Line:
        notes = details(order)
        place, other = (
            self._one(name, at and Vec3(*at)) if name or at else None
            for name, at in ((order.place, notes.place_at), (order.other, notes.other_at))
        )
        own = {name: getattr(order, name) for name in PLAIN_FIELDS}
        own |= {name: value for name, value in notes.terms.items() if name in TERMS}
        pattern = Goal(place=place, other=other, **own)
        if not order.relation:
            is_flat = place and all(part.name in ("top", "face") for part in place.parts)
            pattern = replace(pattern, relation="at" if not place else "on" if is_flat else "in")
        line = _Line(order, pattern, None)
        if order.source not in ("", TABLE, HAND):
            line.source = self._one(order.source, None)
        elif order.thing and not order.source and not order.at and not self._stock(line):
            things = self._world.called(order.thing)
            holders = {h for thing in things for h in self._holders(thing)} - {place}
            line.source = holders.pop() if len(holders) == 1 else None
        return line

    def _one(self, name: str, at: Vec3 | None) -> Thing:
        found = self._named(name)
        if at and (len(found) > 1 or not name):
            found = nearest(found, at)
        if not found:
            raise Question(f"it sees no {name or 'such thing'}", code=ErrorCode.NOT_FOUND)
        if len(found) > 1:
            names = ", ".join(sorted({thing.seen.name for thing in found}))
            why = f"{name!r} fits {len(found)} things in view ({names})"
            raise Skill2RealError(ErrorCode.NOT_UNDERSTOOD, why)
        return found[0]

    def _named(self, name: str) -> list[Thing]:
        if not name:
            return self._world.in_view
        exact = [t for t in self._world.things if plain(t.seen.name) == plain(name)]
        return exact or self._world.called(name)

    def _the_very_one(self, line: _Line) -> Thing:
        """If its step was broken off, it may be in the hand, have arrived or been set down."""
        order, notes, place = line.order, details(line.order), line.pattern.place
        things = [t for t in self._named(order.thing) if t is not place]
        things = [t for t in things if order.thing or self._is_loose(t)]
        was_begun = notes.present is not None
        found = [t for t in things if t.held and (order.source == HAND or was_begun)]
        if not found and order.at and order.source != HAND:
            found = nearest(things, order.at, SAME_SPOT / 4 if was_begun else SAME_SPOT)
        if not found and place and notes.present is not None:
            there = namesakes_in(place, order.thing, self._world)
            found = [t for t in there if t in self._unclaimed()] if there[notes.present :] else []
        if not found and order.at and order.source != HAND:
            found = nearest(things, order.at)
        if not found and order.thing and not notes.has_twins and len(things) == 1:
            found = things
        if not found and notes.twins_at is not None:
            found = _odd_one(
                [t for t in things if not (place and lies_in(t, place))], notes.twins_at
            )
        if not found:
            where = "in the hand" if order.source == HAND else "where it was"
            why = f"for '{in_words(order)}', the {order.thing or 'thing'} is not {where}"
            raise Question(why, code=ErrorCode.NOT_FOUND)
        return found[0]

    def _stock(self, line: _Line) -> list[Thing]:
        """What is left to take. A thing of its name that the hand has is taken first."""
        order, place, free = line.order, line.pattern.place, self._unclaimed()
        return [
            thing
            for thing in (self._named(order.thing) if free else [])
            if thing in free
            and not (place and lies_in(thing, place))
            and (self._is_at(thing, line.source) or (thing.held and not order.source))
        ]

    def _unclaimed(self) -> list[Thing]:
        busy = {goal.thing for line in self._lines for goal in line.goals}
        busy |= {role for line in self._lines for role in (line.pattern.place, line.source)}
        return [
            t for t in self._world.in_view if t not in busy and not t.spared and self._is_loose(t)
        ]

    def _is_at(self, thing: Thing, source: Thing | None) -> bool:
        return lies_in(thing, source) if source else not (thing.held or self._holders(thing))

    def _holders(self, thing: Thing) -> list[Thing]:
        fixed = [t for t in self._world.things if t.seen.name and not self._is_loose(t)]
        return [place for place in fixed if lies_in(thing, place)]

    def _is_loose(self, thing: Thing) -> bool:
        """A place of the cell has parts, and a taught part at most a face."""
        if all(part.name == "face" for part in thing.parts):
            return thing.size.width < 0.25
        own = self._selectors.get("loose")
        is_place = [part.name for part in thing.parts] == ["top"]
        return not is_place and bool(own and own.rate("loose", [thing], [])[0] >= own.least)

    def _easiest(self, things: list[Thing]) -> list[Thing]:
        own = self._selectors.get("free") if things[1:] else None
        rates = own.rate("free", things, []) if own else [0.0] * len(things)
        rated = dict(zip(things, rates, strict=True))
        return sorted(things, key=lambda t: (not t.held, not t.seen.name, -rated[t]))

    def _aimed(self, line: _Line, thing: Thing | None) -> Goal:
        goal = replace(line.pattern, thing=thing)
        try:
            is_aimed = goal.relation == "at" and goal.spot and not goal.place
            return goal if is_aimed else self._repertoire.aim(goal)
        except Skill2RealError as error:
            if error.code != ErrorCode.SKILL_FAILED:  # as when it lacks a role
                raise
            raise Skill2RealError(ErrorCode.NOT_UNDERSTOOD, error.message) from None


def nearest(things: Sequence[Thing], at: Vec3, reach: float = SAME_SPOT) -> list[Thing]:
    """One, if it is within reach."""
    gaps = {thing: (thing.expected - at).norm() for thing in things}
    return [thing for thing in sorted(things, key=gaps.__getitem__)[:1] if gaps[thing] < reach]


def _odd_one(things: Sequence[Thing], spots: Sequence[tuple[float, float]]) -> list[Thing]:
    """The one that lies at none of the spots, if each of those still has its thing."""
    new = [
        thing
        for thing in things
        if all(math.dist(at, (thing.expected.x, thing.expected.y)) > SAME_SPOT / 4 for at in spots)
    ]
    return new if len(new) == 1 and len(things) == len(spots) + 1 else []
